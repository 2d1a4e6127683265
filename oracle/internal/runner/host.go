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

func newHost(o *driver.Output) Runner { return &host{Output: o, planned: map[*Case]*plan{}} }

// withHostLayout returns a module that may be added to.
func (r *host) withHostLayout(m *ir.Module) *ir.Module {
	return forMachine(m, cmp.Or(m.Header().Layout, r.Profile.Layout), r.Profile.Dialect.TypedPointers())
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
		p := planner{module: m}.plan(c)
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
	return r.planned[c].compare(ctx, c, func(call *plannedCall) observation {
		return call.compare(r.stdout[call.start:][:len(call.Record.Bytes)])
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
	r.planned[cases[0]] = &plan{trials: []Trial{{Func: main, Inputs: slices.Values([]interp.Input{input})}}, calls: []plannedCall{{seen: seen}}}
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
