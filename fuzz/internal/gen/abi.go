package gen

import (
	"slices"

	"github.com/irsift/irsift/compiler/ir"
)

// This file has what only a CPU's backend gets wrong: conventions, frames and spills.

func cpuFeatures() []feature {
	return []feature{
		{"many-arguments", (*builder).manyArguments, 4, ""}, {"variadic", (*builder).variadic, 2, intrinsics},
		{"large-frame", (*builder).largeFrame, 2, ""}, {"spills", (*builder).spills, 2, ""},
		{"atomic", (*builder).atomic, 2, ""}, {"scalable", (*builder).scalable, 4, intrinsics},
	}
}

// extension returns an attribute by which a narrow integer may fill its register.
func (g *generator) extension(t *ir.Type) ir.Attrs {
	if !t.IsInt() || t.Bits() > 32 {
		return nil
	}
	return oneOf(g.Choices, nil, words("signext"), words("zeroext"))
}

// argumentType favours a few types, so that one class of registers runs out.
func (g *generator) argumentType(usual []*ir.Type) *ir.Type {
	switch g.below(8) {
	case 0:
		return g.anyType()
	case 1:
		return g.or(oneOf(g.Choices, ir.I1, ir.I8, ir.I16, ir.I32, ir.I64), ir.I32)
	}
	return pick(g.Choices, usual)
}

// newCallee starts a function of values alone, which may be called in tail position.
func (g *generator) newCallee(t *ir.Type) *builder {
	b := g.newBuilderOf(g.newName("h"), t, 0)
	for _, param := range t.Params() {
		b.attrs = append(b.attrs, g.extension(param))
	}
	b.fn.SetLinkage(oneOf(g.Choices, "internal", ""))
	b.fn.SetCallAttrs(ir.CallAttrs{Conv: oneOf(g.Choices, "", "", "fastcc"), Result: g.extension(b.result)})
	return b
}

// digestAll makes the result depend on each value that nothing has used, parameters too.
func (b *builder) digestAll(values []*ir.Value) {
	for _, v := range values {
		if v.Type().IsAggregate() {
			b.offerMembers(v)
		} else if x := b.definite(v); x.Op() == ir.OpParam { // which a digest leaves out
			b.offer(b.binary(ir.OpXor, x, b.constant(x.Type())))
		} else {
			b.offer(x)
		}
	}
}

func (b *builder) callWithOperands(callee *ir.Func, types []*ir.Type) *ir.Value {
	return b.emit(callWithABI(callee, b.operands(types)))
}

func (b *builder) receive(call *ir.Value) {
	if call.Type().IsAggregate() {
		b.offerMembers(call)
	} else {
		b.offer(call)
	}
}

// manyArguments calls a function with more than fit in registers, at times through a tail call that reorders them.
func (b *builder) manyArguments() {
	if b.repeats > 4 || !b.mayAddHelper() {
		return
	}
	b.unfinished++
	defer func() { b.unfinished-- }()
	usual, params := b.valueTypes(b.between(1, 3)), make([]*ir.Type, oneOf(b.Choices, b.between(2, 6), b.between(7, 12), b.between(9, 20)))
	for i := range params {
		params[i] = b.argumentType(usual)
	}
	result := b.argumentType(usual)
	if b.oneIn(3) {
		result = ir.StructType(params[:b.between(2, min(len(params), 6))], false)
	}
	callee := b.newCallee(ir.FuncType(result, params, false))
	if callee.returnValue(result); result.IsAggregate() {
		callee.returnStruct(result)
	}
	callee.digestAll(slices.DeleteFunc(slices.Clone(callee.params), func(*ir.Value) bool { return b.oneIn(2) }))
	callee.leave(0)
	callee.define()
	if b.oneIn(2) {
		callee = b.tailCaller(callee.fn, slices.Concat(params[:b.between(1, len(params))], b.valueTypes(b.below(3))))
	}
	b.receive(b.callWithOperands(callee.fn, callee.fn.ValueType().Params()))
}

func (g *generator) tailCaller(to *ir.Func, params []*ir.Type) *builder {
	swapped := g.below(len(params))
	params[0], params[swapped] = params[swapped], params[0]
	b := g.newCallee(ir.FuncType(to.Result(), params, false))
	if !g.oneIn(4) { // or else the call cannot become a jump
		b.fn.SetCallAttrs(ir.CallAttrs{Conv: to.CallAttrs().Conv, Result: to.CallAttrs().Result})
	}
	call := b.callWithOperands(to, to.ValueType().Params())
	call.SetFlags(ir.Tail)
	b.ret(call)
	b.define()
	return b
}

// vaStartSince is the release from which that intrinsic is named for its pointer.
const vaStartSince ir.Dialect = 19

// variadic passes what C does. Not every backend can read the further arguments, but each must find the others.
func (b *builder) variadic() {
	if b.repeats > 4 || b.config.Dialect < vaStartSince || !b.mayCall("va_start") || !b.mayCall("va_end") || !b.mayAddHelper() {
		return
	}
	fixed, further := b.valueTypes(b.between(1, 4)), make([]*ir.Type, b.between(1, 12))
	for i := range further {
		further[i] = b.or(oneOf(b.Choices, ir.IntType(b.layout.Bits(ir.Ptr)), ir.I64, ir.Double), ir.I64)
	}
	callee := b.newCallee(ir.FuncType(b.anyType(), fixed, true))
	callee.fn.SetCallAttrs(ir.CallAttrs{})
	callee.returnValue(callee.result)
	if callee.digestAll(callee.params); b.config.VAArg {
		const longestList = 4
		list := callee.reserve(ir.ArrayType(longestList, ir.I64), false).pointer
		onList := func(name string) {
			callee.emit(ir.Call(b.declare(name, ir.FuncType(ir.Void, []*ir.Type{ir.Ptr}, false), ir.CallAttrs{}), list))
		}
		onList("llvm.va_start.p0")
		for _, t := range further {
			callee.digestAll([]*ir.Value{callee.emit(ir.NewValue(ir.OpVAArg, t, list))})
		}
		onList("llvm.va_end.p0")
	}
	callee.leave(0)
	callee.define()
	b.offer(b.callWithOperands(callee.fn, slices.Concat(fixed, further)))
}

// largeFrame uses both ends of an array whose size is near the reach of some addressing mode.
func (b *builder) largeFrame() {
	if b.repeats > 1 || b.unfinished > 0 {
		return
	}
	t := ir.ArrayType(uint64(b.between(1, 4)), storable(b.anyType()))
	padding := ir.ArrayType(uint64(oneOf(b.Choices, 128, 256, 1024, 2048, 4096, 8192, 32768, 65536)-b.below(64)), ir.I8)
	whole := ir.StructType([]*ir.Type{t, padding, t}, false)
	frame := b.reserve(whole, false)
	if align := oneOf[uint64](b.Choices, 1, 32, 64, 256, 4096); align > frame.align {
		b.fn.Entry().Instrs()[0].SetAlign(align)
		frame.align = align
	}
	var ends []region
	for _, field := range []int{0, 2} {
		pointer := b.gep(whole, frame.pointer, ir.Zero(ir.I32), ir.ConstInt(ir.I32, int64(field)))
		ends = append(ends, b.initialise(region{pointer: pointer, typ: t, align: alignAt(frame.align, b.layout.Offset(whole, field))}))
	}
	b.revisit(pick(b.Choices, ends))
	b.load(pick(b.Choices, ends))
}

// spills keeps more values alive than there are registers, across a call or other statements.
func (b *builder) spills() {
	if b.repeats > 1 || b.depth >= deepest || !b.observable() {
		return
	}
	types := []*ir.Type{storable(b.anyType()), storable(b.scalarType())}
	cells := []region{b.alloca(ir.ArrayType(4, types[0]), false), b.alloca(ir.ArrayType(4, types[1]), false)}
	loads := make([]*ir.Value, oneOf(b.Choices, 8, 12, 20, 36))
	for i := range loads {
		loads[i] = b.loadFrom(b.member(cells[b.below(3)/2], 1))
		loads[i].SetFlags(ir.Volatile)
	}
	if b.statements(b.below(6)); b.oneIn(2) {
		b.callHelper(b.someHelper())
	}
	for _, v := range slices.Backward(loads) {
		if b.observable() {
			b.observe(b.definite(v))
		}
	}
}
