package runner

import (
	"cmp"
	"encoding/binary"
	"iter"
	"slices"

	"github.com/irsift/irsift/compiler/ir"
	"github.com/irsift/irsift/oracle/internal/inputs"
	"github.com/irsift/irsift/oracle/internal/interp"
)

// Case is a source with what to call it on.
type Case struct {
	Module *ir.Module
	// Entry is the function that Inputs are for. With none, inputs are chosen from Seed.
	Entry  string
	Inputs []interp.Input
	Seed   uint64
	// Steps, if known, are enough for the source to finish.
	Steps int64
	// countsFree takes an input for compared though any result would be right, as when the
	// question is only whether one function refines another.
	countsFree bool
}

// How long a source may run, in steps of about one instruction.
const (
	programSteps  = 1 << 31 // for @main
	functionSteps = 1 << 20 // for one input of any other function
)

// ChosenInputs is how many each function of a file gets, if that brings none.
const ChosenInputs = 256

// StepLimit bounds one run of a function of the source.
func (c *Case) StepLimit(f *ir.Func) int64 {
	if f.Name() == "main" {
		return cmp.Or(c.Steps, programSteps)
	}
	return cmp.Or(c.Steps, functionSteps)
}

// RoomFor returns a step limit for variants of a run that took so many.
func RoomFor(steps int64) int64 { return 2*steps + 10_000 }

// outputSteps bounds the run of compiled IR, which may take several instructions for one.
func outputSteps(sourceSteps int64) int64 { return 8 * RoomFor(sourceSteps) }

// Trial is a function with the inputs to call it on. Those are nil if it takes what cannot be interpreted.
type Trial struct {
	Func   *ir.Func
	Inputs iter.Seq[interp.Input]
}

// Trials returns the case's own inputs, else @main, else each function that
// other modules can call, on chosen inputs.
func (c *Case) Trials(p *interp.Program, style inputs.Style) (list []Trial) {
	entry := c.Module.Func(cmp.Or(c.Entry, "main"))
	funcs := c.Module.Funcs()
	switch defined := entry != nil && !entry.IsDecl(); {
	case defined && len(c.Inputs) > 0:
		return []Trial{{entry, slices.Values(c.Inputs)}}
	case defined && c.Entry == "":
		return []Trial{{entry, slices.Values([]interp.Input{commandLine(entry, c.Module.Layout())})}}
	case defined:
		funcs, style = []*ir.Func{entry}, inputs.Tame
	case c.Entry != "":
		return nil
	}
	for _, f := range funcs {
		if f.IsDecl() || f.IsInternal() || ir.IsUnnamed(f.Name()) {
			continue
		}
		t := Trial{Func: f}
		if chooser, ok := inputs.New(p, f, nil, style, c.Seed); ok {
			t.Inputs, _ = chooser.Inputs(ChosenInputs)
		}
		list = append(list, t)
	}
	return list
}

// dispatches returns a trial of each entry point: on the case's own dispatches, or else
// on chosen ones with so many work-items.
func (c *Case) dispatches(p *interp.Program, isEntry func(*ir.Func) bool, sizes []int) (list []Trial) {
	own := slices.DeleteFunc(slices.Clone(c.Inputs), func(input interp.Input) bool { return input.Items == 0 })
	for _, f := range c.Module.Funcs() {
		if !isEntry(f) || c.Entry != "" && c.Entry != f.Name() {
			continue
		}
		t := Trial{Func: f}
		if len(own) > 0 {
			t.Inputs = slices.Values(own)
		} else if chooser, ok := inputs.New(p, f, nil, inputs.Tame, c.Seed); ok {
			var chosen []interp.Input
			for _, items := range sizes {
				chosen = append(chosen, chooser.Dispatch(f, items))
			}
			t.Inputs = slices.Values(chosen)
		}
		list = append(list, t)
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
