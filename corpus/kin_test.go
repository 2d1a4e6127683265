package corpus

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
)

func TestMiscompilesWithNestedOperationsAreOneBug(t *testing.T) {
	const family = "miscompile|opt|instcombine|value|rewrites|"
	db, other := newDB(t), newDB(t)
	see := func(db *DB, final string) Report {
		return night(db, program(wrong("miscompile|opt|instcombine|wrong value", 90), wrong(final, 9)))
	}
	for _, c := range []struct {
		final string
		isNew bool
	}{
		{family + "sdiv, select", true},
		{family + "icmp, sdiv, select", false},
		{family + "sdiv", false},
		{family + "select", true}, // which is no longer among the first bug's
		{family + "fneg, sdiv", false},
		{"miscompile|opt|instcombine|definedness|rewrites|sdiv", true},
	} {
		if r := see(db, c.final); r.HasNews() != c.isNew {
			t.Errorf("%s: %+v", c.final, r)
		}
	}
	see(other, family+"sdiv, zext")
	if r := must(db.Merge(other)); r.HasNews() || len(must(db.List(Query{}))) != 3 {
		t.Errorf("another machine's reduction is %+v", r)
	}
}

func TestTheCasesOfOneBugShareAFinding(t *testing.T) {
	need(t, "opt-22", "llc-22", "ld.lld-22", "qemu-arm")
	folder, findings := t.TempDir(), map[string]Finding{}
	must(0, txtar.Write(must(txtar.ParseFile("testdata/causes.txtar")), folder))
	report := must(newDB(t).Import(t.Context(), []string{folder}, ImportOptions{Each: func(file Imported) {
		cause, _, _ := strings.Cut(filepath.Base(file.Path), ".")
		if first, seen := findings[cause]; file.Finding.ID == "" || seen && first.ID != file.Finding.ID {
			t.Errorf("%s gives %v, %q, and its like %q", file.Path, file.Err, file.Finding.Signature, first.Signature)
		}
		findings[cause] = file.Finding
	}}))
	if len(report.Findings) != len(findings) {
		t.Errorf("%d causes give %+v", len(findings), report.Findings)
	}
	// amdgpu-annotate-uniform and bdce only expose these.
	if phi, null := findings["divergent-phi"], findings["volatile-null"]; strings.HasPrefix(phi.Pass, "amdgpu") || !strings.HasPrefix(null.Pass, "attributor") {
		t.Errorf("%s and %s are blamed", phi.Pass, null.Pass)
	}
}

func need(t *testing.T, tools ...string) {
	t.Helper()
	for _, tool := range tools {
		if _, err := exec.LookPath(tool); err != nil && os.Getenv("CI") != "true" {
			t.Skip(err)
		}
	}
}
