package fuzz

import (
	"sync"

	"github.com/irsift/irsift/oracle"
)

// reduction is one that waits for its turn.
type reduction struct {
	target int
	task
}

// The urgencies of a reduction, the greatest first. A miscompile says nothing until it is
// reduced, where a crash has its message. A repeated hit mostly proves to be known.
const (
	firstMiscompile = iota
	firstOther
	repeatedHit
	numUrgencies
)

func (r reduction) urgency() int {
	switch {
	case r.Reduce.IsRepeat:
		return repeatedHit
	case r.Reduce.Kind == oracle.Miscompile:
		return firstMiscompile
	}
	return firstOther
}

// backlog holds the reductions that wait, and gives out the most urgent.
type backlog struct {
	mu     sync.Mutex
	queues [numUrgencies][]reduction
}

// put reports whether there was room.
func (b *backlog) put(r reduction) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	queue := &b.queues[r.urgency()]
	if len(*queue) == mostPostponed {
		return false
	}
	*queue = append(*queue, r)
	return true
}

func (b *backlog) take() (reduction, bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for i, queue := range b.queues {
		if len(queue) > 0 {
			b.queues[i] = queue[1:]
			return queue[0], true
		}
	}
	return reduction{}, false
}

func (b *backlog) size() (n int) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, queue := range b.queues {
		n += len(queue)
	}
	return n
}
