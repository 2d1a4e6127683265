package runner

import (
	"cmp"
	"encoding/binary"
	"iter"
	"slices"
	"strings"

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
	// Only, if not empty, is the one function of a case without an entry that is to be run.
	Only string
	// Steps, if known, are enough for the source to finish.
	Steps int64
	// CrashOnly says that it is compiled with the others, and not run.
	CrashOnly bool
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
	switch {
	case f.Name() == "main":
		return cmp.Or(c.Steps, programSteps)
	case len(f.Params()) == 0 && c.Entry == "": // which has few inputs to share the time
		return cmp.Or(c.Steps, 4*functionSteps)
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
	// chooser has made them, if the function is one of a file that names no entry.
	chooser *inputs.Chooser
}

// IsExported reports whether other modules can call a function that this one defines.
func IsExported(f *ir.Func) bool {
	return !f.IsDecl() && !f.IsInternal() && f.Linkage() != "available_externally" && !ir.IsUnnamed(f.Name())
}

// IsDiscardable reports whether each module that calls a function has its own copy, so that a compiler may drop this one.
func IsDiscardable(f *ir.Func) bool { return strings.HasPrefix(f.Linkage(), "linkonce") }

func (c *Case) selects(f *ir.Func) bool {
	name := cmp.Or(c.Entry, c.Only)
	return name == "" || name == f.Name()
}

// Trials returns the case's entry, else @main, else each function that other modules can call.
func (c *Case) Trials(p *interp.Program) []Trial {
	if main := c.Module.Func("main"); c.Entry == "" && main != nil && !main.IsDecl() {
		return []Trial{c.trial(p, main, inputs.Tame)}
	}
	return c.everyTrial(p, inputs.Tame)
}

// everyTrial is like Trials, but does not let @main stand for the other functions.
func (c *Case) everyTrial(p *interp.Program, style inputs.Style) (list []Trial) {
	for _, f := range c.Module.Funcs() {
		isEntry := f.Name() == cmp.Or(c.Entry, "main") && !f.IsDecl()
		if c.selects(f) && (isEntry || IsExported(f)) {
			list = append(list, c.trial(p, f, style))
		}
	}
	return list
}

func (c *Case) trial(p *interp.Program, f *ir.Func, style inputs.Style) Trial {
	t := Trial{Func: f}
	switch isEntry := f.Name() == cmp.Or(c.Entry, "main"); {
	case isEntry && len(c.Inputs) > 0:
		t.Inputs = slices.Values(c.Inputs)
		return t
	case isEntry && c.Entry == "":
		t.Inputs = slices.Values([]interp.Input{commandLine(f, c.Module.Layout())})
		return t
	case isEntry: // it is a finding's, whose inputs were tame
		style = inputs.Tame
	}
	chooser, ok := inputs.New(p, f, nil, style, c.Seed)
	if ok {
		t.Inputs, _ = chooser.Inputs(ChosenInputs)
	}
	if ok && c.Entry == "" {
		t.chooser = chooser
	}
	return t
}

// dispatches returns a trial of each entry point: on the case's own dispatches, or else
// on chosen ones with so many work-items.
func (c *Case) dispatches(p *interp.Program, isEntry func(*ir.Func) bool, sizes []int) (list []Trial) {
	own := slices.DeleteFunc(slices.Clone(c.Inputs), func(input interp.Input) bool { return input.Items == 0 })
	for _, f := range c.Module.Funcs() {
		if !isEntry(f) || !c.selects(f) {
			continue
		}
		t := Trial{Func: f}
		if len(own) > 0 {
			t.Inputs = slices.Values(own)
		} else if chooser, ok := inputs.New(p, f, nil, inputs.Tame, c.Seed); ok {
			var chosen []interp.Input
			for _, grid := range gridsOf(c.Module, f) {
				chosen = append(chosen, chooser.OnGrid(f, grid))
			}
			for _, items := range sizes[:len(sizes)-min(len(chosen), len(sizes))] {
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
