package gen

import "github.com/irsift/irsift/compiler/ir"

func (b *builder) arithmeticOp() ir.Op {
	return oneOf(b.Choices, ir.OpAdd, ir.OpSub, ir.OpMul, ir.OpAnd, ir.OpOr, ir.OpXor, ir.OpAdd)
}

func (b *builder) shiftOp() ir.Op { return oneOf(b.Choices, ir.OpShl, ir.OpLShr, ir.OpAShr) }

func (b *builder) divisionOp() ir.Op {
	return oneOf(b.Choices, ir.OpUDiv, ir.OpSDiv, ir.OpURem, ir.OpSRem)
}

func (b *builder) arithmetic() {
	x := b.someInt()
	y := b.operand(x.Type())
	if b.oneIn(6) {
		x, y = y, x
	}
	b.offer(b.binary(b.arithmeticOp(), x, y))
}

func (b *builder) shiftAmount(t *ir.Type) *ir.Value {
	if b.oneIn(2) {
		return b.bounded(t, t.Scalar().Bits())
	}
	return ir.ConstInt(t, int64(b.below(t.Scalar().Bits())))
}

func (b *builder) shift() {
	t := b.someInt().Type()
	b.offer(b.binary(b.shiftOp(), b.mostlyVariable(t), b.shiftAmount(t)))
}

func (b *builder) mostlyVariable(t *ir.Type) *ir.Value {
	if b.oneIn(6) {
		return b.constant(t)
	}
	return b.variable(t)
}

// dividable returns a type in which there is a divisor other than 0 and -1, and
// that every backend can divide.
func (b *builder) dividable() *ir.Type {
	t := b.someInt().Type()
	if width := t.Scalar().Bits(); width < 2 || width > 64 {
		return t.WithScalar(ir.I32)
	}
	return t
}

// canDivide tests that y is neither 0 nor -1.
func (b *builder) canDivide(y *ir.Value) *ir.Value {
	return b.compareInt(ir.UGT, b.binaryInt(ir.OpAdd, y, 1), 1)
}

func (b *builder) division() {
	t, op := b.dividable(), b.divisionOp()
	var y *ir.Value
	switch {
	case !b.oneIn(3):
		y = b.each(t, func(lane *ir.Type) *ir.Value {
			if c := b.intConstant(lane); c.Int() != 0 && c.Int() != -1 {
				return c
			}
			return ir.ConstInt(lane, 1)
		})
	case (op == ir.OpUDiv || op == ir.OpURem) && b.oneIn(2):
		y = b.binaryInt(ir.OpOr, b.variable(t), 1)
	default:
		y = b.variable(t)
		y = b.emit(ir.Select(b.canDivide(y), y, ir.ConstInt(t, 1)))
	}
	b.offer(b.binary(op, b.mostlyVariable(t), y))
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
		x = b.emit(b.hopeful(ir.Compare(ir.EQ+ir.Pred(b.below(10)), x, b.constant(x.Type()))))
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

func (b *builder) freeze() {
	x := b.some(b.anyType())
	b.offer(b.emit(ir.NewValue(ir.OpFreeze, x.Type(), x)))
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
	b.offer(b.emit(b.hopeful(again)))
}

var (
	unaryIntrinsics  = []string{"ctpop", "bitreverse", "bswap", "abs", "ctlz", "cttz"}
	binaryIntrinsics = []string{"smin", "smax", "umin", "umax", "sadd.sat", "uadd.sat", "ssub.sat", "usub.sat"}
)

func (b *builder) intIntrinsic() {
	x := b.someInt()
	t := x.Type()
	args, name := []*ir.Value{x}, pick(b.Choices, unaryIntrinsics)
	switch b.below(8) {
	case 0, 1, 2:
		name, args = pick(b.Choices, binaryIntrinsics), append(args, b.operand(t))
	case 3:
		name, args = oneOf(b.Choices, "fshl", "fshr"), append(args, oneOf(b.Choices, x, b.operand(t)), b.operand(t))
	case 4:
		name, args = oneOf(b.Choices, "sshl.sat", "ushl.sat"), append(args, b.shiftAmount(t))
	default:
		switch {
		case name == "bswap" && t.Scalar().Bits()%16 != 0:
			return
		case name != "abs" && name != "ctlz" && name != "cttz":
		case b.oneIn(3) && t.Scalar().Bits() > 1: // an odd number is neither zero nor the least
			args = []*ir.Value{b.binaryInt(ir.OpOr, x, 1), ir.ConstInt(ir.I1, 1)}
		default:
			args = append(args, ir.Zero(ir.I1))
		}
	}
	b.offer(b.intrinsic(name, t, t, args...))
}

func (b *builder) withOverflow(name string, x, y *ir.Value) *ir.Value {
	t := x.Type()
	return b.intrinsic(name+".with.overflow", t, ir.StructType([]*ir.Type{t, t.WithScalar(ir.I1)}, false), x, y)
}

func (b *builder) overflowCheck() {
	x := b.someInt()
	pair := b.withOverflow(oneOf(b.Choices, "s", "u")+oneOf(b.Choices, "add", "sub", "mul"), x, b.operand(x.Type()))
	for i, skipped := 0, b.below(4); i < 2; i++ {
		if i != skipped {
			b.offer(b.emit(ir.ExtractValue(pair, i)))
		}
	}
}
