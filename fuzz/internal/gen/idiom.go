package gen

import "github.com/irsift/irsift/compiler/ir"

// idioms are the shapes that optimisers look for. Their predicates, constants
// and operations vary, so that most are near misses.
var idioms = []func(b *builder, x, y *ir.Value) *ir.Value{
	func(b *builder, x, y *ir.Value) *ir.Value { // min, max
		return b.emit(ir.Select(b.anyCompare(x, y), x, y))
	},
	func(b *builder, x, _ *ir.Value) *ir.Value { // abs
		negated := b.binary(ir.OpSub, ir.Zero(x.Type()), x)
		return b.emit(ir.Select(b.anyCompare(x, ir.ConstInt(x.Type(), int64(b.between(-1, 1)))), negated, x))
	},
	func(b *builder, x, y *ir.Value) *ir.Value { // saturation
		sum := b.binary(oneOf(b.Choices, ir.OpAdd, ir.OpSub), x, y)
		return b.emit(ir.Select(b.anyCompare(oneOf(b.Choices, sum, y), x), ir.ConstInt(x.Type(), int64(b.between(-1, 0))), sum))
	},
	func(b *builder, x, y *ir.Value) *ir.Value { // rotate, funnel shift
		width := x.Type().Scalar().Bits()
		n := b.below(width)
		high, low := b.binaryInt(ir.OpShl, x, n), b.binaryInt(ir.OpLShr, oneOf(b.Choices, x, y), (width-n)%width)
		return b.binary(oneOf(b.Choices, ir.OpOr, ir.OpAdd, ir.OpXor), high, low)
	},
	func(b *builder, x, y *ir.Value) *ir.Value { // bit field
		mask := b.constant(x.Type())
		return b.binary(ir.OpOr, b.binary(ir.OpAnd, x, mask), b.binary(ir.OpAnd, y, b.binaryInt(ir.OpXor, mask, -1)))
	},
	func(b *builder, x, y *ir.Value) *ir.Value { // arithmetic in a wider type
		t := x.Type()
		if t.Scalar().Bits() > 64 {
			return x
		}
		wide, extend := t.WithScalar(ir.IntType(2*t.Scalar().Bits())), oneOf(b.Choices, ir.OpZExt, ir.OpSExt)
		r := b.binary(b.arithmeticOp(), b.castTo(extend, x, wide), b.castTo(extend, y, wide))
		return b.castTo(ir.OpTrunc, b.binaryInt(b.shiftOp(), r, oneOf(b.Choices, 0, 1, t.Scalar().Bits())), t)
	},
	func(b *builder, x, y *ir.Value) *ir.Value { // range check
		first, second := b.anyCompare(x, b.constant(x.Type())), b.anyCompare(oneOf(b.Choices, x, y), b.constant(x.Type()))
		return b.logical(first, second)
	},
	func(b *builder, x, y *ir.Value) *ir.Value { // bit test
		mask := b.constant(x.Type())
		test := b.emit(ir.Compare(oneOf(b.Choices, ir.EQ, ir.NE), b.binary(ir.OpAnd, x, mask), oneOf(b.Choices, ir.Zero(x.Type()), mask)))
		return b.emit(ir.Select(test, y, b.binary(b.arithmeticOp(), y, b.constant(x.Type()))))
	},
	func(b *builder, x, y *ir.Value) *ir.Value { // one pair of operands, twice
		return b.binary(b.arithmeticOp(), b.binary(b.arithmeticOp(), x, y), b.binary(b.arithmeticOp(), x, oneOf(b.Choices, y, b.constant(x.Type()))))
	},
}

func (b *builder) idiom() {
	x := b.someInt()
	b.offer(pick(b.Choices, idioms)(b, x, b.operand(x.Type())))
}

func (b *builder) anyCompare(x, y *ir.Value) *ir.Value {
	return b.emit(b.hopeful(ir.Compare(ir.EQ+ir.Pred(b.below(10)), x, y)))
}

func (b *builder) logical(x, y *ir.Value) *ir.Value {
	switch t := x.Type(); b.below(3) {
	case 0:
		return b.emit(ir.Select(x, y, ir.Zero(t)))
	case 1:
		return b.emit(ir.Select(x, ir.ConstInt(t, 1), y))
	}
	return b.binary(oneOf(b.Choices, ir.OpAnd, ir.OpOr, ir.OpXor), x, y)
}

// guardedPoison computes what is sometimes poison, and uses it only when it is not.
func (b *builder) guardedPoison() {
	x := b.someInt()
	t, y := x.Type(), b.variable(x.Type())
	var risky, safe *ir.Value
	if width := t.Scalar().Bits(); b.oneIn(2) && width > 2 {
		risky, safe = b.binary(b.shiftOp(), x, y), b.compareInt(ir.ULT, y, width)
	} else {
		op := oneOf(b.Choices, ir.OpAdd, ir.OpSub, ir.OpMul)
		flag, sign := ir.NSW, "s"
		if b.oneIn(2) {
			flag, sign = ir.NUW, "u"
		}
		risky = b.emit(ir.Binary(op, flag, x, y))
		b.guarded[risky] = true
		safe = b.binaryInt(ir.OpXor, b.emit(ir.ExtractValue(b.withOverflow(sign+op.String(), x, y), 1)), -1)
		if b.oneIn(2) {
			b.offer(b.binary(op, x, y))
		}
	}
	if b.oneIn(2) {
		b.offer(b.emit(ir.Select(safe, b.anyCompare(risky, b.operand(t)), ir.Zero(safe.Type()))))
	} else {
		b.offer(b.emit(ir.Select(safe, risky, b.operand(t))))
	}
}
