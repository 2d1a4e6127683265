package gen

import (
	"slices"

	"github.com/irsift/irsift/compiler/ir"
)

func (g *generator) memoryType() (t *ir.Type, raw bool) {
	switch g.below(3) {
	case 0:
		return g.rawType(), true
	case 1:
		return storable(g.anyType()), false
	}
	return g.aggregateType(2), false
}

func (g *generator) alignFor(t *ir.Type) uint64 {
	return max(g.layout.Align(t), oneOf[uint64](g.Choices, 1, 1, 16))
}

func (g *generator) addGlobal(t *ir.Type, raw, readOnly bool) region {
	r := region{typ: t, align: g.alignFor(t), raw: raw, readOnly: readOnly, seen: g.oneIn(2)}
	space := g.layout.GlobalSpace()
	if g.config.GPU != 0 { // work-items would race on a variable
		r.readOnly, r.seen, space = true, r.seen && !g.config.Shader, oneOf(g.Choices, globalSpace, constantSpace)
	}
	r.seen = r.seen && !g.config.Compute // each thread has its own
	r.pointer = ir.GlobalRef(g.newName("g"), g.module.PointerTo(t, space))
	kind := ir.GlobalVariable
	if r.readOnly {
		kind = ir.GlobalConstant
	}
	global := ir.NewGlobal(kind, r.pointer, t, g.constant(t))
	if global.SetOptions(alignAttr(r.align)); !r.seen {
		global.SetLinkage("internal")
	}
	g.module.PutGlobal(global)
	g.globals = append(g.globals, r)
	return r
}

func (b *builder) newAlloca() { b.alloca(b.memoryType()) }

// alloca reserves memory in the entry block, and initialises it here.
func (b *builder) alloca(t *ir.Type, raw bool) region { return b.initialise(b.reserve(t, raw)) }

func (b *builder) reserve(t *ir.Type, raw bool) region {
	r := region{typ: t, align: b.alignFor(t), raw: raw}
	v := ir.Alloca(t, b.module.PointerTo(t, b.layout.AllocaSpace()), r.align)
	b.fn.Entry().Insert(0, v)
	r.pointer = b.erased(v)
	return r
}

// initialise fills a region, and puts it in scope.
func (b *builder) initialise(r region) region {
	t, raw := r.typ, r.raw
	switch size := b.layout.Size(t); {
	case !t.IsAggregate():
		b.storeTo(r, b.operand(t))
	case raw && size <= 64 && b.oneIn(2) && b.allows(ir.VectorType(t.Len(), t.Elem())):
		b.storeTo(r, b.operand(ir.VectorType(t.Len(), t.Elem())))
	case (size > 128 || b.oneIn(2)) && b.mayCall("memset"):
		b.memset(r, ir.ConstInt(ir.I64, int64(size)))
	default:
		b.storeTo(r, b.constant(t))
	}
	return b.keep(r)
}

// lifetime has memory that lives only for a few statements, so that its place can be reused.
func (b *builder) lifetime() {
	if b.depth >= deepest || b.config.Compute || !b.mayCall("lifetime.start") || !b.mayCall("lifetime.end") {
		return
	}
	r, regions := b.reserve(b.memoryType()), len(b.regions)
	mark := func(name string) {
		args := []*ir.Value{r.pointer}
		if b.config.Dialect.SizesLifetimes() {
			args = slices.Insert(args, 0, ir.ConstInt(ir.I64, int64(b.layout.Size(r.typ))))
		}
		b.intrinsic(name, ir.Void, args...)
	}
	mark("lifetime.start")
	b.initialise(r)
	b.depth++
	b.storeSome()
	b.nested()
	b.load(r)
	b.depth--
	mark("lifetime.end")
	b.regions = b.regions[:regions]
}

func (b *builder) accessAlign(r region) uint64 {
	return oneOf(b.Choices, min(r.align, b.layout.Align(r.typ)), r.align, r.align, 1, max(r.align/2, 1))
}

// leaf returns a part of r that one load or store can access.
func (b *builder) leaf(r region) region {
	if t := storable(b.anyType()); r.raw && b.oneIn(2) && b.layout.StoreSize(t) <= b.layout.Size(r.typ) {
		return b.window(r, t)
	}
	return b.member(r, 3)
}

func (b *builder) loadFrom(r region) *ir.Value {
	return b.access(ir.Load(r.typ, b.typed(r.pointer, r.typ), b.accessAlign(r)))
}

func (b *builder) access(v *ir.Value) *ir.Value {
	if b.oneIn(32) && !b.config.Compute && b.uses("volatile") {
		v.SetFlags(ir.Volatile)
	}
	return b.emit(v)
}

func (b *builder) storeTo(r region, v *ir.Value) {
	if r.raw {
		v = b.definite(v)
	}
	b.access(ir.Store(v, b.typed(r.pointer, v.Type()), b.accessAlign(r)))
}

func (b *builder) load(r region) {
	if r.typ.IsAggregate() && b.layout.Size(r.typ) <= 64 && b.oneIn(8) {
		b.offerMembers(b.loadFrom(r))
		return
	}
	b.offer(b.loadFrom(b.leaf(r)))
}

func (b *builder) loadSome() { b.load(b.anyRegion(false)) }

func (b *builder) storeSome() {
	r := b.anyRegion(true)
	if r.typ.IsAggregate() && !r.raw && b.oneIn(8) {
		b.storeTo(r, b.aggregateOf(r.typ))
		return
	}
	part := b.leaf(r)
	b.storeTo(part, b.operand(part.typ))
	if b.oneIn(3) { // so that later statements come back to the same place
		if part.raw {
			part.typ = ir.ArrayType(uint64(max(part.typ.Len(), 1)), part.typ.Scalar())
		}
		b.regions = append(b.regions, part)
	}
}

// aligned states the alignment of a call's pointer arguments; zero states none.
func (b *builder) aligned(call *ir.Value, aligns ...uint64) *ir.Value {
	params := make([]ir.Attrs, len(aligns))
	for i, align := range aligns {
		if align > 0 {
			params[i] = alignAttr(align)
		}
	}
	call.SetCallAttrs(ir.CallAttrs{Params: params})
	return b.emit(call)
}

func (b *builder) memset(r region, length *ir.Value) {
	b.aligned(b.intrinsicCall("memset", ir.Void, r.pointer, b.operand(ir.I8), length, ir.Zero(ir.I1)), r.align)
}

func (b *builder) fillOrCopy() {
	to := b.anyRegion(true)
	var from region
	var length *ir.Value
	if size := int(b.layout.Size(to.typ)); to.raw {
		size = b.between(1, size)
		bytes := ir.ArrayType(uint64(size), ir.I8)
		to, from, length = b.window(to, bytes), b.window(b.rawRegion(uint64(size), false), bytes), ir.ConstInt(ir.I64, int64(size))
		if b.oneIn(4) {
			length = b.bounded(ir.I64, size+1)
		}
	} else {
		to = b.member(to, b.below(2))
		alike := func(r region) bool { return r.typ == to.typ && r.pointer != to.pointer }
		from, length = b.someRegion(alike, func() *ir.Type { return to.typ }, false), ir.ConstInt(ir.I64, int64(b.layout.Size(to.typ)))
	}
	if b.oneIn(3) && b.mayCall("memset") {
		b.memset(to, length)
		return
	}
	name := "memmove"
	if apart(to.pointer, from.pointer) && !b.oneIn(4) {
		name = "memcpy"
	}
	if !b.mayCall(name) {
		return
	}
	b.aligned(b.intrinsicCall(name, ir.Void, to.pointer, from.pointer, length, ir.Zero(ir.I1)), to.align, from.align)
}

// apart reports whether two pointers are sure to be in different objects.
func apart(x, y *ir.Value) bool {
	x, y = objectOf(x), objectOf(y)
	isKnown := func(p *ir.Value) bool { return p.Op() == ir.OpAlloca || p.Op() == ir.OpParam || p.Op() == ir.OpGlobal }
	return x != y && isKnown(x) && isKnown(y) && (x.Op() == ir.OpAlloca || y.Op() == ir.OpAlloca)
}

func objectOf(pointer *ir.Value) *ir.Value {
	for pointer.Op() == ir.OpGEP || pointer.Op() == ir.OpBitCast || pointer.Op() == ir.OpAddrSpaceCast {
		pointer = pointer.Arg(0)
	}
	return pointer
}
