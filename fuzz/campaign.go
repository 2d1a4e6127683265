package fuzz

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go"

	"github.com/irsift/irsift/corpus"
	"github.com/irsift/irsift/oracle"
)

// Options describe a campaign. With no Time and no Cases, it runs until its
// context ends.
type Options struct {
	Targets []*oracle.Target
	DB      *corpus.DB
	// Time bounds generation. Reductions may start for one more [corpus.ReductionTime].
	Time time.Duration
	// Deadline, if not zero, is when the whole campaign must be over. What is not reduced by then is left for the next.
	Deadline time.Time
	Cases    int
	Seed     uint64
	Jobs     int // zero for every core
	// Corpus, if not nil, gives half of the programs, by mutation.
	Corpus *Corpus
	// NoFeedback says not to keep and mutate the programs that reach something new.
	NoFeedback bool
	// NoCoverage says not to watch which blocks of a compiler's code run.
	NoCoverage bool
	// Focus has passes, or parts of the names of a compiler's functions, to spend the time on.
	// With none, each target is focused on the passes that it names. If no target has any, the campaign ends at once.
	Focus []string
	// Baseline, if not empty, is a build that must get a case right for its failure to be a finding.
	Baseline oracle.Tools
	// NATS, if not nil, leads to the workers that do all the work; see [Work].
	NATS *nats.Conn
	// Progress is called a few times a second, Found for each finding once it is
	// reduced or known, and Notice with other news. No two are called at the same time.
	Progress func(Summary)
	Found    func(f corpus.Finding, isNews bool)
	Notice   func(string)
}

// Summary says what a campaign has done.
type Summary struct {
	Seed uint64 `json:"seed"`
	Counts
	// Reach counts the forms that outside tools' output has shown, over all targets.
	Reach int `json:"reach"`
	// Blocks counts those of the compilers' code that campaigns on this database have reached,
	// NewBlocks those that no earlier one had, and Parts splits the former.
	Blocks    int           `json:"blocks"`
	NewBlocks int           `json:"new_blocks"`
	Parts     []oracle.Part `json:"parts,omitempty"`
	Focus     []Focus       `json:"focus"`
	// Reductions counts those that were done. Most hits of a known finding get none.
	Reductions int `json:"reductions"`
	// Doing says what else than judging programs is under way, for a line of progress.
	Doing string `json:"-"`
	// Error says why the campaign failed, if it did.
	Error string `json:"error,omitempty"`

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
	findings  *ledger
	guides    []*guide // of each target
	builds    []*build

	lacksCoverage atomic.Bool // and has said so
	activity

	mu      sync.Mutex
	summary Summary
}

// Run runs a campaign. When ctx ends it stops, keeps what it has, and returns no
// error. With an error, the summary has what was done before it. A compiler that has
// compiled nothing, or has stopped working, is an error.
func Run(ctx context.Context, options Options) (Summary, error) {
	if len(options.Targets) == 0 || options.DB == nil {
		return Summary{}, errors.New("a campaign needs a target and a database")
	}
	if options.Baseline != "" && options.NATS != nil {
		return Summary{}, errors.New("a campaign with a baseline cannot leave its work to workers")
	}
	if slices.Contains(options.Focus, "") {
		return Summary{}, errors.New("a focus needs a name")
	}
	if options.Jobs <= 0 {
		options.Jobs = runtime.GOMAXPROCS(0)
	}
	if left := time.Until(options.Deadline); !options.Deadline.IsZero() {
		var stop func()
		ctx, stop = context.WithTimeout(ctx, left-min(left/deadlineShare, timeToSave))
		defer stop()
		generation := max(left-min(left/deadlineShare, corpus.ReductionTime), time.Nanosecond)
		options.Time = min(cmp.Or(options.Time, generation), generation)
	}
	c := &campaign{Options: options, startCPU: ownCPU(), batchSize: batchSize}
	c.summary = Summary{Seed: options.Seed, Counts: Counts{Inconclusive: map[string]int{}}}
	if c.Cases > 0 {
		c.batchSize = max(1, min(batchSize, c.Cases/(c.Jobs*len(c.Targets))))
	}
	var err error
	if c.findings, err = newLedger(c.DB, c.found); err == nil {
		err = c.setUp(ctx)
	}
	if err != nil {
		return Summary{}, err
	}
	c.start = time.Now()
	if len(c.Focus) > 0 && !slices.ContainsFunc(c.guides, func(g *guide) bool { return len(g.aims) > 0 }) {
		return c.snapshot(), nil
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	done, work := make(chan error), c.runHere
	if c.NATS != nil {
		work = c.runOnWorkers
	}
	go func() { done <- work(ctx) }()
	progress, saves := time.NewTicker(250*time.Millisecond), time.NewTicker(saveInterval)
	defer progress.Stop()
	defer saves.Stop()
	for {
		select {
		case err := <-done:
			err = cmp.Or(err, c.checkAccounts())
			if err != nil {
				c.fail(err)
			}
			err = cmp.Or(err, c.save(), c.saveBlocks())
			return c.snapshot(), err
		case <-progress.C:
			c.report()
		case <-saves.C:
			if err := cmp.Or(c.save(), c.saveBlocks()); err != nil {
				stop()
				<-done
				return c.snapshot(), err
			}
		}
	}
}

func (c *campaign) save() error {
	s := c.snapshot()
	run := corpus.Run{Seconds: s.Seconds, Seed: s.Seed, Programs: s.Cases + s.CrashOnly, Instructions: s.Instructions, Reach: s.Reach}
	run.Tested, run.Parts, run.Error = s.Targets, s.Parts, s.Error
	for _, t := range c.Targets {
		run.Targets = append(run.Targets, t.String())
	}
	unsaved := map[string][]corpus.Kept{}
	for _, g := range c.guides {
		if list := g.takeUnsaved(); list != nil {
			unsaved[g.key()] = list
		}
	}
	if err := c.findings.Save(&run); err != nil || len(unsaved) == 0 {
		return err
	}
	return c.DB.Keep(unsaved)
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

func (c *campaign) notify(message string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.Notice != nil {
		c.Notice(message)
	}
}

func (c *campaign) fail(err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.summary.Error = err.Error()
}

func (c *campaign) count(g *guide, done task, r result) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if done.Reduce != nil {
		c.summary.Reductions++
	}
	c.summary.add(r.Counts)
	c.summary.OwnCPUSeconds += r.OwnCPU.Seconds()
	c.summary.ToolCPUSeconds += r.ToolCPU.Seconds()
	g.account.add(r)
}

func (c *campaign) snapshot() Summary {
	c.mu.Lock()
	s := c.summary
	s.Inconclusive, s.InternalErrors = maps.Clone(s.Inconclusive), maps.Clone(s.InternalErrors)
	s.ToolCPU = maps.Clone(s.ToolCPU)
	var tested []corpus.Tested
	for _, g := range c.guides {
		tested = append(tested, g.account.tested(g.target))
	}
	c.mu.Unlock()
	s.Seconds = time.Since(c.start).Seconds()
	s.OwnCPUSeconds += (ownCPU() - c.startCPU).Seconds()
	for _, t := range c.Targets {
		s.ToolCPUSeconds += t.ToolTime().Seconds()
	}
	for _, g := range c.guides {
		_, reached := g.state()
		s.Reach += reached
	}
	c.countBlocks(&s)
	s.Focus = c.focusSummary()
	s.Report = c.findings.Report()
	s.Targets, s.Doing = tested, c.doing()
	return s
}

// overBy reports whether the time for generation has been over for so long.
func (c *campaign) overBy(d time.Duration) bool { return c.Time > 0 && time.Since(c.start) >= c.Time+d }

// hasBatch reports whether the campaign goes on to the batch of this number.
func (c *campaign) hasBatch(number int) bool {
	return (c.Cases == 0 || number*c.batchSize < c.Cases) && !c.overBy(0)
}

// batch makes the batch of a number.
func (c *campaign) batch(ctx context.Context, g *guide, number int) *batch {
	b := &batch{Seed: c.Seed, First: number * c.batchSize, End: (number + 1) * c.batchSize}
	b.Known, b.Hangs = c.findings.knownKeys()
	if c.Cases > 0 {
		b.End = min(b.End, c.Cases)
	}
	g.plan(ctx, b)
	return b
}

// accept takes in the result of a task, once, wherever it was done. It stores all
// findings before it starts the first reduction, which takes long.
func (c *campaign) accept(ctx context.Context, g *guide, done task, r result, start func(task) error) error {
	c.count(g, done, r)
	broken := c.checkCompiler(g, r)
	if done.Reduce != nil {
		return cmp.Or(c.findings.addReduced(done.Reduce.Sighting, r.Reduced), broken)
	}
	g.learn(ctx, done.Batch, r)
	if g.coverage != nil {
		c.lackCoverage(g.target, g.coverage.Err())
	}
	var chosen []found
	for _, f := range r.Findings {
		if f.IsRepeat = c.findings.has(f.Signature); !f.IsRepeat {
			g.charge(0, 1)
		}
		if wanted, err := c.findings.add(f, costsOf(g.target)); err != nil {
			return err
		} else if wanted {
			chosen = append(chosen, f)
		}
	}
	if broken != nil {
		return broken
	}
	for _, f := range chosen {
		if ctx.Err() == nil && !c.overBy(corpus.ReductionTime) {
			if err := start(task{Reduce: &f}); err != nil {
				return err
			}
		}
	}
	return nil
}
