package corpus

import (
	"fmt"
	"path/filepath"
	"testing"
)

func TestKeptProgramsAreBoundedAndMerged(t *testing.T) {
	create := func(name, target string, n int) *DB {
		db, err := Create(filepath.Join(t.TempDir(), name))
		list := make([]Kept, n)
		for i := range list {
			list[i] = Kept{Case: fmt.Sprint(name, i), Reach: []uint32{uint32(i)}}
		}
		if err != nil || db.Keep(map[string][]Kept{target: list, "both": {{Case: name}}}) != nil {
			t.Fatal(err)
		}
		return db
	}
	ours, theirs := create("ours", "opt", MostKept+50), create("theirs", "llc", 3)
	for range 2 {
		if _, err := ours.Merge(theirs); err != nil {
			t.Fatal(err)
		}
	}
	for target, want := range map[string]int{"opt": MostKept, "llc": 3, "both": 2, "lli": 0} {
		if list, err := ours.Kept(target); err != nil || len(list) != want {
			t.Errorf("%s has %d, not %d: %v", target, len(list), want, err)
		}
	}
}
