package fuzz

import (
	"context"
	"errors"
	"fmt"
	"maps"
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

	mu        sync.Mutex
	campaigns map[string]*assignment // by name
	ownCPU    time.Duration          // as last reported
}

// assignment is the worker's share of a campaign.
type assignment struct {
	watcher  oracle.Watcher
	testers  map[string]*meteredTester // by target
	reported map[string]int            // blocks, by build
	lastTask time.Time
}

type meteredTester struct {
	tester
	*assignment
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
		campaigns: map[string]*assignment{}, ownCPU: ownCPU(),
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
	ctx, stop := oracle.KeepForks(ctx)
	defer stop()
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

const tooLarge = "a message is larger than the NATS server's max_payload, or the stream's max_msg_size"

var campaignName = regexp.MustCompile(`^\w{1,64}$`)

func (t task) valid() bool {
	if b := t.Batch; b != nil && (b.First < 0 || b.End < b.First || b.End-b.First > batchSize || b.Candidates > focusCandidates) {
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
	w.mu.Lock()
	defer w.mu.Unlock()
	a := w.assignmentFor(work)
	if t := a.testers[spec]; t != nil {
		return t, nil
	}
	options := w.Options
	options.Faults = work.Faults
	target, err := oracle.NewTarget(ctx, spec, options)
	if err != nil {
		return nil, err
	}
	w.notify(fmt.Sprintf("fuzzing %s for campaign %.8s", target, work.Campaign))
	watched := a.watcher.Watch(ctx, target)
	if watched.Problem != nil && len(a.testers) == 0 {
		w.notify(noCoverage(target, watched.Problem))
	}
	a.testers[spec] = &meteredTester{tester: newTester(ctx, watched.Target, watched.Coverage), assignment: a}
	return a.testers[spec], nil
}

// assignmentFor bounds the worker's memory, as each campaign's coverage takes about 100 MB.
func (w *worker) assignmentFor(work task) *assignment {
	const mostWatched, mostKept, longestPause = 8, 256, 5 * time.Minute
	a := w.campaigns[work.Campaign]
	if a == nil {
		maps.DeleteFunc(w.campaigns, func(_ string, old *assignment) bool {
			return time.Since(old.lastTask) > longestPause || len(w.campaigns) >= mostKept
		})
		a = &assignment{testers: map[string]*meteredTester{}, reported: map[string]int{}}
		a.watcher.Focus, a.watcher.NoCoverage = work.Focus, work.NoCoverage || len(w.campaigns) >= mostWatched
		w.campaigns[work.Campaign] = a
	}
	a.lastTask = time.Now()
	return a
}

func (w *worker) meter(t *meteredTester, r *result) {
	w.mu.Lock()
	defer w.mu.Unlock()
	own, tool := ownCPU(), t.target.ToolTime()
	r.OwnCPU, r.ToolCPU = own-w.ownCPU, tool-t.toolCPU
	w.ownCPU, t.toolCPU = own, tool
	if t.coverage != nil {
		const mostBlocks = 40_000 // which take a third of NATS's usual limit; the rest goes with later results
		r.Build = t.coverage.Build()
		unreported := t.coverage.Ran()[t.reported[r.Build]:]
		r.Blocks = unreported[:min(len(unreported), mostBlocks)]
		t.reported[r.Build] += len(r.Blocks)
	}
}

// shorten gives up what is worth least: a finding that repeats a signature, and
// then any. Its program becomes inconclusive, so the summary shows the loss.
func (r *result) shorten() bool {
	if r.Reduced != nil || r.Kept != nil || r.Examples != nil || r.Blocks != nil {
		r.Reduced, r.Kept, r.Examples, r.Blocks = nil, nil, nil, nil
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
