package corpus

import (
	"fmt"
	"path/filepath"
	"slices"
	"testing"
)

func TestBlocksAddUpAndAreMerged(t *testing.T) {
	ours, theirs := withBlocks(t, "a", 9, 0, 3_000_000), withBlocks(t, "a", 9, 8)
	if err := theirs.AddBlocks("b", []uint32{1}); err != nil {
		t.Fatal(err)
	}
	if _, err := ours.Merge(theirs); err != nil {
		t.Fatal(err)
	}
	for build, want := range map[string][]uint32{"a": {0, 8, 9, 3_000_000}, "b": {1}, "c": nil} {
		got, err := ours.Blocks(build)
		if err != nil || !slices.Equal(got, want) {
			t.Errorf("%s has %v, not %v: %v", build, got, want, err)
		}
	}
}

func TestTheBuildLongestOutOfUseIsForgotten(t *testing.T) {
	db := withBlocks(t, "busy", 1)
	for n := range mostBuilds {
		for _, build := range []string{fmt.Sprint("night ", n), "busy"} {
			if err := db.AddBlocks(build, []uint32{1}); err != nil {
				t.Fatal(err)
			}
		}
	}
	for build, want := range map[string]int{"busy": 1, "night 0": 0, "night 1": 1, fmt.Sprint("night ", mostBuilds-1): 1} {
		got, err := db.Blocks(build)
		if err != nil || len(got) != want {
			t.Errorf("%s has %v: %v", build, got, err)
		}
	}
}

func withBlocks(t *testing.T, build string, blocks ...uint32) *DB {
	db, err := Create(filepath.Join(t.TempDir(), "db"))
	if err == nil {
		err = db.AddBlocks(build, blocks)
	}
	if err != nil {
		t.Fatal(err)
	}
	return db
}
