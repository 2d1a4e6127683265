package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/irsift/irsift/compiler/ir/text"
	"github.com/irsift/irsift/oracle"
)

// Whether they still fail is up to LLVM, so only their form is tested.
func TestTheDocumentedBugsAreListedCases(t *testing.T) {
	const docs = "../../docs/"
	page, err := os.ReadFile(docs + "bugs.md")
	paths, _ := filepath.Glob(docs + "bugs/*/*.ll")
	if err != nil || len(paths) != strings.Count(string(page), ".ll)") {
		t.Fatalf("%d files, and another number of links: %v", len(paths), err)
	}
	for _, path := range paths {
		content, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		c, err := (&oracle.File{Source: text.Source{Name: path, Text: string(content)}}).Case()
		if err != nil || c.Target == "" || !strings.Contains(string(page), strings.TrimPrefix(filepath.ToSlash(path), docs)) {
			t.Errorf("%s is not a case that the page lists: %v", path, err)
		}
	}
}
