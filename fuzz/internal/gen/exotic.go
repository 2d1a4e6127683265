package gen

import (
	"strings"
	"sync"

	"github.com/irsift/irsift/compiler/ir"
)

// This file has what only a crash-only program uses, on most targets or on all. Each statement keeps to the
// targets that claim to support it, as a backend's refusal may look like a crash.

func crashOnlyFeatures() []feature {
	return []feature{
		{"atomic", (*builder).atomic, 4, ""}, {"scalable", (*builder).scalable, 6, intrinsics}, {"exotic-float", (*builder).exoticFloat, 3, floats},
		{"huge-type", (*builder).hugeType, 1, vectors}, {"library-math", (*builder).libraryMath, 3, floats},
		{"fixed-point", (*builder).fixedPoint, 2, intrinsics}, {"undef", (*builder).undefined, 2, ""}, {"address", (*builder).address, 2, ""},
		{"virtual-call", (*builder).virtualCall, 2, intrinsics}, {"collector", (*builder).collected, 2, vectors}, {"funclets", (*builder).funclets, 1, ""},
	}
}

var atomicUpdates = strings.Fields("xchg add sub and nand or xor max min umax umin")

func (b *builder) atomic() {
	t := storable(b.scalarInt())
	size := b.layout.Size(t)
	if !b.config.Hosted && (!b.config.CPU || size > 8) && (b.config.Arch != "amdgcn" || b.config.Basic) {
		return
	}
	var r region
	if b.isFlat() {
		r = b.place(t, true)
	} else {
		r = b.window(b.rawRegion(size, true), t)
	}
	if b.config.Arch == "amdgcn" && (r.pointer.Type().AddrSpace() == b.layout.AllocaSpace() || r.align < size && !b.config.CrashOnly) {
		return
	}
	pointer, order := b.typed(r.pointer, t), oneOf(b.Choices, "monotonic", "seq_cst", "acq_rel", "acquire", "release")
	var v *ir.Value
	switch b.below(6) {
	case 0:
		v, order = ir.Load(t, pointer, size), oneOf(b.Choices, "unordered", "monotonic", "acquire", "seq_cst")
		v.SetFlags(ir.Atomic)
	case 1:
		v, order = ir.Store(b.operand(t), pointer, size), oneOf(b.Choices, "unordered", "monotonic", "release", "seq_cst")
		v.SetFlags(ir.Atomic)
	case 2:
		v, order = ir.NewValue(ir.OpFence, ir.Void), oneOf(b.Choices, "acquire", "release", "acq_rel", "seq_cst")
	case 3:
		v = ir.NewValue(ir.OpCmpXchg, ir.StructType([]*ir.Type{t, ir.I1}, false), pointer, b.operand(t), b.operand(t))
		v.SetKeywords(words(order, "monotonic"))
		b.offerMembers(b.emit(v))
		return
	default:
		v = ir.NewValue(ir.OpAtomicRMW, t, pointer, b.operand(t))
		v.SetText(pick(b.Choices, atomicUpdates))
	}
	if v.SetKeywords(words(order)); b.emit(v).Type() != ir.Void {
		b.offer(v)
	}
}

// largestScalable is the bytes of a vector of 512 bits at the greatest vscale that is tried.
const largestScalable = 64 * 16

// scalable spreads scalars over scalable vectors, computes with them, and reduces the result.
func (b *builder) scalable() {
	if !b.config.Scalable || b.config.Dialect < 19 || b.avoids(vectors) {
		return
	}
	lane := storable(b.scalarType())
	t := ir.ScalableVectorType(oneOf(b.Choices, 128, 128, 256, 128, 512)/max(lane.Bits(), oneOf(b.Choices, 8, 32, 64)), lane)
	ops, reduction := []ir.Op{ir.OpAdd, ir.OpSub, ir.OpMul, ir.OpAnd, ir.OpXor, ir.OpShl, ir.OpAShr, ir.OpLShr}, oneOf(b.Choices, "add", "xor", "smax", "umin")
	memory := sync.OnceValue(func() *ir.Value { return b.alloca(ir.ArrayType(largestScalable, ir.I8), true).pointer })
	b.promised = true // flags must be tried at each vscale
	if lane.IsFloat() {
		ops, reduction = []ir.Op{ir.OpFAdd, ir.OpFSub, ir.OpFMul}, oneOf(b.Choices, "fmax", "fmin")
	}
	values := []*ir.Value{b.splat(b.variable(lane), t), ir.Splat(t, b.constant(lane))}
	if lane.IsInt() && b.mayCall("stepvector") {
		values = append(values, b.intrinsic("stepvector", t))
	}
	for range b.between(2, 6) {
		x, y := values[len(values)-1], pick(b.Choices, values)
		switch way := b.below(8); {
		case way == 7 && b.mayCall("vector.reverse"):
			x = b.intrinsic("vector.reverse", t, x)
		case way == 6:
			x = b.emit(ir.Select(b.anyCompare(x, y), pick(b.Choices, values), x))
		case way == 5:
			x = b.emit(ir.NewValue(ir.OpInsertElement, t, x, b.operand(lane), b.laneIndex(t)))
		case way == 4:
			x = b.binary(pick(b.Choices, ops[:3]), x, b.emit(ir.Load(t, memory(), 1)))
		default:
			op := pick(b.Choices, ops)
			if op.IsShift() {
				y = ir.Splat(t, ir.ConstInt(lane, int64(b.below(lane.Bits()))))
			}
			x = b.binary(op, x, y)
		}
		values = append(values, x)
	}
	switch last := values[len(values)-1]; {
	case b.oneIn(3):
		b.emit(ir.Store(b.definite(last), memory(), 1))
	case b.oneIn(3) || !b.mayCall(reductionPrefix+reduction):
		b.offer(b.extract(last))
	default:
		b.offer(b.intrinsic(reductionPrefix+reduction, lane, last))
	}
}

// exoticFloat computes in a format that the rest of the generator does not know.
func (b *builder) exoticFloat() {
	var formats []*ir.Type
	if b.config.Hosted {
		formats = append(formats, ir.FP128)
	}
	if b.config.BFloat && b.config.Dialect >= 19 {
		formats = append(formats, ir.BFloat)
	}
	if b.config.X87 {
		formats = append(formats, ir.X86FP80)
	}
	if formats == nil {
		return
	}
	from := b.shaped(ir.Float)
	t := from.WithScalar(pick(b.Choices, formats))
	x, y := b.resize(b.variable(from), t, ir.OpFPExt), b.resize(b.operand(from), t, ir.OpFPExt)
	for range b.between(1, 3) {
		switch name := oneOf(b.Choices, "copysign", "minnum", "maxnum"); {
		case b.oneIn(4):
			x = b.emit(ir.Select(b.anyCompare(x, y), y, x))
		case b.oneIn(3) && b.mayCall(name):
			x = b.intrinsic(name, t, x, y)
		default:
			x = b.binary(oneOf(b.Choices, ir.OpFAdd, ir.OpFSub, ir.OpFMul), x, y)
		}
	}
	if op := oneOf(b.Choices, ir.OpFPToSI, ir.OpFPToUI); b.oneIn(3) && b.uses(op.String()) {
		b.offer(b.castTo(op, x, t.WithScalar(storable(b.scalarInt()))))
	} else {
		b.offer(b.resize(x, from, ir.OpFPExt))
	}
}

// hugeType computes with an integer or a vector that needs many registers.
func (b *builder) hugeType() {
	t := oneOf(b.Choices, ir.IntType(256), ir.IntType(b.between(129, 520)), ir.VectorType(oneOf(b.Choices, 32, 64, b.between(18, 70)), storable(b.scalarInt())))
	if !b.allows(t) {
		return
	}
	x := b.convert(b.someInt(), t)
	for range b.between(1, 2) {
		x = b.binary(oneOf(b.Choices, ir.OpAdd, ir.OpXor, ir.OpSub, b.shiftOp()), x, oneOf(b.Choices, b.constant(t), x))
	}
	b.offer(b.convert(x, b.intType()))
}

var libraryRows, fixedPointRows = rowsOf("library"), rowsOf("fixed-point")

func (b *builder) libraryMath() {
	x := b.some(b.floatType())
	t, name := x.Type(), pick(b.Choices, libraryRows).Name
	if !b.mayCall(name) || !b.config.Hosted && (b.config.Arch != "amdgcn" || b.config.Basic || t.Scalar() == ir.Double) {
		return
	}
	args := []*ir.Value{x}
	if name == "pow" {
		args = append(args, b.operand(t))
	}
	b.offer(b.emit(b.withGuessedFlags(b.intrinsicCall(name, t, args...))))
}

func (b *builder) fixedPoint() {
	t, name := storable(b.someInt().Type()), pick(b.Choices, fixedPointRows).Name
	if b.config.Hosted && b.mayCall(name) {
		b.offer(b.intrinsic(name, t, b.variable(t), b.operand(t), ir.ConstInt(ir.I32, int64(b.below(t.Scalar().Bits())))))
	}
}

func (b *builder) undefined() {
	x := b.some(b.anyType())
	nothing := oneOf(b.Choices, ir.Undef, ir.Undef, ir.Poison)(x.Type())
	switch t := x.Type(); {
	case t.IsVector() && b.oneIn(2):
		b.offer(b.shuffleOf(x, nothing, b.shuffleMask(t.Len(), t.Len(), 2)))
	case b.depth < deepest && b.oneIn(2):
		j, then := b.newJoin([]*ir.Type{t}), b.fn.NewBlock("")
		b.supply(j, []*ir.Value{nothing})
		b.emit(ir.Branch(b.condition(ir.I1), then, j.block))
		b.arm(then, j, b.nested)
		b.enter(j)
	default:
		b.offer(b.emit(ir.Select(b.condition(t), x, nothing)))
	}
}

// address computes with where an object lies.
func (b *builder) address() {
	r := b.anyRegion(false)
	t := ir.IntType(b.layout.Bits(r.pointer.Type()))
	number := b.offer(b.binary(b.arithmeticOp(), b.castTo(ir.OpPtrToInt, r.pointer, t), b.operand(t)))
	r.pointer = b.castTo(ir.OpIntToPtr, number, r.pointer.Type())
	b.regions = append(b.regions, r)
}
