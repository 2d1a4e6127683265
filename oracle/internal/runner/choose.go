package runner

import (
	"context"
	"iter"

	"github.com/irsift/irsift/compiler/ir"
	"github.com/irsift/irsift/oracle/internal/inputs"
	"github.com/irsift/irsift/oracle/internal/interp"
)

// A function of a user's file is tried on all its inputs if they are few. Otherwise it gets
// random ones, and then, unless those have done well, the explorer's and some with large
// buffers. Undef arguments come last, since what they show has a caveat.

const roomyInputs, undefInputs = 8, 8

// exhaustiveLimit returns for how many inputs of one function it is worth trying all. A file
// of many small functions shares about two seconds of that.
func exhaustiveLimit(m *ir.Module) int {
	const ofFile, least = 1 << 19, 1 << 10
	return min(max(ofFile/max(len(m.Funcs()), 1), least), exhaustiveInputs)
}

// searched returns the inputs for a function that comes with none.
func (p *pair) searched(ctx context.Context, f *ir.Func, chooser *inputs.Chooser) iter.Seq[interp.Input] {
	return func(yield func(interp.Input) bool) {
		each := func(list iter.Seq[interp.Input]) bool {
			for input := range list {
				if !yield(input) {
					return false
				}
			}
			return true
		}
		isWhole := func() bool { return p.reached.Of(f) == len(f.Blocks()) }
		missing := func() int {
			if twin := p.twinOf(f); twin != nil {
				return len(twin.Blocks()) - p.outputReached.Of(twin)
			}
			return 0
		}
		first, exhaustive := chooser.Inputs(exhaustiveLimit(p.c.Module))
		if !exhaustive {
			first, _ = chooser.Inputs(ChosenInputs)
		}
		switch {
		case !each(first):
		case !exhaustive && (chooser.LoadsPointers() || !isWhole() || missing() > 0) && !each(chooser.Explore(f, ctx.Done(), missing)):
		case !exhaustive && !isWhole() && !each(chooser.Roomy(roomyInputs)):
		default:
			each(chooser.WithUndef(undefInputs))
		}
	}
}

// Reached has, by function and ID, the blocks of a source that compared runs have entered.
type Reached map[string]map[int]bool

func (r Reached) add(function string, block int) {
	if r[function] == nil {
		r[function] = map[int]bool{}
	}
	r[function][block] = true
}

// Add takes in the blocks of another.
func (r Reached) Add(other Reached) {
	for function, blocks := range other {
		for block := range blocks {
			r.add(function, block)
		}
	}
}

// Of returns how many blocks of a function were entered.
func (r Reached) Of(f *ir.Func) int { return len(r[f.Name()]) }
