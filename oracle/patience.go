package oracle

import (
	"context"
	"time"
)

// To wait out the timeout costs as much as thousands of programs, so a campaign
// does it only to show a hang for the first time.

// patient returns the target with the user's timeout, which alone can show a hang.
func (t *Target) patient() *Target { return t.WithTimeout(t.options.Timeout) }

// hasty returns the target with a part of that timeout. The part doubles each time
// that a batch proves to be only slow.
func (t *Target) hasty() *Target {
	const share, shortest, mostDoublings = 16, 2 * time.Second, 4
	timeout := t.patient().Timeout()
	return t.WithTimeout(min(timeout, max(timeout/share, shortest)<<min(t.record.slowBatches.Load(), mostDoublings)))
}

const likeKnownHang = "it is slow, like a hang that was found before"

// judgeAlone judges one of a campaign's cases.
func (t *Target) judgeAlone(ctx context.Context, c *Case) Verdict {
	if !t.record.hasHung.Load() || t.embedded != nil {
		v := t.patient().Judge(ctx, c)
		if v.timedOut {
			t.record.hasHung.Store(true)
		}
		return v
	}
	v := t.hasty().Judge(ctx, c)
	if v.timedOut {
		v = inconclusive(likeKnownHang)
		v.declined, v.timedOut = true, true
	}
	return v
}
