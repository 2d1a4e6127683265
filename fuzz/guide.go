package fuzz

import (
	"context"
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
	coverage *oracle.Coverage // or nil
	// steers says that results may decide what comes next, and feedback that to keep programs for what they reach pays too.
	steers, feedback bool
	// askedFocus says that the user has chosen a focus, which then decides the target's share of the time.
	askedFocus bool
	account    account // under the campaign's lock

	mu       sync.Mutex
	steering *steering
	user     userSeeds
	aims     []*aim
	yields   yields
	options  optionYields
	novelty  *predictor
	pool     *pool
	resumed  bool            // the pool is an earlier campaign's
	reached  map[uint32]bool // in this campaign
	// payoff counts what the target has found, the older the less. Its clock runs
	// the slower for it, and the target whose clock is behind goes next.
	payoff float64
	clock  time.Duration
}

func newGuide(watched oracle.Watched, options Options) (g *guide, err error) {
	target, costs := watched.Target, costsOf(watched.Target)
	g = &guide{
		target: target, coverage: watched.Coverage, steers: !options.NoFeedback, feedback: !options.NoFeedback && costs.feedback,
		askedFocus: len(options.Focus) > 0, steering: newSteering(costs.toleratedOneIn), novelty: newPredictor(),
		user: userSeeds{all: options.Corpus.suited(target)}, reached: map[uint32]bool{}, options: optionYields{},
	}
	for _, name := range watched.Focus {
		g.aims = append(g.aims, &aim{name: name, predictor: newPredictor()})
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
func (g *guide) plan(ctx context.Context, b *batch) {
	g.mu.Lock()
	defer g.mu.Unlock()
	random, warm := rand.New(rand.NewPCG(b.Seed, ^uint64(b.First))), g.steering.programs >= warmUp
	b.Allowed, b.Keeps = g.steering.shares(), g.feedback && (warm || !g.pool.isFull())
	switch {
	case len(g.user.all) > 0 && random.IntN(corpusOneIn) == 0:
		b.source, b.Varied = fromUser, corpusVaried
		for range seedsPerBatch {
			b.Seeds = append(b.Seeds, g.user.pick(random))
		}
	case g.planForFocus(b, random):
	case (warm || g.resumed) && len(g.pool.members) >= leastPool:
		g.planByFeedback(b, random)
	}
	if b.Variant == 0 && g.steers && g.coverage != nil {
		b.Variant = g.options.choose(ctx, g.target, random)
	}
	for _, a := range g.aims {
		// Mutants of examples are none, or all would soon descend from one.
		if g.steers && a.isBehind() && b.source != focusMutated {
			b.WantsExamples = append(b.WantsExamples, a.name)
		}
	}
}

// planForFocus reports whether it has made the batch for a name in focus that acts too seldom.
func (g *guide) planForFocus(b *batch, random *rand.Rand) bool {
	behind := slices.DeleteFunc(slices.Clone(g.aims), func(a *aim) bool { return !a.isBehind() })
	return len(behind) > 0 && random.IntN(unfocusedOneIn) > 0 && behind[random.IntN(len(behind))].plan(b, random)
}

func (g *guide) planByFeedback(b *batch, random *rand.Rand) {
	if g.coverage == nil { // forms alone are too few to tell the sources apart
		if random.IntN(keptOneIn) == 0 {
			b.source, b.Varied = varied, keptVaried
			for range seedsPerBatch {
				b.Seeds = append(b.Seeds, g.pool.pick(random).text)
			}
		}
		return
	}
	switch b.source = g.yields.choose(random); b.source {
	case favoured:
		b.Favoured, b.Candidates = g.novelty.favoured(), noveltyCandidates
	case repeated:
		b.Variant = g.pool.pick(random).variant
	case varied:
		b.Varied = 1
		b.Seeds, b.Variant = g.pool.seeds(random)
	case mutated:
		b.Seeds, b.Variant = g.pool.seeds(random)
	}
	if b.Seeds != nil && random.IntN(sameOptionsOneIn) > 0 {
		b.Variant = 0
	}
}

func (g *guide) learn(ctx context.Context, b *batch, r result) {
	g.mu.Lock()
	defer g.mu.Unlock()
	for _, o := range r.Outcomes {
		g.steering.learn(o)
		if g.coverage != nil && o.Watched && len(b.Seeds) == 0 {
			g.novelty.learn(o.Features, o.IsNew)
		}
	}
	if b.source == fromUser {
		g.user.learn(b, r)
	}
	if b.source < numSources && (g.steering.programs >= warmUp || g.resumed) {
		g.yields[b.source].add(r.Gain, float64(r.Cost), yieldMemory)
	}
	g.options.learn(ctx, g.target, r)
	for _, a := range g.aims {
		a.learn(b, r)
	}
	for _, n := range r.Reached {
		g.reached[n] = true
	}
	for _, k := range r.Kept {
		g.pool.offer(k.Kept, b.seed(k.Seed))
	}
	if g.coverage != nil && r.Build == g.coverage.Build() {
		g.coverage.Add(r.Blocks, false)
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
	if g.askedFocus {
		best := leastFocusWeight
		for _, a := range g.aims {
			best = max(best, a.recent.value())
		}
		weight *= best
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
