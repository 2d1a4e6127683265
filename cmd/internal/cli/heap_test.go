package cli

import "testing"

func TestOnlySmallHeapsAreCollectedLater(t *testing.T) {
	for live, want := range map[uint64]int{0: 1600, 4 << 20: 1600, 32 << 20: 200, 64 << 20: 100, 8 << 30: 100} {
		if got := gcPercent(live, 64<<20); got != want {
			t.Errorf("with %d bytes alive, GOGC is %d, not %d", live, got, want)
		}
	}
}
