package fuzz

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/nats-io/nats.go"
	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"

	"github.com/irsift/irsift/fuzz/internal/queue"
	"github.com/irsift/irsift/oracle"
)

// WorkerOptions describe a worker.
type WorkerOptions struct {
	NATS *nats.Conn
	// Targets are all that the worker will run, set up with Options. A campaign
	// chooses the embedded compiler's faults.
	Targets []string
	Options oracle.Options
	Jobs    int // zero for every core
	// Notice is told what the worker turns to. It is called by one goroutine at a time.
	Notice func(string)
}

type worker struct {
	WorkerOptions
	jobs *semaphore.Weighted

	mu      sync.Mutex
	testers map[assignment]*meteredTester
	ownCPU  time.Duration // as last reported
}

type assignment struct{ campaign, target string }

type meteredTester struct {
	tester
	toolCPU time.Duration // as last reported
}

// Work does the tasks of any campaign on the NATS server that has one of the
// worker's targets. When ctx ends it hands back what it holds, and returns no error.
// A compiler that stops working is an error.
func Work(ctx context.Context, options WorkerOptions) error {
	if len(options.Targets) == 0 || options.NATS == nil {
		return errors.New("a worker needs a target and a connection")
	}
	if options.Jobs <= 0 {
		options.Jobs = runtime.GOMAXPROCS(0)
	}
	w := &worker{
		WorkerOptions: options, jobs: semaphore.NewWeighted(int64(options.Jobs)),
		testers: map[assignment]*meteredTester{}, ownCPU: ownCPU(),
	}
	specs := map[string]string{} // by queue
	for _, spec := range w.Targets {
		target, err := oracle.NewTarget(ctx, spec, w.Options)
		if err != nil {
			return err
		}
		specs[queueOf(target)] = spec
		w.notify(fmt.Sprintf("taking work for %s", target))
	}
	group, working := errgroup.WithContext(ctx)
	for name, spec := range specs {
		group.Go(func() error {
			for {
				if err := w.serve(working, group, name, spec); !errors.Is(err, queue.ErrLost) {
					return err
				}
			}
		})
	}
	if err := group.Wait(); ctx.Err() == nil {
		return err
	}
	return nil
}

func (w *worker) notify(message string) {
	if w.Notice != nil {
		w.Notice(message)
	}
}

// serve takes one target's tasks. It holds one more than there are jobs, so that
// no job is kept waiting for a target that has no work.
func (w *worker) serve(ctx context.Context, group *errgroup.Group, name, spec string) error {
	q, err := queue.Open(ctx, w.NATS)
	if err != nil {
		return err
	}
	tasks, err := queue.NewReader[task](ctx, q, name, taskSubject(name, "*"))
	if err != nil {
		return err
	}
	for {
		m, err := tasks.Next(ctx)
		if err != nil {
			return err
		}
		if err := w.jobs.Acquire(ctx, 1); err != nil {
			m.Return()
			return err
		}
		group.Go(func() error {
			defer w.jobs.Release(1)
			err := w.answer(ctx, q, spec, m)
			if err == nil {
				m.Done()
			} else if m.Return(); errors.Is(err, queue.ErrLost) {
				return nil // the reader finds that out too
			}
			return err
		})
	}
}

// mostDeliveries keeps a task that kills its worker from killing them all.
const mostDeliveries = 8

const tooLarge = "a message is larger than the NATS server's max_payload"

var campaignName = regexp.MustCompile(`^\w{1,64}$`)

func (t task) valid() bool {
	if b := t.Batch; b != nil && (b.First < 0 || b.End < b.First || b.End-b.First > batchSize) {
		return false
	}
	return campaignName.MatchString(t.Campaign) && (t.Batch != nil || t.Reduce != nil)
}

// answer stores a task's result. Only then may the task leave the queue.
func (w *worker) answer(ctx context.Context, q *queue.Queue, spec string, m *queue.Message[task]) error {
	work := m.Value
	if !work.valid() {
		return nil
	}
	var r result
	switch t, err := w.testerFor(ctx, spec, work); {
	case err != nil && work.Faults == nil:
		return err // its compiler is gone, and another worker's may not be
	case err != nil:
		r = work.wasted(err.Error())
	case m.Deliveries > mostDeliveries:
		r = work.wasted("the batch was never finished by the workers that took it")
	default:
		r = t.do(ctx, work)
		w.meter(t, &r)
	}
	for r.Task = work.ID; ctx.Err() == nil; {
		err := queue.Put(ctx, q, resultSubject(work.Campaign), r)
		if err == nil && r.Broken != "" {
			return fmt.Errorf("%s has stopped working: %s", spec, r.Broken)
		}
		if !errors.Is(err, nats.ErrMaxPayload) || !r.shorten() {
			return err
		}
	}
	return ctx.Err() // the result may have been cut short
}

// testerFor sets a target up anew for each campaign, as its compiler may have been rebuilt.
func (w *worker) testerFor(ctx context.Context, spec string, work task) (*meteredTester, error) {
	const mostKept = 256
	w.mu.Lock()
	defer w.mu.Unlock()
	key := assignment{work.Campaign, spec}
	if t := w.testers[key]; t != nil {
		return t, nil
	}
	options := w.Options
	options.Faults = work.Faults
	target, err := oracle.NewTarget(ctx, spec, options)
	if err != nil {
		return nil, err
	}
	if len(w.testers) >= mostKept {
		clear(w.testers)
	}
	w.notify(fmt.Sprintf("fuzzing %s for campaign %.8s", target, work.Campaign))
	w.testers[key] = &meteredTester{tester: newTester(ctx, target)}
	return w.testers[key], nil
}

func (w *worker) meter(t *meteredTester, r *result) {
	w.mu.Lock()
	defer w.mu.Unlock()
	own, tool := ownCPU(), t.target.ToolTime()
	r.OwnCPU, r.ToolCPU = own-w.ownCPU, tool-t.toolCPU
	w.ownCPU, t.toolCPU = own, tool
}

// shorten gives up what is worth least: a finding that repeats a signature, and
// then any. Its program becomes inconclusive, so the summary shows the loss.
func (r *result) shorten() bool {
	if r.Reduced != nil || r.Kept != nil {
		r.Reduced, r.Kept = nil, nil
		return true
	}
	if len(r.Findings) == 0 {
		return false
	}
	drop, seen := len(r.Findings)-1, map[string]bool{}
	for i, f := range r.Findings {
		if seen[f.Signature] && f.Evidence.Case != "" {
			drop = i
		}
		seen[f.Signature] = true
	}
	r.Findings = slices.Delete(r.Findings, drop, drop+1)
	r.Counts.Conclusive = max(0, r.Counts.Conclusive-1)
	r.Counts.skip(tooLarge, 1)
	return true
}
