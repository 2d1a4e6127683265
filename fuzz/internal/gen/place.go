package gen

import "github.com/irsift/irsift/compiler/ir"

// This file finds memory for a purpose: on the stack, in a variable, on the heap, or the caller's.

// isFlat reports whether there is one address space and one thread, so that any pointer can go anywhere.
func (g *generator) isFlat() bool {
	return g.config.GPU == 0 && !g.config.Compute && g.layout.AllocaSpace()|g.layout.GlobalSpace()|g.layout.ProgramSpace() == 0
}

// through returns the region as another pointer leads to it.
func (r region) through(pointer *ir.Value) region {
	r.pointer = pointer
	return r
}

// keep puts a region in scope.
func (b *builder) keep(r region) region {
	b.regions = append(b.regions, r)
	return r
}

// newRegion returns writable memory that is in scope.
func (b *builder) newRegion(t *ir.Type, raw bool) region {
	switch way := b.below(8); {
	case !b.isFlat():
	case way < 5 && b.hasRoom() && b.buffers < mostBuffers:
		return b.borrowed(t, raw)
	case way == 5 && b.uses("global"):
		r := b.addGlobal(t, raw, false)
		return b.keep(r.through(b.erased(r.pointer)))
	}
	return b.alloca(t, raw)
}

// place returns a writable t with its natural alignment, old or new.
func (b *builder) place(t *ir.Type, raw bool) region {
	unit := t
	if t.IsAggregate() && raw {
		unit = t.Elem()
	}
	var found []region
	for _, r := range b.regions {
		fits := r.typ == t && r.raw == raw || r.raw && raw && b.layout.Size(r.typ) >= b.layout.Size(t)
		if fits && !r.readOnly && r.align >= b.layout.Align(t) {
			found = append(found, r)
		}
	}
	if found == nil || b.oneIn(4) {
		return b.newRegion(t, raw)
	}
	r := pick(b.Choices, found)
	if r.typ != t {
		return b.windowBy(r, t, unit)
	}
	return r
}

// borrowed returns memory of the caller's, by a new parameter. A helper may get a copy.
func (b *builder) borrowed(t *ir.Type, raw bool) region {
	if b.out != nil {
		return b.addBuffer(t, raw)
	}
	r := region{typ: t, align: b.layout.Align(t), raw: raw, seen: true}
	var attrs ir.Attrs
	if b.leave != nil && b.oneIn(5) && b.uses("byval") { // not for what it returns through
		attrs = append(ir.Attrs{{Name: "byval", Form: ir.AttrParens, Type: t}}, alignAttr(r.align)...)
	}
	b.buffers++
	r.pointer = b.erased(b.parameter(b.module.PointerTo(t, 0), attrs, func(caller *builder) *ir.Value {
		return caller.typed(caller.place(t, raw).pointer, t)
	}))
	return b.keep(r)
}

// privateGlobal returns a variable that only its maker knows of.
func (b *builder) privateGlobal(kind ir.GlobalKind, init *ir.Value) region {
	t := init.Type()
	global := ir.NewGlobal(kind, ir.GlobalRef(b.newName("g"), b.module.PointerTo(t, 0)), t, init)
	global.SetOptions(alignAttr(b.layout.Align(t)))
	global.SetKeywords(oneOf(b.Choices, words("internal"), words("private", "unnamed_addr")))
	b.module.PutGlobal(global)
	return region{pointer: b.erased(global.Ref()), typ: t, align: b.layout.Align(t), readOnly: kind == ir.GlobalConstant}
}

func (b *builder) constantGlobal(init *ir.Value) region {
	return b.privateGlobal(ir.GlobalConstant, init)
}

// heapAlign is what the C library gives an object that is at least as large, on the 64-bit systems that are hosted.
const heapAlign = 16

// allocation is a region of the heap, and the function that frees it.
type allocation struct {
	region
	release string
}

// allocate returns memory that is not yet initialised.
func (b *builder) allocate(t *ir.Type, raw bool) allocation {
	size := b.layout.Size(t)
	a := allocation{region{typ: t, raw: raw, align: b.layout.Align(t)}, "free"}
	if a.align > heapAlign || size >= heapAlign && b.oneIn(2) {
		a.align = heapAlign
	}
	bytes := ir.ConstInt(ir.I64, int64(size))
	if b.oneIn(6) {
		bytes = b.within(ir.I64, int(size), int(size)+16)
	}
	switch way := b.below(6); {
	case way == 5 && b.givesIR():
		a.pointer, a.release = b.callLibrary("_Znwm", bytes), "_ZdlPv"
	case way == 4:
		a.pointer = b.callLibrary("calloc", ir.ConstInt(ir.I64, 1), bytes)
	case way == 3 && b.oneIn(2):
		a.pointer = b.callLibrary("realloc", oneOf(b.Choices, ir.Zero(b.bytePointer(0)), b.callLibrary("malloc", bytes)), bytes)
	default:
		a.pointer = b.callLibrary("malloc", bytes)
	}
	return a
}

// heap uses an object for a few statements, perhaps only through a variable that holds it.
func (b *builder) heap() {
	if b.depth >= deepest {
		return
	}
	a, regions := b.allocate(b.memoryType()), len(b.regions)
	if b.oneIn(3) {
		a.pointer = b.loadFrom(b.stash(a.pointer))
	}
	if b.leave != nil && b.oneIn(4) {
		b.aside(b.emit(ir.Compare(ir.EQ, a.pointer, ir.Zero(a.pointer.Type()))), b.leave)
	}
	b.depth++
	b.revisit(b.initialise(a.region))
	b.nested()
	b.depth--
	if b.regions = b.regions[:regions]; !b.oneIn(4) {
		b.callLibrary(a.release, a.pointer)
	}
}

// growingStack uses an array of a computed length, as C allows.
func (b *builder) growingStack() {
	if b.depth >= deepest || !b.mayCall("stacksave") || !b.mayCall("stackrestore") {
		return
	}
	t, regions := ir.ArrayType(uint64(b.between(1, 4)), storable(b.scalarInt())), len(b.regions)
	count := b.within(ir.I32, t.Len(), t.Len()+b.below(8))
	saved := b.intrinsic("stacksave", b.bytePointer(0))
	v := ir.Alloca(t.Elem(), b.module.PointerTo(t.Elem(), 0), b.layout.Align(t))
	v.SetArgs(count)
	b.revisit(b.initialise(region{pointer: b.erased(b.emit(v)), typ: t, align: v.Align(), raw: true}))
	b.regions = b.regions[:regions]
	b.intrinsic("stackrestore", ir.Void, saved)
}

// revisit does several things to one place and to what overlaps it, some only on one path, and reads it at last.
func (b *builder) revisit(whole region) {
	spot := b.leaf(whole)
	for range b.between(0, 4) {
		part := spot
		if b.oneIn(3) {
			part = b.leaf(whole)
		}
		if b.isFlat() && b.oneIn(5) { // by an index that only the inputs keep at zero
			part.pointer = b.gep(part.typ, part.pointer, b.within(ir.I64, 0, 0))
		}
		switch way := b.below(8); {
		case way < 2 || whole.readOnly:
			b.perhaps(func() { b.offer(b.loadFrom(part)) })
		case way < 5:
			b.perhaps(func() { b.storeTo(part, b.operand(part.typ)) })
		case way == 5:
			b.perhaps(func() { b.storeTo(part, b.formula(part.typ, b.loadFrom(spot))) })
		case way == 6 && b.isFlat():
			b.copyAround(whole)
		default:
			b.loadSome()
		}
	}
	b.offer(b.loadFrom(spot))
}

// storeAndCheck writes a place through one pointer, and goes on through another. At times that is only to
// state an invariant, as a release build's assert does: an optimiser treats what only an assume uses apart.
func (b *builder) storeAndCheck(first, second region) {
	x := b.operand(first.typ)
	if b.storeTo(first, x); x.Type().IsInt() && b.oneIn(3) && b.mayCall("assume") {
		b.intrinsic("assume", ir.Void, b.emit(ir.Compare(ir.EQ, b.loadFrom(second), x)))
		return
	}
	b.revisit(second)
}

// copyAround copies an object out, in, or both, by way of a temporary as front ends do.
func (b *builder) copyAround(r region) {
	if !b.mayCall("memcpy") {
		return
	}
	move := func(to, from region) {
		if b.layout.Size(r.typ) <= 32 && !r.raw && b.oneIn(4) {
			b.storeTo(to, b.loadFrom(from))
			return
		}
		length := ir.ConstInt(ir.I64, int64(b.layout.Size(r.typ)))
		b.aligned(b.intrinsicCall("memcpy", ir.Void, to.pointer, from.pointer, length, ir.Zero(ir.I1)), to.align, from.align)
	}
	temporary, from, to := b.reserve(r.typ, r.raw), r, r
	if other := b.place(r.typ, r.raw); b.oneIn(2) {
		from = other
	} else {
		to = other
	}
	move(temporary, from)
	if b.keep(temporary); b.oneIn(3) {
		oneOf(b.Choices, b.storeSome, b.loadSome, b.call)()
	}
	move(to, temporary)
	b.load(to)
}

func (b *builder) revisitSome() {
	switch way := b.below(8); {
	case way == 0:
		r := b.place(storable(b.scalarInt()), false)
		b.storeAndCheck(r, r)
	case way < 4:
		b.revisit(b.newRegion(b.memoryType()))
	default:
		b.revisit(b.anyRegion(false))
	}
}

// setting reads an internal variable that is given one other value, or none.
func (b *builder) setting() {
	if !b.uses("global") {
		return
	}
	t := storable(b.scalarType())
	variable := b.privateGlobal(ir.GlobalVariable, oneOf(b.Choices, ir.Zero(t), b.constant(t)))
	if b.oneIn(3) {
		b.offer(b.loadFrom(variable))
	}
	b.perhaps(func() { b.storeTo(variable, oneOf(b.Choices, b.constant(t), b.operand(t))) })
	b.offer(b.formula(t, b.loadFrom(variable)))
}

// lookUp tests or uses an entry of a constant table.
func (b *builder) lookUp() {
	if !b.uses("global") {
		return
	}
	t := ir.ArrayType(uint64(b.between(2, 12)), oneOf(b.Choices, storable(b.scalarType()), b.aggregateType(0)))
	contents := b.constant(t)
	v := b.loadFrom(b.member(b.constantGlobal(contents), 3))
	if b.oneIn(4) { // an equal one, to be merged with it
		b.load(b.constantGlobal(contents))
	}
	if b.oneIn(2) {
		v = b.anyCompare(v, b.constant(v.Type()))
	}
	b.offer(v)
}
