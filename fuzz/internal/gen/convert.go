package gen

import (
	"math"

	"github.com/irsift/irsift/compiler/ir"
)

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

// as returns x if it is a t, and otherwise converts it.
func (b *builder) as(x *ir.Value, t *ir.Type) *ir.Value {
	if x.Type() == t {
		return x
	}
	return b.convert(x, t)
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
	}
	if op := oneOf(b.Choices, ir.OpFPToSI, ir.OpFPToUI); t.Scalar().Bits() <= 64 && b.oneIn(2) && !b.avoids(op.String()) {
		return b.floatToInt(op, x, t)
	}
	return b.resize(b.castTo(ir.OpBitCast, b.definite(x), t.WithScalar(ir.IntType(x.Type().Scalar().Bits()))), t, ir.OpZExt)
}

// floatToInt saturates, or else guards a conversion that is poison out of range.
func (b *builder) floatToInt(op ir.Op, x *ir.Value, t *ir.Type) *ir.Value {
	if name := op.String() + ".sat"; b.oneIn(2) && b.mayCall(name) {
		return b.intrinsic(name, t, x)
	}
	b.note(op.String())
	return b.inRange(op, x, t)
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
	if !x.Type().Scalar().IsFloat() || x.IsConst() || x.Op() == ir.OpParam && b.out != nil || b.exact[x] {
		return x
	}
	return b.emit(ir.Select(b.emit(ir.Compare(ir.FORD, x, x)), x, floatOf(x.Type(), 3)))
}

// inRange guards a conversion that is poison out of range.
func (b *builder) inRange(op ir.Op, x *ir.Value, t *ir.Type) *ir.Value {
	least, limit := -1.0, math.Ldexp(1, t.Scalar().Bits())
	if op == ir.OpFPToSI {
		least, limit = -limit/2, limit/2
	}
	above, below := b.emit(ir.Compare(ir.FOGT, x, floatOf(x.Type(), least))), b.emit(ir.Compare(ir.FOLT, x, floatOf(x.Type(), limit)))
	return b.emit(ir.Select(b.binary(ir.OpAnd, above, below), b.castTo(op, x, t), b.constant(t)))
}
