package runner

import (
	"context"
	"errors"

	"github.com/irsift/irsift/compiler/ir"
	"github.com/irsift/irsift/oracle/internal/inputs"
	"github.com/irsift/irsift/oracle/internal/interp"
)

// How many inputs Refine tries: all if there are at most exhaustiveInputs.
const (
	refineInputs     = 20_000
	exhaustiveInputs = 1 << 17
)

// Refine compares two modules function by function, or the @src and @tgt of one, on
// many more inputs than a compiler's output gets, and more hostile ones.
func Refine(ctx context.Context, before, after *ir.Module) (Result, error) {
	c := &Case{Module: before, countsFree: true}
	p := newPair(c, interp.Load(interp.RestoreBodies(before, after), interp.One))
	p.source.Ideal()
	p.twins = twinsOf(before, after)
	if len(p.twins) == 0 {
		return Result{}, errors.New("expected @src and @tgt in one file, or two files that define the same function")
	}
	var trials []Trial
	for _, f := range before.Funcs() {
		if p.twins[f] == nil {
			continue
		}
		t := Trial{Func: f}
		if chooser, ok := inputs.New(p.source, f, []*ir.Func{p.twins[f]}, inputs.Wild, 1); ok {
			var exhaustive bool
			t.Inputs, exhaustive = chooser.Inputs(exhaustiveInputs / len(p.twins))
			if !exhaustive {
				t.Inputs, _ = chooser.Inputs(max(refineInputs/len(p.twins), ChosenInputs))
			}
		}
		trials = append(trials, t)
	}
	return p.compareChosen(ctx, trials), ctx.Err()
}

func twinsOf(before, after *ir.Module) map[*ir.Func]*ir.Func {
	twins := map[*ir.Func]*ir.Func{}
	add := func(f, twin *ir.Func) {
		if f != nil && twin != nil && !f.IsDecl() && !twin.IsDecl() {
			twins[f] = twin
		}
	}
	for _, f := range before.Funcs() {
		if before != after && !f.IsInternal() {
			add(f, after.Func(f.Name()))
		}
	}
	if len(twins) == 0 {
		add(before.Func("src"), after.Func("tgt"))
	}
	return twins
}
