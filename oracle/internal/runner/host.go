package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/irsift/irsift/compiler/ir"
	"github.com/irsift/irsift/compiler/ir/text"
	"github.com/irsift/irsift/oracle/internal/crash"
	"github.com/irsift/irsift/oracle/internal/driver"
	"github.com/irsift/irsift/oracle/internal/interp"
	"github.com/irsift/irsift/oracle/internal/native"
)

// host runs code on this machine, through a compiler that runs what it compiles.
//
// One process serves a whole batch. So Load runs each source first, and keeps the inputs on
// which it is well defined; a @main then makes all those calls and prints their records
// (see package native), which Compare reads. Whatever goes wrong is the compiler's doing.
type host struct {
	noValidation
	*driver.Output
	planned map[*Case]*plan
	stdout  []byte
}

// plan is what the sources of one case gave, in the order in which compare asks.
type plan struct {
	trials []Trial
	calls  []hostCall
}

// hostCall is one input. It is run only if it has a record.
type hostCall struct {
	native.Call
	seen         observation // so far
	source, want *interp.Outcome
	start        int // of its record in the output
}

func newHost(o *driver.Output) Runner { return &host{Output: o, planned: map[*Case]*plan{}} }

// withHostLayout returns a module that may be added to.
func (r *host) withHostLayout(m *ir.Module) *ir.Module {
	m, header := m.Fork(), m.Header()
	header.Layout = cmp.Or(header.Layout, r.Profile.Layout)
	header.TypedPointers = header.TypedPointers || r.Profile.Dialect.TypedPointers()
	m.SetHeader(header)
	return m
}

// print leaves out the layout that was only probed, as the real one says more.
func (r *host) print(m *ir.Module) []byte {
	if m.Header().Layout.String() == r.Profile.Layout.String() {
		m = withLayout(m, nil)
	}
	return text.Append(nil, m)
}

func (r *host) Load(ctx context.Context, compiled *ir.Module, cases []*Case) error {
	if why := r.unfit(compiled); why != "" {
		return errors.New("unsupported: " + why)
	}
	m := r.withHostLayout(compiled)
	if m.Func("main") != nil {
		return r.loadProgram(ctx, m, cases)
	}
	var calls []native.Call
	size := 0
	for _, c := range cases {
		p := r.plan(m, c)
		for i := range p.calls {
			if call := &p.calls[i]; call.want != nil {
				call.start = size
				size += len(call.Record.Bytes)
				calls = append(calls, call.Call)
			}
		}
		r.planned[c] = p
	}
	exit, err := r.Execute(ctx, append(r.print(m), native.Driver(m, calls)...))
	if err == nil && len(exit.Stdout) != size {
		return errors.New("unsupported: the run printed other than its results; a function may write to stdout, or exit")
	}
	r.stdout = exit.Stdout
	return err
}

func (r *host) Compare(ctx context.Context, c *Case) Result {
	calls := r.planned[c].calls
	return compare(ctx, c, r.planned[c].trials, func(*ir.Func, interp.Input) observation {
		call := calls[0]
		calls = calls[1:]
		if call.want == nil {
			return call.seen
		}
		d, offset := call.want.CompareBuffer(0, r.stdout[call.start:][:len(call.Record.Bytes)])
		if d == nil {
			return call.seen
		}
		d.Where = call.Record.Where(offset)
		return differs(d, call.source)
	})
}

// halfConvention is the release from which LLVM passes a half as the C library does.
const halfConvention ir.Dialect = 15

// unfit names what makes a machine's run differ through no fault of the compiler.
func (r *host) unfit(m *ir.Module) string {
	if m.Symbol("write") != nil && m.Func("main") == nil {
		return "a symbol named write"
	}
	for _, f := range m.Funcs() {
		for v := range f.Instrs() {
			if v.Op().Class() == ir.ClassCast && v.Type().Scalar() == ir.Half && v.Arg(0).Type().Scalar().Bits() > 32 && r.Profile.Dialect < halfConvention {
				return "a conversion to half that calls the C library"
			}
		}
	}
	return ""
}

// plan runs a case's source, and adds its thunks to the module that has its functions.
func (r *host) plan(m *ir.Module, c *Case) *plan {
	own := r.withHostLayout(c.Module)
	source := interp.Load(own, interp.Every)
	p := &plan{trials: c.Trials(source)}
	for i, t := range p.trials {
		if t.Inputs == nil {
			continue
		}
		wrapped := own.Fork()
		thunk, err := newThunk(wrapped, t.Func)
		if err != nil { // one input stands for them all
			p.trials[i].Inputs = slices.Values([]interp.Input{{}})
			p.calls = append(p.calls, hostCall{seen: cannotRun(err.Error())})
			continue
		}
		for _, g := range wrapped.Globals() {
			m.PutGlobal(g)
		}
		for _, f := range wrapped.Funcs() {
			m.PutFunc(f)
		}
		chosen, program := slices.Collect(t.Inputs), interp.Load(wrapped, interp.Every)
		p.trials[i].Inputs = slices.Values(chosen)
		for _, input := range chosen {
			// In a record the buffers are one object, so their bounds are checked by a run apart.
			outcome := source.Run(t.Func, input, interp.Options{Steps: c.StepLimit(t.Func)})
			p.calls = append(p.calls, planCall(outcome, program, thunk, input))
		}
	}
	return p
}

func newThunk(m *ir.Module, f *ir.Func) (*native.Thunk, error) {
	variables := slices.DeleteFunc(slices.Clone(m.Globals()), func(g *ir.Global) bool { return g.Kind() != ir.GlobalVariable })
	if slices.ContainsFunc(variables, func(g *ir.Global) bool { return g.Init() == nil || ir.IsIntrinsic(g.Name()) }) {
		return nil, errors.New("unsupported: variables of other modules")
	}
	return native.NewThunk(m, f, variables)
}

func planCall(source *interp.Outcome, wrapped *interp.Program, thunk *native.Thunk, input interp.Input) hostCall {
	switch {
	case !source.Finished():
		return hostCall{seen: unfinished("the source", source)}
	case source.End != interp.Returned || len(source.Stdout) > 0:
		return hostCall{seen: cannotRun("unsupported: a function that writes to stdout or exits")}
	case source.Doubtful: // one run covers only one way of a branch
		return hostCall{seen: undetermined(doubtful)}
	}
	record, err := thunk.Record(wrapped, input)
	if err != nil {
		return hostCall{seen: cannotRun(err.Error())}
	}
	want := wrapped.Run(thunk.Func, record.Input(), interp.Options{Steps: outputSteps(source.Steps)})
	switch {
	case want.End != interp.Returned:
		return hostCall{seen: unfinished("the source", want)}
	case want.Doubtful:
		return hostCall{seen: undetermined("it branches on an address")}
	}
	yield := source.Yield(input, interp.View{})
	if want.Yield(record.Input(), interp.View{}) == interp.OnlyFree { // in a record, addresses are free too
		yield = interp.OnlyFree
	}
	return hostCall{Call: native.Call{Thunk: thunk, Record: record}, seen: observation{yield: yield}, source: source, want: want}
}

// loadProgram compares what a whole program prints, and its exit status.
func (r *host) loadProgram(ctx context.Context, m *ir.Module, cases []*Case) error {
	main := m.Func("main")
	if len(cases) != 1 || main.IsDecl() || len(main.Params()) > 0 && showsAddresses(m) {
		return errors.New("unsupported: this @main")
	}
	input := commandLine(main, m.Layout())
	want := interp.Load(m, interp.Every).Run(main, input, interp.Options{Steps: cases[0].StepLimit(main), Watch: &interp.Watch{Done: ctx.Done()}})
	if want.End > interp.Exited || !want.Determined() {
		return errors.New("the source: " + cmp.Or(want.Why, "it depends on a free choice"))
	}
	exit, err := r.Execute(ctx, r.print(m))
	f, failed := errors.AsType[*driver.Failure](err)
	ownStatus := failed && f.Kind == crash.Declined && len(exit.Stderr) == 0
	if err != nil && !ownStatus {
		return err
	}
	seen := observation{yield: want.Yield(input, interp.View{NoGlobals: true})}
	if string(exit.Stdout) != string(want.Stdout) || main.Result() != ir.Void && uint8(exit.Status) != uint8(want.Status) {
		const show = "%.200q, and status %d"
		d := &interp.Difference{Kind: interp.WrongOutput, Where: "stdout"}
		d.Want, d.Got = fmt.Sprintf(show, want.Stdout, uint8(want.Status)), fmt.Sprintf(show, exit.Stdout, exit.Status)
		seen = differs(d, want)
	}
	r.planned[cases[0]] = &plan{trials: []Trial{{Func: main, Inputs: slices.Values([]interp.Input{input})}}, calls: []hostCall{{seen: seen}}}
	return nil
}

// showsAddresses reports whether a module may put an address where it is compared.
func showsAddresses(m *ir.Module) bool {
	isAddress := func(v *ir.Value) bool { return v.Op() == ir.OpPtrToInt || v.Op() == ir.OpPtrToAddr }
	for _, f := range m.Funcs() {
		for v := range f.Instrs() {
			isDistance := v.Op() == ir.OpSub && isAddress(v.Arg(0)) && isAddress(v.Arg(1))
			if !isDistance && slices.ContainsFunc(v.Args(), isAddress) ||
				v.Op() == ir.OpStore && v.Arg(0).Type().Scalar().IsPointer() && v.Arg(1).Op() != ir.OpAlloca {
				return true
			}
		}
	}
	return false
}
