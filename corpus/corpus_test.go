package corpus

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	bolt "go.etcd.io/bbolt"

	"github.com/irsift/irsift/compiler/ir/text"
	"github.com/irsift/irsift/oracle"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func verdict(signature string, instrs int) oracle.Verdict {
	c := must(oracle.ParseCase(text.Source{Text: "define void @f() {" + strings.Repeat(" fence seq_cst", instrs-1) + " ret void }"}))
	return oracle.Verdict{Kind: oracle.Miscompile, Title: signature, Signature: signature, Case: c}
}

func TestLifeOfFindings(t *testing.T) {
	db := must(Create(filepath.Join(t.TempDir(), "db")))
	big := verdict("coarse", 9)
	first, second := must(db.Add(big)), must(db.Add(verdict("other", 8)))
	if again := must(db.Add(big)); again.ID != first.ID || again.Hits != 2 || again.Reduced {
		t.Errorf("a second hit gives %+v", again)
	}
	if f := must(db.AddReduced(first.ID, big.Case, verdict("final", 3))); f.ID != first.ID || f.Instructions != 3 || !f.Reduced {
		t.Errorf("a reduction gives %+v", f)
	}
	must(db.AddReduced(second.ID, big.Case, verdict("final", 2)))
	merged := must(db.Get(second.ID[:5]))
	if merged.ID != first.ID || merged.Hits != 3 || merged.Instructions != 2 || len(must(db.List())) != 1 {
		t.Errorf("a merge gives %+v", merged)
	}
	if f := must(db.Add(verdict("other", 8))); f.ID != first.ID {
		t.Errorf("the merged signature leads to %+v", f)
	}
	if got := string(must(db.Original(merged))); got != string(big.Case.Text()) {
		t.Errorf("the original is\n%s", got)
	}
	hidden := must(db.AddReduced(first.ID, big.Case, verdict("second bug", 5)))
	if hidden.ID == first.ID || hidden.Hits != 1 || must(db.Get(first.ID)).Hits != 3 {
		t.Errorf("a second bug gives %+v", hidden)
	}
}

func TestFormat1Opens(t *testing.T) {
	db := must(Open("testdata/format-1.db"))
	findings := must(db.List())
	if len(findings) != 1 || findings[0].Pass != "instcombine" || findings[0].Kind != oracle.Crash || !findings[0].Reduced {
		t.Fatalf("got %+v", findings)
	}
	if c := must(oracle.ParseCase(text.Source{Text: string(must(db.Case(findings[0])))})); c.Module.NumInstrs() != findings[0].Instructions {
		t.Errorf("the case is\n%s", c.Text())
	}
}

func TestOtherFilesAreRefusedAndKept(t *testing.T) {
	withBucket := func(name string) []byte {
		path := filepath.Join(t.TempDir(), "db")
		file := must(bolt.Open(path, 0o600, nil))
		must(0, file.Update(func(tx *bolt.Tx) error { return must(tx.CreateBucket([]byte(name))).Put(formatKey, []byte("99")) }))
		must(0, file.Close())
		return must(os.ReadFile(path))
	}
	whole := must(os.ReadFile("testdata/format-1.db"))
	for want, data := range map[string][]byte{
		"use a newer one":        withBucket("meta"),
		"not an irsift database": withBucket("theirs"),
		"cannot open":            []byte("some notes"),
		"database":               whole[:2*4096+100],
	} {
		path := filepath.Join(t.TempDir(), "db")
		must(0, os.WriteFile(path, data, 0o600))
		if _, err := Create(path); err == nil || !strings.Contains(err.Error(), want) || string(must(os.ReadFile(path))) != string(data) {
			t.Errorf("want %q and the file unchanged, got %v", want, err)
		}
	}
}
