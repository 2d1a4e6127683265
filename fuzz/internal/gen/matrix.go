package gen

import "github.com/irsift/irsift/compiler/ir"

// This file has the vector intrinsics that passes lower or combine before a backend sees them.

// matrix multiplies and transposes small matrices, and may keep them in memory.
func (b *builder) matrix() {
	lane := oneOf(b.Choices, ir.I32, storable(b.scalarInt()))
	rows, inner, columns := b.between(1, 4), b.between(1, 4), b.between(1, 4)
	number := func(n int) *ir.Value { return ir.ConstInt(ir.I32, int64(n)) }
	for _, n := range []int{rows * inner, inner * columns, rows * columns} {
		if !b.allows(ir.VectorType(n, lane)) || !b.mayCall("matrix.multiply") || !b.mayCall("matrix.transpose") {
			return
		}
	}
	inMemory := func(t *ir.Type) region {
		r := b.place(ir.ArrayType(uint64(t.Len()), lane), true)
		r.typ, r.align = t, b.layout.Align(lane)
		return r
	}
	transposed := func(x *ir.Value, rows, columns int) *ir.Value {
		return b.intrinsic("matrix.transpose", x.Type(), x, number(rows), number(columns))
	}
	factor := func(rows, columns int) *ir.Value {
		t := ir.VectorType(rows*columns, lane)
		x := oneOf(b.Choices, b.input, func(t *ir.Type) *ir.Value { return b.loadElement(inMemory(t)) })(t)
		if b.oneIn(3) {
			return transposed(x, columns, rows)
		}
		return x
	}
	t := ir.VectorType(rows*columns, lane)
	to := inMemory(t)
	product := b.intrinsic("matrix.multiply", t, factor(rows, inner), factor(inner, columns), number(rows), number(inner), number(columns))
	if b.oneIn(3) {
		product = b.binary(oneOf(b.Choices, ir.OpAdd, ir.OpMul), product, b.operand(t))
	}
	if b.oneIn(3) {
		product = transposed(product, rows, columns)
	}
	b.storeElement(to, product)
	b.offer(b.loadElement(to))
}

var predicatedOperations = []string{"add", "sub", "mul", "and", "or", "xor"}

// predicated computes some lanes, by a mask and a count, and merges them with others.
func (b *builder) predicated() {
	t, name := b.vectorType().WithScalar(storable(b.scalarInt())), "vp."+pick(b.Choices, predicatedOperations)
	if b.config.Dialect < 15 || !b.mayCall(name) || !b.mayCall("vp.merge") || !b.mayCall("vp.reduce.add") {
		return
	}
	mask, count := oneOf(b.Choices, b.condition(t), ir.ConstInt(t.WithScalar(ir.I1), 1)), b.within(ir.I32, 0, t.Len())
	x, y := b.variable(t), b.operand(t)
	if b.oneIn(3) {
		x, y = b.splat(b.variable(t.Elem()), t), b.splat(b.variable(t.Elem()), t)
	}
	if v := b.intrinsic(name, t, x, y, mask, count); b.oneIn(2) {
		b.offer(b.intrinsic("vp.merge", t, mask, v, b.operand(t), count))
	} else {
		b.offer(b.intrinsic("vp.reduce.add", t.Elem(), b.operand(t.Elem()), v, mask, count))
	}
}

// rearrangement moves lanes by the intrinsics that stand for shuffles.
func (b *builder) rearrangement() {
	x := b.someVector()
	t, name := x.Type(), oneOf(b.Choices, "vector.reverse", "vector.interleave2", "vector.deinterleave2", "vector.extract", "vector.insert")
	half, double := ir.VectorType(max(t.Len()/2, 1), t.Elem()), ir.VectorType(2*t.Len(), t.Elem())
	if b.config.Dialect < 19 || !b.mayCall(name) || t.Len()%2 != 0 || !b.allows(half) {
		return
	}
	at := ir.ConstInt(ir.I64, int64(b.below(2)*half.Len()))
	switch name {
	case "vector.reverse":
		x = b.formula(t, b.intrinsic(name, t, x), b.intrinsic(name, t, b.variable(t)))
		b.offer(oneOf(b.Choices, x, b.intrinsic(name, t, x)))
	case "vector.interleave2":
		b.offer(b.oneLane(b.intrinsic(name, double, x, b.operand(t))))
	case "vector.deinterleave2":
		b.offerMembers(b.intrinsic(name, ir.StructType([]*ir.Type{half, half}, false), x))
	case "vector.extract":
		b.offer(b.intrinsic(name, half, x, at))
	default:
		b.offer(b.intrinsic(name, t, x, b.operand(half), at))
	}
}
