package interp

import (
	"cmp"
	"slices"
	"strings"

	"github.com/irsift/irsift/compiler/ir"
)

func mergedAttrs(v *ir.Value, callee *ir.Func) ir.CallAttrs {
	site := v.CallAttrs()
	if callee == nil {
		return site
	}
	own := callee.CallAttrs()
	merged := ir.CallAttrs{Result: joined(site.Result, own.Result), Func: joined(site.Func, own.Func)}
	merged.Params = make([]ir.Attrs, max(len(site.Params), len(own.Params)))
	for i := range merged.Params {
		merged.Params[i] = joined(site.Param(i), own.Param(i))
	}
	return merged
}

func joined(a, b ir.Attrs) ir.Attrs {
	switch {
	case len(b) == 0 || slices.Equal(a, b):
		return a
	case len(a) == 0:
		return b
	}
	return slices.Concat(a, b)
}

func (t *translator) call(v *ir.Value) {
	callee, args := t.module.Func(v.Callee()), v.CallArgs()
	switch name := v.Intrinsic(); {
	case v.Arg(0).Op() == ir.OpAsm:
		unsupported("inline assembly")
	case isNoOp(name):
		return
	case len(v.Bundles()) > 0 && name != "assume":
		unsupported("an operand bundle")
	}
	attrs := mergedAttrs(v, callee)
	at := make([]slot, len(args))
	for i, arg := range args {
		at[i] = t.promisedCopy(v, arg.Type(), t.operand(arg), t.promiseOf(attrs.Param(i), nil))
	}
	in := t.start(v, t.operand(v), args, at)
	if v.Flags().Has(ir.Tail|ir.MustTail) && t.mode == Every {
		t.tailCall(in, at, attrs)
	}
	switch {
	case strings.HasPrefix(v.Callee(), "llvm.dx."):
		t.shaderIntrinsic(in, at)
	case ir.IsIntrinsic(v.Callee()):
		t.intrinsic(in, at)
	case callee != nil && callee.IsDecl() && strings.HasPrefix(v.Callee(), "dx.op."):
		t.dxilOperation(in, at)
	case callee != nil && callee.IsDecl():
		t.libraryCall(in, at)
	default:
		t.definedCall(in, at, callee, attrs)
		t.fastMathResult(v)
	}
	t.promise(v, t.operand(v), t.promiseOf(attrs.Result, v.Attachments()))
}

// tailCall stops a source that hands its allocas to a call marked tail.
func (t *translator) tailCall(in instr, at []slot, attrs ir.CallAttrs) {
	t.emit(in, func(m *machine, _ *instr, regs []cell) {
		for i, arg := range at {
			if arg.n == 0 || regs[arg.first].origin == 0 || attrs.Param(i).Has("byval") {
				continue
			}
			if o := m.object(regs[arg.first].origin); o.kind == stackObject && o.serial > m.frameStart {
				undefined("a tail call is given an alloca of its caller")
			}
		}
	})
}

func convention(attrs ir.CallAttrs) string { return cmp.Or(attrs.Conv, "ccc") }

func (t *translator) definedCall(in instr, at []slot, direct *ir.Func, attrs ir.CallAttrs) {
	v := in.v
	pointer, terms := t.operand(v.Arg(0)), t.contractOf(attrs, v.CallArgs())
	var last *function // the callee of the last call, which has been checked
	t.emit(in, func(m *machine, in *instr, regs []cell) {
		f := direct
		if f == nil {
			f = m.funcAt(&regs[pointer.first])
		}
		if last == nil || last.source != f {
			checkCallee(v, f)
			last = m.function(f)
		}
		fn, terms := last, terms
		if direct == nil {
			terms = m.contractOf(mergedAttrs(v, f), v.CallArgs())
		}
		frame := fn.frame()
		m.spend(uint64(len(frame)) / 1024)
		for i, param := range f.Params() {
			copy(frame[fn.slots[param.ID()].first:], regs[at[i].first:at[i].first+at[i].n])
		}
		m.frames += len(frame)
		if m.frames > 4*maxFrame {
			m.tooDeep()
		}
		copy(regs[in.dst:in.dst+in.n], m.invoke(fn, terms, frame))
		m.frames -= len(frame)
		fn.release(frame)
	})
}

func checkCallee(v *ir.Value, f *ir.Func) {
	switch {
	case f.IsDecl():
		unsupported("an indirect call of @" + f.Name())
	case f.ValueType().Erased() != v.ElemType().Erased():
		unsupported("a call whose type differs from its callee's")
	case convention(f.CallAttrs()) != convention(v.CallAttrs()):
		undefined("the call and the function have different conventions")
	}
}

func (m *machine) funcAt(p *cell) *ir.Func {
	if p.state != 0 || p.free != 0 || *p == (cell{}) {
		m.certain(p, 64, "the callee")
		undefined("the callee is null")
	}
	o := m.locate(p)
	if o == nil || o.kind != funcObject || o.base != p.bits {
		unsupported("a call of an unknown function")
	}
	return m.module.Func(o.symbol.Name())
}
