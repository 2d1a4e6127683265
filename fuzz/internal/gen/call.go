package gen

import "github.com/irsift/irsift/compiler/ir"

// This file has the statements that call helpers.

func (b *builder) mayAddHelper() bool {
	return len(b.helpers)+b.unfinished < mostHelpers && b.unfinished < 2 && b.uses("call")
}

// affords reports whether a call stays within the work of one run, and if so counts it.
func (b *builder) affords(h *helper) bool {
	if h == nil || b.work+h.work*b.repeats > mostWork {
		return false
	}
	b.work += h.work * b.repeats
	return true
}

// someHelper returns an old one or a new one, or nil.
func (b *builder) someHelper() *helper {
	switch {
	case (len(b.helpers) == 0 || b.oneIn(2)) && b.mayAddHelper():
		return b.addHelper(b.between(1, 12), plainBody)
	case len(b.helpers) == 0:
		return nil
	}
	return pick(b.Choices, b.helpers)
}

// callOf returns a call that is in no block yet.
func (b *builder) callOf(h *helper) *ir.Value {
	args := make([]*ir.Value, len(h.makers))
	for i, supply := range h.makers {
		args[i] = supply(b)
	}
	return callWithABI(h.fn, args)
}

func (b *builder) callHelper(h *helper) {
	if b.affords(h) {
		h.receive(b, b.emit(b.callOf(h)))
	}
}

func (b *builder) call() {
	if len(b.helpers) > 0 {
		b.callHelper(pick(b.Choices, b.helpers))
	}
}

// callNew calls a helper from a few places, so that an optimiser must see what they have in common.
func (b *builder) callNew() {
	h := b.someHelper()
	for range b.between(1, 2) {
		b.callHelper(h)
	}
}

func (b *builder) recursion() {
	if b.mayAddHelper() {
		b.callHelper(b.addHelper(b.between(0, 6), recursiveBody))
	}
}

func (b *builder) callTwins() {
	if h := b.someHelper(); h != nil {
		twin := *h
		twin.fn = b.twinOf(h)
		b.callHelper(h)
		b.callHelper(&twin)
	}
}

// callIndirectly calls a helper or its twin through a pointer.
func (b *builder) callIndirectly() {
	h := b.someHelper()
	if !b.affords(h) {
		return
	}
	callee := b.functionPointer(h.fn.Ref(), oneOf(b.Choices, b.twinOf(h), h.twin, h.fn).Ref())
	call := b.callOf(h)
	call.SetArg(0, callee)
	h.receive(b, b.emit(call))
}

// functionPointer returns one of two functions: as a callback, from a table or a variable, or by a choice.
func (b *builder) functionPointer(first, second *ir.Value) *ir.Value {
	t := first.Type()
	switch way := b.below(5); {
	case way < 3 && b.out == nil && b.hasRoom():
		return b.parameter(t, nil, func(caller *builder) *ir.Value {
			if caller.oneIn(4) {
				return caller.functionPointer(first, second)
			}
			return oneOf(caller.Choices, first, second)
		})
	case way < 2 && b.uses("global"):
		entries := []*ir.Value{first, second, first, oneOf(b.Choices, first, second)}[:oneOf(b.Choices, 2, 4)]
		table := b.constantGlobal(ir.NewConst(ir.OpAggregate, ir.ArrayType(uint64(len(entries)), t), entries...))
		return b.loadFrom(b.member(table, 1))
	case way == 2 && b.uses("global"):
		cell := b.privateGlobal(ir.GlobalVariable, first)
		b.perhaps(func() { b.storeTo(cell, second) })
		return b.loadFrom(cell)
	}
	return b.choice(b.condition(ir.I1), first, second)
}

// accessor reaches memory through a pointer that a pure function has handed back, as for a getter or operator[].
func (b *builder) accessor() {
	if !b.mayAddHelper() {
		return
	}
	t := ir.ArrayType(uint64(b.between(1, 4)), storable(b.scalarType()))
	offset, pointer := b.below(t.Len())*int(b.layout.Size(t.Elem())), b.bytePointer(0)
	getter := b.newBuilder(b.newName("h"), pointer, []*ir.Type{pointer}, 0)
	if !b.oneIn(4) && b.uses(attributes) {
		getter.fn.SetCallAttrs(ir.CallAttrs{Func: append(words("noinline", "nounwind", "willreturn"), b.memoryAttrs("none")...)})
	}
	getter.ret(getter.at(region{pointer: getter.params[0], typ: t.Elem()}, offset).pointer)
	getter.define()

	whole := b.place(t, false)
	if b.oneIn(2) {
		whole = b.alloca(t, false)
	}
	whole.typ = t.Elem()
	member := b.at(whole, offset)
	handed := member.through(b.emit(ir.Call(getter.fn, whole.pointer)))
	first, second := member, handed
	if b.oneIn(3) {
		first, second = second, first
	}
	b.storeAndCheck(first, second)
}

// earlyReturn leaves a function before its work, as after a check of the arguments.
func (b *builder) earlyReturn() {
	if b.leave != nil && b.depth < deepest {
		b.aside(b.rarely(), b.leave)
	}
}

// callWithTested calls a helper from where paths meet that have each learnt something of its arguments.
func (b *builder) callWithTested() {
	h := b.someHelper()
	if b.depth >= deepest || !b.affords(h) {
		return
	}
	call, site, after := b.callOf(h), b.newJoin(nil), b.newJoin(b.valueTypes(1))
	test := func() *ir.Value {
		switch arg := pick(b.Choices, call.CallArgs()); {
		case arg.Type().IsPointer():
			return b.isNotNull(arg)
		case arg.Type().IsInt():
			return b.emit(ir.Compare(oneOf(b.Choices, ir.EQ, ir.NE), arg, b.constant(arg.Type())))
		}
		return b.condition(ir.I1)
	}
	otherwise, second := b.operands(after.types), b.fn.NewBlock("")
	b.scope(func(mark int) {
		b.branchOn(test(), site.block, second)
		b.startBlock(second)
		b.supply(after, otherwise)
		b.branchOn(test(), site.block, after.block)
		b.values = b.values[:mark]
		b.arm(site.block, after, func() { h.receive(b, b.emit(call)) })
	})
	b.enter(after)
}
