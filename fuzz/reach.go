package fuzz

import (
	"hash/crc32"
	"math"
	"slices"

	"github.com/irsift/irsift/corpus"
	"github.com/irsift/irsift/oracle"
)

// This file adds to a batch's result what each of its programs reached.

// noteReach reports what a program is the tester's first to reach, and the program too if it is small.
func (b *batch) noteReach(t tester, r *result, p program, v oracle.Verdict) (isNew bool) {
	reach := slices.DeleteFunc(v.Reach(), func(n uint32) bool {
		_, old := t.reached.LoadOrStore(n, true)
		return old
	})
	r.Reached = append(r.Reached, reach...)
	if v.Trace != nil && len(v.Trace.Blocks) > 0 {
		// One change of course runs several new blocks, so that their number overstates it.
		r.Gain += math.Sqrt(float64(len(v.Trace.Blocks)))
		reach = append(reach, namesOf(t.coverage.Build(), v.Trace.Blocks)...)
		if p.seed >= 0 && !slices.Contains(r.Fertile, p.seed) {
			r.Fertile = append(r.Fertile, p.seed)
		}
	} else if len(reach) > 0 {
		r.Gain += formGain
	}
	if b.Keeps && len(reach) > 0 && len(r.Kept) < mostKeptPerBatch {
		if seed := seedOf(p.Case); seed != "" && len(seed) <= corpus.LargestKept {
			r.Kept = append(r.Kept, novel{corpus.Kept{Case: seed, Reach: reach, Variant: r.Variant}, p.seed})
		}
	}
	return len(reach) > 0
}

// namesOf returns numbers for a few of some blocks, which differ from build to build as those of forms do from each other.
func namesOf(build string, blocks []uint32) (names []uint32) {
	const most = 8
	for _, block := range blocks[:min(len(blocks), most)] {
		names = append(names, block^crc32.ChecksumIEEE([]byte(build)))
	}
	return names
}

// noteActs counts the names in focus that acted on a program, and takes it as an example for those that want one.
func (b *batch) noteActs(r *result, p program, v oracle.Verdict) {
	r.Watched++
	for _, name := range v.Trace.Acted {
		tally(&r.Acted, name, 1)
		if v.Kind != oracle.Pass || !slices.Contains(b.WantsExamples, name) || len(r.Examples[name]) >= examplesPerBatch {
			continue
		}
		if seed := seedOf(p.Case); seed != "" && len(seed) <= corpus.LargestKept {
			if r.Examples == nil {
				r.Examples = map[string][]string{}
			}
			r.Examples[name] = append(r.Examples[name], seed)
		}
	}
}
