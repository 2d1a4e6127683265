package fuzz

import (
	"slices"
	"strings"

	"github.com/irsift/irsift/compiler/ir/text"
	"github.com/irsift/irsift/corpus"
	"github.com/irsift/irsift/oracle"
)

// pace says which hits of a first signature to reduce. A vague one may hide more bugs, so its hits
// are reduced ever more seldom while they prove to be known, and at once again after one that does not.
//
// Most hits are of a few bugs, and to reduce them takes more time than to find them. Those that have the
// marks of a reduced case are therefore counted apart: they wait longer, and the others do not wait behind them.
type pace struct{ familiar, strange backoff }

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

func (p *pace) due(isFamiliar bool, policy costs) bool {
	if isFamiliar {
		return p.familiar.due(policy.familiarGrowth) && p.familiar.hits > 1
	}
	return p.strange.due(policy.gapGrowth)
}

// likeness is what is particular about a failing case.
type likeness struct {
	oracle.Failure
	marks      []string
	globalISel bool
}

func likenessOf(f oracle.Failure, caseText string) likeness {
	c, err := oracle.ParseCase(text.Source{Text: caseText})
	if err != nil {
		return likeness{Failure: f}
	}
	return likeness{f, c.Marks(), strings.Contains(c.Target, "-global-isel")}
}

// explains reports whether a hit may well be the bug of this reduced case. A backend's first bad pass often only exposes a bug.
func (known likeness) explains(hit likeness) bool {
	samePlace := known.Kind == hit.Kind && known.Backend == hit.Backend && (known.Pass == hit.Pass || known.Pass == "" && known.Tool == hit.Tool)
	return samePlace && (hit.globalISel || !known.globalISel) && len(known.marks) > 0 &&
		!slices.ContainsFunc(known.marks, func(mark string) bool { return !slices.Contains(hit.marks, mark) })
}

// gallery holds the reduced cases of vague failures, this campaign's and the database's.
type gallery []likeness

func (g gallery) has(hit likeness) bool {
	return slices.ContainsFunc(g, func(known likeness) bool { return known.explains(hit) })
}

func (g *gallery) add(reduced likeness) {
	if len(reduced.marks) > 0 && len(*g) < mostKnown && !g.has(reduced) {
		*g = append(*g, reduced)
	}
}

func (g gallery) isFamiliar(s corpus.Sighting) bool {
	return len(g) > 0 && s.Failure.IsVague() && g.has(likenessOf(s.Failure, s.Evidence.Case))
}
