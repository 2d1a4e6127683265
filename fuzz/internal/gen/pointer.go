package gen

import (
	"slices"

	"github.com/irsift/irsift/compiler/ir"
)

// region is initialised memory.
type region struct {
	pointer *ir.Value
	typ     *ir.Type
	align   uint64
	// raw memory has no padding and no NaN with free bits, so any bytes of it may
	// be accessed as any type. Other memory is accessed only by its own members.
	raw      bool
	readOnly bool
	seen     bool // by the caller, after the program has run
}

// With typed pointers, every pointer in scope is an i8*, and is cast where it is used.

func (g *generator) bytePointer(space int) *ir.Type { return g.module.PointerTo(ir.I8, space) }

func (b *builder) typed(pointer *ir.Value, t *ir.Type) *ir.Value {
	if want := b.module.PointerTo(t, pointer.Type().AddrSpace()); want != pointer.Type() {
		return b.block.Append(ir.NewValue(ir.OpBitCast, want, pointer))
	}
	return pointer
}

func (b *builder) erased(pointer *ir.Value) *ir.Value { return b.typed(pointer, ir.I8) }

func (b *builder) gep(t *ir.Type, pointer *ir.Value, indices ...*ir.Value) *ir.Value {
	var promise ir.Flags
	if !b.oneIn(4) {
		promise = ir.InBounds
	}
	return b.erased(b.emit(b.withGuessedFlags(ir.GEP(t, promise, b.typed(pointer, t), indices...))))
}

func (b *builder) indexType() *ir.Type {
	if t := b.scalarInt(); t.Bits() >= 16 && t.Bits() <= 64 {
		return t
	}
	return oneOf(b.Choices, ir.I64, ir.I32)
}

// alignAt returns the alignment of an aligned address plus an offset.
func alignAt(align, offset uint64) uint64 {
	both := align | offset
	return both & -both
}

// index returns an index below n, and what its multiples of size are sure to be a multiple of.
func (b *builder) index(n int, size uint64) (*ir.Value, uint64) {
	index := ir.ConstInt(ir.I64, int64(b.below(n)))
	if b.oneIn(2) || b.depth > 0 && b.oneIn(2) {
		index = b.bounded(b.indexType(), n)
	}
	if index.IsConst() {
		return index, index.Uint() * size
	}
	return index, size
}

// member returns a part of an aggregate region, at most this many levels down.
func (b *builder) member(r region, levels int) region {
	whole, indices := r.typ, []*ir.Value{ir.Zero(oneOf(b.Choices, ir.I64, ir.I32))}
	for ; levels > 0 && r.typ.IsAggregate(); levels-- {
		var index *ir.Value
		var offset uint64
		if r.typ.Kind() == ir.KindStruct {
			field := b.below(r.typ.Len())
			index, offset, r.typ = ir.ConstInt(ir.I32, int64(field)), b.layout.Offset(r.typ, field), r.typ.Member(field)
		} else {
			index, offset = b.index(r.typ.Len(), b.layout.Size(r.typ.Elem()))
			r.typ = r.typ.Elem()
		}
		indices, r.align = append(indices, index), alignAt(r.align, offset)
	}
	if len(indices) > 1 {
		r.pointer = b.gep(whole, r.pointer, indices...)
	}
	return r
}

// window returns some bytes of a raw region as a t, which must fit.
func (b *builder) window(r region, t *ir.Type) region {
	unit := t.Scalar()
	if unit.IsAggregate() {
		unit = t.Elem()
	}
	return b.windowBy(r, t, oneOf(b.Choices, unit, unit, ir.I8))
}

// windowBy starts the window at a multiple of unit, which it may count back from the last.
func (b *builder) windowBy(r region, t, unit *ir.Type) region {
	size := b.layout.Size(unit)
	last := (b.layout.Size(r.typ) - b.layout.StoreSize(t)) / size
	index, offset := b.index(int(last)+1, size)
	if last > 0 && b.oneIn(5) && b.uses("negative-offset") {
		r.pointer, r.align = b.gep(unit, r.pointer, ir.ConstInt(ir.I64, int64(last))), alignAt(r.align, last*size)
		if index.IsConst() {
			index = ir.ConstInt(index.Type(), -index.Int())
		} else {
			index = b.binary(ir.OpSub, ir.Zero(index.Type()), index)
		}
	}
	if !index.IsZero() {
		r.pointer = b.gep(unit, r.pointer, index)
	}
	r.typ, r.align = t, alignAt(r.align, offset)
	return r
}

// someRegion returns a region that fits, making one if there is none.
func (b *builder) someRegion(fits func(region) bool, otherwise func() *ir.Type, raw bool) region {
	var found []region
	for _, r := range b.regions {
		if fits(r) {
			found = append(found, r)
		}
	}
	if found == nil {
		return b.alloca(otherwise(), raw)
	}
	return found[len(found)-1-b.below(1+b.below(len(found)))]
}

func (b *builder) anyRegion(writable bool) region {
	return b.someRegion(func(r region) bool { return !writable || !r.readOnly }, b.rawType, true)
}

// rawRegion returns a raw region of at least size bytes.
func (b *builder) rawRegion(size uint64, writable bool) region {
	fits := func(r region) bool { return r.raw && (!writable || !r.readOnly) && b.layout.Size(r.typ) >= size }
	return b.someRegion(fits, func() *ir.Type { return ir.ArrayType((size+3)/4+uint64(b.below(8)), ir.I32) }, true)
}

func (b *builder) derivePointer() {
	r := b.anyRegion(false)
	switch size, way := b.layout.Size(r.typ), b.below(4); {
	case way == 0:
		r = b.either(r)
	case way == 1:
		r.pointer = b.detour(r.pointer)
	case r.raw && size > 1:
		r = b.window(r, ir.ArrayType(uint64(b.between(1, int(size)-1)), ir.I8))
	default:
		r = b.member(r, 1)
	}
	b.regions = append(b.regions, r)
}

// either chooses at run time between r and a region like it.
func (b *builder) either(r region) region {
	i := slices.IndexFunc(b.regions, func(o region) bool {
		return o.typ == r.typ && o.raw == r.raw && o.pointer != r.pointer && o.pointer.Type() == r.pointer.Type()
	})
	if i < 0 {
		return r
	}
	other := b.regions[i]
	r.pointer = b.choice(b.condition(ir.I1), r.pointer, other.pointer)
	r.align, r.readOnly = min(r.align, other.align), r.readOnly || other.readOnly
	return r
}

// detour leaves the object and comes back, as a GEP that is not inbounds may.
func (b *builder) detour(pointer *ir.Value) *ir.Value {
	far := int64(b.between(-300, 300))
	step := func(p, offset *ir.Value) *ir.Value { return b.emit(ir.GEP(ir.I8, 0, p, offset)) }
	if b.oneIn(2) {
		return step(step(pointer, ir.ConstInt(ir.I64, far)), ir.ConstInt(ir.I64, -far))
	}
	away := b.convert(b.variable(b.scalarInt()), ir.I64)
	return step(step(step(pointer, away), b.binary(ir.OpSub, ir.ConstInt(ir.I64, far), away)), ir.ConstInt(ir.I64, -far))
}

// comparePointers keeps within one object, as other addresses are a free choice.
func (b *builder) comparePointers() {
	r := b.rawRegion(2, false)
	x, y := b.window(r, ir.I8).pointer, b.window(r, ir.I8).pointer
	if b.oneIn(2) || b.layout.Bits(x.Type()) != 64 {
		b.offer(b.emit(ir.Compare(ir.EQ+ir.Pred(b.below(6)), x, y)))
		return
	}
	b.offer(b.emit(ir.Binary(ir.OpSub, 0, b.castTo(ir.OpPtrToInt, x, ir.I64), b.castTo(ir.OpPtrToInt, y, ir.I64))))
}
