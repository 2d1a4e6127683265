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
	found := make([]*ir.Value, 0, reach)
	for _, v := range slices.Backward(b.values[max(0, len(b.values)-reach):]) {
		if !fits(v.Type()) {
			continue
		}
		if found = append(found, v); !b.isUsed(v) && b.oneIn(2) {
			return v
		}
	}
	if len(found) == 0 {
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
	if b.oneIn(2) {
		if v := b.newInput(t); v != nil {
			return v
		}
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
	return b.anyCompare(b.variable(t), b.operand(t))
}

func (b *builder) anyCompare(x, y *ir.Value) *ir.Value {
	pred := ir.EQ + ir.Pred(b.below(10))
	switch {
	case !x.Type().Scalar().IsFloat():
	case b.oneIn(32):
		pred = oneOf(b.Choices, ir.FFalse, ir.FTrue)
	default:
		pred = ir.FOEQ + ir.Pred(b.below(14))
	}
	return b.emit(b.withGuessedFlags(ir.Compare(pred, x, y)))
}

func (b *builder) binary(op ir.Op, x, y *ir.Value) *ir.Value {
	return b.emit(b.withGuessedFlags(ir.Binary(op, 0, x, y)))
}

func (b *builder) binaryInt(op ir.Op, x *ir.Value, n int) *ir.Value {
	return b.binary(op, x, ir.ConstInt(x.Type(), int64(n)))
}

func (b *builder) compareInt(pred ir.Pred, x *ir.Value, n int) *ir.Value {
	return b.emit(ir.Compare(pred, x, ir.ConstInt(x.Type(), int64(n))))
}

func (b *builder) castTo(op ir.Op, x *ir.Value, t *ir.Type) *ir.Value {
	return b.emit(b.withGuessedFlags(ir.NewValue(op, t, x)))
}

// bounded returns integers below n, which t must be able to hold.
func (b *builder) bounded(t *ir.Type, n int) *ir.Value {
	if n == 1 || b.oneIn(3) {
		return b.each(t, func(lane *ir.Type) *ir.Value { return ir.ConstInt(lane, int64(b.below(n))) })
	}
	for _, v := range slices.Backward(b.values[max(0, len(b.values)-reach):]) {
		if most, ok := b.most[v]; ok && most < n && !t.IsVector() && !v.Type().IsVector() && !b.oneIn(4) {
			return b.resize(v, t, ir.OpZExt)
		}
	}
	return b.remainder(b.variable(t), n)
}

// remainder brings x below n.
func (b *builder) remainder(x *ir.Value, n int) *ir.Value {
	if !isPowerOfTwo(n) && b.divides(x.Type()) && b.oneIn(2) {
		return b.binaryInt(ir.OpURem, x, n)
	}
	return b.binaryInt(ir.OpAnd, x, 1<<(bits.Len(uint(n))-1)-1)
}
