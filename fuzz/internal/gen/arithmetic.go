package gen

import (
	"slices"

	"github.com/irsift/irsift/compiler/ir"
)

func (b *builder) arithmeticOp() ir.Op {
	return oneOf(b.Choices, ir.OpAdd, ir.OpSub, ir.OpMul, ir.OpAnd, ir.OpOr, ir.OpXor, ir.OpAdd)
}

func (b *builder) shiftOp() ir.Op { return oneOf(b.Choices, ir.OpShl, ir.OpLShr, ir.OpAShr) }

func (b *builder) arithmetic() {
	x := b.someInt()
	y := b.operand(x.Type())
	if b.oneIn(6) {
		x, y = y, x
	}
	b.offer(b.binary(b.arithmeticOp(), x, y))
}

// divides reports whether t has a divisor other than 0 and -1, and the target can divide in it.
func (g *generator) divides(t *ir.Type) bool {
	width := t.Scalar().Bits()
	return width >= 2 && (width <= 64 || t == i128 && g.config.Hosted)
}

// canDivide tests that y is neither 0 nor -1.
func (b *builder) canDivide(y *ir.Value) *ir.Value {
	return b.compareInt(ir.UGT, b.binaryInt(ir.OpAdd, y, 1), 1)
}

// chain applies constants one after another, for an optimiser to merge.
func (b *builder) chain() {
	x, op := b.someInt(), b.arithmeticOp()
	for range b.between(2, 3) {
		if b.oneIn(3) {
			op = oneOf(b.Choices, b.arithmeticOp(), b.shiftOp())
		}
		if op.IsShift() {
			x = b.binaryInt(op, x, b.below(x.Type().Scalar().Bits()))
		} else {
			x = b.binary(op, x, b.constant(x.Type()))
		}
	}
	if b.oneIn(3) {
		x = b.anyCompare(x, b.constant(x.Type()))
	}
	b.offer(x)
}

func (b *builder) comparison() { b.offer(b.compare(b.some(b.anyType()).Type())) }

func (b *builder) selection() {
	t := b.some(b.anyType()).Type()
	if b.oneIn(5) {
		t = t.WithScalar(ir.I1)
	}
	cond := b.condition(oneOf(b.Choices, t, t, ir.I1))
	b.offer(b.emit(ir.Select(cond, b.operand(t), b.operand(t))))
}

func (b *builder) cast() {
	x := b.some(b.anyType())
	b.offer(b.convert(x, oneOf(b.Choices, x.Type().WithScalar(b.scalarType()), b.anyType())))
}

// repeat computes a value again, perhaps with other flags or swapped operands.
func (b *builder) repeat() {
	v := b.find(func(*ir.Type) bool { return true })
	if !v.Op().IsBinary() && v.Op().Class() != ir.ClassCast && v.Op() != ir.OpICmp {
		return
	}
	again := v.Copy()
	if again.SetFlags(0); v.Op().IsCommutative() && b.oneIn(3) {
		again.SetArgs(v.Arg(1), v.Arg(0))
	}
	b.offer(b.emit(b.withGuessedFlags(again)))
}

func (b *builder) withOverflow(name string, x, y *ir.Value) *ir.Value {
	t := x.Type()
	return b.intrinsic(name, ir.StructType([]*ir.Type{t, t.WithScalar(ir.I1)}, false), x, y)
}

var (
	floatOperations = slices.Concat(operations["fadd"].members, operations["fadd"].members, operations["frem"].members, operations["fneg"].members[:1])
	divisions       = operations["udiv"].members
)

func (b *builder) floatArithmetic() {
	x, op := b.some(b.floatType()), pick(b.Choices, floatOperations)
	args := []*ir.Value{x}
	if len(op.takes) > 1 {
		if args = append(args, b.operand(x.Type())); b.oneIn(4) {
			slices.Reverse(args)
		}
	}
	if b.has(op) && (op.feature == "" || b.uses(op.feature)) {
		b.offer(b.emit(b.withGuessedFlags(ir.NewValue(op.op, x.Type(), args...))))
	}
}
