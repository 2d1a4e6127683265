package fuzz

import (
	"context"
	"math"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/irsift/irsift/corpus"
)

// local does a campaign's work in this process.
type local struct {
	*campaign
	testers   []tester // of each target
	batches   atomic.Int64
	postponed chan func() error
}

func (c *campaign) runHere(ctx context.Context) error {
	l := &local{campaign: c, postponed: make(chan func() error, mostPostponed)}
	for _, g := range c.guides {
		l.testers = append(l.testers, newTester(ctx, g.target, g.coverage))
	}
	jobs, working := errgroup.WithContext(ctx)
	for range c.Jobs {
		jobs.Go(func() error { return l.job(working) })
	}
	return jobs.Wait()
}

func (l *local) job(ctx context.Context) error {
	next := func() int { return int(l.batches.Add(1) - 1) }
	for number := next(); ctx.Err() == nil && l.hasBatch(number); number = next() {
		i, start := l.choose(number), time.Now()
		l.guides[i].charge(advanceCharge, 0)
		if err := l.do(ctx, i, task{Batch: l.batch(ctx, l.guides[i], number)}); err != nil {
			return err
		}
		l.guides[i].charge(time.Since(start)-advanceCharge, 0)
	}
	for ctx.Err() == nil && !l.overBy(corpus.ReductionTime) {
		select {
		case reduce := <-l.postponed:
			if err := reduce(); err != nil {
				return err
			}
		default:
			return nil
		}
	}
	return nil
}

// choose returns the target of a batch. A number of cases is shared out evenly, and
// time by what each target has found.
func (c *campaign) choose(number int) (chosen int) {
	if c.Cases > 0 {
		return number % len(c.guides)
	}
	least := time.Duration(math.MaxInt64)
	for i, g := range c.guides {
		if clock, _ := g.state(); clock < least {
			chosen, least = i, clock
		}
	}
	return chosen
}

func (l *local) do(ctx context.Context, target int, work task) error {
	t := l.testers[target]
	return l.accept(ctx, l.guides[target], work, t.do(ctx, work), func(next task) error {
		reduce := func() error { return l.do(ctx, target, next) }
		if costsOf(t.target).postpones && l.overBy(-lastStretch) {
			select {
			case l.postponed <- reduce:
				return nil
			default:
			}
		}
		return reduce()
	})
}
