package gen

import "github.com/irsift/irsift/compiler/ir"

// This file treats pointers as data. They are kept only in memory that is no region, so
// nothing else overwrites them, and no address is ever a result.

// cell returns new memory for a pointer: a local, a member, or a variable.
func (b *builder) cell(t *ir.Type) region {
	switch way := b.below(4); {
	case way == 0 && b.uses("global"):
		return b.privateGlobal(ir.GlobalVariable, ir.Zero(t))
	case way == 1:
		return b.field(b.reserve(ir.StructType([]*ir.Type{ir.I64, t}, false), false), 1)
	}
	return b.reserve(t, false)
}

func (b *builder) field(r region, i int) region {
	r.pointer = b.gep(r.typ, r.pointer, ir.Zero(ir.I32), ir.ConstInt(ir.I32, int64(i)))
	r.typ, r.align = r.typ.Member(i), alignAt(r.align, b.layout.Offset(r.typ, i))
	return r
}

// stash stores a pointer, and returns where.
func (b *builder) stash(pointer *ir.Value) region {
	cell := b.cell(pointer.Type())
	b.storeTo(cell, pointer)
	return cell
}

// storedPointer reaches memory both directly and by a pointer that was stored, and perhaps replaced.
func (b *builder) storedPointer() {
	r := b.anyRegion(false)
	if b.oneIn(2) {
		r = b.newRegion(b.memoryType())
	}
	cell := b.stash(r.pointer)
	if b.oneIn(3) {
		other := b.place(r.typ, r.raw)
		b.perhaps(func() { b.storeTo(cell, other.pointer) })
		r.align = min(r.align, other.align)
	}
	if b.out == nil && b.oneIn(2) || b.oneIn(8) {
		b.call()
	}
	b.revisit(b.keep(r.through(b.reloaded(cell))))
	b.load(r)
}

// reloaded reads a pointer back, perhaps by a helper or from a copy of its cell.
func (b *builder) reloaded(cell region) *ir.Value {
	switch way := b.below(6); {
	case way == 0 && b.uses("call"):
		getter := b.newBuilder(b.newName("h"), cell.typ, []*ir.Type{cell.pointer.Type()}, 0)
		getter.ret(getter.loadFrom(cell.through(getter.params[0])))
		getter.fn.SetLinkage(oneOf(b.Choices, "internal", ""))
		getter.define()
		return b.emit(ir.Call(getter.fn, cell.pointer))
	case way == 1 && b.mayCall("memcpy"):
		copied, size := b.cell(cell.typ), ir.ConstInt(ir.I64, int64(b.layout.Size(cell.typ)))
		b.intrinsic("memcpy", ir.Void, copied.pointer, cell.pointer, size, ir.Zero(ir.I1))
		cell = copied
	}
	return b.loadFrom(cell)
}

// nullable returns a pointer to a t, or null.
func (b *builder) nullable(t *ir.Type) *ir.Value {
	pointer := b.bytePointer(0)
	switch {
	case !b.hasRoom() || b.oneIn(3):
		p := b.choice(b.condition(ir.I1), b.place(t, true).pointer, ir.Zero(pointer))
		if b.oneIn(3) {
			return b.loadFrom(b.stash(p))
		}
		return p
	case b.out == nil:
		return b.parameter(pointer, nil, func(caller *builder) *ir.Value {
			if caller.oneIn(4) {
				return ir.Zero(pointer)
			}
			return caller.nullable(t)
		})
	}
	return b.describedParam(pointer, append(alignAttr(b.layout.Align(t)), numberAttr("dereferenceable_or_null", b.layout.Size(t))))
}

func (b *builder) isNotNull(pointer *ir.Value) *ir.Value {
	return b.emit(ir.Compare(ir.NE, pointer, ir.Zero(pointer.Type())))
}

// newList returns the head of a short list of nodes, each with a number, and whether they are constant.
func (b *builder) newList(node *ir.Type) (head *ir.Value, readOnly bool) {
	head = ir.Zero(node.Member(1))
	heads, isStatic := []*ir.Value{head}, b.oneIn(3) && !b.config.Dialect.TypedPointers() && b.uses("global")
	readOnly = isStatic && b.oneIn(2)
	for range b.between(1, mostFuel) {
		var r region
		switch {
		case readOnly:
			r = b.constantGlobal(ir.NewConst(ir.OpAggregate, node, b.constant(node.Member(0)), head))
		case isStatic:
			r = b.privateGlobal(ir.GlobalVariable, ir.NewConst(ir.OpAggregate, node, b.constant(node.Member(0)), head))
		default:
			if r = b.reserve(node, false); b.config.Hosted && b.oneIn(4) && b.uses("heap") {
				r = b.allocate(node, false).region
			}
			b.storeTo(b.field(r, 0), b.operand(node.Member(0)))
			b.storeTo(b.field(r, 1), head)
		}
		head, heads = r.pointer, append(heads, r.pointer)
	}
	if b.oneIn(2) {
		head = b.choice(b.condition(ir.I1), head, pick(b.Choices, heads))
	}
	return head, readOnly
}

// linkedList folds a list, and may change its numbers, in a loop or by recursion.
func (b *builder) linkedList() {
	if b.rounds(mostFuel) < mostFuel {
		return
	}
	t := storable(b.scalarInt())
	node := region{typ: ir.StructType([]*ir.Type{t, b.bytePointer(0)}, false)}
	node.align = b.layout.Align(node.typ)
	head, readOnly := b.newList(node.typ)
	visit := func(w *builder, at, sum *ir.Value) (next, total *ir.Value) {
		number := w.field(node.through(at), 0)
		if total = w.formula(t, w.loadFrom(number), sum); !readOnly && w.oneIn(2) {
			w.storeTo(number, total)
		}
		return w.loadFrom(w.field(node.through(at), 1)), total
	}
	start := b.operand(t)
	if b.oneIn(2) && b.uses("call") {
		w := b.newBuilder(b.newName("h"), t, []*ir.Type{head.Type(), t}, 0)
		w.fn.SetLinkage(oneOf(b.Choices, "internal", ""))
		w.aside(w.isNotNull(w.params[0]), func(int) {
			next, total := visit(w, w.params[0], w.params[1])
			w.ret(w.emit(ir.Call(w.fn, next, total)))
		})
		w.ret(w.params[1])
		w.define()
		b.offer(b.emit(ir.Call(w.fn, head, start)))
	} else {
		loop, exit := b.newJoin([]*ir.Type{head.Type(), t}), b.newJoin([]*ir.Type{t})
		b.jump(loop, head, start)
		b.scope(func(int) {
			b.startBlock(loop.block)
			b.leaveUnless(b.isNotNull(loop.phis[0]), exit, loop.phis[1:])
			next, total := visit(b, loop.phis[0], loop.phis[1])
			b.jump(loop, next, total)
		})
		b.enter(exit)
	}
	if b.depth < deepest {
		b.ifThen(b.isNotNull(head), []*ir.Type{t}, func() { b.offer(b.loadFrom(b.field(node.through(head), 0))) })
	}
}

// samePlace asks whether two pointers are equal. Both point inside their objects, so the answer is determined.
func (b *builder) samePlace() {
	t := storable(b.scalarInt())
	x, y := b.place(t, true), b.place(t, true)
	if b.oneIn(2) {
		y.pointer = b.choice(b.condition(ir.I1), y.pointer, oneOf(b.Choices, x.pointer, ir.Zero(x.pointer.Type())))
	}
	b.offer(b.emit(ir.Compare(oneOf(b.Choices, ir.EQ, ir.NE), x.pointer, y.pointer)))
}
