package gen

import "github.com/irsift/irsift/compiler/ir"

// This file has the intrinsics that tell a compiler something, or ask it.

// expectation says which way a branch or a value is likely to go.
func (b *builder) expectation() {
	if !b.mayCall("expect") || b.depth >= deepest {
		return
	}
	t := oneOf(b.Choices, ir.I1, ir.I64)
	cond := b.intrinsic("expect", t, b.resize(b.condition(ir.I1), t, ir.OpZExt), ir.ConstInt(t, int64(b.below(2))))
	if t != ir.I1 {
		cond = b.compareInt(ir.NE, cond, 0)
	}
	b.ifThen(cond, b.valueTypes(1), b.nested)
}

// markedPointer passes a pointer through an intrinsic that leaves its address as it is.
func (b *builder) markedPointer() {
	r := b.anyRegion(false)
	t, name := r.pointer.Type(), oneOf(b.Choices, "launder.invariant.group", "strip.invariant.group", "ptrmask", "prefetch", "objectsize")
	if !b.mayCall(name) {
		return
	}
	switch no := ir.Zero(ir.I1); name {
	case "ptrmask":
		r.pointer = b.intrinsic(name, t, r.pointer, ir.ConstInt(ir.IntType(b.layout.IndexBits(t)), -int64(r.align)))
	case "prefetch":
		b.intrinsic(name, ir.Void, r.pointer, ir.ConstInt(ir.I32, int64(b.below(2))), ir.ConstInt(ir.I32, 3), ir.ConstInt(ir.I32, 1))
	case "objectsize": // an upper bound, as a fortified program asks for
		size := b.intrinsic(name, ir.I64, r.pointer, no, ir.ConstInt(ir.I1, int64(b.below(2))), ir.ConstInt(ir.I1, int64(b.below(2))))
		b.offer(b.compareInt(ir.UGE, size, int(b.layout.StoreSize(r.typ))))
	default:
		r.pointer = b.intrinsic(name, t, r.pointer)
	}
	b.revisit(r)
}

// unchanging reads memory that is said to stay as it is, around what might have changed it.
func (b *builder) unchanging() {
	t := storable(b.scalarType())
	r := b.reserve(t, false)
	store := b.emit(ir.Store(b.operand(t), b.typed(r.pointer, t), r.align))
	attach(store, "invariant.group", tuple())
	for range b.between(1, 2) {
		b.emit(b.callWith(r.pointer, unknownNamed("peek")))
		b.statements(b.below(3))
		b.perhaps(func() { attach(b.offer(b.loadFrom(r)), "invariant.group", tuple()) })
	}
}

// speculation checks an assumption of a managed language, which gives the function up if it fails.
func (b *builder) speculation() {
	if !b.mayCall(guardIntrinsic) {
		return
	}
	for range b.between(1, 3) {
		b.guardOn(b.binaryInt(ir.OpXor, b.rarely(), -1))
		b.statements(b.below(3))
	}
}

const guardIntrinsic = "experimental.guard"

func (b *builder) guardOn(cond *ir.Value) {
	b.promised = true
	guard := b.declare("llvm."+guardIntrinsic, ir.FuncType(ir.Void, []*ir.Type{ir.I1}, true), ir.CallAttrs{})
	call := ir.Call(guard, cond)
	call.SetBundles([]ir.Bundle{{Tag: "deopt"}})
	b.emit(call)
}
