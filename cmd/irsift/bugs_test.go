package main

import (
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/irsift/irsift/oracle"
)

const docs = "../../docs/"

func TestTheDocumentedBugsAreListed(t *testing.T) {
	page, paths := read(t, docs+"bugs.md"), check(filepath.Glob(docs+"bugs/*/*.ll"))(t)
	if links := strings.Count(page, "](bugs/"); len(paths) != links {
		t.Errorf("%d cases, and %d links", len(paths), links)
	}
	for _, path := range paths {
		name := strings.TrimSuffix(strings.TrimPrefix(filepath.ToSlash(path), docs), "ll")
		if !strings.Contains(page, "("+name+"ll)") && (!strings.Contains(page, "("+name+"md)") || read(t, docs+name+"md") == "") {
			t.Errorf("the page lists neither %s nor its report", path)
		}
	}
}

// A case may need a processor that this machine lacks, or a later LLVM 22 may have its fix. So a few may fail to fail.
func TestTheDocumentedBugsReplay(t *testing.T) {
	t.Parallel()
	need(t, "opt-22", "llc-22", "ld.lld-22", "qemu-aarch64")
	const mostGoneOneIn = 20
	paths, targets, gone := check(filepath.Glob(docs+"bugs/22/*.ll"))(t), map[string]*oracle.Target{}, 0
	ctx, stop := oracle.WithForks(t.Context())
	defer stop()
	for _, path := range paths {
		c := check(check(oracle.ReadFile(ctx, path, ""))(t).Case())(t)
		if targets[c.Target] == nil {
			targets[c.Target] = check(oracle.NewTarget(ctx, c.Target, oracle.Options{}))(t)
		}
		target, report := targets[c.Target], read(t, strings.TrimSuffix(path, "ll")+"md")
		if strings.HasPrefix(report, "## `hang") {
			target = target.WithTimeout(time.Second)
		}
		if v := target.Judge(ctx, c); !strings.Contains(strings.SplitN(report, "\n", 2)[0], string(v.Kind)+": ") {
			gone++
			t.Logf("%s gives %s: %s", path, v.Kind, v.Title)
		}
	}
	if gone*mostGoneOneIn > len(paths) {
		t.Errorf("%d of %d cases no longer show their bug", gone, len(paths))
	}
}
