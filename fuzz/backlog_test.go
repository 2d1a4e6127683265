package fuzz

import (
	"slices"
	"testing"

	"github.com/irsift/irsift/oracle"
)

func TestRepeatedHitsDoNotHoldUpANewFinding(t *testing.T) {
	var b backlog
	put := func(target int, kind oracle.Kind, IsRepeat bool) bool {
		f := &found{IsRepeat: IsRepeat}
		f.Kind = kind
		return b.put(reduction{target, task{Reduce: f}})
	}
	for range mostPostponed {
		put(0, oracle.Miscompile, true)
	}
	if put(0, oracle.Miscompile, true) || !put(1, oracle.Crash, false) || !put(2, oracle.Miscompile, false) || !put(3, oracle.Miscompile, false) {
		t.Fatal("only the repeated hit should lack room")
	}
	var order []int
	for r, ok := b.take(); ok; r, ok = b.take() {
		order = append(order, r.target)
	}
	if want := append([]int{2, 3, 1}, make([]int, mostPostponed)...); !slices.Equal(order, want) {
		t.Errorf("got %v", order)
	}
}
