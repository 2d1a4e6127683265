package fuzz

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/irsift/irsift/oracle"
)

// optionYields chooses the options of a mix. Which passes run decides more of what a batch can
// reach than its programs do. So each pass, processor and switch has a value: what its latest
// batches reached for their cost, as a logarithm, so that a rich first batch soon counts for little.
type optionYields map[string]float64

// wordsOf returns the passes, processors and switches among a tool's arguments, once each.
func wordsOf(args []string) []string {
	words := strings.FieldsFunc(strings.Join(args, " "), func(r rune) bool { return strings.ContainsRune(" =,()<;>", r) })
	slices.Sort(words)
	return slices.Compact(words)
}

// choose returns the seed of one of a few variants: that with the best word. None is better than one that is untried.
func (y optionYields) choose(ctx context.Context, target *oracle.Target, random *rand.Rand) (chosen uint64) {
	best := -1.0
	for range variantCandidates {
		seed := random.Uint64()
		for _, word := range wordsOf(target.VariantOptions(ctx, seed)) {
			value, tried := y[word]
			if !tried {
				return seed
			}
			if value > best {
				chosen, best = seed, value
			}
		}
	}
	return chosen
}

// learn goes by the options that were first drawn, so that one which the tool refuses counts as tried.
func (y optionYields) learn(ctx context.Context, target *oracle.Target, r result) {
	value := math.Log1p(r.Gain * usualCost / float64(max(r.Cost, 1)))
	for _, word := range wordsOf(target.VariantOptions(ctx, r.Variant)) {
		old, tried := y[word]
		if !tried {
			old = value
		}
		y[word] = (old + value) / 2
	}
}
