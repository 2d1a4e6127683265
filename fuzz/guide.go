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
	account  account // under the campaign's lock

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

func newGuide(target *oracle.Target, options Options) (g *guide, err error) {
	costs := costsOf(target)
	g = &guide{
		target: target, feedback: !options.NoFeedback && costs.feedback, steering: newSteering(costs.toleratedOneIn),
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

// plan fills in what a batch is made of.
func (g *guide) plan(b *batch) {
	g.mu.Lock()
	defer g.mu.Unlock()
	random, warm := rand.New(rand.NewPCG(b.Seed, ^uint64(b.First))), g.steering.programs >= warmUp
	b.Allowed, b.Keeps = g.steering.shares(), g.feedback && (warm || !g.pool.isFull())
	switch {
	case len(g.user) > 0 && random.IntN(corpusOneIn) == 0:
		b.Varied = corpusVaried
		for range seedsPerBatch {
			b.Seeds = append(b.Seeds, g.user[random.IntN(len(g.user))])
		}
	case (warm || g.resumed) && len(g.pool.members) >= leastPool && random.IntN(keptOneIn) == 0:
		b.Varied = keptVaried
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
	g.mu.Lock()
	defer g.mu.Unlock()
	weight := 1 + min(g.payoff, mostGain-1)
	if g.target.Compares() {
		weight *= comparedWeight
	}
	g.clock += time.Duration(float64(spent) / weight)
	g.payoff = g.payoff*float64(payoffMemory)/float64(payoffMemory+spent.Abs()) + float64(discoveries)*payoffPerFailure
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
