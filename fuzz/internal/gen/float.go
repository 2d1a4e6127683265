package gen

import (
	"math"

	"github.com/irsift/irsift/compiler/ir"
)

func (b *builder) floatArithmetic() {
	x := b.some(b.floatType())
	if b.oneIn(8) {
		b.offer(b.emit(b.hopeful(ir.NewValue(ir.OpFNeg, x.Type(), x))))
		return
	}
	y := b.operand(x.Type())
	if b.oneIn(4) {
		x, y = y, x
	}
	op := oneOf(b.Choices, ir.OpFAdd, ir.OpFSub, ir.OpFMul, ir.OpFDiv, ir.OpFAdd, ir.OpFMul, ir.OpFRem)
	if op == ir.OpFRem && b.approximates(exactRemainder) {
		op = ir.OpFDiv
	}
	b.offer(b.binary(op, x, y))
}

// floatIntrinsics gives the number of operands of those with an exact result.
var floatIntrinsics = []struct {
	name     string
	operands int
}{
	{"fabs", 1}, {"sqrt", 1}, {"floor", 1}, {"ceil", 1}, {"trunc", 1}, {"rint", 1}, {"nearbyint", 1}, {"round", 1},
	{"roundeven", 1}, {"copysign", 2}, {"minnum", 2}, {"maxnum", 2}, {"minimum", 2}, {"maximum", 2}, {"fma", 3}, {"fmuladd", 3},
}

func (b *builder) floatIntrinsic() {
	x, chosen := b.some(b.floatType()), pick(b.Choices, floatIntrinsics)
	if chosen.name == "sqrt" && b.approximates(exactSquareRoot) {
		return
	}
	args := []*ir.Value{x}
	for len(args) < chosen.operands {
		args = append(args, b.operand(x.Type()))
	}
	if chosen.name == "copysign" {
		args[1] = b.definite(args[1])
	}
	v := b.intrinsic(chosen.name, x.Type(), x.Type(), args...)
	// Either rounding of fmuladd is right, so nothing further may depend on it.
	if chosen.name != "fmuladd" {
		b.offer(v)
	} else if b.out != nil && b.outSize < b.outLimit {
		b.observe(v)
	}
}

// floatToInt saturates, or else guards a conversion that is poison out of range.
func (b *builder) floatToInt(x *ir.Value, t *ir.Type) *ir.Value {
	op, from, width := oneOf(b.Choices, ir.OpFPToSI, ir.OpFPToUI), x.Type(), t.Scalar().Bits()
	if b.oneIn(2) {
		return b.emit(b.module.CallIntrinsic(op.String()+".sat", []*ir.Type{t, from}, t, x))
	}
	least, limit := -1.0, math.Ldexp(1, width)
	if op == ir.OpFPToSI {
		least, limit = -limit/2, limit/2
	}
	inRange := b.binary(ir.OpAnd, b.emit(ir.Compare(ir.FOGT, x, floatOf(from, least))), b.emit(ir.Compare(ir.FOLT, x, floatOf(from, limit))))
	return b.emit(ir.Select(inRange, b.castTo(op, x, t), b.constant(t)))
}
