package gen

import (
	"math/bits"
	"slices"

	"github.com/irsift/irsift/compiler/ir"
)

// reach is how far back a statement looks for its operands.
const reach = 48

// find returns a value in scope that fits, or nil. It favours recent and unused ones.
func (b *builder) find(fits func(*ir.Type) bool) *ir.Value {
	var found []*ir.Value
	for _, v := range slices.Backward(b.values[max(0, len(b.values)-reach):]) {
		if !fits(v.Type()) {
			continue
		}
		if found = append(found, v); !b.used[v] && b.oneIn(2) {
			return v
		}
	}
	if found == nil {
		return nil
	}
	return found[b.below(1+b.below(len(found)))]
}

// variable returns a value of type t, converting another if it has to.
func (b *builder) variable(t *ir.Type) *ir.Value {
	if v := b.find(func(u *ir.Type) bool { return u == t }); v != nil {
		return v
	}
	if t.Scalar() == ir.I1 {
		return b.offer(b.compare(t.WithScalar(b.scalarType())))
	}
	return b.offer(b.convert(b.find(func(*ir.Type) bool { return true }), t))
}

func (b *builder) operand(t *ir.Type) *ir.Value {
	if b.oneIn(3) {
		return b.constant(t)
	}
	return b.variable(t)
}

// some returns a value whose lanes are of one kind, in the given type if none is in scope.
func (b *builder) some(otherwise *ir.Type) *ir.Value {
	kind := otherwise.Scalar().Kind()
	v := b.find(func(t *ir.Type) bool { return t.Scalar().Kind() == kind && (t.Scalar() != ir.I1 || b.oneIn(4)) })
	if v == nil || b.oneIn(10) {
		return b.variable(otherwise)
	}
	return v
}

func (b *builder) someInt() *ir.Value { return b.some(b.intType()) }

func (b *builder) someVector() *ir.Value {
	if v := b.find((*ir.Type).IsVector); v != nil && !b.oneIn(6) {
		return v
	}
	return b.variable(b.vectorType())
}

func (b *builder) vectorType() *ir.Type {
	if t := b.anyType(); t.IsVector() {
		return t
	}
	return ir.VectorType(b.laneCount(), b.scalarType())
}

// condition returns an i1 in the shape of t.
func (b *builder) condition(t *ir.Type) *ir.Value {
	if b.oneIn(3) {
		return b.variable(t.WithScalar(ir.I1))
	}
	return b.offer(b.compare(t.WithScalar(b.scalarType())))
}

func (b *builder) compare(t *ir.Type) *ir.Value {
	if t.Scalar() == ir.I1 {
		t = t.WithScalar(ir.I8)
	}
	pred := ir.EQ + ir.Pred(b.below(10))
	if t.Scalar().IsFloat() {
		pred = ir.FOEQ + ir.Pred(b.below(14))
	}
	return b.emit(b.hopeful(ir.Compare(pred, b.variable(t), b.operand(t))))
}

func (b *builder) binary(op ir.Op, x, y *ir.Value) *ir.Value {
	return b.emit(b.hopeful(ir.Binary(op, 0, x, y)))
}

func (b *builder) binaryInt(op ir.Op, x *ir.Value, n int) *ir.Value {
	return b.binary(op, x, ir.ConstInt(x.Type(), int64(n)))
}

func (b *builder) compareInt(pred ir.Pred, x *ir.Value, n int) *ir.Value {
	return b.emit(ir.Compare(pred, x, ir.ConstInt(x.Type(), int64(n))))
}

func (b *builder) castTo(op ir.Op, x *ir.Value, t *ir.Type) *ir.Value {
	return b.emit(b.hopeful(ir.NewValue(op, t, x)))
}

// bounded returns integers below n, which t must be able to hold.
func (b *builder) bounded(t *ir.Type, n int) *ir.Value {
	if n == 1 || b.oneIn(3) {
		return b.each(t, func(lane *ir.Type) *ir.Value { return ir.ConstInt(lane, int64(b.below(n))) })
	}
	for _, v := range slices.Backward(b.values[max(0, len(b.values)-reach):]) {
		if most, ok := b.most[v]; ok && most < n && !t.IsVector() && !b.oneIn(4) {
			return b.resize(v, t, ir.OpZExt)
		}
	}
	if n&(n-1) != 0 && b.oneIn(2) {
		return b.binaryInt(ir.OpURem, b.variable(t), n)
	}
	return b.binaryInt(ir.OpAnd, b.variable(t), 1<<(bits.Len(uint(n))-1)-1)
}

func (b *builder) resize(x *ir.Value, t *ir.Type, widen ir.Op) *ir.Value {
	switch from, to := x.Type().Bits(), t.Bits(); {
	case from == to:
		return x
	case from < to:
		return b.castTo(widen, x, t)
	case t.Scalar().IsFloat():
		return b.castTo(ir.OpFPTrunc, x, t)
	}
	return b.castTo(ir.OpTrunc, x, t)
}

// convert turns any value into one of type t.
func (b *builder) convert(x *ir.Value, t *ir.Type) *ir.Value {
	from := x.Type()
	if from != t && from.Bits() == t.Bits() && b.oneIn(2) {
		return b.castTo(ir.OpBitCast, b.definite(x), t)
	}
	if from.Len() != t.Len() && from.IsVector() {
		x = b.oneLane(x)
	}
	x = b.convertLanes(x, x.Type().WithScalar(t.Scalar()))
	if x.Type() != t {
		return b.spread(x, t)
	}
	return x
}

func (b *builder) convertLanes(x *ir.Value, t *ir.Type) *ir.Value {
	switch from, to := x.Type().Scalar(), t.Scalar(); {
	case from.IsInt() && to.IsInt():
		return b.resize(x, t, oneOf(b.Choices, ir.OpZExt, ir.OpSExt))
	case from.IsInt():
		return b.castTo(oneOf(b.Choices, ir.OpSIToFP, ir.OpUIToFP), b.machineWidth(x), t)
	case to.IsFloat():
		return b.resize(x, t, ir.OpFPExt)
	case b.oneIn(2) || to.Bits() > 64:
		return b.resize(b.castTo(ir.OpBitCast, b.definite(x), t.WithScalar(ir.IntType(from.Bits()))), t, ir.OpZExt)
	}
	return b.floatToInt(x, t)
}

// machineWidth narrows what older backends cannot convert to a float.
func (b *builder) machineWidth(x *ir.Value) *ir.Value {
	if x.Type().Scalar().Bits() > 64 {
		return b.castTo(ir.OpTrunc, x, x.Type().WithScalar(ir.I64))
	}
	return x
}

// definite replaces a NaN, whose bits are a free choice, before the bits are used.
func (b *builder) definite(x *ir.Value) *ir.Value {
	if !x.Type().Scalar().IsFloat() || x.IsConst() || x.Op() == ir.OpParam && b.out != nil {
		return x
	}
	return b.emit(ir.Select(b.emit(ir.Compare(ir.FORD, x, x)), x, floatOf(x.Type(), 3)))
}

// gather ends a scope that began with this many values in it. It returns a value
// of each type, and sees to it that no value of the scope goes unobserved.
func (b *builder) gather(mark int, types []*ir.Type) []*ir.Value {
	results := make([]*ir.Value, len(types))
	for i, t := range types {
		if results[i] = b.variable(t); b.depth > 0 && b.oneIn(6) {
			results[i] = b.constant(t)
		}
		b.used[results[i]] = true
	}
	for _, v := range b.values[mark:] {
		switch {
		case b.used[v] || v.Op() == ir.OpParam:
		case b.out != nil && b.outSize < b.outLimit && (len(types) == 0 || b.depth == 0 || b.oneIn(3)):
			b.observe(v)
		case len(types) > 0:
			i := b.below(len(types))
			op := oneOf(b.Choices, ir.OpXor, ir.OpAdd, ir.OpSub)
			if types[i].Scalar().IsFloat() {
				op = ir.OpFAdd
			}
			results[i] = b.binary(op, results[i], b.convert(v, types[i]))
		}
	}
	return results
}

// The buffer that results are stored in.
const outAlign, largestOut = 16, 8 << 10

func (b *builder) observe(v *ir.Value) {
	if b.compute != nil {
		b.storeResult(v)
		return
	}
	if width := v.Type().Scalar().Bits(); width%8 != 0 {
		v = b.castTo(ir.OpZExt, v, v.Type().WithScalar(ir.IntType((width+7)&^7)))
	}
	align := min(b.layout.Align(v.Type()), outAlign)
	at := (b.outSize + align - 1) &^ (align - 1)
	b.outSize = at + b.layout.StoreSize(v.Type())
	pointer := b.out
	if at > 0 {
		pointer = b.gep(ir.I8, pointer, ir.ConstInt(ir.I64, int64(at)))
	}
	b.emit(ir.Store(v, b.typed(pointer, v.Type()), align))
}
