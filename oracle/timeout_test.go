package oracle

import (
	"testing"
	"time"
)

func TestABatchsTimeFollowsItsSpeed(t *testing.T) {
	const full = 30 * time.Second
	var p timeouts
	expect := func(when string, want time.Duration) {
		t.Helper()
		if got := p.partOf(full); got != want {
			t.Errorf("%s, a batch gets %v, not %v", when, got, want)
		}
	}
	run := func(batches int, took time.Duration) {
		for range batches {
			p.noteEnded(took, p.partOf(full))
		}
	}
	expect("at first", 2*time.Second)
	for range 10 {
		p.noteSlow()
	}
	expect("after slow batches", full)
	run(100, 3*time.Second)
	expect("while they take 3 s", 8*time.Second)
	run(100, 100*time.Millisecond)
	expect("once they are quick", 2*time.Second)
}
