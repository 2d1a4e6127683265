package fuzz

import (
	"context"
	"math/rand/v2"
	"slices"
	"strconv"

	"github.com/irsift/irsift/corpus"
	"github.com/irsift/irsift/oracle"
)

// batchSize spreads the cost of starting a tool, which is that of about five cases.
const batchSize = 64

// batch is the programs of a campaign from First up to End.
type batch struct {
	Seed  uint64 `json:"seed"`
	First int    `json:"first"`
	End   int    `json:"end"`
	// Known has the keys of findings whose hits need no evidence.
	Known []string `json:"known,omitempty"`
}

// Counts say how many programs were judged, and how well.
type Counts struct {
	// Cases counts the programs that were meant to be compared, and CrashOnly the rest.
	Cases     int `json:"cases"`
	CrashOnly int `json:"crash_only"`
	// Conclusive counts the cases that were findings, or had at least half of
	// their inputs compared, and Instructions their size.
	Conclusive   int `json:"conclusive"`
	Instructions int `json:"instructions"`
	// Inconclusive counts the other programs, by reason.
	Inconclusive map[string]int `json:"inconclusive"`
}

func (b *batch) run(ctx context.Context, t tester) (r result) {
	target := t.target
	var cases []*oracle.Case
	for n := b.First; n < b.End; n++ {
		prefix := ""
		if target.Batches() {
			prefix = "c" + strconv.Itoa(n-b.First) + "."
		}
		cases = append(cases, generate(GenerateOptions{Target: target, Seed: rand.NewPCG(b.Seed, uint64(n)).Uint64()}, prefix))
	}
	for i, v := range target.JudgeAll(ctx, cases) {
		if v.IsFinding() {
			r.Findings = append(r.Findings, b.describe(t, target.Blame(ctx, v)))
		} else if ctx.Err() != nil {
			continue // it may have been cut short
		}
		r.Counts.count(target, cases[i], v)
	}
	return r
}

func (b *batch) describe(t tester, v oracle.Verdict) found {
	f := found{t.witness.Sight(v), v}
	if slices.Contains(b.Known, f.key()) {
		f.Evidence = corpus.Evidence{}
	}
	return f
}

func (c *Counts) count(target *oracle.Target, judged *oracle.Case, v oracle.Verdict) {
	if target.Compares() {
		c.Cases++
	} else {
		c.CrashOnly++
	}
	switch {
	case v.Kind == oracle.Inconclusive || !v.IsFinding() && 2*v.Compared < v.Inputs:
		c.skip(v.Title, 1)
	case target.Compares():
		c.Conclusive++
		c.Instructions += judged.Module.NumInstrs()
	}
}

// mostReasons bounds the memory of a campaign whose tool says something new each time.
const mostReasons = 100

func (c *Counts) skip(reason string, programs int) {
	if c.Inconclusive == nil {
		c.Inconclusive = map[string]int{}
	}
	if c.Inconclusive[reason] == 0 && len(c.Inconclusive) >= mostReasons {
		reason = "other reasons"
	}
	c.Inconclusive[reason] += programs
}

func (c *Counts) add(other Counts) {
	c.Cases += other.Cases
	c.CrashOnly += other.CrashOnly
	c.Conclusive += other.Conclusive
	c.Instructions += other.Instructions
	for reason, programs := range other.Inconclusive {
		c.skip(reason, programs)
	}
}
