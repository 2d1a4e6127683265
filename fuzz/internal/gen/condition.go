package gen

import "github.com/irsift/irsift/compiler/ir"

// This file has conditions that bear on one another.

// relatives are a few numbers of one type, near enough to each other for every comparison to go both ways.
type relatives struct {
	*builder
	numbers []*ir.Value
}

func (b *builder) newRelatives() relatives {
	t, r := b.scalarInt(), relatives{builder: b}
	if b.oneIn(12) {
		t = ir.I1
	}
	for range b.between(1, 3) {
		if t.Bits() >= 8 && t.Bits() <= 64 && b.oneIn(2) {
			r.numbers = append(r.numbers, b.within(t, oneOf(b.Choices, -4, 0), 9))
		} else {
			r.numbers = append(r.numbers, b.input(t))
		}
	}
	return r
}

func (r relatives) number() *ir.Value {
	x := pick(r.Choices, r.numbers)
	if r.oneIn(4) {
		return r.stepped(oneOf(r.Choices, ir.OpAdd, ir.OpAdd, ir.OpSub, ir.OpMul, ir.OpAnd), x, r.other(x))
	}
	return x
}

func (r relatives) other(x *ir.Value) *ir.Value {
	if y := pick(r.Choices, r.numbers); y != x && !r.oneIn(3) {
		return y
	}
	return oneOf(r.Choices, ir.ConstInt(x.Type(), int64(r.between(-2, 8))), ir.Zero(x.Type()), r.constant(x.Type()))
}

func (r relatives) test() *ir.Value {
	x := r.number()
	v := r.anyCompare(x, r.other(x))
	if r.oneIn(6) {
		return r.logical(v, r.test())
	}
	return v
}

// logical joins two conditions, as a front end does or as an optimiser has.
func (b *builder) logical(x, y *ir.Value) *ir.Value {
	switch b.below(4) {
	case 0:
		return b.emit(ir.Select(x, y, ir.Zero(ir.I1)))
	case 1:
		return b.emit(ir.Select(x, ir.ConstInt(ir.I1, 1), y))
	}
	return b.binary(oneOf(b.Choices, ir.OpAnd, ir.OpOr), x, y)
}

// conclusion is a test or an operation that earlier tests may have decided.
func (r relatives) conclusion() *ir.Value {
	if r.oneIn(2) {
		return r.test()
	}
	t := r.numbers[0].Type()
	e := r.newGuardedExpression(t)
	for _, variable := range intVariables {
		e.bind(variable, pick(r.Choices, r.numbers))
	}
	return e.build(e.flat(pick(r.Choices, concluding)), t)
}

var concluding = familiesOf("add add shl udiv udiv smin abs zext trunc sadd.sat sadd.with.overflow scmp and select")

// relatedTests passes a chain of tests, each of which may fail to one place, and concludes after each.
func (b *builder) relatedTests() {
	if b.depth >= deepest {
		return
	}
	r := b.newRelatives()
	t := r.numbers[0].Type()
	j := b.newJoin([]*ir.Type{oneOf(b.Choices, t, ir.I1)})
	b.scope(func(mark int) {
		for range b.between(1, 3) {
			result := b.operand(j.types[0])
			if b.oneIn(3) {
				result = b.as(r.conclusion(), j.types[0])
			}
			rest, cond := b.fn.NewBlock(""), r.test()
			b.supply(j, []*ir.Value{result})
			b.branchOn(cond, rest, j.block)
			b.startBlock(rest)
		}
		for range b.between(1, 2) {
			b.offer(r.conclusion())
		}
		b.jump(j, b.gather(mark, j.types)...)
	})
	b.enter(j)
	if b.oneIn(3) {
		b.ifThen(oneOf(b.Choices, b.as(j.phis[0], ir.I1), r.test()), []*ir.Type{t}, func() { b.offer(r.conclusion()) })
	}
}

// ladder compares one number with a row of constants: by branches, or in one condition.
func (b *builder) ladder() {
	if b.depth >= deepest {
		return
	}
	t, first := b.indexType(), b.between(-2, 60)
	x := b.within(t, first-1, first+8)
	step := func() *ir.Value {
		first += oneOf(b.Choices, 1, 1, 2, 4)
		return b.compareInt(oneOf(b.Choices, ir.EQ, ir.EQ, ir.EQ, ir.EQ, ir.EQ, ir.SLT), x, first)
	}
	if b.oneIn(3) {
		cond := step()
		for range b.between(1, 4) {
			cond = b.emit(ir.Binary(ir.OpOr, 0, cond, step()))
		}
		b.ifThen(cond, b.valueTypes(1), b.nested)
		return
	}
	j := b.newJoin(b.valueTypes(1))
	b.scope(func(int) {
		for range b.between(2, 5) {
			result := oneOf(b.Choices, b.constant, b.constant, b.operand)(j.types[0])
			b.leaveUnless(b.binaryInt(ir.OpXor, step(), -1), j, []*ir.Value{result})
		}
		b.jump(j, b.constant(j.types[0]))
	})
	b.enter(j)
}

// rebranch decides something, and then branches on that, so that some paths know their way.
func (b *builder) rebranch() {
	if b.depth >= deepest {
		return
	}
	t, cond := b.scalarInt(), b.condition(ir.I1)
	known := b.constant(t)
	v := b.choice(cond, known, b.operand(t))
	if b.oneIn(3) {
		v = b.choice(b.condition(ir.I1), v, b.constant(t))
	}
	if b.offer(v); b.oneIn(2) {
		oneOf(b.Choices, b.call, b.loadSome, b.storeSome, b.arithmetic)()
	}
	again := b.anyCompare(v, oneOf(b.Choices, known, b.constant(t)))
	if b.oneIn(3) {
		again = oneOf(b.Choices, cond, b.logical(again, cond), b.binary(ir.OpXor, again, cond))
	}
	b.ifThen(again, b.valueTypes(b.below(2)), b.nested)
}

// equalMembers compares two objects member by member, as C++ does.
func (b *builder) equalMembers() {
	if b.depth >= deepest {
		return
	}
	members := make([]*ir.Type, b.between(2, 4))
	for i := range members {
		members[i] = oneOf(b.Choices, ir.I32, ir.I32, ir.I8, storable(b.scalarInt()))
	}
	t := ir.StructType(members, b.oneIn(4))
	x, y := b.newRegion(t, false), b.newRegion(t, false)
	for i := range members { // or else they would differ at once
		if !b.oneIn(4) {
			b.storeTo(b.field(y, i), b.loadFrom(b.field(x, i)))
		}
	}
	j, start := b.newJoin([]*ir.Type{ir.I1}), b.newJoin(nil)
	b.jump(start)
	b.enter(start)
	for k, i := range b.order(len(members)) {
		same := b.emit(ir.Compare(ir.EQ, b.loadFrom(b.field(x, i)), b.loadFrom(b.field(y, i))))
		if k == len(members)-1 {
			b.jump(j, same)
		} else {
			b.leaveUnless(same, j, []*ir.Value{ir.Zero(ir.I1)})
		}
	}
	b.enter(j)
}
