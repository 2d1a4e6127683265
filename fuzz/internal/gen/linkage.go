package gen

import "github.com/irsift/irsift/compiler/ir"

// This file has what a linker or a loader sees to, and a pass over the whole module may do ahead of them.

// constructed reads a variable that a constructor has filled.
func (b *builder) constructed() {
	const name = "llvm.global_ctors"
	if b.module.Global(name) != nil || !b.uses("global") || !b.uses("call") {
		return
	}
	t, raw := b.memoryType()
	variable := b.privateGlobal(ir.GlobalVariable, b.constant(t))
	own := b.module.Globals()[len(b.module.Globals())-1]
	variable.raw = raw

	// Every constructor of a batch runs before each of its programs, so this one keeps to itself.
	menu, globals := b.menu, b.globals
	b.menu, b.globals = []*feature{&arithmetic}, nil
	c := b.newBuilder(b.newName("h"), ir.Void, nil, b.between(1, 8))
	r := c.keep(variable.through(c.erased(own.Ref())))
	c.values = append(c.values, c.constant(c.scalarInt())) // as it has no parameter to start from
	c.revisit(r)
	c.statements(c.budget)
	c.storeAndReturn(r, 0)
	c.fn.SetLinkage("internal")
	c.define()
	b.menu, b.globals = menu, globals

	fields := []*ir.Value{ir.ConstInt(ir.I32, 65535), c.fn.Ref(), ir.Zero(b.bytePointer(0))}
	entry := ir.NewConst(ir.OpAggregate, ir.StructType(typesOf(fields), false), fields...)
	list := ir.NewConst(ir.OpAggregate, ir.ArrayType(1, entry.Type()), entry)
	global := ir.NewGlobal(ir.GlobalVariable, ir.GlobalRef(name, b.module.PointerTo(list.Type(), 0)), list.Type(), list)
	global.SetLinkage("appending")
	b.module.PutGlobal(global)
	b.load(b.keep(variable))
}

// aliased reaches a variable by a second name.
func (b *builder) aliased() {
	if len(b.globals) == 0 {
		return
	}
	r := pick(b.Choices, b.globals)
	alias := ir.NewGlobal(ir.GlobalAlias, ir.GlobalRef(b.newName("g"), r.pointer.Type()), r.typ, r.pointer)
	alias.SetLinkage("internal")
	b.module.PutGlobal(alias)
	b.revisit(b.keep(r.through(b.erased(alias.Ref()))))
}

// virtualCall goes through one of two tables whose type the linker is told of, as C++ does for devirtualisation and for CFI.
func (b *builder) virtualCall() {
	if !b.givesIR() || b.config.Dialect.TypedPointers() || !b.mayCall("assume") || !b.mayCall("type.test") || !b.uses("global") {
		return
	}
	class, t := metaText(b.newName("class")), storable(b.scalarInt())
	if b.oneIn(3) {
		t = ir.I1
	}
	table := func() *ir.Value {
		method := b.newBuilder(b.newName("h"), t, []*ir.Type{ir.Ptr, t}, 0)
		method.ret(oneOf(b.Choices, b.constant(t), method.binary(b.arithmeticOp(), method.params[1], b.constant(t))))
		method.fn.SetLinkage("internal")
		method.define()
		r := b.constantGlobal(ir.NewConst(ir.OpAggregate, ir.ArrayType(1, ir.Ptr), method.fn.Ref()))
		const wholeProgram = 2
		b.module.Global(r.pointer.Name()).SetAttachments(ir.Metas{
			tuple(metaInt(ir.I64, 0), class).WithKey("type"), tuple(metaInt(ir.I64, wholeProgram)).WithKey("vcall_visibility"),
		})
		return r.pointer
	}
	chosen := table()
	if !b.oneIn(3) {
		chosen = b.choice(b.condition(ir.I1), chosen, table())
	}
	object := b.stash(chosen)
	chosen = b.loadFrom(object)
	if fits := b.emit(b.module.CallIntrinsic("type.test", nil, ir.I1, chosen, ir.MetaOperand(class))); b.oneIn(3) {
		b.offer(fits)
	} else {
		b.intrinsic("assume", ir.Void, fits)
	}
	call := ir.NewValue(ir.OpCall, t, b.loadFrom(object.through(chosen)), object.pointer, oneOf(b.Choices, b.constant, b.operand)(t))
	call.SetElemType(ir.FuncType(t, typesOf(call.CallArgs()), false))
	b.offer(b.emit(call))
}
