package gen

import (
	"slices"

	"github.com/irsift/irsift/compiler/ir"
)

// loop is the part of a counted loop that its body sees.
type loop struct {
	counter *ir.Value // from zero
	carried []*ir.Value
	exit    *join
	mark    int // of the body's scope
}

func typesOf(values []*ir.Value) []*ir.Type {
	types := make([]*ir.Type, len(values))
	for i, v := range values {
		types[i] = v.Type()
	}
	return types
}

// rounds returns at most so many rounds as a loop may have here.
func (b *builder) rounds(wanted int) int {
	if b.depth >= deepest {
		return 0
	}
	return min(wanted, mostRepeats/b.repeats)
}

// counted runs a body a fixed or computed number of times, from 1 to most. It tests
// at the top or at the bottom. The body returns the next of the carried values.
func (b *builder) counted(most int, starts []*ir.Value, body func(l loop) []*ir.Value) {
	t := b.indexType()
	limit := ir.ConstInt(t, int64(most))
	if b.oneIn(2) {
		limit = b.binary(ir.OpSub, limit, b.bounded(t, most))
	}
	clock := b.newClock(limit)
	head, exit := b.newJoin(append([]*ir.Type{t, t}, typesOf(starts)...)), b.newJoin(typesOf(starts))
	b.supply(head, append([]*ir.Value{ir.Zero(t), clock.start}, starts...))
	b.emit(ir.Jump(head.block))
	b.repeats *= most
	b.scope(func(mark int) {
		b.enter(head)
		counter, time, testsFirst := head.phis[0], head.phis[1], b.oneIn(3)
		if b.most[counter] = most - 1; clock.start.IsZero() && clock.step == 1 {
			time = counter
		}
		if b.use(counter, head.phis[1]); testsFirst {
			b.leaveUnless(b.emit(ir.Compare(clock.pred, time, clock.end)), exit, head.phis[2:])
		}
		next := body(loop{counter, head.phis[2:], exit, mark})
		step := b.binaryInt(ir.OpAdd, counter, 1)
		later := step
		if time != counter {
			later = b.binaryInt(ir.OpAdd, time, clock.step)
		}
		if b.supply(head, append([]*ir.Value{step, later}, next...)); testsFirst {
			b.emit(ir.Jump(head.block))
			return
		}
		b.supply(exit, next)
		b.emit(ir.Branch(b.emit(ir.Compare(clock.pred, later, clock.end)), head.block, exit.block))
	})
	b.repeats /= most
	b.enter(exit)
}

// clock is the induction variable that ends a loop.
type clock struct {
	start, end *ir.Value
	step       int
	pred       ir.Pred // holds until the end
}

func (b *builder) newClock(limit *ir.Value) clock {
	t := limit.Type()
	switch b.below(6) {
	case 3:
		return clock{limit, ir.Zero(t), -1, oneOf(b.Choices, ir.UGT, ir.SGT, ir.NE)}
	case 4: // it may wrap on its way
		start, step := b.operand(t), oneOf(b.Choices, 1, -1, 2, 3, -4, 7)
		return clock{start, b.binary(ir.OpAdd, start, b.binaryInt(ir.OpMul, limit, step)), step, ir.NE}
	case 5: // it may step over the end
		start, step := b.between(-9, 9), b.between(2, 5)
		return clock{ir.ConstInt(t, int64(start)), b.binaryInt(ir.OpAdd, b.binaryInt(ir.OpMul, limit, step), start-b.below(step)), step, ir.SLT}
	}
	return clock{ir.Zero(t), limit, 1, oneOf(b.Choices, ir.ULT, ir.SLT, ir.NE)}
}

func (b *builder) leaveUnless(cond *ir.Value, exit *join, values []*ir.Value) {
	rest := b.fn.NewBlock("")
	b.supply(exit, values)
	b.emit(ir.Branch(cond, rest, exit.block))
	b.startBlock(rest)
}

// anyLoop has any statements in it, and may leave early.
func (b *builder) anyLoop() {
	most := b.rounds(oneOf(b.Choices, 4, 2, 8, 3, 16, 32))
	if most < 2 {
		return
	}
	types := b.valueTypes(b.between(1, 2))
	b.counted(most, b.operands(types), func(l loop) []*ir.Value {
		if b.nested(); b.oneIn(4) {
			b.leaveUnless(b.condition(ir.I1), l.exit, b.operands(types))
		}
		b.nested()
		return b.gather(l.mark, types)
	})
}

// recurrences give the next x from x, the counter y, and z, which is carried too.
var recurrences = parsed.list(`
	(add x y)  (add x z)  (add x C)  (sub x w)  (mul x C)  (add (mul x C) D)  (add x (mul y y))  (add x (mul y w))  (xor x y)  (shl x 1)  (lshr x K)
	(ashr x 1)  (smax x y)  (umin x z)  (sext (trunc (add x C)))  (and (add x 1) P-1)  (urem (add x 1) C)  (udiv x C)  (select (slt y w) x z)
	(select (eq (add x 1) w) 0 (add x 1))  (select (ult y C) y x)  (add x (zext (ult y w)))  (add x (udiv y C))  (add x (urem y w))  z  y
	(select (ne (and x 1) 0) (xor (lshr x 1) C) (lshr x 1))  (select (slt x 0) (xor (shl x 1) C) (shl x 1))
	(xor (lshr x 1) (select (ne (and (xor x z) 1) 0) C 0))`)

// recurrence is a loop with no effects, whose result an optimiser may work out.
func (b *builder) recurrence() {
	most, t := b.rounds(oneOf(b.Choices, 8, 4, 16, 7, 32)), b.scalarInt()
	if most < 2 {
		return
	}
	types := []*ir.Type{t, t}
	b.counted(most, b.operands(types), func(l loop) []*ir.Value {
		defer b.silence()()
		counter, next := b.as(l.counter, t), make([]*ir.Value, len(types))
		for i := range next {
			e := b.newExpression(t)
			e.noise = 12
			for k, v := range []*ir.Value{l.carried[i], counter, l.carried[1-i]} {
				e.bind(intVariables[k], v)
			}
			next[i] = e.as(e.build(pick(b.Choices, recurrences), t), t)
		}
		return next
	})
}

// bitLoop counts the steps until no bit of a number is left.
func (b *builder) bitLoop() {
	t := b.scalarInt()
	if b.rounds(mostRepeats) < mostRepeats || t.Bits() > 64 || t == ir.I1 {
		return
	}
	starts := []*ir.Value{b.input(t), b.operand(b.indexType())}
	head, exit := b.newJoin(typesOf(starts)), b.newJoin(typesOf(starts))
	if b.supply(head, starts); b.oneIn(2) {
		b.supply(exit, starts)
		b.emit(ir.Branch(b.compareInt(ir.NE, starts[0], 0), head.block, exit.block))
	} else {
		b.emit(ir.Jump(head.block))
	}
	b.startBlock(head.block)
	x, step := head.phis[0], oneOf(b.Choices, ir.OpLShr, ir.OpShl, ir.OpAnd)
	by := ir.ConstInt(t, 1)
	if step == ir.OpAnd {
		by = b.binaryInt(ir.OpAdd, x, -1)
	}
	next := []*ir.Value{b.binary(step, x, by), b.binaryInt(ir.OpAdd, head.phis[1], oneOf(b.Choices, 1, 1, -1, 2))}
	b.supply(head, next)
	b.supply(exit, oneOf(b.Choices, next, head.phis))
	b.emit(ir.Branch(b.compareInt(ir.UGT, oneOf(b.Choices, next[0], x), oneOf(b.Choices, 0, 0, 1)), head.block, exit.block))
	b.work += 4 * t.Bits()
	b.enter(exit)
}

// tangle is blocks that jump to each other until their fuel is spent. It is
// entered at two of them, so its cycles are irreducible.
func (b *builder) tangle() {
	fuel := b.rounds(b.between(3, 9))
	if fuel < 3 || b.config.Compute {
		return
	}
	types := b.valueTypes(b.between(1, 2))
	nodes, exit := make([]*join, b.between(2, 4)), b.newJoin(types)
	for i := range nodes {
		nodes[i] = b.newJoin(append([]*ir.Type{ir.I32}, types...))
	}
	jump := func(cond *ir.Value, first, second *join, values []*ir.Value) {
		if b.supply(first, values); first == second {
			b.emit(ir.Jump(first.block))
			return
		}
		b.supply(second, values)
		b.emit(ir.Branch(cond, first.block, second.block))
	}
	jump(b.condition(ir.I1), nodes[0], nodes[1], append([]*ir.Value{ir.ConstInt(ir.I32, int64(fuel))}, b.operands(types)...))
	b.repeats *= fuel
	for i, node := range nodes {
		b.scope(func(mark int) {
			b.enter(node)
			left := b.binaryInt(ir.OpAdd, node.phis[0], -1)
			b.nested()
			cond, next := b.condition(ir.I1), b.gather(mark, types)
			b.leaveUnless(b.compareInt(ir.SGT, left, 0), exit, next)
			jump(cond, nodes[(i+1)%len(nodes)], pick(b.Choices, nodes), slices.Insert(next, 0, left))
		})
	}
	b.repeats /= fuel
	b.enter(exit)
}
