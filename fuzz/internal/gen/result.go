package gen

import "github.com/irsift/irsift/compiler/ir"

// gather ends a scope that began with this many values in it. It returns a value
// of each type, and sees to it that no value of the scope goes unobserved.
func (b *builder) gather(mark int, types []*ir.Type) []*ir.Value {
	results := make([]*ir.Value, len(types))
	for i, t := range types {
		if results[i] = b.variable(t); b.depth > 0 && b.oneIn(6) {
			results[i] = b.constant(t)
		}
		b.use(results[i])
	}
	for _, v := range b.values[mark:] {
		switch {
		case b.isUsed(v) || v.Op() == ir.OpParam:
		case b.observable() && (len(types) == 0 || b.depth == 0 || b.oneIn(3)):
			b.observe(v)
		case len(types) > 0:
			i := b.below(len(types))
			op := oneOf(b.Choices, ir.OpXor, ir.OpAdd, ir.OpSub)
			if types[i].Scalar().IsFloat() {
				op = ir.OpFAdd
			}
			results[i] = b.binary(op, results[i], b.convert(v, types[i]))
		}
	}
	return results
}

// The buffer that results are stored in.
const outAlign, largestOut = 16, 8 << 10

// observable reports whether a result can be stored here.
func (b *builder) observable() bool { return b.out != nil && b.outSize < b.outLimit && !b.silent }

// silence keeps stores of results out of a loop that an optimiser should be free
// to rewrite. It returns what ends that.
func (b *builder) silence() (end func()) {
	was := b.silent
	b.silent = true
	return func() { b.silent = was }
}

func (b *builder) observe(v *ir.Value) {
	if b.compute != nil {
		b.storeResult(v)
		return
	}
	if t := v.Type(); t.IsVector() && t.Len() <= 4 && t.Elem().Bits() <= 32 && b.oneIn(b.unpackOdds) && b.uses("unpack") {
		b.unpack(v)
		return
	}
	if width := v.Type().Scalar().Bits(); width%8 != 0 {
		v = b.castTo(ir.OpZExt, v, v.Type().WithScalar(ir.IntType((width+7)&^7)))
	}
	align := min(b.layout.Align(v.Type()), outAlign)
	at := (b.outSize + align - 1) &^ (align - 1)
	b.outSize = at + b.layout.StoreSize(v.Type())
	pointer := b.out
	if at > 0 {
		pointer = b.gep(ir.I8, pointer, ir.ConstInt(ir.I64, int64(at)))
	}
	b.emit(ir.Store(v, b.typed(pointer, v.Type()), align))
}

// unpack stores a run of a vector's lanes side by side as 32-bit integers. Where some are left out,
// a backend narrows what made the vector.
func (b *builder) unpack(v *ir.Value) {
	t := v.Type()
	ints, extend := t.WithScalar(ir.IntType(t.Elem().Bits())), oneOf(b.Choices, ir.OpZExt, ir.OpZExt, ir.OpSExt)
	if ints != t {
		v = b.emit(ir.NewValue(ir.OpBitCast, ints, v))
	}
	first, count := b.below(t.Len()), t.Len()
	if b.oneIn(2) && count > 2 {
		count = b.between(2, count-1)
		first = b.below(t.Len() - count + 1)
	}
	b.outSize += 4 * uint64(b.below(2))
	defer func() { b.outSize += 4 * uint64(b.below(2)) }() // so that some runs are stored alone, and some with other results
	for i := range count {
		lane := ir.ConstInt(ir.I32, int64((first+i)%t.Len()))
		b.observe(b.resize(b.emit(ir.NewValue(ir.OpExtractElement, ints.Elem(), v, lane)), ir.I32, extend))
	}
}
