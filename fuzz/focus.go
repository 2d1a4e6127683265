package fuzz

import (
	"math/rand/v2"
	"slices"
)

// Focus says what a campaign has made a pass, or some functions of a compiler, do.
type Focus struct {
	Name string `json:"name"`
	// Programs counts those that were watched for it. Changed counts those that the pass
	// changed, or for which one of the functions ran.
	Programs int `json:"programs"`
	Changed  int `json:"changed"`
	// Blocks counts those of its code, and BlocksReached those that ran in this campaign. Both are zero without coverage.
	Blocks        int `json:"blocks"`
	BlocksReached int `json:"blocks_reached"`
}

// aim learns how to make one name in focus act on one target. While it acts on too few programs,
// batches are made for it: of fresh programs with the features of those on which it acted, or
// if that is not enough, of their mutants.
type aim struct {
	name              string
	programs, changed int
	// recent is its rate on all programs, and fresh on those that were generated for it.
	recent, fresh rate
	predictor     *predictor
	examples      []*examples // the latest
}

// examples are programs of one batch on which a name acted.
type examples struct {
	seeds   []string
	variant uint64
	mutants rate // on which it still does
}

func (a *aim) isBehind() bool { return a.recent.value() < focusGoal }

// plan reports false if nothing is known yet of what makes it act.
func (a *aim) plan(b *batch, random *rand.Rand) bool {
	if len(a.examples) == 0 {
		return false
	}
	chosen := a.examples[random.IntN(len(a.examples))]
	for range exampleRivals {
		if rival := a.examples[random.IntN(len(a.examples))]; rival.mutants.value() > chosen.mutants.value() {
			chosen = rival
		}
	}
	b.aim = a
	if random.IntN(otherOptionsOneIn) > 0 { // a pass may act only on what an earlier one has made
		b.Variant = chosen.variant
	}
	// Fresh programs differ more from each other, so they get all the batches that they can.
	if weights := a.predictor.favoured(); weights != nil && random.Float64() < max(a.fresh.value()/focusGoal, leastFreshForFocus) {
		b.source, b.Favoured, b.Candidates = focusFresh, weights, focusCandidates
		return true
	}
	b.source, b.Seeds, b.examples = focusMutated, chosen.seeds, chosen
	return true
}

func (a *aim) learn(b *batch, r result) {
	acted := float64(r.Acted[a.name])
	a.programs, a.changed = a.programs+r.Watched, a.changed+r.Acted[a.name]
	a.recent.add(acted, float64(r.Watched), focusMemory)
	if b.aim == a && b.source == focusFresh {
		a.fresh.add(acted, float64(r.Watched), focusMemory)
	}
	if b.aim == a && b.source == focusMutated {
		b.examples.mutants.add(acted, float64(r.Watched), focusMemory)
	}
	// If it acts on none, the options of a mix may not run it, and the features say nothing.
	for _, o := range r.Outcomes {
		if o.Watched && len(b.Seeds) == 0 && (acted > 0 || r.Variant == 0) {
			a.predictor.learn(o.Features, slices.Contains(o.Acted, a.name))
		}
	}
	if seeds := r.Examples[a.name]; len(seeds) > 0 {
		a.examples = append(a.examples, &examples{seeds: seeds, variant: r.Variant})
	}
	a.examples = a.examples[max(0, len(a.examples)-mostExamples):]
}

// focusSummary adds up each name over the targets. Names that were asked for are there even if no target has them.
func (c *campaign) focusSummary() []Focus {
	all := []Focus{}
	entry := func(name string) *Focus {
		i := slices.IndexFunc(all, func(f Focus) bool { return f.Name == name })
		if i < 0 {
			i, all = len(all), append(all, Focus{Name: name})
		}
		return &all[i]
	}
	for _, name := range c.Focus {
		entry(name)
	}
	for _, g := range c.guides {
		g.mu.Lock()
		for _, a := range g.aims {
			f := entry(a.name)
			f.Programs, f.Changed = f.Programs+a.programs, f.Changed+a.changed
			if g.coverage == nil {
				continue
			}
			// Two builds have two copies of its code, and the one that was tested best stands for both.
			if part := g.coverage.Focus(a.name); part.Blocks > 0 && part.Reached >= f.BlocksReached {
				f.Blocks, f.BlocksReached = part.Blocks, part.Reached
			}
		}
		g.mu.Unlock()
	}
	return all
}
