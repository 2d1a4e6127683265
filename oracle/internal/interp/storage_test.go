package interp

import (
	"slices"
	"testing"
)

func TestAnArenaGivesZeroedSlicesThatAreApart(t *testing.T) {
	const limit = 16
	var a arena[byte]
	for range 3 {
		for _, n := range []int{1, 3, 0, 9, 2, limit + 1, 7, 7} {
			list := a.take(n, limit)
			if len(list) != n || cap(list) != n || slices.Contains(list, 1) {
				t.Fatalf("for %d it gave %v, with room for %d", n, list, cap(list))
			}
			fill(list, 1)
		}
		if cap(a.used) > limit {
			t.Fatalf("it keeps %d", cap(a.used))
		}
		a.reset()
	}
}
