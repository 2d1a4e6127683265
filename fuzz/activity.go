package fuzz

import (
	"cmp"
	"fmt"
	"strings"
	"sync"
	"time"
)

// activity is what a campaign's jobs are doing in this process.
type activity struct {
	busy      sync.Mutex
	reducing  int
	reduced   time.Duration // spent on reductions that have ended
	lastBatch time.Time     // when one last ended
	postponed backlog
}

func (a *activity) note(change func()) {
	a.busy.Lock()
	defer a.busy.Unlock()
	change()
}

// hasTimeToReduce reports whether reductions have had no more than their share of the jobs' time.
func (c *campaign) hasTimeToReduce() bool {
	c.busy.Lock()
	defer c.busy.Unlock()
	return c.reduced.Seconds() <= reductionShare*float64(c.Jobs)*time.Since(c.start).Seconds() && c.reducing < max(1, int(reductionShare*float64(c.Jobs)))
}

func (c *campaign) doing() string {
	c.busy.Lock()
	defer c.busy.Unlock()
	var parts []string
	if c.overBy(0) {
		parts = append(parts, "the time for new programs is up")
	}
	if idle := time.Since(cmp.Or(c.lastBatch, c.start)); c.reducing == 0 && idle > slowBatch && c.NATS == nil {
		parts = append(parts, fmt.Sprintf("a batch has taken %v, so the compiler may hang", idle.Round(time.Second)))
	}
	if waiting := c.postponed.size(); c.reducing+waiting > 0 {
		parts = append(parts, fmt.Sprintf("reducing %d, with %d waiting", c.reducing, waiting))
	}
	return strings.Join(parts, "; ")
}
