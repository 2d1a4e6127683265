package fuzz

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/nats-io/nats.go"

	"github.com/irsift/irsift/fuzz/internal/queue"
	"github.com/irsift/irsift/oracle"
)

// protocol changes when an older worker could not do a task rightly. It is part of
// each queue's name, so that the two never meet.
const protocol = "2"

// queueOf names the queue of a target's tasks, which all its workers share.
func queueOf(target *oracle.Target) string { return digest(protocol + "\n" + target.String()) }

func taskSubject(name, campaign string) string { return "tasks." + name + "." + campaign }
func resultSubject(campaign string) string     { return "results." + campaign }

// lane is the work on one target.
type lane struct {
	*guide
	tasks *queue.Reader[task] // only asked for its load
	next  int                 // the number of its next batch
	// out counts its tasks that have no result yet, and room how many may be out.
	out, room int
	silent    int  // polls in a row at which the queue had none of them
	announced bool // that it has no worker
}

// dispatcher hands a campaign's tasks to workers. A result counts only while its
// task is pending, and so only once, however often either is delivered.
type dispatcher struct {
	*campaign
	queue   *queue.Queue
	name    string
	lanes   []*lane
	issued  int
	pending map[int]sent // by ID
}

type sent struct {
	task
	lane *lane
}

func (c *campaign) runOnWorkers(ctx context.Context) error {
	q, err := queue.Open(ctx, c.NATS)
	if err != nil {
		return err
	}
	d := &dispatcher{campaign: c, queue: q, name: rand.Text(), pending: map[int]sent{}}
	limited := ctx
	if c.Time > 0 {
		var cancel context.CancelFunc
		limited, cancel = context.WithDeadline(ctx, c.start.Add(c.Time+lastResult))
		defer cancel()
	}
	if err = d.run(limited); limited.Err() == nil || !errors.Is(err, context.Cause(limited)) && !errors.Is(err, limited.Err()) {
		return err
	}
	for _, s := range d.pending {
		if ctx.Err() == nil {
			c.count(s.lane.guide, task{}, s.wasted("no worker finished in time"))
		}
	}
	return nil
}

func (d *dispatcher) run(ctx context.Context) error {
	for i, target := range d.Targets {
		tasks, err := queue.NewReader[task](ctx, d.queue, queueOf(target), taskSubject(queueOf(target), "*"))
		if err != nil {
			return err
		}
		d.lanes = append(d.lanes, &lane{guide: d.guides[i], tasks: tasks, next: i})
	}
	results, err := queue.NewReader[result](ctx, d.queue, d.name, resultSubject(d.name))
	if err != nil {
		return err
	}
	defer d.clear(ctx, results)
	arrivals := make(chan *queue.Message[result])
	ctx, stop := context.WithCancelCause(ctx)
	var reading sync.WaitGroup
	defer reading.Wait()
	defer stop(nil)
	reading.Go(func() { stop(forward(ctx, results, arrivals)) })
	if err = d.loop(ctx, arrivals); errors.Is(err, context.Canceled) {
		return context.Cause(ctx)
	}
	return err
}

// clear leaves nothing of the campaign on the server.
func (d *dispatcher) clear(ctx context.Context, results *queue.Reader[result]) {
	if d.NATS.IsConnected() {
		d.queue.Purge(ctx, taskSubject("*", d.name))
		d.queue.Purge(ctx, resultSubject(d.name))
		results.Delete(ctx)
	}
}

// forward passes on results until ctx ends.
func forward(ctx context.Context, results *queue.Reader[result], arrivals chan<- *queue.Message[result]) error {
	for {
		m, err := results.Next(ctx)
		if err != nil {
			return err
		}
		select {
		case arrivals <- m:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

func (d *dispatcher) loop(ctx context.Context, arrivals <-chan *queue.Message[result]) error {
	polls := time.NewTicker(250 * time.Millisecond)
	defer polls.Stop()
	for {
		more, err := d.fill(ctx)
		if err != nil || !more && len(d.pending) == 0 {
			return err
		}
		select {
		case <-ctx.Done():
			err = ctx.Err()
		case <-polls.C:
			err = d.measure(ctx)
		case m := <-arrivals:
			err = d.receive(ctx, m.Value)
			m.Done()
		}
		if err != nil {
			return err
		}
	}
}

// measure makes room for twice the tasks that workers can hold: none then waits,
// and the queue empties soon after the campaign's end.
func (d *dispatcher) measure(ctx context.Context) error {
	for _, l := range d.lanes {
		load, err := l.tasks.Load(ctx)
		if err == nil {
			err = d.replaceLost(ctx, l, load)
		}
		if err != nil {
			return err
		}
		if l.room = 2 * (load.Held + load.Idle); l.room == 0 && !l.announced && l.next < len(d.lanes) {
			l.announced = true
			d.notify(fmt.Sprintf("waiting for a worker that allows %s", l.target))
		}
	}
	return nil
}

// replaceLost sends pending tasks again if their queue stays empty with no result
// coming: the server has then lost them, or their results, in a crash.
func (d *dispatcher) replaceLost(ctx context.Context, l *lane, load queue.Load) error {
	const mostSilent = 8
	if l.silent++; l.out == 0 || load.Queued+load.Held > 0 {
		l.silent = 0
	}
	if l.silent <= mostSilent {
		return nil
	}
	l.silent = 0
	d.notify(fmt.Sprintf("the NATS server has lost work for %s; sending it again", l.target))
	for _, s := range d.pending {
		if s.lane == l {
			if err := d.put(ctx, s); err != nil {
				return err
			}
		}
	}
	return nil
}

// fill sends as many batches as there is room for, and says whether any are left.
func (d *dispatcher) fill(ctx context.Context) (more bool, err error) {
	for _, l := range d.lanes {
		for ; d.hasBatch(l.next) && l.out < l.room; l.next += len(d.lanes) {
			if err := d.send(ctx, l, task{Batch: d.batch(ctx, l.guide, l.next)}); err != nil {
				return false, err
			}
		}
		more = more || d.hasBatch(l.next)
	}
	return more, nil
}

func (d *dispatcher) send(ctx context.Context, l *lane, t task) error {
	d.issued++
	t.Campaign, t.ID, t.Faults = d.name, d.issued, l.target.Faults()
	t.Focus, t.NoCoverage = d.Focus, d.NoCoverage
	d.pending[t.ID] = sent{t, l}
	l.out++
	return d.put(ctx, sent{t, l})
}

func (d *dispatcher) put(ctx context.Context, s sent) error {
	err := queue.Put(ctx, d.queue, taskSubject(queueOf(s.lane.target), d.name), s.task)
	if errors.Is(err, nats.ErrMaxPayload) {
		r := s.wasted(tooLarge)
		r.Task = s.ID
		return d.receive(ctx, r)
	}
	return err
}

func (d *dispatcher) receive(ctx context.Context, r result) error {
	s, ok := d.pending[r.Task]
	if !ok {
		return nil
	}
	delete(d.pending, r.Task)
	s.lane.out, s.lane.silent = s.lane.out-1, 0
	return d.accept(ctx, s.lane.guide, s.task, r, func(t task) error { return d.send(ctx, s.lane, t) })
}
