package fuzz

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"runtime"
	"strconv"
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
	// Time bounds generation. A reduction under way then gets up to [ReductionTime].
	Time  time.Duration
	Cases int
	Seed  uint64
	Jobs  int // zero for every core
	// Progress is called a few times a second, and Found for each finding once it
	// is reduced or known. They are never called at the same time.
	Progress func(Summary)
	Found    func(f corpus.Finding, isNew bool)
}

// Summary says what a campaign has done.
type Summary struct {
	Seed uint64 `json:"seed"`
	// Cases counts the programs that were meant to be compared, and CrashOnly the rest.
	Cases     int `json:"cases"`
	CrashOnly int `json:"crash_only"`
	// Conclusive counts the cases that were findings, or had at least half of
	// their inputs compared, and Instructions their size.
	Conclusive   int `json:"conclusive"`
	Instructions int `json:"instructions"`
	// Inconclusive counts the other programs, by reason.
	Inconclusive map[string]int `json:"inconclusive"`

	Seconds        float64 `json:"seconds"`
	OwnCPUSeconds  float64 `json:"own_cpu_seconds"`
	ToolCPUSeconds float64 `json:"tool_cpu_seconds"`

	// Findings are those that were hit, and New the IDs of those that the database lacked.
	Findings []corpus.Finding `json:"findings"`
	New      []string         `json:"new"`
}

// batchSize spreads the cost of starting a tool, which is that of about five cases.
const batchSize = 64

type campaign struct {
	Options
	start    time.Time
	startCPU time.Duration
	batch    int
	batches  atomic.Int64
	findings *ledger

	mu      sync.Mutex
	summary Summary
}

// Run runs a campaign. When ctx ends it stops, keeps what it has, and returns no error.
func Run(ctx context.Context, options Options) (Summary, error) {
	if len(options.Targets) == 0 || options.DB == nil {
		return Summary{}, errors.New("a campaign needs a target and a database")
	}
	if options.Jobs <= 0 {
		options.Jobs = runtime.GOMAXPROCS(0)
	}
	c := &campaign{Options: options, start: time.Now(), startCPU: ownCPU(), batch: batchSize}
	c.summary = Summary{Seed: options.Seed, Inconclusive: map[string]int{}}
	if c.Cases > 0 {
		c.batch = max(1, min(batchSize, c.Cases/(c.Jobs*len(c.Targets))))
	}
	var err error
	if c.findings, err = newLedger(c.DB, c.found); err != nil {
		return Summary{}, err
	}
	workers, workersCtx := errgroup.WithContext(ctx)
	for range c.Jobs {
		workers.Go(func() error { return c.work(workersCtx) })
	}
	done := make(chan error)
	go func() { done <- workers.Wait() }()
	ticker := time.NewTicker(250 * time.Millisecond)
	defer ticker.Stop()
	for {
		select {
		case err := <-done:
			err = errors.Join(err, c.findings.flush())
			return c.snapshot(), err
		case <-ticker.C:
			c.report()
		}
	}
}

func (c *campaign) report() {
	if s := c.snapshot(); c.Progress != nil {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.Progress(s)
	}
}

func (c *campaign) found(f corpus.Finding, isNew bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.Found != nil {
		c.Found(f, isNew)
	}
}

func (c *campaign) snapshot() Summary {
	c.mu.Lock()
	s := c.summary
	s.Inconclusive = maps.Clone(s.Inconclusive)
	c.mu.Unlock()
	s.Seconds, s.OwnCPUSeconds = time.Since(c.start).Seconds(), (ownCPU() - c.startCPU).Seconds()
	for _, t := range c.Targets {
		s.ToolCPUSeconds += t.ToolTime().Seconds()
	}
	s.Findings, s.New = c.findings.snapshot()
	return s
}

func (c *campaign) over(ctx context.Context) bool {
	return ctx.Err() != nil || c.Time > 0 && time.Since(c.start) >= c.Time
}

func (c *campaign) work(ctx context.Context) error {
	for !c.over(ctx) {
		number := int(c.batches.Add(1) - 1)
		first, end := number*c.batch, (number+1)*c.batch
		if c.Cases > 0 {
			end = min(end, c.Cases)
		}
		if first >= end {
			break
		}
		if err := c.runBatch(ctx, c.Targets[number%len(c.Targets)], first, end); err != nil {
			return err
		}
	}
	return nil
}

func (c *campaign) runBatch(ctx context.Context, target *oracle.Target, first, end int) error {
	cases, verdicts := c.judge(ctx, target, first, end)
	for i, v := range verdicts {
		if ctx.Err() != nil && !v.IsFinding() {
			continue // it may have been cut short
		}
		if c.count(target, cases[i], v); v.IsFinding() {
			if err := c.findings.add(ctx, target, v, !c.over(ctx) || ctx.Err() == nil && time.Since(c.start) < c.Time+ReductionTime); err != nil {
				return err
			}
		}
	}
	return c.findings.flushIfDue()
}

// judge survives a bug of irsift's own, which costs the batch and is no finding.
func (c *campaign) judge(ctx context.Context, target *oracle.Target, first, end int) (cases []*oracle.Case, verdicts []oracle.Verdict) {
	defer func() {
		if r := recover(); r != nil {
			c.mu.Lock()
			defer c.mu.Unlock()
			c.summary.Inconclusive[fmt.Sprint("internal error: ", r)] += end - first
			c.summary.Cases += end - first
		}
	}()
	for n := first; n < end; n++ {
		prefix := ""
		if target.Batches() {
			prefix = "c" + strconv.Itoa(n-first) + "."
		}
		cases = append(cases, generate(GenerateOptions{Target: target, Seed: rand.NewPCG(c.Seed, uint64(n)).Uint64()}, prefix))
	}
	return cases, target.JudgeAll(ctx, cases)
}

// mostReasons bounds the memory of a campaign whose tool says something new each time.
const mostReasons = 100

func (c *campaign) count(target *oracle.Target, judged *oracle.Case, v oracle.Verdict) {
	c.mu.Lock()
	defer c.mu.Unlock()
	s := &c.summary
	if target.Compares() {
		s.Cases++
	} else {
		s.CrashOnly++
	}
	switch reason := v.Title; {
	case v.Kind == oracle.Inconclusive || !v.IsFinding() && 2*v.Compared < v.Inputs:
		if s.Inconclusive[reason] == 0 && len(s.Inconclusive) >= mostReasons {
			reason = "other reasons"
		}
		s.Inconclusive[reason]++
	case target.Compares():
		s.Conclusive++
		s.Instructions += judged.Module.NumInstrs()
	}
}
