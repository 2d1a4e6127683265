package runner

import (
	"context"
	"slices"
	"strings"

	"github.com/irsift/irsift/compiler/ir"
	"github.com/irsift/irsift/compiler/ir/text"
	"github.com/irsift/irsift/oracle/internal/driver"
	"github.com/irsift/irsift/oracle/internal/guest"
	"github.com/irsift/irsift/oracle/internal/interp"
	"github.com/irsift/irsift/oracle/internal/platform"
)

// A difference on a CPU may be the machine's, the emulator's or the harness's. It is no finding if
//
//  1. the run met floats on which the machine may lawfully differ;
//  2. the code has an instruction that the emulator is known to get wrong;
//  3. it crashes or hangs even when the harness's compiler compiles it, and so may need what a bare process lacks; or
//  4. a routine that it calls gets wrong the operation that it stands for.
//
// The last two do not count if the program gives the right answer when it is compiled otherwise. A finding
// says whether it does. A batch has only the first test, as what it finds is judged again alone.

// doubts weighs the differences of one case.
type doubts struct {
	*cpu
	// excuse, once not empty, stands for the later inputs too.
	excuse string
}

func (d *doubts) weigh(ctx context.Context, call *plannedCall, seen observation) observation {
	if why := d.lawfulDifference(call); why != "" {
		return cannotRun("the output: " + why)
	}
	if d.isBatch || d.CPU.Controls == nil {
		return seen
	}
	if d.excuse != "" {
		return cannotRun("the output: " + d.excuse)
	}
	m := seen.mismatch
	m.Program = func(ctx context.Context) (guest.Program, error) { return d.example(ctx, call) }
	if mnemonic := d.machine.Erratum(ctx, d.AssemblyOrListing); mnemonic != "" {
		d.excuse = "this release of " + d.machine.String() + " has a known bug in code with " + mnemonic
	}
	if d.excuse == "" {
		excuse, confirmed := d.harnessFault(ctx, call, m), false
		if excuse != "" || d.Assembly != "" { // a job that is only for a run wants no report
			m.Control, confirmed = d.control(ctx, call)
		}
		if !confirmed {
			d.excuse = excuse
		}
	}
	if d.excuse != "" || ctx.Err() != nil {
		return cannotRun("the output: " + d.excuse)
	}
	return seen
}

func (d *doubts) harnessFault(ctx context.Context, call *plannedCall, m *Mismatch) string {
	if isCut(d.endings[call.start]) {
		if e, ran := d.rerun(ctx, d.machine.Compile, call); !ran || isCut(e) {
			return "it may need what a bare process lacks, such as thread-local storage: however it is compiled, " + m.Got
		}
	}
	for _, name := range d.machine.RoutinesOf(d.object) {
		if !d.routineWorks(ctx, name) {
			return "the routine " + name + " of the harness does not work on " + d.machine.String()
		}
	}
	return ""
}

// control compiles the program in other ways until one gives the wanted result.
func (d *doubts) control(ctx context.Context, call *plannedCall) (report string, confirmed bool) {
	var tried []string
	for _, other := range d.CPU.Controls {
		ending, ran := d.rerun(ctx, other.Build, call)
		if !ran {
			continue
		}
		if observeEnding(call, ending).mismatch == nil {
			return other.Name + " it gives the wanted result on " + d.machine.String(), true
		}
		tried = append(tried, other.Name)
	}
	report = "no other way to compile it could be run"
	if tried != nil {
		report = "it goes wrong " + strings.Join(tried, " and ") + " too"
	}
	if d.machine.IsEmulated() {
		report += ", so " + d.machine.String() + " may be at fault"
	}
	return report, false
}

func isCut(e guest.Ending) bool { return e.Kind == guest.Crashed || e.Kind == guest.Hung }

func (d *doubts) routineWorks(ctx context.Context, name string) bool {
	return d.machine.Works(name, func(meaning string) bool {
		r, _ := tryRoutines(ctx, d.machine, meaning) // a release may lack the operation's intrinsic
		return r.Mismatch == nil && ctx.Err() == nil
	})
}

// tryRoutines judges a module on a machine, compiled as its harness is.
func tryRoutines(ctx context.Context, machine *guest.Machine, meanings string) (Result, error) {
	m, err := text.Source{Text: meanings}.Parse()
	if err != nil {
		return Result{}, err
	}
	c := &Case{Module: m}
	r := newCPU(&driver.Output{
		Profile: driver.Profile{Dialect: machine.Dialect},
		CPU:     driver.CPUCode{Build: machine.Compile, Machine: func(context.Context) (*guest.Machine, error) { return machine, nil }},
	})
	if err := r.Load(ctx, m, []*Case{c}); err != nil {
		return Result{}, err
	}
	return r.Compare(ctx, c), nil
}

// movesOnly reports whether an instruction only copies floats.
func movesOnly(v *ir.Value) bool {
	moves := []ir.Op{
		ir.OpLoad, ir.OpStore, ir.OpPhi, ir.OpSelect, ir.OpBitCast, ir.OpRet, ir.OpFreeze,
		ir.OpExtractElement, ir.OpInsertElement, ir.OpShuffleVector, ir.OpExtractValue, ir.OpInsertValue,
	}
	return slices.Contains(moves, v.Op()) || v.Op() == ir.OpCall && !ir.IsIntrinsic(v.Callee())
}

// mayUseVectorUnit includes what only that unit has an instruction for.
func mayUseVectorUnit(v *ir.Value) bool {
	return v.Intrinsic() == "minimum" || v.Intrinsic() == "maximum" || v.Type().IsVector() || slices.ContainsFunc(v.Args(), func(arg *ir.Value) bool { return arg.Type().IsVector() })
}

// lawfulDifference runs a call again, and names what it met that the machine may treat otherwise.
func (d *doubts) lawfulDifference(call *plannedCall) (why string) {
	quirks := d.machine.Floats
	if quirks == 0 {
		return ""
	}
	meet := func(v *ir.Value, kinds interp.FloatKinds) {
		switch computes := !movesOnly(v); {
		case quirks&platform.MayUseX87 != 0 && computes && d.machine.ExcessPrecision:
			why = "the x87 computes with excess precision; add -mattr=+sse2"
		case quirks&platform.QuietsNaNs != 0 && kinds&interp.SignallingNaN != 0:
			why = "the x87 quiets a signalling NaN"
		case quirks&platform.FlushesVectors != 0 && computes && kinds&interp.Subnormal != 0 && mayUseVectorUnit(v):
			why = "the vector unit flushes a subnormal"
		case quirks&platform.SwapsNaNs != 0 && computes && kinds&interp.NaN != 0:
			why = "MIPS has its own bit for a quiet NaN"
		}
	}
	call.wrapped.Run(call.Thunk.Func, call.Record.Input(), interp.Options{Steps: RoomFor(call.want.Steps), Floats: meet}).Release()
	return why
}

func (d *doubts) example(ctx context.Context, call *plannedCall) (guest.Program, error) {
	e := guest.Example{Module: text.Print(d.module), Thunk: call.Thunk.Func.Name(), Call: d.guestCall(call), Where: "the call"}
	switch ending := d.endings[call.start]; {
	case call.prints():
		e.Printed = string(call.want.Stdout)
	case ending.Clobbered != 0:
		e.Where, e.Offset = "a byte of a register that is live across the call", ending.Clobbered-guest.HeaderSize
	case ending.Kind == guest.Returned:
		_, e.Offset = call.want.CompareBuffer(0, ending.Record)
		e.Where = strings.Replace(call.Record.Where(e.Offset), "bytes", "byte", 1)
		e.Want, e.Mask = call.want.BufferByte(0, e.Offset)
	}
	return d.machine.Program(ctx, e, d.CPU.Build)
}
