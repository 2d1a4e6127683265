package fuzz

import (
	"slices"

	"github.com/irsift/irsift/compiler/ir/text"
	"github.com/irsift/irsift/corpus"
	"github.com/irsift/irsift/oracle"
)

// pace says which hits of a first signature to reduce. A vague one may hide more bugs, so its hits
// are reduced ever more seldom while they prove to be known, and at once again after one that does not.
//
// Most hits are of a few bugs. Those that have the marks of a case that has been reduced
// are therefore counted apart, so that the others do not wait behind them.
type pace struct {
	familiar, strange backoff
	marks             [][]string // of the reduced cases that have any
}

// backoff picks some of a series of hits, with gaps that grow.
type backoff struct {
	hits, next int
	gap        float64
}

func (b *backoff) due(growth float64) bool {
	if b.hits++; b.hits < b.next {
		return false
	}
	b.gap = max(1, b.gap*growth)
	b.next = b.hits + int(b.gap)
	return true
}

func (p *pace) due(s corpus.Sighting, policy costs) bool {
	if len(p.marks) > 0 && policy.familiarGrowth > 0 && p.isFamiliar(marksOf(s)) {
		return p.familiar.due(policy.familiarGrowth) && p.familiar.hits > 1
	}
	return p.strange.due(policy.gapGrowth)
}

func (p *pace) isFamiliar(marks []string) bool {
	return slices.ContainsFunc(p.marks, func(known []string) bool {
		return !slices.ContainsFunc(known, func(mark string) bool { return !slices.Contains(marks, mark) })
	})
}

// learn takes in a reduced case, of a bug that the campaign had or had not seen.
func (p *pace) learn(reduced corpus.Sighting, isNew bool) {
	if marks := marksOf(reduced); len(marks) > 0 && !p.isFamiliar(marks) {
		p.marks = append(p.marks, marks)
	}
	if isNew {
		p.strange = backoff{}
	}
}

func marksOf(s corpus.Sighting) []string {
	c, err := oracle.ParseCase(text.Source{Text: s.Evidence.Case})
	if err != nil {
		return nil
	}
	return c.Marks()
}
