package oracle

import (
	"fmt"
	"slices"

	"github.com/irsift/irsift/compiler/ir"
	"github.com/irsift/irsift/compiler/ir/text"
	"github.com/irsift/irsift/oracle/internal/inputs"
	"github.com/irsift/irsift/oracle/internal/interp"
	"github.com/irsift/irsift/oracle/internal/runner"
)

func (c *Case) stepLimit(f *ir.Func) int64 { return c.runnable().StepLimit(f) }

// trials returns the functions that can be called, with plain inputs.
func (c *Case) trials(p *interp.Program) []runner.Trial {
	return slices.DeleteFunc(c.runnable().Trials(p), func(t runner.Trial) bool { return t.Inputs == nil })
}

// ChooseInputs gives the case n inputs for its entry. Pointers get memory of the
// size and alignment that their attributes state.
func (c *Case) ChooseInputs(n int, seed uint64) {
	if chooser, ok := inputs.New(interp.Load(c.Module, interp.Every), c.Module.Func(c.Entry), nil, inputs.Tame, seed); ok {
		chosen, _ := chooser.Inputs(n)
		c.inputs, c.untried = slices.Collect(chosen), true
	}
}

// ChooseDispatch gives the case one input for a kernel or shader, with so many work-items.
func (c *Case) ChooseDispatch(items int, seed uint64) {
	f := c.Module.Func(c.Entry)
	if chooser, ok := inputs.New(interp.Load(c.Module, interp.Every), f, nil, inputs.Tame, seed); ok {
		c.inputs, c.untried = []interp.Input{chooser.Dispatch(f, min(items, interp.MaxItems))}, true
	}
}

// BrokenFlags returns the poison flags that do not hold on the case's inputs.
// Those that excused accepts are left out, and give poison as usual.
func (c *Case) BrokenFlags(excused func(*ir.Value) bool) map[*ir.Value]ir.Flags {
	broken := map[*ir.Value]ir.Flags{}
	breach := func(v *ir.Value, flags ir.Flags) bool {
		if excused(v) {
			return false
		}
		broken[v] |= flags
		return true
	}
	var flagged []*ir.Value
	for _, f := range c.Module.Funcs() {
		for v := range f.Instrs() {
			if v.Flags().Has(ir.PoisonFlags) && !excused(v) {
				flagged = append(flagged, v)
			}
		}
	}
	inDoubt := func(v *ir.Value) bool { return (v.Flags() &^ broken[v]).Has(ir.PoisonFlags) }
	p, f := interp.Load(c.Module, interp.Every), c.Module.Func(c.Entry)
	for _, input := range c.inputs {
		if !slices.ContainsFunc(flagged, inDoubt) {
			break
		}
		p.Run(f, input, interp.Options{Steps: c.stepLimit(f), Breach: breach}).Release()
	}
	return broken
}

// MendPromises edits the case's module until its flags, attributes and metadata hold on its inputs:
// it widens or drops those that do not. Instructions that excused accepts keep what only gives poison.
func (c *Case) MendPromises(excused func(*ir.Value) bool) {
	f := c.Module.Func(c.Entry)
	if f == nil || f.IsDecl() {
		return
	}
	list := c.inputs
	if interp.Load(c.Module, interp.Every).IsScalable() {
		list = slices.Collect(inputs.AtVScales(slices.Values(list), f))
	}
	interp.Mend(c.Module, f, list, interp.Options{Steps: c.stepLimit(f), Events: len(list) > 0 && list[0].Items == 0}, excused)
}

// Observe runs the case's first input, and returns a function that gives the last
// value that an instruction or parameter had, or nil if no constant can say it.
func (c *Case) Observe() func(*ir.Value) *ir.Value {
	f := c.Module.Func(c.Entry)
	if f == nil || f.IsDecl() || len(c.inputs) == 0 {
		return func(*ir.Value) *ir.Value { return nil }
	}
	return interp.Load(c.Module, interp.Every).Run(f, c.inputs[0], interp.Options{Steps: c.stepLimit(f), Trace: true}).Constant
}

// WellDefined returns an error if the case has undefined behaviour, or depends
// on a free choice, on its own inputs or in @main; and for a file with neither,
// if a function does on all of its chosen inputs.
func (c *Case) WellDefined() error {
	p := interp.Load(c.Module, interp.Every)
	trials := c.trials(p)
	if len(trials) == 0 {
		return errNothingToRun
	}
	for _, t := range trials {
		var problem error
		for input := range t.Inputs {
			switch o := p.Run(t.Func, input, interp.Options{Steps: c.stepLimit(t.Func)}); {
			case !o.Finished():
				problem = fmt.Errorf("@%s: %s", t.Func.Name(), describeEnd(c.Module, o))
			case !o.Determined():
				problem = fmt.Errorf("the result of @%s is poison, or depends on a free choice", t.Func.Name())
			default:
				problem = nil
			}
			if (problem != nil) == (len(c.inputs) > 0) {
				break
			}
		}
		if problem != nil {
			return problem
		}
	}
	return nil
}

// Bounded returns the case with a step limit a little over what each function's
// first run takes, so that a variant of it which never ends is soon given up.
func (c *Case) Bounded() *Case {
	bounded, p := c.With(c.Module), interp.Load(c.Module, interp.Every)
	for _, t := range c.trials(p) {
		for input := range t.Inputs {
			if o := p.Run(t.Func, input, interp.Options{Steps: c.stepLimit(t.Func)}); o.Finished() {
				bounded.steps = max(bounded.steps, runner.RoomFor(o.Steps))
				break
			}
		}
	}
	return bounded
}

func describeEnd(m *ir.Module, o *interp.Outcome) string {
	if o.At == nil || o.At.Block() == nil {
		return o.Result()
	}
	return o.Result() + ", at: " + text.Instruction(m, o.At)
}
