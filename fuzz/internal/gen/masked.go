package gen

import (
	"slices"

	"github.com/irsift/irsift/compiler/ir"
)

// maskedCall spells the alignment as the dialect does. It belongs to args[at].
func (b *builder) maskedCall(name string, t, result *ir.Type, at int, align uint64, args ...*ir.Value) *ir.Value {
	if !args[at].Type().IsVector() {
		args[at] = b.typed(args[at], t)
	}
	if b.config.Dialect.AlignsMaskedByOperand() {
		return b.emit(b.intrinsicCall(name, result, slices.Insert(args, at+1, ir.ConstInt(ir.I32, int64(align)))...))
	}
	return b.aligned(b.intrinsicCall(name, result, args...), append(make([]uint64, at), align)...)
}

func (b *builder) maskedAccess() {
	t, stores := storable(b.vectorType()), b.oneIn(3)
	if stores && !b.mayCall("masked.store") || !stores && !b.mayCall("masked.load") {
		return
	}
	r := b.window(b.rawRegion(b.layout.StoreSize(t), stores), t)
	mask := b.constant(t.WithScalar(ir.I1))
	if !b.oneIn(4) {
		mask = b.condition(t)
	}
	if stores {
		b.maskedCall("masked.store", t, ir.Void, 1, r.align, b.definite(b.operand(t)), r.pointer, mask)
		return
	}
	loaded := b.maskedCall("masked.load", t, t, 0, r.align, r.pointer, mask, oneOf(b.Choices, ir.Zero(t), b.operand(t)))
	if b.oneIn(2) { // as vectorisers write it
		arms := []*ir.Value{loaded, oneOf(b.Choices, ir.Zero(t), b.operand(t))}
		if b.oneIn(2) {
			slices.Reverse(arms)
		}
		cond := oneOf(b.Choices, mask, b.condition(oneOf(b.Choices, t, ir.I1)))
		if b.oneIn(4) {
			cond = b.binaryInt(ir.OpXor, mask, -1)
		}
		loaded = b.emit(ir.Select(cond, arms[0], arms[1]))
	}
	b.offer(loaded)
}

// scatteredAccess gathers or scatters by indices, or expands or compresses by a mask.
func (b *builder) scatteredAccess() {
	t, way := storable(b.vectorType()), b.below(4)
	name, stores := [...]string{"masked.gather", "masked.scatter", "masked.expandload", "masked.compressstore"}[way], way%2 == 1
	if !b.config.Hosted || !b.mayCall(name) {
		return
	}
	lane, size := t.Elem(), b.layout.Size(t.Elem())
	r := b.windowBy(b.rawRegion(b.layout.StoreSize(t), stores), t, lane)
	pointer, mask, other := b.typed(r.pointer, lane), b.condition(t), b.definite(b.operand(t))
	if b.oneIn(4) {
		mask = b.constant(mask.Type())
	}
	if way < 2 {
		pointer = b.emit(ir.GEP(lane, ir.InBounds, pointer, b.bounded(t.WithScalar(b.indexType()), t.Len())))
	}
	switch align := alignAt(r.align, size); way {
	case 0:
		b.offer(b.maskedCall(name, t, t, 0, align, pointer, mask, other))
	case 1:
		b.maskedCall(name, t, ir.Void, 1, align, other, pointer, mask)
	case 2:
		b.offer(b.intrinsic(name, t, pointer, mask, other))
	default:
		b.intrinsic(name, ir.Void, other, pointer, mask)
	}
}
