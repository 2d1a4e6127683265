package runner

import (
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"iter"
	"slices"
	"sync"

	"github.com/irsift/irsift/compiler/ir"
	"github.com/irsift/irsift/compiler/ir/text"
	"github.com/irsift/irsift/oracle/internal/driver"
	"github.com/irsift/irsift/oracle/internal/guest"
	"github.com/irsift/irsift/oracle/internal/interp"
	"github.com/irsift/irsift/oracle/internal/native"
)

// cpu runs a CPU's object code. Load plans the calls, has the module compiled with their thunks, and
// makes them all. Compare then reads what each has left; see cpu_doubt.go for what it does with a difference.
type cpu struct {
	noValidation
	*driver.Output
	machine *guest.Machine
	notRun  string

	// module has the thunks, which are in the order of their table. object is made of it.
	module *ir.Module
	thunks []string
	object []byte

	planned map[*Case]*plan
	endings []guest.Ending
	isBatch bool
}

func newCPU(o *driver.Output) Runner { return &cpu{Output: o} }

// Clobbered is the kind of difference in which a call has not kept a register.
const Clobbered = "a callee-saved register is changed"

// mostPrinting is small, as each such call takes a process.
const mostPrinting = 8

func (r *cpu) Load(ctx context.Context, compiled *ir.Module, cases []*Case) (err error) {
	if r.machine, err = r.CPU.Machine(ctx); err != nil {
		r.notRun = err.Error()
		return ctx.Err()
	}
	m := forMachine(compiled, r.machine.Layout, r.Profile.Dialect.TypedPointers())
	p := planner{module: m, everyFunction: true, vscales: r.atVScales, mostPrinting: mostPrinting}
	r.planned, r.isBatch = map[*Case]*plan{}, len(cases) > 1
	var run []*plannedCall
	for _, c := range cases {
		if c.CrashOnly {
			continue
		}
		r.planned[c] = p.plan(c)
		for i := range r.planned[c].calls {
			if call := &r.planned[c].calls[i]; call.want != nil && r.canRun(call) {
				call.start, run = len(run), append(run, call)
			}
		}
	}
	if run == nil && r.Assembly != "" {
		return nil
	}
	if err := r.build(ctx, m, cases); err != nil || run == nil {
		return err
	}
	calls := make([]guest.Call, len(run))
	for i, call := range run {
		calls[i] = r.guestCall(call)
	}
	r.endings, err = r.machine.Run(ctx, r.object, calls)
	return err
}

func (r *cpu) canRun(call *plannedCall) bool {
	switch vscale := call.Record.VScale; {
	case !r.readsArgumentsRight(call.wrapped.Module()):
		*call = plannedCall{seen: cannotRun("unsupported: a va_list that is not this machine's")}
	case hasBareByval(call.wrapped.Module()):
		*call = plannedCall{seen: cannotRun("unsupported: byval with no align, for which each backend assumes its own")}
	case len(call.Record.Bytes) > guest.LargestRecord || largestFrame(call.wrapped.Module()) > guest.LargestRecord:
		*call = plannedCall{seen: cannotRun("unsupported: more memory than the harness has")}
	case vscale != 0 && call.wrapped.IsScalable() && !slices.Contains(r.machine.VScales, vscale):
		*call = plannedCall{seen: cannotRun(fmt.Sprint("unsupported: a vscale of ", vscale))}
	}
	return call.want != nil
}

func hasBareByval(m *ir.Module) bool {
	isBare := func(attrs ir.Attrs) bool { return attrs.Has("byval") && !attrs.Has("align") }
	for _, f := range m.Funcs() {
		for v := range f.Instrs() {
			if slices.ContainsFunc(v.CallAttrs().Params, isBare) {
				return true
			}
		}
	}
	return false
}

func largestFrame(m *ir.Module) (most uint64) {
	for _, f := range m.Funcs() {
		if f.IsDecl() {
			continue
		}
		var size uint64
		for _, v := range f.Entry().Instrs() {
			if v.Op() == ir.OpAlloca && !v.ElemType().HoldsScalable() {
				size += m.Layout().Size(v.ElemType())
			}
		}
		most = max(most, size)
	}
	return most
}

// readsArgumentsRight checks what the interpreter cannot, whose va_list is of no ABI.
func (r *cpu) readsArgumentsRight(m *ir.Module) bool {
	for _, f := range m.Funcs() {
		if !f.ValueType().IsVariadic() {
			continue
		}
		for v := range f.Instrs() {
			if v.Op() == ir.OpVAArg && !r.machine.VAArg {
				return false
			}
			if v.Intrinsic() == "va_start" {
				if list := v.CallArgs()[0]; list.Op() == ir.OpAlloca && m.Layout().Size(list.ElemType()) < r.machine.VAList {
					return false
				}
			}
		}
	}
	return true
}

func (r *cpu) guestCall(call *plannedCall) guest.Call {
	c := guest.Call{Thunk: slices.Index(r.thunks, call.Thunk.Func.Name()), Record: call.Record.Bytes, Steps: call.want.Steps, Prints: call.prints()}
	if slices.Contains(r.machine.VScales, call.Record.VScale) {
		c.VScale = call.Record.VScale
	}
	return c
}

// build compiles once for all the functions of a module, even if they are loaded one by one.
func (r *cpu) build(ctx context.Context, m *ir.Module, cases []*Case) (err error) {
	if r.object != nil {
		return nil
	}
	if cases[0].Only != "" {
		for _, f := range cases[0].Module.Funcs() {
			if IsExported(f) {
				_, _ = native.NewThunk(m, f) // a function without one is not called
			}
		}
	}
	r.module, r.thunks = m, native.ThunksOf(m)
	r.object, err = r.CPU.Build(ctx, r.program())
	if f, failed := errors.AsType[*driver.Failure](err); failed && r.Assembly != "" {
		return errors.New("unsupported: llc writes assembly for the module, but no object with a call of it: " + f.Message)
	}
	if err == nil && r.Assembly == "" {
		r.Listing = sync.OnceValue(func() string { return r.machine.Disassemble(ctx, r.object) })
	}
	return err
}

func (r *cpu) program() []byte {
	return append(text.Append(nil, r.module), native.Table(r.module, guest.Thunks, r.thunks)...)
}

// atVScales runs code that asks for vscale at each, and other code at one, as each costs a process.
func (r *cpu) atVScales(source *interp.Program, t Trial) iter.Seq[interp.Input] {
	least, most := interp.VScaleRange(t.Func)
	vscales := slices.DeleteFunc(slices.Clone(r.machine.VScales), func(vscale int) bool { return vscale < least || vscale > most })
	if len(vscales) == 0 || !r.CPU.MayScale && !source.IsScalable() && !t.Func.CallAttrs().Func.Has("vscale_range") {
		return t.Inputs
	}
	turn := int(crc32.ChecksumIEEE([]byte(t.Func.Name())) >> 1)
	return func(yield func(interp.Input) bool) {
		for input := range t.Inputs {
			if source.IsScalable() {
				turn++
			}
			if input.VScale == 0 {
				input.VScale = vscales[turn%len(vscales)]
			}
			if !yield(input) {
				return
			}
		}
	}
}

func (r *cpu) Compare(ctx context.Context, c *Case) Result {
	if r.notRun != "" {
		return Result{NotRun: r.notRun}
	}
	doubts := doubts{cpu: r}
	return r.planned[c].compare(ctx, c, func(call *plannedCall) observation {
		if r.endings[call.start].Kind == guest.Illegal && !r.isBatch && r.CPU.BuildTrapless != nil {
			r.tellTrap(ctx, call)
		}
		seen := observeEnding(call, r.endings[call.start])
		if seen.mismatch == nil {
			return seen
		}
		return doubts.weigh(ctx, call, seen)
	}).orCompiledOnly(c)
}

// tellTrap gives a call that has met an illegal instruction its true ending, if that was a trap.
func (r *cpu) tellTrap(ctx context.Context, call *plannedCall) {
	if e, ran := r.rerun(ctx, r.CPU.BuildTrapless, call); ran && e.Kind == guest.Crashed {
		r.endings[call.start] = e
	}
}

// rerun makes one call in what another compiler makes of the module.
func (r *cpu) rerun(ctx context.Context, compile guest.Compiler, call *plannedCall) (e guest.Ending, ran bool) {
	object, err := compile(ctx, r.program())
	if err != nil {
		return e, false
	}
	endings, err := r.machine.Run(ctx, object, []guest.Call{r.guestCall(call)})
	if err != nil {
		return e, false
	}
	return endings[0], endings[0].Kind != guest.NotRun && endings[0].Kind != guest.Illegal
}

func observeEnding(call *plannedCall, e guest.Ending) observation {
	switch {
	case e.Kind == guest.NotRun || e.Kind == guest.Illegal:
		return cannotRun("the output: " + e.Why)
	case e.Kind != guest.Returned && (e.Kind != guest.Exited || call.want.End != interp.Exited || e.Status != int(uint8(call.want.Status))):
		return differs(&interp.Difference{Kind: interp.WrongEnd, Where: "the run", Want: call.source.Result(), Got: e.Why}, call.source)
	case e.Kind == guest.Returned && call.want.End == interp.Exited:
		return differs(&interp.Difference{Kind: interp.WrongEnd, Where: "the run", Want: call.source.Result(), Got: "it returns"}, call.source)
	case string(e.Printed) != string(call.want.Stdout):
		const show = "%.200q"
		return differs(&interp.Difference{Kind: interp.WrongOutput, Where: "stdout", Want: fmt.Sprintf(show, call.want.Stdout), Got: fmt.Sprintf(show, e.Printed)}, call.source)
	case e.Kind == guest.Exited:
		return call.seen
	case e.Clobbered != 0:
		return differs(&interp.Difference{Kind: Clobbered, Where: "the caller's registers or stack", Want: "no change", Got: "a change"}, call.source)
	}
	return call.compare(e.Record)
}
