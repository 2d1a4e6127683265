package fuzz

import "math/rand/v2"

// source is a way to make a batch.
type source uint8

const (
	fresh    source = iota
	favoured        // fresh, with the features of programs that reached something new
	repeated        // fresh, with the options of a mix under which a kept program did
	varied          // variations of kept programs
	mutated         // mutants of kept programs
	numSources

	fromUser     // mutants and variations of the user's functions
	focusFresh   // fresh, with the features of programs on which a focus acted
	focusMutated // mutants of those programs
)

// rate is the share of recent trials that succeeded.
type rate struct{ successes, trials float64 }

// add lets all but about so many trials fade.
func (r *rate) add(successes, trials, memory float64) {
	kept := memory / (memory + trials)
	r.successes, r.trials = r.successes*kept+successes, r.trials*kept+trials
}

// value is 1 before the first trial, so that everything gets one.
func (r rate) value() float64 {
	if r.trials == 0 {
		return 1
	}
	return r.successes / r.trials
}

// yields says how much each source has lately reached that was new, for its cost. Which
// pays best depends on the compiler and changes as a campaign goes on.
type yields [numSources]rate

// choose mostly returns a source that pays, and now and then any.
func (y *yields) choose(random *rand.Rand) source {
	var weights [numSources]float64
	total := 0.0
	for s, r := range y {
		weights[s] = r.value() * r.value()
		total += weights[s]
	}
	if total == 0 || random.IntN(anySourceOneIn) == 0 {
		return source(random.IntN(int(numSources)))
	}
	left := random.Float64() * total
	for s, weight := range weights {
		if left -= weight; left < 0 {
			return source(s)
		}
	}
	return fresh
}
