package interp

import "github.com/irsift/irsift/compiler/ir"

// integerLanes is [lanewise] for the commonest operations, without the indirect call.
func integerLanes(m *machine, in *instr, regs []cell) {
	for i := range in.n {
		regs[in.dst+i] = integerLane(m, in, &regs[in.a+i], &regs[in.b+i], nil)
	}
}

func integerLane(m *machine, in *instr, x, y, _ *cell) cell {
	if in.width > 64 || !x.plain() || !y.plain() || in.op.IsDivision() && (y.bits == 0 || y.bits == lowBits(in.width)) {
		return m.integer(in, *x, *y)
	}
	if in.op.IsShift() && y.bits >= uint64(in.width) {
		return poisonCell
	}
	r, broken := narrowArith(in.op, in.width, x.bits, y.bits)
	if broken&in.flags != 0 && m.breached(in, broken) {
		return poisonCell
	}
	return cell{bits: r}
}

func (m *machine) integer(in *instr, x, y cell) cell {
	op, width := in.op, in.width
	if r, ok := m.addressArithmetic(in, x, y); ok {
		return r
	}
	x, y = m.number(x, width), m.number(y, width)
	// In mode One, undef is kept only where its bits stay independent.
	bitwise := op == ir.OpAnd || op == ir.OpOr || op == ir.OpXor
	if in.flags != 0 || !bitwise && op != ir.OpShl && op != ir.OpLShr {
		x = m.settle(x, width)
	}
	if op.IsDivision() {
		checkDivision(op, width, x, y, m.mode)
	}
	if in.flags != 0 || !bitwise {
		y = m.settle(y, width)
	}
	if x.isPoison() || y.isPoison() || op.IsShift() && !y.most().less(small(uint64(width))) {
		return poisonCell
	}
	var r cell
	broken := in.flags
	switch {
	case !x.isFree() && !y.isFree():
		var n word
		n, broken = arith(op, width, x.value(), y.value())
		r = known(n)
	case op == ir.OpOr && x.most().and(y.most()).isZero():
		broken = 0
		fallthrough
	default:
		r = partialResult(op, width, x, y)
	}
	if m.breached(in, broken) {
		return poisonCell
	}
	return r
}

func checkDivision(op ir.Op, width int, x, y cell, mode Mode) {
	switch {
	case y.isPoison():
		undefined("the divisor is poison")
	case y.value().isZero():
		undefined("division by zero")
	case op != ir.OpSDiv && op != ir.OpSRem || !y.most().equal(ones(width)):
	case x.isPoison() && mode == Every, !x.isPoison() && x.value().xor(signBit(width)).without(x.mask()).isZero():
		undefined("the signed division overflows")
	}
}

// partialResult returns what is known of a result when an operand has free bits.
func partialResult(op ir.Op, width int, x, y cell) cell {
	s, free := x.state|y.state, x.mask().or(y.mask())
	switch {
	case op == ir.OpAnd:
		return partial(x.value().and(y.value()), free.and(x.most()).and(y.most()), s)
	case op == ir.OpOr:
		set := x.value().or(y.value())
		return partial(set, free.without(set), s)
	case op == ir.OpXor:
		return partial(x.value().xor(y.value()), free, s)
	case op.IsShift() && !y.isFree():
		value, _ := arith(op, width, x.value(), y.value())
		free, _ = arith(op, width, free, y.value())
		return partial(value, free, s)
	case op == ir.OpAdd || op == ir.OpSub || op == ir.OpMul:
		value, _ := arith(op, width, x.value(), y.value())
		return partial(value, ones(width).without(ones(free.trailingZeros(width))), s)
	case op == ir.OpURem && !y.isFree() && y.value().trailingZeros(width) == y.value().length()-1: // as code tests an alignment
		return partialResult(ir.OpAnd, width, x, known(ones(y.value().length()-1)))
	case op == ir.OpURem:
		return partial(word{}, ones(y.most().length()), s)
	}
	return unknown(width, s)
}

// addressArithmetic follows an address through adding a number, and knows the
// distance between two addresses in one object.
func (m *machine) addressArithmetic(in *instr, x, y cell) (cell, bool) {
	if x.origin|y.origin == 0 || in.op != ir.OpAdd && in.op != ir.OpSub || in.flags != 0 || x.isFree() || y.isFree() {
		return cell{}, false
	}
	if in.op == ir.OpAdd && x.origin == 0 {
		x, y = y, x
	}
	r, _ := narrowArith(in.op, in.width, x.bits, y.bits)
	if y.plain() {
		m.movesAddresses = true
		return address(r, x.origin), true
	}
	return cell{bits: r}, in.op == ir.OpSub && x.origin != 0 && y.origin != 0 && m.object(x.origin) == m.object(y.origin) && m.object(x.origin).kind != funcObject
}

func compareLane(m *machine, in *instr, x, y, _ *cell) cell {
	width := in.width
	if x.plain() && y.plain() && in.flags == 0 {
		return truth(holds(in.pred, width, small(x.bits), small(y.bits)))
	}
	if x.isPoison() || y.isPoison() {
		return poisonCell
	}
	if x.origin|y.origin != 0 && m.mode == Every && in.flags == 0 {
		if r, decided := m.compareAddresses(in, x, y); decided {
			return truth(r)
		}
	}
	a, b := m.number(*x, width), m.number(*y, width)
	if in.flags != 0 { // otherwise undef gives undef exactly when both answers can come
		a, b = m.settle(a, width), m.settle(b, width)
	}
	if in.flags != 0 && a.value().xor(b.value()).or(a.mask()).or(b.mask()).bit(width-1) && m.breached(in, ir.SameSign) {
		return poisonCell
	}
	if !a.isFree() && !b.isFree() {
		return truth(holds(in.pred, width, a.value(), b.value()))
	}
	return comparePartly(in.pred, width, a, b)
}

func comparePartly(pred ir.Pred, width int, x, y cell) cell {
	bounds := func(c cell) (least, most word) {
		var sign word
		if pred.IsSigned() {
			sign = c.mask().and(signBit(width))
		}
		if s := c.span(); s != nil && s.format == nil && s.lo <= s.hi && sign.isZero() {
			return small(s.lo), small(s.hi)
		}
		return c.value().xor(sign), c.most().xor(sign)
	}
	xLeast, xMost := bounds(x)
	yLeast, yMost := bounds(y)
	if pred == ir.EQ || pred == ir.NE {
		if !x.value().xor(y.value()).without(x.mask().or(y.mask())).isZero() || holds(ir.ULT, width, xMost, yLeast) || holds(ir.ULT, width, yMost, xLeast) {
			return truth(pred == ir.NE)
		}
		return unknown(1, x.state|y.state)
	}
	if r := holds(pred, width, xLeast, yMost); r == holds(pred, width, xMost, yLeast) {
		return truth(r)
	}
	return unknown(1, x.state|y.state)
}
