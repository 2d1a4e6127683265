package fuzz

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/irsift/irsift/oracle"
)

func TestThePredictorFindsTheRareFeatureThatMatters(t *testing.T) {
	p, random := newPredictor(), rand.New(rand.NewPCG(1, 1))
	if p.favoured() != nil {
		t.Error("it favours something before any success")
	}
	for range 1000 {
		features, needed := []string{"common"}, random.IntN(30) == 0
		if random.IntN(2) == 0 {
			features = append(features, "bystander")
		}
		if needed {
			features = append(features, "needed")
		}
		p.learn(features, needed)
	}
	weights := p.favoured()
	if with, without := score(weights, []string{"common", "needed"}), score(weights, []string{"common", "bystander"}); with < without+2 {
		t.Errorf("the odds are %.1f with it and %.1f without: %v", with, without, weights)
	}
}

func TestTheSourceThatPaysGetsMostBatches(t *testing.T) {
	var y yields
	for s := range y {
		y[s].add(1, 1000, yieldMemory)
	}
	y[mutated].add(20, 1000, yieldMemory)
	var chosen [numSources]int
	random := rand.New(rand.NewPCG(1, 1))
	for range 1000 {
		chosen[y.choose(random)]++
	}
	if chosen[mutated] < 600 || slices.Min(chosen[:]) < 20 {
		t.Errorf("the sources were chosen %v times", chosen)
	}
}

func TestAUsersFunctionStaysInPlayWhileItReachesNewBlocks(t *testing.T) {
	u, random := userSeeds{all: []string{"fertile", "refused", "a", "b", "c", "d", "e", "f", "g", "h"}}, rand.New(rand.NewPCG(1, 1))
	picks := map[string]int{}
	for range 300 {
		seed := u.pick(random)
		picks[seed]++
		results := map[string]result{"fertile": {Fertile: []int{0}}, "refused": {Refused: []int{0}}}
		u.learn(&batch{Seeds: []string{seed}}, results[seed])
	}
	if picks["fertile"] < 5*picks["a"] || picks["a"] < 10 || picks["refused"] != 1 {
		t.Errorf("the turns were %v", picks)
	}
}

func TestAFocusLearnsWhatMakesItAct(t *testing.T) {
	share := func(learns bool) float64 {
		options := Options{Targets: []*oracle.Target{embedded(t)}, Focus: []string{"licm"}, NoFeedback: !learns, Cases: 1000, Seed: 1, Jobs: 1}
		focus := campaignOf(t.Context(), t, options).Focus[0]
		return float64(focus.Changed) / float64(focus.Programs)
	}
	if with, without := share(true), share(false); with < 0.3 || with < 1.5*without {
		t.Errorf("it acts on %.2f of programs, and on %.2f with no feedback", with, without)
	}
}
