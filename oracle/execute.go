package oracle

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"iter"
	"slices"

	"github.com/irsift/irsift/compiler/ir"
	"github.com/irsift/irsift/compiler/ir/text"
	"github.com/irsift/irsift/oracle/internal/inputs"
	"github.com/irsift/irsift/oracle/internal/interp"
)

// How long a source may run, in steps of about one instruction.
const (
	programSteps  = 1 << 31 // for @main
	functionSteps = 1 << 20 // for one input of any other function
	chosenInputs  = 256     // for each function of a file that brings none
)

func (c *Case) stepLimit(f *ir.Func) int64 {
	if f.Name() == "main" {
		return cmp.Or(c.steps, programSteps)
	}
	return cmp.Or(c.steps, functionSteps)
}

// ChooseInputs gives the case n inputs for its entry. Pointers get memory of the
// size and alignment that their attributes state.
func (c *Case) ChooseInputs(n int, seed uint64) {
	if chooser, ok := inputs.New(interp.Load(c.Module, interp.Every), c.Module.Func(c.Entry), nil, inputs.Tame, seed); ok {
		chosen, _ := chooser.Inputs(n)
		c.inputs = slices.Collect(chosen)
	}
}

// ChooseDispatch gives the case one input for a kernel or shader, with so many work-items.
func (c *Case) ChooseDispatch(items int, seed uint64) {
	f := c.Module.Func(c.Entry)
	if chooser, ok := inputs.New(interp.Load(c.Module, interp.Every), f, nil, inputs.Tame, seed); ok {
		c.inputs = []interp.Input{chooser.Dispatch(f, min(items, interp.MaxItems))}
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

// Observe runs the case's first input, and returns a function that gives the last
// value that an instruction or parameter had, or nil if no constant can say it.
func (c *Case) Observe() func(*ir.Value) *ir.Value {
	f := c.Module.Func(c.Entry)
	if f == nil || f.IsDecl() || len(c.inputs) == 0 {
		return func(*ir.Value) *ir.Value { return nil }
	}
	return interp.Load(c.Module, interp.Every).Run(f, c.inputs[0], interp.Options{Steps: c.stepLimit(f), Trace: true}).Constant
}

// trial is a function with the inputs to call it on.
type trial struct {
	f      *ir.Func
	inputs iter.Seq[interp.Input]
}

// trials returns the case's own inputs, else @main, else each function that
// other modules can call, on chosen inputs.
func (c *Case) trials(p *interp.Program, style inputs.Style) (list []trial) {
	entry := c.Module.Func(cmp.Or(c.Entry, "main"))
	funcs := c.Module.Funcs()
	switch defined := entry != nil && !entry.IsDecl(); {
	case defined && len(c.inputs) > 0:
		return []trial{{entry, slices.Values(c.inputs)}}
	case defined && c.Entry == "":
		return []trial{{entry, slices.Values([]interp.Input{commandLine(entry, c.Module.Layout())})}}
	case defined:
		funcs, style = []*ir.Func{entry}, inputs.Tame
	case c.Entry != "":
		return nil
	}
	for _, f := range funcs {
		if f.IsDecl() || f.IsInternal() || ir.IsUnnamed(f.Name()) {
			continue
		}
		if chooser, ok := inputs.New(p, f, nil, style, c.Seed); ok {
			chosen, _ := chooser.Inputs(chosenInputs)
			list = append(list, trial{f, chosen})
		}
	}
	return list
}

// commandLine gives a main that takes argc and argv the program's name alone.
func commandLine(main *ir.Func, layout *ir.Layout) interp.Input {
	if len(main.Params()) < 2 {
		return interp.Input{}
	}
	size := min(layout.StoreSize(ir.Ptr), 8)
	first := binary.LittleEndian.AppendUint64(nil, interp.BufferAddress(1))[:size]
	if layout.BigEndian() {
		slices.Reverse(first)
	}
	return interp.Input{
		Args: []interp.Arg{
			{Name: interp.ParamName(main, 0), Lanes: []interp.Lane{{Bits: 1}}},
			{Name: interp.ParamName(main, 1), Lanes: []interp.Lane{{Kind: interp.Pointer}}},
		},
		Buffers: []interp.Buffer{{Data: append(first, make([]byte, size)...)}, {Data: []byte("a.out\x00")}},
	}
}

// WellDefined returns an error if the case has undefined behaviour, or depends
// on a free choice, on its own inputs or in @main; and for a file with neither,
// if a function does on all of its chosen inputs.
func (c *Case) WellDefined() error {
	p := interp.Load(c.Module, interp.Every)
	trials := c.trials(p, inputs.Tame)
	if len(trials) == 0 {
		return errNothingToRun
	}
	for _, t := range trials {
		var problem error
		for input := range t.inputs {
			switch o := p.Run(t.f, input, interp.Options{Steps: c.stepLimit(t.f)}); {
			case !o.Finished():
				problem = fmt.Errorf("@%s: %s", t.f.Name(), describeEnd(c.Module, o))
			case !o.Determined():
				problem = fmt.Errorf("the result of @%s is poison, or depends on a free choice", t.f.Name())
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
	for _, t := range c.trials(p, inputs.Tame) {
		for input := range t.inputs {
			if o := p.Run(t.f, input, interp.Options{Steps: c.stepLimit(t.f)}); o.Finished() {
				bounded.steps = max(bounded.steps, roomFor(o.Steps))
				break
			}
		}
	}
	return bounded
}

func roomFor(steps int64) int64 { return 2*steps + 10_000 }

func describeEnd(m *ir.Module, o *interp.Outcome) string {
	if o.At == nil || o.At.Block() == nil {
		return o.Result()
	}
	return o.Result() + ", at: " + text.Instruction(m, o.At)
}
