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
	callee, args, name := t.module.Func(v.Callee()), v.CallArgs(), v.Intrinsic()
	attrs := mergedAttrs(v, callee)
	if isNoOp(name) { // whose arguments must still be as their attributes say
		for i, arg := range args {
			if p := t.promiseOf(attrs.Param(i), nil); p != nil {
				t.promisedCopy(v, i, arg.Type(), t.operand(arg), p)
			}
		}
		return
	}
	if name != "assume" {
		screenBundles(v)
	}
	t.screenAttributes(attrs)
	at := make([]slot, len(args))
	for i, arg := range args {
		at[i] = t.promisedCopy(v, i, arg.Type(), t.operand(arg), t.promiseOf(attrs.Param(i), nil))
	}
	in := t.start(v, t.operand(v), args, at)
	if name != "" {
		t.beforeIntrinsic(in, at, attrs)
	}
	switch {
	case v.Flags().Has(ir.MustTail) && t.fn.source.ValueType().IsVariadic():
		unsupported("a musttail call that forwards variable arguments")
	case v.Arg(0).Op() == ir.OpAsm:
		t.assembly(in, at, attrs)
	case strings.HasPrefix(v.Callee(), "llvm.dx."):
		t.shaderIntrinsic(in, at)
	case ir.IsIntrinsic(v.Callee()):
		t.intrinsic(in, at)
	case callee != nil && callee.IsDecl() && strings.HasPrefix(v.Callee(), "dx.op."):
		t.dxilOperation(in, at)
	case callee != nil && callee.IsDecl():
		t.declaredCall(in, at, callee, attrs)
	default:
		t.definedCall(in, at, callee, attrs)
		t.fastMathResult(v)
	}
	t.promise(v, t.operand(v), t.promiseOf(attrs.Result, v.Attachments()))
}

// callContract adds the call's tail marker to its attributes.
func (t *translator) callContract(v *ir.Value, attrs ir.CallAttrs) *contract {
	return t.contractOf(attrs, v.CallArgs(), t.hasStack && v.Flags().Has(ir.Tail|ir.MustTail))
}

// beforeIntrinsic stands in for the guard that an intrinsic's call does not get.
func (t *translator) beforeIntrinsic(in instr, at []slot, attrs ir.CallAttrs) {
	if t.mode != Every {
		return
	}
	name, args := strings.TrimPrefix(in.v.Intrinsic(), "experimental."), in.v.CallArgs()
	accesses := strings.HasPrefix(name, "mem") || strings.HasPrefix(name, "masked.") || strings.HasPrefix(name, "vp.") || strings.HasPrefix(name, "matrix.") ||
		strings.HasPrefix(name, "vector.histogram.")
	if !accesses {
		return
	}
	if t.hasStack && in.flags.Has(ir.Tail|ir.MustTail) {
		t.tailCall(in, at, attrs)
	}
	if strings.HasPrefix(name, "mem") && len(args) == 5 && args[3].IsUint() { // before LLVM 7, the alignment was an operand
		for i, arg := range args[:2] {
			if arg.Type().IsPointer() {
				t.promisedCopy(in.v, i, arg.Type(), at[i], &promise{noUndef: true, align: args[3].Uint()})
			}
		}
	}
	mayBeVolatile := strings.HasPrefix(name, "mem") || strings.HasPrefix(name, "matrix.column")
	if mayBeVolatile && slices.ContainsFunc(args, func(arg *ir.Value) bool { return arg.Type() == ir.I1 && !arg.IsZero() }) {
		t.looseVolatile(in)
	}
}

// tailCall stops a source that hands its allocas to a call marked tail.
func (t *translator) tailCall(in instr, at []slot, attrs ir.CallAttrs) {
	t.emit(in, func(m *machine, _ *instr, regs []cell) {
		for i, arg := range at {
			if arg.n == 0 || regs[arg.first].origin == 0 || attrs.Param(i).Has("byval") {
				continue
			}
			if o := m.object(regs[arg.first].origin); o.kind == stackObject && o.serial > m.frameStart {
				breaks("a tail call is given an alloca of its caller", "tail")
			}
		}
	})
}

func convention(attrs ir.CallAttrs) string { return cmp.Or(attrs.Conv, "ccc") }

// target is a callee that has been checked against a call.
type target struct {
	source  *ir.Func  // nil for a pointer to no function of the module
	fn      *function // if it is defined
	terms   *contract
	unknown *unknownCall // if it is not
}

// definedCall translates a call of a defined function, or one through a pointer.
func (t *translator) definedCall(in instr, at []slot, direct *ir.Func, attrs ir.CallAttrs) {
	v := in.v
	pointer := t.operand(v.Arg(0))
	site := &translator{Program: t.Program, hasStack: t.hasStack} // what is needed of t once it is done
	var last *target
	t.emit(in, func(m *machine, in *instr, regs []cell) {
		f := direct
		if f == nil {
			f = m.funcAt(&regs[pointer.first])
		}
		if last == nil || last.source != f {
			if direct == nil {
				attrs = mergedAttrs(v, f)
			}
			last = site.target(v, at, f, attrs)
		}
		switch callee := last; {
		case callee.fn != nil:
			m.callDefined(in, callee, at, regs)
		case f != nil:
			m.callUnknown(in, callee.unknown, callee.unknown.name, at, regs)
		default:
			m.callUnknown(in, callee.unknown, "the function at "+m.showAddress(regs[pointer.first].bits), at, regs)
		}
	})
}

func (t *translator) target(v *ir.Value, at []slot, f *ir.Func, attrs ir.CallAttrs) *target {
	if listed := t.module.Node(v.Attachments().Get("callees")); listed != nil {
		isCallee := func(m ir.Meta) bool { return f != nil && m.Const() != nil && m.Const().Name() == f.Name() }
		if !slices.ContainsFunc(listed.Fields(), isCallee) {
			breaks("the callee is not among those of !callees", "callees")
		}
	}
	t.screenAttributes(attrs)
	switch {
	case f == nil:
		return &target{unknown: t.newUnknownCall(v, at, attrs)}
	case f.IsDecl():
		t.refuseIndirectPromises(v, f)
		return &target{source: f, unknown: t.describeDeclared(v, at, f, attrs)}
	case f.ValueType().Erased() != v.ElemType().Erased():
		unsupported("a call whose type differs from its callee's")
	case convention(f.CallAttrs()) != convention(v.CallAttrs()):
		undefined("the call and the function have different conventions")
	}
	return &target{source: f, fn: t.function(f), terms: t.callContract(v, attrs)}
}

// refuseIndirectPromises covers the promises about values, which are enforced only where a
// call or a definition states them, and would be once a pass has made the call direct.
func (t *translator) refuseIndirectPromises(v *ir.Value, f *ir.Func) {
	own, site := f.CallAttrs(), v.CallAttrs()
	adds := func(own, site ir.Attrs) bool {
		added := slices.DeleteFunc(slices.Clone(own), func(a ir.Attr) bool { return slices.Contains(site, a) })
		return t.promiseOf(added, nil) != nil
	}
	refuse := adds(own.Result, site.Result)
	for i := range own.Params {
		refuse = refuse || adds(own.Param(i), site.Param(i))
	}
	if refuse && t.mode == Every {
		unsupported("an indirect call of @" + f.Name() + ", which promises more than the call")
	}
}

func (m *machine) callDefined(in *instr, callee *target, at []slot, regs []cell) {
	fn := callee.fn
	frame := fn.frame()
	m.spend(uint64(len(frame)) / 1024)
	for i, param := range fn.params {
		copy(frame[param.first:], regs[at[i].first:at[i].first+at[i].n])
	}
	m.frames += len(frame)
	if m.frames > 4*maxFrame {
		m.tooDeep()
	}
	var extra []vararg
	if len(at) > len(fn.params) {
		extra = m.extraArguments(in, len(fn.params), at, regs)
	}
	copy(regs[in.dst:in.dst+in.n], m.invoke(fn, callee.terms, frame, extra...))
	m.frames -= len(frame)
	fn.release(frame)
}

// funcAt returns nil for a function of the input, or a foreign one.
func (m *machine) funcAt(p *cell) *ir.Func {
	if p.state != 0 || p.free != 0 || *p == (cell{}) {
		m.certain(p, 64, "the callee")
		undefined("the callee is null")
	}
	switch o := m.locate(p); {
	case o != nil && o.kind == funcObject && o.base == p.bits:
		return m.module.Func(o.symbol.Name())
	case !m.events, o != nil && (o.kind != bufferObject || m.hasFreeAddress(o)), o == nil && m.offsetsNull && m.mode == Every:
		unsupported("a call of an unknown function")
	}
	return nil
}
