package fuzz

import (
	"cmp"
	"context"
	"math"
	"slices"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/irsift/irsift/corpus"
	"github.com/irsift/irsift/oracle"
)

// local does a campaign's work in this process.
type local struct {
	*campaign
	testers []tester // of each target
	batches atomic.Int64
}

func (c *campaign) runHere(ctx context.Context) error {
	ctx, stop := oracle.KeepForks(ctx)
	defer stop()
	l := &local{campaign: c}
	for _, g := range c.guides {
		l.testers = append(l.testers, newTester(ctx, g.target, g.coverage))
	}
	if err := l.resume(); err != nil {
		return err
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
		if err := l.judge(ctx, i, task{Batch: l.batch(ctx, l.guides[i], number)}); err != nil {
			return err
		}
		l.guides[i].charge(time.Since(start)-advanceCharge, 0)
		// Each target gets a batch first, or one slow reduction could keep a short campaign from most of them.
		mayReduce := func() bool { return number >= len(l.guides)-1 && !l.overBy(-lastStretch) && l.hasTimeToReduce() }
		if err := l.reduceWhile(ctx, mayReduce); err != nil {
			return err
		}
	}
	return l.reduceWhile(ctx, func() bool { return !l.overBy(corpus.ReductionTime) })
}

func (l *local) reduceWhile(ctx context.Context, hasTime func() bool) (err error) {
	for ctx.Err() == nil && err == nil && hasTime() {
		next, ok := l.postponed.take()
		if !ok {
			return nil
		}
		start := time.Now()
		err = l.reduce(ctx, next)
		l.guides[next.target].charge(time.Since(start), 0)
	}
	return err
}

// resume takes over the findings of its targets that an earlier campaign had no time to reduce.
func (l *local) resume() error {
	open, err := l.DB.List(corpus.Query{Statuses: []corpus.Status{corpus.AnyOpen}})
	for _, f := range open {
		if f.Reduced || l.postponed.size() == mostResumed {
			continue
		}
		evidence, err := l.DB.Evidence(f)
		if err != nil {
			return err
		}
		if i := slices.IndexFunc(l.guides, func(g *guide) bool { return g.target.String() == cmp.Or(evidence.Mix, f.Target) }); i >= 0 {
			l.postponed.put(reduction{i, task{Reduce: &found{Sighting: corpus.Sighting{Signature: f.Signature, Evidence: evidence}, Variant: evidence.Variant}}})
		}
	}
	return err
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

// judge cuts a batch short once the time is well over, as one that fails on every program would take minutes to narrow.
func (l *local) judge(ctx context.Context, target int, work task) error {
	t, limited := l.testers[target], ctx
	if l.Time > 0 {
		var cancel func()
		limited, cancel = context.WithDeadline(ctx, l.start.Add(l.Time+t.target.Timeout()+lastBatchGrace))
		defer cancel()
	}
	r := t.do(limited, work)
	l.note(func() { l.lastBatch = time.Now() })
	return l.accept(ctx, l.guides[target], work, r, func(next task) error {
		if !costsOf(t.target).postpones {
			return l.reduce(ctx, reduction{target, next})
		}
		if !l.postponed.put(reduction{target, next}) { // it waits for its next hit
			return l.findings.addReduced(next.Reduce.Sighting, nil)
		}
		return nil
	})
}

func (l *local) reduce(ctx context.Context, next reduction) error {
	t, start := l.testers[next.target], time.Now()
	l.note(func() { l.reducing++ })
	defer l.note(func() { l.reducing, l.reduced, l.lastBatch = l.reducing-1, l.reduced+time.Since(start), time.Now() })
	if next.Reduce.Kind == "" { // it is an earlier campaign's, and counts as a hit if it still shows
		again, shows := t.variant(ctx, next.Reduce.Variant).meetAgain(ctx, *next.Reduce)
		if !shows {
			return nil
		}
		if wanted, err := l.findings.add(again, costsOf(t.target)); !wanted || err != nil {
			return err
		}
		next.Reduce = &again
	}
	return l.accept(ctx, l.guides[next.target], next.task, t.do(ctx, next.task), nil)
}
