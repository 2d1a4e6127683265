package gen

import "github.com/irsift/irsift/compiler/ir"

// This file computes poison where it does no harm, unless a compiler lets it spread.

// risky returns a value that is sometimes poison, and the condition under which it is not.
func (b *builder) risky(t *ir.Type) (v, safe *ir.Value) {
	x, y := b.variable(t), b.input(t)
	op, flag, sign := oneOf(b.Choices, ir.OpAdd, ir.OpSub, ir.OpMul), ir.NSW, "s"
	if b.oneIn(2) {
		flag, sign = ir.NUW, "u"
	}
	check, width := sign+op.String()+".with.overflow", t.Scalar().Bits()
	switch way := b.below(4); {
	case way == 0 && width > 2:
		return b.binary(b.shiftOp(), x, y), b.compareInt(ir.ULT, y, width)
	case way == 1 && width > 2:
		n := b.between(1, min(width-1, 16))
		v = ir.Binary(oneOf(b.Choices, ir.OpLShr, ir.OpAShr), ir.Exact, y, ir.ConstInt(t, int64(n)))
		safe = b.compareInt(ir.EQ, b.binaryInt(ir.OpAnd, y, 1<<n-1), 0)
	case way == 2 || !b.mayCall(check):
		v, safe = ir.Binary(ir.OpSub, ir.NUW, x, y), b.emit(ir.Compare(oneOf(b.Choices, ir.UGE, ir.UGT), x, y))
	default:
		v, safe = ir.Binary(op, flag, x, y), b.binaryInt(ir.OpXor, b.emit(ir.ExtractValue(b.withOverflow(check, x, y), 1)), -1)
	}
	if b.guarded[v] = true; b.oneIn(2) { // a twin with no flags, which may be merged with it
		defer func() { b.offer(b.emit(ir.Binary(v.Op(), 0, v.Arg(0), v.Arg(1)))) }()
	}
	return b.emit(v), safe
}

// guardedPoison uses a risky value only when it is safe: by a select, or by a branch.
func (b *builder) guardedPoison() {
	t := b.someInt().Type()
	v, safe := b.risky(t)
	if b.oneIn(3) {
		v = b.binary(b.arithmeticOp(), v, b.operand(t))
	}
	switch way := b.below(6); {
	case way < 2:
		b.offer(b.emit(ir.Select(safe, v, b.operand(t))))
	case way < 4:
		b.offer(b.emit(ir.Select(safe, b.anyCompare(v, b.operand(t)), ir.Zero(safe.Type()))))
	case way == 4 || t.IsVector() || b.depth >= deepest:
		unsafe := b.binaryInt(ir.OpXor, safe, -1)
		b.offer(b.emit(ir.Select(unsafe, ir.ConstInt(safe.Type(), 1), b.anyCompare(v, b.operand(t)))))
	default:
		b.ifThen(safe, []*ir.Type{t}, func() {
			b.offer(v)
			b.nested()
		})
	}
}

// frozenPoison freezes a risky value, which is then unknown but never poison. What
// is sure of it still counts: that it equals itself, and the bits that a mask clears.
func (b *builder) frozenPoison() {
	if !b.observable() || !b.uses("freeze") {
		return
	}
	t := b.someInt().Type()
	v, _ := b.risky(t)
	if b.oneIn(2) {
		v = b.binary(b.arithmeticOp(), v, b.operand(t))
	}
	v = b.emit(ir.NewValue(ir.OpFreeze, t, v))
	if b.oneIn(2) {
		v = b.emit(ir.Binary(b.arithmeticOp(), 0, v, b.constant(t)))
	}
	b.observe(v)
}

// poisonLanes works on a vector that is only partly filled, and keeps the lanes that are.
func (b *builder) poisonLanes() {
	t := b.vectorType()
	filled, v := b.order(t.Len())[:b.between(1, t.Len())], ir.Poison(t)
	for _, lane := range filled[:min(len(filled), 4)] {
		v = b.emit(ir.NewValue(ir.OpInsertElement, t, v, b.operand(t.Elem()), ir.ConstInt(ir.I32, int64(lane))))
	}
	op := b.arithmeticOp()
	if t.Elem().IsFloat() {
		op = oneOf(b.Choices, ir.OpFAdd, ir.OpFMul)
	}
	v = b.binary(op, v, b.operand(t))
	mask := make([]int, oneOf(b.Choices, t.Len(), b.laneCount()))
	for i := range mask {
		mask[i] = oneOf(b.Choices, filled[i%min(len(filled), 4)], t.Len()+i%t.Len())
	}
	b.offer(b.shuffleOf(v, b.operand(t), mask))
}
