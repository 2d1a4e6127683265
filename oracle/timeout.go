package oracle

import (
	"context"
	"sync"
	"time"

	"github.com/irsift/irsift/oracle/internal/child"
)

// To wait out the timeout costs as much as thousands of programs. So a batch gets only a
// part of it, and a program alone gets it all only if it is not stuck where a known hang is.
// The part doubles when a batch proves to be only slow, and halves again after a run of quick ones.

// With coverage, a batch's part is divided by stallShare to give the CPU time of one pass on one function. As that
// catches most hangs, the whole batch gets its part multiplied by it, and a busy machine stops none.
const stallShare = 4

// timeouts is what a target's batches have shown of its speed.
type timeouts struct {
	mu        sync.Mutex
	doublings int
	quick     int      // batches in a row
	hangs     sync.Map // of the signatures of those that are known
}

// noteSlow is for a batch that ran out of time with no hang in it.
func (p *timeouts) noteSlow() {
	const mostDoublings = 4
	p.mu.Lock()
	defer p.mu.Unlock()
	p.doublings, p.quick = min(p.doublings+1, mostDoublings), 0
}

// noteEnded is for a batch that took so much of its time.
func (p *timeouts) noteEnded(took, allowed time.Duration) {
	const quickShare, enough = 3, 8
	p.mu.Lock()
	defer p.mu.Unlock()
	p.quick++
	switch {
	case took > allowed/quickShare:
		p.quick = 0
	case p.quick == enough:
		p.doublings, p.quick = max(p.doublings-1, 0), 0
	}
}

// partOf returns the part of a timeout that a batch gets.
func (p *timeouts) partOf(full time.Duration) time.Duration {
	const share, shortest = 16, 2 * time.Second
	p.mu.Lock()
	defer p.mu.Unlock()
	return min(full, max(full/share, shortest)<<p.doublings)
}

func (p *timeouts) isKnownHang(v Verdict) bool {
	_, isKnown := p.hangs.Load(v.Signature)
	return v.timedOut && isKnown
}

// KnowHangs tells [Target.JudgeAll] the signatures of hangs that need not be waited for again.
func (t *Target) KnowHangs(signatures ...string) {
	for _, signature := range signatures {
		t.shared.batches.hangs.Store(signature, true)
	}
}

// withFullTimeout returns the target with the user's timeout, which alone can show a hang.
func (t *Target) withFullTimeout() *Target { return t.WithTimeout(t.shared.userTimeout) }

func (t *Target) withShortTimeout() *Target {
	return t.WithTimeout(t.shared.batches.partOf(t.withFullTimeout().Timeout()))
}

func likeKnownHang() Verdict {
	v := inconclusive("it is slow, like a hang that was found before")
	v.timedOut = true
	return v
}

func (t *Target) judgePatiently(ctx context.Context, c *Case) Verdict {
	short := t.withShortTimeout()
	brief := short.Judge(ctx, c)
	if !brief.timedOut {
		return brief
	}
	if t.shared.batches.isKnownHang(brief) {
		return likeKnownHang()
	}
	v := brief
	if full := t.withFullTimeout(); full.Timeout() > short.Timeout() {
		v = full.Judge(ctx, c)
	}
	if v.timedOut {
		t.KnowHangs(brief.Signature, v.Signature)
	}
	return v
}

// stuckAgain reports whether a case, on which a batch was stuck where a known hang is, is stuck there alone too.
// As that is the second sign, it gets only about ten times what a program takes.
func (t *Target) stuckAgain(ctx context.Context, c *Case, inBatch Verdict) bool {
	const timeout = 250 * time.Millisecond
	if !t.shared.batches.isKnownHang(inBatch) {
		return false
	}
	v := t.WithTimeout(timeout).Judge(child.For(ctx, child.Narrowing), c)
	return v.timedOut && v.Signature == inBatch.Signature
}
