package corpus

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/irsift/irsift/oracle"
)

// firstSignatures was filled by the first release, from cases of docs/bugs.
const firstSignatures = "testdata/first-signatures.db"

// renamed has what its findings are called today, for some of each kind of change.
var renamed = map[string]string{
	"3d5781fe": "miscompile|opt|memcpyopt|value|rewrites|memmove",
	"678c1a99": "miscompile|opt|instcombine|value|rewrites|fshr",
	"aa3f02c5": "miscompile|opt|gvn|value with a wrong flag|rewrites|extractvalue",
	"c1ed73e0": "miscompile|llc||value with an odd width|global-isel|icmp",
}

func TestOldFindingsKeepTheirIDsUnderNewSignatures(t *testing.T) {
	db := copyOf(t, firstSignatures)
	before := must(db.List(Query{}))
	night(db)
	for _, old := range before {
		f := must(db.Get(old.ID))
		if want, listed := renamed[f.ID]; listed && f.Signature != want || f.Failure.Signature() != f.Signature {
			t.Errorf("%s is now %s, from %+v", old.Signature, f.Signature, f.Failure)
		}
		if f.ID != old.ID || f.Title != old.Title || f.Hits != old.Hits || f.Status != old.Status || f.Kind == oracle.Hang && f.Failure.Pass == "" {
			t.Errorf("%+v has become %+v", old, f)
		}
		hit := night(db, program(Sighting{Kind: f.Kind, Signature: f.Signature, Failure: f.Failure}))
		if hit.HasNews() || hit.Findings[0].ID != old.ID {
			t.Errorf("a hit of %s gives %+v", f.Signature, hit)
		}
	}
	// Before it is reduced, and with more operations left, it is still the old finding.
	for _, signature := range []string{"miscompile|opt|instcombine|wrong value", "miscompile|opt|instcombine|value|rewrites|fshr, select"} {
		if hit := night(db, program(wrong(signature, 50))); hit.HasNews() || hit.Findings[0].ID != "678c1a99" {
			t.Errorf("%s gives %+v", signature, hit)
		}
	}
}

func TestAnOldDatabaseMergesIntoANewOne(t *testing.T) {
	db := newDB(t)
	night(db, program(wrong("miscompile|opt|gvn|new poison", 50), wrong(renamed["aa3f02c5"], 9)))
	old := copyOf(t, firstSignatures)
	all := len(must(old.List(Query{})))
	if r := must(db.Merge(old)); len(r.New) != all-1 || must(db.Get("aa3f02c5")).Hits != 2 {
		t.Errorf("%d of %d are new: %+v", len(r.New), all, r)
	}
	if hit := night(db, program(wrong("miscompile|opt|instcombine|wrong value", 50))); hit.HasNews() {
		t.Errorf("a hit of a merged finding gives %+v", hit)
	}
}

func TestTheBugsOfAnOldDatabaseAreNotFiledAgain(t *testing.T) {
	need(t, "opt-14", "opt-22", "llc-22")
	db, folder := copyOf(t, firstSignatures), t.TempDir()
	for _, f := range must(db.List(Query{})) {
		must(0, os.WriteFile(filepath.Join(folder, f.ID+".ll"), must(db.Original(f)), 0o600))
	}
	must(db.Import(t.Context(), []string{folder}, ImportOptions{Options: oracle.Options{Timeout: 3 * time.Second}, Each: func(file Imported) {
		if file.Err != nil || file.IsNews || file.Finding.ID+".ll" != filepath.Base(file.Path) {
			t.Errorf("%s gives %v, %s as %s", file.Path, file.Err, file.Verdict.Signature, file.Finding.ID)
		}
	}}))
}

func FuzzParseSignature(f *testing.F) {
	f.Add("crash|llc||Assertion `a || b' failed on x86")
	f.Add(renamed["c1ed73e0"])
	f.Fuzz(func(t *testing.T, signature string) {
		if failure := parseSignature(signature); failure.Kind != "" && failure.Signature() != signature {
			t.Fatalf("%q prints as %q", signature, failure.Signature())
		}
	})
}
