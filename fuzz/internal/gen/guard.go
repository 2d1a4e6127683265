package gen

import (
	"slices"

	"github.com/irsift/irsift/compiler/ir"
)

// This file writes what is right only where it stands: a compiler that moves it out from
// under its guard, or merges it with a plainer twin, must take care. Promises that are guessed
// afterwards add to that, as each is mended to fit just the inputs that reach it.

// underGuard computes a t in a small arm, which invites speculation.
func (b *builder) underGuard(cond *ir.Value, t *ir.Type, compute func() *ir.Value) *ir.Value {
	j, then, otherwise := b.newJoin([]*ir.Type{t}), b.fn.NewBlock(""), b.operand(t)
	b.supply(j, []*ir.Value{otherwise})
	b.branchOn(cond, then, j.block)
	b.startBlock(then)
	b.scope(func(mark int) {
		v := compute()
		b.use(v)
		b.gather(mark, nil)
		b.jump(j, v)
	})
	b.enter(j)
	return j.phis[0]
}

// branchOn may turn the test round.
func (b *builder) branchOn(cond *ir.Value, then, otherwise *ir.Block) {
	if cond.Op() == ir.OpICmp && b.oneIn(2) {
		cond, then, otherwise = b.emit(ir.Compare(cond.Pred().Inverse(), cond.Arg(0), cond.Arg(1))), otherwise, then
	}
	b.emit(ir.Branch(cond, then, otherwise))
}

func (b *builder) loadOrStore(r region) *ir.Value {
	if b.oneIn(3) && !r.readOnly {
		v := b.operand(r.typ)
		b.storeTo(r, v)
		return v
	}
	return b.loadFrom(r)
}

// guardedAccess goes through a pointer or an index that is good only if a test says so.
func (b *builder) guardedAccess() {
	if b.depth >= deepest {
		return
	}
	t := storable(b.scalarType())
	r := region{typ: t, align: b.layout.Align(t), raw: true}
	switch b.below(3) {
	case 0:
		r.pointer = b.nullable(t)
		b.underGuard(b.isNotNull(r.pointer), t, func() *ir.Value { return b.loadOrStore(r) })
	case 1:
		n := b.between(1, 8)
		whole, index := b.place(ir.ArrayType(uint64(n), t), true), b.within(oneOf(b.Choices, ir.I64, ir.I32), -2, n+2)
		address := func() *ir.Value { return b.emit(ir.GEP(t, 0, b.typed(whole.pointer, t), index)) }
		if b.oneIn(2) {
			r.pointer = address()
		}
		b.underGuard(b.compareInt(ir.ULT, index, n), t, func() *ir.Value {
			if r.pointer == nil {
				r.pointer = address()
			}
			return b.loadOrStore(r)
		})
	default: // a tag says whether a stored pointer is one
		valid, good := b.condition(ir.I1), b.place(t, true).pointer
		cell := b.stash(b.emit(ir.Select(valid, good, oneOf(b.Choices, ir.Zero(good.Type()), b.reserve(ir.I8, false).pointer))))
		b.underGuard(valid, t, func() *ir.Value { return b.loadOrStore(r.through(b.described(b.loadFrom(cell), r))) })
	}
}

// described says of a loaded pointer what is known of the memory that it leads to.
func (b *builder) described(load *ir.Value, r region) *ir.Value {
	if b.oneIn(2) && b.uses("value-promises") {
		attach(load, "dereferenceable", tuple(metaInt(ir.I64, int64(b.layout.Size(r.typ)))))
		attach(load, "align", tuple(metaInt(ir.I64, int64(r.align))))
	}
	return load
}

// guardedOperation applies one operation to a value that a test has narrowed down, by a branch or a select.
func (b *builder) guardedOperation() {
	if b.depth >= deepest {
		return
	}
	t := b.scalarInt()
	x := b.input(t)
	cond := b.emit(ir.Compare(ir.EQ+ir.Pred(b.below(10)), x, oneOf(b.Choices, ir.Zero(t), b.constant(t), b.variable(t))))
	e := b.newGuardedExpression(t)
	e.bind(intVariables[0], x)
	b.underGuard(cond, t, func() *ir.Value {
		first := len(b.block.Instrs())
		v := e.as(e.build(e.flat(pick(b.Choices, guardedOperations)), t), t)
		for _, made := range b.block.Instrs()[first:] {
			b.promiseOf(made)
		}
		return v
	})
}

var guardedOperations = familiesOf("add shl udiv smin ctpop abs abs zext trunc sadd.sat")

// promiseOf gives one instruction all that it can promise, to be mended.
func (b *builder) promiseOf(v *ir.Value) {
	if b.guarded[v] {
		return
	}
	if b.guessFlags(v); b.isFlat() && b.uses("value-promises") {
		b.promised = true
		b.guessOfInstruction(v, 1)
	}
}

// deadPath has undefined behaviour where no input goes.
func (b *builder) deadPath() {
	if b.depth >= deepest {
		return
	}
	t, small := storable(b.scalarInt()), b.place(oneOf(b.Choices, ir.I8, ir.I16, storable(b.scalarInt())), true)
	wide := region{pointer: small.pointer, typ: oneOf(b.Choices, ir.I64, ir.I32, ir.I64), align: 1}
	never := b.never()
	if b.oneIn(6) {
		b.aside(never, func(int) { b.emit(ir.NewValue(ir.OpUnreachable, ir.Void)) })
		return
	}
	if b.oneIn(2) {
		b.offer(b.loadFrom(small))
	}
	b.underGuard(never, t, func() *ir.Value {
		switch way := b.below(6); {
		case way == 0 && b.divides(t) && b.uses("udiv"):
			return b.emit(ir.Binary(ir.OpUDiv, 0, b.variable(t), oneOf(b.Choices, ir.Zero(t), b.input(t))))
		case way == 1:
			wide.pointer = oneOf(b.Choices, ir.Zero, ir.Poison)(wide.pointer.Type())
		case way == 2:
			wide = b.at(wide, oneOf(b.Choices, -1, 1, 4096))
		}
		return b.as(b.loadOrStore(wide), t)
	})
	b.revisit(small)
}

// twinArms does the same in both arms of a branch, but for flags and one value.
func (b *builder) twinArms() {
	if b.depth >= deepest {
		return
	}
	t := b.intType()
	x, y := b.variable(t), b.operand(t)
	if _, isBounded := b.most[x]; isBounded || b.oneIn(2) {
		y = x
	}
	cond, j, first, second := b.condition(ir.I1), b.newJoin(b.valueTypes(b.between(1, 2))), b.fn.NewBlock(""), b.fn.NewBlock("")
	b.emit(ir.Branch(cond, first, second))
	depth := b.depth
	b.depth = deepest // so that the arm is mostly one block
	b.arm(first, j, func() { b.statements(b.between(1, 5)) })
	if b.depth = depth; b.block != first {
		b.arm(second, j, b.nested)
		b.enter(j)
		return
	}
	b.startBlock(second)
	copies, plainer := map[*ir.Value]*ir.Value{x: y}, b.below(3)
	copyOf := func(v *ir.Value) *ir.Value {
		if copied, has := copies[v]; has {
			return copied
		}
		return v
	}
	for _, v := range slices.Clone(first.Instrs()[:len(first.Instrs())-1]) {
		copied := v.Copy()
		if copied.MapOperands(copyOf); b.guarded[v] {
			b.guarded[copied] = true
		} else if plainer > 0 {
			b.promiseOf([]*ir.Value{v, copied}[plainer-1])
		}
		copies[v] = b.emit(copied)
	}
	results := make([]*ir.Value, len(j.phis))
	for i, phi := range j.phis {
		results[i] = copyOf(phi.Incoming(first))
	}
	b.jump(j, results...)
	b.enter(j)
}

// unset has a variable that one path leaves undefined. It is used only on the other, or in a way that keeps some bits known.
func (b *builder) unset() {
	if b.depth >= deepest || !b.mayStorePoison() {
		return
	}
	t := b.scalarInt()
	isSet, v := b.condition(ir.I1), b.variable(t)
	if t.Bits() >= 8 && b.oneIn(2) {
		v = b.bounded(t, 1<<b.between(1, 6))
	}
	v = b.choice(isSet, v, oneOf(b.Choices, ir.Undef, ir.Undef, ir.Poison)(t))
	if b.oneIn(3) {
		b.underGuard(isSet, t, func() *ir.Value { return b.formula(t, v) })
		return
	}
	for range b.between(1, 2) {
		switch wider := ir.IntType(min(2*v.Type().Bits(), 128)); {
		case b.oneIn(2) && wider.Bits() > v.Type().Bits() && b.allows(wider):
			v = b.emit(ir.NewValue(oneOf(b.Choices, ir.OpSExt, ir.OpZExt), wider, v))
		case b.oneIn(4):
			v = b.emit(ir.Compare(ir.EQ+ir.Pred(b.below(10)), v, b.constant(v.Type())))
		default:
			v = b.emit(ir.Binary(b.arithmeticOp(), 0, v, b.constant(v.Type())))
		}
	}
	b.note(storedPoison)
	b.observe(v)
}

// assumption states a fact about a number or a pointer, which is dropped if an input breaks it.
func (b *builder) assumption() {
	if !b.mayCall("assume") {
		return
	}
	b.promised = true
	if b.oneIn(3) {
		r := b.anyRegion(false)
		bundle, number := oneOf(b.Choices, "align", "dereferenceable", "nonnull"), r.align
		if bundle == "dereferenceable" {
			number = b.layout.Size(r.typ)
		}
		operands := []*ir.Value{r.pointer, ir.ConstInt(ir.I64, int64(number))}
		if bundle == "nonnull" {
			operands = operands[:1]
		}
		call := b.intrinsicCall("assume", ir.Void, ir.ConstInt(ir.I1, 1))
		call.SetArgs(append(call.Args(), operands...)...)
		call.SetBundles([]ir.Bundle{{Tag: bundle, Len: len(operands)}})
		b.emit(call)
		b.revisit(r)
		return
	}
	t := b.indexType()
	least := b.between(-4, 4)
	most := least + 1<<b.below(8)
	x := b.within(t, least, most)
	fact := oneOf(b.Choices, ir.Compare(ir.SLE, x, ir.ConstInt(t, int64(most))), ir.Compare(ir.SGE, x, ir.ConstInt(t, int64(least))),
		ir.Compare(ir.NE, x, b.constant(t)), ir.Compare(ir.EQ+ir.Pred(b.below(10)), x, b.variable(t)))
	b.perhaps(func() { b.intrinsic("assume", ir.Void, b.emit(fact)) })
	b.offer(b.formula(t, x))
}
