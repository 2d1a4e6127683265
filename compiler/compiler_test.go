package compiler

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/irsift/irsift/compiler/ir/text"
	"github.com/irsift/irsift/compiler/ir/verify"
)

func compile(t *testing.T, src string, options Options) string {
	t.Helper()
	m, err := text.Source{Name: "in", Text: src}.Parse()
	if err != nil {
		t.Fatal(err)
	}
	c, err := New(options)
	if err != nil {
		t.Fatal(err)
	}
	before := text.Print(m)
	output, err := c.Compile(m)
	if err == nil {
		err = verify.Module(output.Module)
	}
	if err != nil || text.Print(m) != before {
		t.Fatalf("%v, and the input is now\n%s", err, text.Print(m))
	}
	return text.Print(output.Module)
}

func TestPasses(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/passes.txtar")
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range archive.Files {
		before, after, _ := strings.Cut(string(file.Data), "=>\n")
		if got := compile(t, before, Options{Passes: strings.Split(file.Name, ",")}); !strings.HasSuffix(got, after) {
			t.Errorf("%s gives\n%s", file.Name, got)
		}
	}
}

func TestAllSyntaxCompiles(t *testing.T) {
	paths, _ := filepath.Glob("ir/text/testdata/*.ll")
	for _, path := range paths {
		src, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		if got := compile(t, string(src), Options{}); strings.Count(got, "define ") != strings.Count(string(src), "define ") {
			t.Errorf("%s loses a function:\n%s", path, got)
		}
	}
}

func TestEachFaultIsInAPass(t *testing.T) {
	for _, f := range Faults() {
		if f.Name == "" || slices.Contains(DefaultPasses(), f.Pass) == (f.Backend != "") {
			t.Errorf("%+v", f)
		}
	}
}
