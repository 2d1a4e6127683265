package fuzz

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/irsift/irsift/corpus"
	"github.com/irsift/irsift/oracle"
)

// Options describe a campaign. With no Time and no Cases, it runs until its
// context ends.
type Options struct {
	Targets []*oracle.Target
	DB      *corpus.DB
	// Time bounds generation. Reductions may start for one more [corpus.ReductionTime].
	Time  time.Duration
	Cases int
	Seed  uint64
	Jobs  int // zero for every core
	// Progress is called a few times a second, and Found for each finding once it
	// is reduced or known. They are never called at the same time.
	Progress func(Summary)
	Found    func(f corpus.Finding, isNews bool)
}

// Summary says what a campaign has done.
type Summary struct {
	Seed uint64 `json:"seed"`
	Counts

	Seconds        float64 `json:"seconds"`
	OwnCPUSeconds  float64 `json:"own_cpu_seconds"`
	ToolCPUSeconds float64 `json:"tool_cpu_seconds"`

	corpus.Report
}

type campaign struct {
	Options
	start     time.Time
	startCPU  time.Duration
	batchSize int
	batches   atomic.Int64
	findings  *ledger

	mu      sync.Mutex
	summary Summary
}

// Run runs a campaign. When ctx ends it stops, keeps what it has, and returns no
// error. With an error, the summary has what was done before it.
func Run(ctx context.Context, options Options) (Summary, error) {
	if len(options.Targets) == 0 || options.DB == nil {
		return Summary{}, errors.New("a campaign needs a target and a database")
	}
	if options.Jobs <= 0 {
		options.Jobs = runtime.GOMAXPROCS(0)
	}
	c := &campaign{Options: options, start: time.Now(), startCPU: ownCPU(), batchSize: batchSize}
	c.summary = Summary{Seed: options.Seed, Counts: Counts{Inconclusive: map[string]int{}}}
	if c.Cases > 0 {
		c.batchSize = max(1, min(batchSize, c.Cases/(c.Jobs*len(c.Targets))))
	}
	c.findings = newLedger(c.DB, c.found)
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	done := make(chan error)
	go func() { done <- c.runHere(ctx) }()
	progress, saves := time.NewTicker(250*time.Millisecond), time.NewTicker(saveInterval)
	defer progress.Stop()
	defer saves.Stop()
	for {
		select {
		case err := <-done:
			err = cmp.Or(err, c.save())
			return c.snapshot(), err
		case <-progress.C:
			c.report()
		case <-saves.C:
			if err := c.save(); err != nil {
				stop()
				<-done
				return c.snapshot(), err
			}
		}
	}
}

// saveInterval bounds how many of a run's hits a kill can lose. It loses no finding.
const saveInterval = 5 * time.Second

func (c *campaign) save() error {
	s := c.snapshot()
	run := corpus.Run{Seconds: s.Seconds, Seed: s.Seed, Programs: s.Cases + s.CrashOnly, Instructions: s.Instructions}
	for _, t := range c.Targets {
		run.Targets = append(run.Targets, t.String())
	}
	return c.findings.Save(&run)
}

func (c *campaign) report() {
	if s := c.snapshot(); c.Progress != nil {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.Progress(s)
	}
}

func (c *campaign) found(f corpus.Finding, isNews bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.Found != nil {
		c.Found(f, isNews)
	}
}

func (c *campaign) count(counts Counts) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.summary.add(counts)
}

func (c *campaign) snapshot() Summary {
	c.mu.Lock()
	s := c.summary
	s.Inconclusive = maps.Clone(s.Inconclusive)
	c.mu.Unlock()
	s.Seconds = time.Since(c.start).Seconds()
	s.OwnCPUSeconds += (ownCPU() - c.startCPU).Seconds()
	for _, t := range c.Targets {
		s.ToolCPUSeconds += t.ToolTime().Seconds()
	}
	s.Report = c.findings.Report()
	return s
}

// overBy reports whether the time for generation has been over for so long.
func (c *campaign) overBy(d time.Duration) bool { return c.Time > 0 && time.Since(c.start) >= c.Time+d }

// next returns the next batch and the index of its target, or false if there is none.
func (c *campaign) next() (b batch, target int, ok bool) {
	number := int(c.batches.Add(1) - 1)
	b = batch{Number: number, Seed: c.Seed, First: number * c.batchSize, End: (number + 1) * c.batchSize}
	if c.Cases > 0 {
		b.End = min(b.End, c.Cases)
	}
	return b, number % len(c.Targets), b.First < b.End && !c.overBy(0)
}

func (c *campaign) runHere(ctx context.Context) error {
	var witnesses []corpus.Witness
	for _, t := range c.Targets {
		witnesses = append(witnesses, corpus.NewWitness(ctx, t))
	}
	jobs, ctx := errgroup.WithContext(ctx)
	for range c.Jobs {
		jobs.Go(func() error {
			for b, i, ok := c.next(); ok && ctx.Err() == nil; b, i, ok = c.next() {
				counts, findings := b.run(ctx, c.Targets[i])
				c.count(counts)
				if err := c.findings.file(ctx, witnesses[i], findings, func() bool { return !c.overBy(corpus.ReductionTime) }); err != nil {
					return err
				}
			}
			return nil
		})
	}
	return jobs.Wait()
}
