package fuzz

import (
	"math/rand/v2"
	"slices"
	"sync"
	"time"

	"github.com/irsift/irsift/corpus"
	"github.com/irsift/irsift/oracle"
)

// guide learns from a target's results what its next batch should be.
type guide struct {
	target   *oracle.Target
	feedback bool

	mu       sync.Mutex
	steering *steering
	user     []string // seeds
	pool     *pool
	resumed  bool            // the pool is an earlier campaign's
	reached  map[uint32]bool // in this campaign
	// payoff counts what the target has found, the older the less. Its clock runs
	// the slower for it, and the target whose clock is behind goes next.
	payoff float64
	clock  time.Duration
}

// toleratedOneIn says in how many programs a known failure may take one. With an outside
// tool, each hit costs more runs; with the embedded compiler, only its program.
func toleratedOneIn(target *oracle.Target) float64 {
	if target.Batches() {
		return 400
	}
	return 60
}

func newGuide(target *oracle.Target, options Options) (g *guide, err error) {
	g = &guide{
		target: target, feedback: !options.NoFeedback && target.Passes() == nil, steering: newSteering(toleratedOneIn(target)),
		user: options.Corpus.suited(target), reached: map[uint32]bool{},
	}
	var saved []corpus.Kept
	if g.feedback {
		saved, err = options.DB.Kept(g.key())
	}
	g.pool = newPool(saved)
	g.resumed = g.pool.isFull()
	return g, err
}

// key tells apart the releases behind one name, as each has its own dialect.
func (g *guide) key() string {
	return g.target.String() + "\n" + string(rune('A'+g.target.Profile().Dialect))
}

// seedsPerBatch bounds the size of a task.
const seedsPerBatch = 12

// warmUp is a number of programs. Before it, most forms are new only because the
// campaign is: they tell no good program from another, and must not empty the pool.
const warmUp = 2000

// plan fills in what a batch is made of.
func (g *guide) plan(b *batch) {
	g.mu.Lock()
	defer g.mu.Unlock()
	random, warm := rand.New(rand.NewPCG(b.Seed, ^uint64(b.First))), g.steering.programs >= warmUp
	b.Allowed, b.Keeps = g.steering.shares(), g.feedback && (warm || !g.pool.isFull())
	switch {
	case len(g.user) > 0 && random.IntN(2) == 0:
		b.Varied = 1.0 / 4
		for range seedsPerBatch {
			b.Seeds = append(b.Seeds, g.user[random.IntN(len(g.user))])
		}
	case (warm || g.resumed) && len(g.pool.members) >= 2*seedsPerBatch && random.IntN(2) == 0:
		b.Varied = 7.0 / 8
		for range seedsPerBatch {
			b.Seeds = append(b.Seeds, g.pool.pick(random))
		}
	}
}

func (g *guide) learn(b *batch, r result) {
	g.mu.Lock()
	defer g.mu.Unlock()
	for _, o := range r.Outcomes {
		g.steering.learn(o)
	}
	for _, i := range r.Refused {
		g.user = slices.DeleteFunc(g.user, func(seed string) bool { return seed == b.seed(i) })
	}
	for _, n := range r.Reached {
		g.reached[n] = true
	}
	for _, k := range r.Kept {
		g.pool.offer(k.Kept, b.seed(k.Seed))
	}
}

// charge moves the target's clock on, for work in which it found so many new failures.
func (g *guide) charge(spent time.Duration, discoveries int) {
	const memory, mostGain = 3 * time.Minute, 4
	g.mu.Lock()
	defer g.mu.Unlock()
	weight := 1 + min(g.payoff, mostGain-1)
	if g.target.Compares() { // it can show miscompiles too
		weight *= 2
	}
	g.clock += time.Duration(float64(spent) / weight)
	g.payoff = g.payoff*float64(memory)/float64(memory+spent.Abs()) + float64(discoveries)/2
}

func (g *guide) state() (clock time.Duration, reached int) {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.clock, len(g.reached)
}

func (g *guide) takeUnsaved() (list []corpus.Kept) {
	g.mu.Lock()
	defer g.mu.Unlock()
	list, g.pool.unsaved = g.pool.unsaved, nil
	return list
}
