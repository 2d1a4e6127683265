package oracle

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/irsift/irsift/compiler/ir"
	"github.com/irsift/irsift/compiler/ir/text"
	"github.com/irsift/irsift/oracle/internal/inputs"
	"github.com/irsift/irsift/oracle/internal/interp"
	"github.com/irsift/irsift/oracle/internal/native"
)

// This file judges lli, which compiles a program for this machine and runs it.

// hostSample exits with the alignment of i128 if the machine is little-endian,
// with pointers of 64 bits and i64 aligned as they are. LLVM 15 on reads it too.
const hostSample = `define i32 @main() {
  %a = alloca i64
  store i64 1, i64* %a
  %b = bitcast i64* %a to i8*
  %first = load i8, i8* %b
  %end = getelementptr { i8, i8*, i8, i64 }, { i8, i8*, i8, i64 }* null, i32 1
  %size = ptrtoint { i8, i8*, i8, i64 }* %end to i8
  %sum = add i8 %size, %first
  %usual = icmp eq i8 %sum, 33
  %wide = getelementptr { i8, i128 }, { i8, i128 }* null, i32 0, i32 1
  %align = ptrtoint i128* %wide to i32
  %status = select i1 %usual, i32 %align, i32 0
  ret i32 %status
}
`

// probeHost asks lli for its layout. Programs are written for that and sent without one.
func (t *Target) probeHost(ctx context.Context) error {
	if _, err := t.command.Output(ctx, []byte(t.sample())); err != nil {
		return err
	}
	exit, err := t.command.run(ctx, []byte(hostSample), false)
	if err == nil && exit.Status != 8 && exit.Status != 16 {
		err = errors.New("lli can be judged only on a little-endian machine of 64 bits")
	}
	if err == nil {
		t.profile.Layout, err = ir.ParseLayout("e-i64:64-i128:" + strconv.Itoa(8*exit.Status) + "-f80:128-n8:16:32:64-S128")
	}
	return err
}

// hostCall is one input, with the record that the interpreter has left for it.
type hostCall struct {
	native.Call
	f           *ir.Func
	input       interp.Input
	source      *interp.Outcome
	want        *interp.Outcome
	start, stop int // in the output
}

// hosted is a case that is being run.
type hosted struct {
	*comparer
	calls []hostCall
}

// withHostLayout returns a module that may be added to.
func (t *Target) withHostLayout(m *ir.Module) *ir.Module {
	m, header := m.Fork(), m.Header()
	header.Layout, header.TypedPointers = cmp.Or(header.Layout, t.profile.Layout), header.TypedPointers || t.profile.Dialect.TypedPointers()
	m.SetHeader(header)
	return m
}

func (t *Target) printForHost(m *ir.Module) []byte {
	if header := m.Header(); header.Layout != nil && header.Layout.String() == t.profile.Layout.String() {
		m, header.Layout = m.Fork(), nil
		m.SetHeader(header)
	}
	return text.Append(nil, m)
}

// buildOnHost is [Target.build] for lli. Only inputs on which the source is well
// defined are run, so whatever goes wrong is the compiler's doing.
func (t *Target) buildOnHost(ctx context.Context, m *ir.Module, cases []*Case) (func(*Case) Verdict, Verdict) {
	if why := t.unfitForHost(m); why != "" {
		return nil, inconclusive("unsupported: " + why)
	}
	if m = t.withHostLayout(m); m.Func("main") != nil {
		return t.buildProgram(ctx, m, cases[0])
	}
	var calls []native.Call
	runs, size := map[*ir.Module]*hosted{}, 0
	for _, c := range cases {
		h := t.prepareCalls(m, c)
		for i := range h.calls {
			call := &h.calls[i]
			call.start, size = size, size+len(call.Record.Bytes)
			call.stop, calls = size, append(calls, call.Call)
		}
		runs[c.Module] = h
	}
	exit, err := t.command.run(ctx, append(t.printForHost(m), native.Driver(m, calls)...), true)
	if t.record.toolTime.Add(int64(exit.CPU)); err != nil {
		return nil, inconclusive(err.Error())
	}
	if v := t.judgeExit(exit); v.Kind != Pass {
		return nil, v
	} else if len(exit.Stdout) != size {
		return nil, inconclusive("unsupported: a function that writes to stdout or exits")
	}
	return func(c *Case) Verdict {
		h := runs[c.Module]
		for _, call := range h.calls {
			h.verdict.Compared++
			if d := call.want.CompareBuffer(0, exit.Stdout[call.start:call.stop]); d != nil {
				offset, _ := strconv.Atoi(d.Where[strings.LastIndexByte(d.Where, '+')+1:])
				d.Where = call.Record.Where(offset)
				h.report(c, call.f, call.input, d, call.source, nil)
				break
			}
		}
		return h.conclude()
	}, Verdict{Kind: Pass}
}

// halfConvention is the release from which LLVM passes a half as the C library does.
const halfConvention ir.Dialect = 15

// unfitForHost names what makes a machine's run differ through no fault of the compiler.
func (t *Target) unfitForHost(m *ir.Module) string {
	if m.Symbol("write") != nil && m.Func("main") == nil {
		return "a symbol named write"
	}
	for _, f := range m.Funcs() {
		for v := range f.Instrs() {
			if v.Op().Class() == ir.ClassCast && v.Type().Scalar() == ir.Half && v.Arg(0).Type().Scalar().Bits() > 32 && t.profile.Dialect < halfConvention {
				return "a conversion to half that calls the C library"
			}
		}
	}
	return ""
}

// prepareCalls adds a case's thunks to the module that has its functions.
func (t *Target) prepareCalls(m *ir.Module, c *Case) *hosted {
	own := t.withHostLayout(c.Module)
	h := &hosted{comparer: &comparer{tool: t.tool, source: interp.Load(own, interp.Every)}}
	variables := slices.DeleteFunc(slices.Clone(own.Globals()), func(g *ir.Global) bool { return g.Kind() != ir.GlobalVariable })
	if slices.ContainsFunc(variables, func(g *ir.Global) bool { return g.Init() == nil || ir.IsIntrinsic(g.Name()) }) {
		h.verdict.Inputs++
		h.skip("unsupported: variables of other modules")
		return h
	}
	for _, trial := range c.trials(h.source, inputs.Tame) {
		wrapped := own.Fork()
		thunk, err := native.NewThunk(wrapped, trial.f, variables)
		if err != nil {
			h.verdict.Inputs++
			h.skip(err.Error())
			continue
		}
		for _, g := range wrapped.Globals() {
			m.PutGlobal(g)
		}
		for _, f := range wrapped.Funcs() {
			m.PutFunc(f)
		}
		p := interp.Load(wrapped, interp.Every)
		for input := range trial.inputs {
			h.verdict.Inputs++
			if err := h.addCall(c, p, thunk, trial.f, input); err != nil {
				h.skip(err.Error())
			}
		}
	}
	return h
}

func (h *hosted) addCall(c *Case, wrapped *interp.Program, thunk *native.Thunk, f *ir.Func, input interp.Input) error {
	// In a record the buffers are one object, so their bounds are checked apart.
	source := h.source.Run(f, input, interp.Options{Steps: c.stepLimit(f)})
	if source.End != interp.Returned || len(source.Stdout) > 0 {
		return errors.New("the source: " + source.Result())
	}
	if source.Doubtful { // one run covers only one way of a branch
		return errors.New("the source: " + doubtful)
	}
	record, err := thunk.Record(wrapped, input)
	if err != nil {
		return err
	}
	want := wrapped.Run(thunk.Func, record.Input(), interp.Options{Steps: 8 * roomFor(source.Steps)})
	if want.End != interp.Returned {
		return errors.New("the source: " + want.Result())
	}
	if want.Doubtful {
		return errors.New("the source: it branches on an address")
	}
	h.calls = append(h.calls, hostCall{Call: native.Call{Thunk: thunk, Record: record}, f: f, input: input, source: source, want: want})
	return nil
}

// buildProgram compares what a whole program prints, and its exit status.
func (t *Target) buildProgram(ctx context.Context, m *ir.Module, c *Case) (func(*Case) Verdict, Verdict) {
	k, main := &comparer{tool: t.tool, source: interp.Load(m, interp.Every)}, m.Func("main")
	if main.IsDecl() || len(main.Params()) > 0 && showsAddresses(m) {
		return nil, inconclusive("unsupported: this @main")
	}
	input := commandLine(main, m.Layout())
	want := k.source.Run(main, input, interp.Options{Steps: c.stepLimit(main)})
	if want.End > interp.Exited || !want.Determined() {
		return nil, inconclusive("the source: " + cmp.Or(want.Why, "it depends on a free choice"))
	}
	exit, err := t.command.run(ctx, t.printForHost(m), true)
	if t.record.toolTime.Add(int64(exit.CPU)); err != nil {
		return nil, inconclusive(err.Error())
	}
	if v := t.judgeExit(exit); v.IsFinding() || v.Kind != Pass && len(exit.Stderr) > 0 {
		return nil, v
	}
	k.verdict.Inputs, k.verdict.Compared = 1, 1
	const show = "%.200q, and status %d"
	if string(exit.Stdout) != string(want.Stdout) || main.Result() != ir.Void && uint8(exit.Status) != uint8(want.Status) {
		d := &interp.Difference{Kind: interp.WrongOutput, Where: "stdout"}
		d.Want, d.Got = fmt.Sprintf(show, want.Stdout, uint8(want.Status)), fmt.Sprintf(show, exit.Stdout, exit.Status)
		k.report(c, main, input, d, want, nil)
	}
	return func(*Case) Verdict { return k.conclude() }, Verdict{Kind: Pass}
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
