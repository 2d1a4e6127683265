package gen

import (
	"slices"

	"github.com/irsift/irsift/compiler/ir"
)

// This file works on runs of elements, in a loop or unrolled: the food of
// vectorisers, and of the passes that merge accesses.

// run is n elements of raw memory, at a stride that may be negative, or less than their size.
type run struct {
	first  region
	stride int // in bytes
}

// newRun finds or makes memory for a run of n elements of type t.
func (b *builder) newRun(t *ir.Type, n int, writable bool) run {
	size := int(b.layout.StoreSize(t))
	stride := oneOf(b.Choices, size, size, size, size, size, -size, 2*size, 3*size, (size+1)/2)
	span := size + (n-1)*max(stride, -stride)
	whole := ir.ArrayType(uint64(span), ir.I8)
	var r region
	if b.out != nil && b.item == nil && b.buffers < mostBuffers && b.oneIn(2) {
		r = b.addBuffer(ir.ArrayType(uint64((span+size-1)/size+b.below(4)), t), true)
	} else {
		r = b.rawRegion(uint64(span), writable)
	}
	r = b.windowBy(r, whole, t)
	if r.typ = t; stride < 0 {
		r = b.at(r, span-size)
	}
	return run{r, stride}
}

// at moves a region by so many bytes.
func (b *builder) at(r region, offset int) region {
	if unit := oneOf(b.Choices, r.typ, ir.I8); offset != 0 {
		if offset%int(b.layout.Size(unit)) != 0 {
			unit = ir.I8
		}
		r.pointer = b.gep(unit, r.pointer, ir.ConstInt(ir.I64, int64(offset/int(b.layout.Size(unit)))))
		r.align = alignAt(r.align, uint64(offset))
	}
	return r
}

// element returns the element of a run that a counter has come to.
func (b *builder) element(r run, counter *ir.Value) region {
	unit, part := r.first.typ, r.first
	if r.stride%int(b.layout.Size(unit)) != 0 {
		unit = ir.I8
	}
	if step := r.stride / int(b.layout.Size(unit)); step != 1 {
		counter = b.binaryInt(ir.OpMul, counter, step)
	}
	part.pointer, part.align = b.gep(unit, part.pointer, counter), alignAt(part.align, uint64(r.stride))
	return part
}

// kernel is what is done to each element: a term over the elements of some runs.
type kernel struct {
	*expression
	term    *term
	t       *ir.Type
	sources []run
	combine *operation // of the results
}

var (
	intKernels   = parsed.list("x x (mul x y) (add x y) (abs (sub x y)) (select (sgt x y) x 0) (add x C) z")
	floatKernels = parsed.list("f (fmul f g) (fadd f g) (fabs (fsub f g)) (fmul f C) (fma f g h)")
	intFolds     = slices.Concat(operations["add"].members, operations["add"].members[:1], logic, operations["smin"].members)
	floatFolds   = slices.Concat(operations["fadd"].members[:3], operations["minnum"].members)
)

func (b *builder) newKernel(n int) *kernel {
	t := storable(b.scalarType())
	k := &kernel{expression: b.newGuardedExpression(t), t: t, term: pick(b.Choices, intKernels), combine: pick(b.Choices, intFolds)}
	if t.IsFloat() {
		k.term, k.combine = pick(b.Choices, floatKernels), pick(b.Choices, floatFolds)
	}
	if b.oneIn(2) {
		k.term = k.someTerm(t)
	}
	for range b.between(1, 2) {
		k.sources = append(k.sources, b.newRun(oneOf(b.Choices, t, t, storable(k.ints[1])), n, false))
	}
	return k
}

// compute applies the kernel to one element of each source.
func (k *kernel) compute(elementOf func(run) region) *ir.Value {
	elements := make([]*ir.Value, len(k.sources))
	for i, source := range k.sources {
		v := k.loadFrom(elementOf(source))
		if v.Type().IsInt() && k.t.IsInt() { // extended alike each time
			v = k.resize(v, k.t, [...]ir.Op{ir.OpZExt, ir.OpSExt}[len(k.sources)-1])
		}
		elements[i] = k.as(v, k.t)
	}
	return k.on(elements...)
}

// on applies the kernel to some values. Other variables keep theirs.
func (k *kernel) on(values ...*ir.Value) *ir.Value {
	variables := intVariables
	if k.t.IsFloat() {
		variables = floatVariables
	}
	k.known = slices.DeleteFunc(k.known, func(known binding) bool { return known.term.op != nil })
	for i, v := range values {
		k.bind(variables[i], v)
	}
	return k.as(k.build(k.term, k.t), k.t)
}

// length returns how long a run may be, as a GPU's buffers are small.
func (b *builder) length(wanted ...int) int {
	if n := pick(b.Choices, wanted); b.item == nil {
		return n
	}
	return pick(b.Choices, wanted[:len(wanted)/2])
}

// arrayLoop maps, folds or searches arrays.
func (b *builder) arrayLoop() {
	n := b.rounds(b.length(8, 4, 5, 16, 19, 32, 40, 48))
	if n < 2 {
		return
	}
	k, stores := b.newKernel(n), b.oneIn(2)
	var to run
	if stores {
		to = b.newRun(k.t, n, true)
	}
	b.counted(n, []*ir.Value{b.operand(k.t)}, func(l loop) []*ir.Value {
		defer b.silence()()
		v, sum := k.compute(func(r run) region { return b.element(r, l.counter) }), l.carried[0]
		test := func() *ir.Value { return b.anyCompare(v, oneOf(b.Choices, b.constant(k.t), sum)) }
		store := func() { b.storeTo(b.element(to, l.counter), oneOf(b.Choices, v, v, v, sum)) }
		switch way := b.below(8); {
		case way == 7:
			b.leaveUnless(test(), l.exit, []*ir.Value{b.as(l.counter, k.t)})
		case way == 6:
			sum = b.emit(ir.Select(test(), oneOf(b.Choices, v, b.as(l.counter, k.t), b.constant(k.t)), sum))
		case way == 5:
			sum = b.emit(ir.Select(test(), k.apply(k.combine, sum, v), sum))
		case way == 4 && stores:
			sum, v = v, k.apply(k.combine, sum, v) // with the element before
		case way >= 2 || !stores:
			sum = k.apply(k.combine, sum, v)
		}
		if stores && b.oneIn(4) {
			b.onlyIf(test(), store)
		} else if stores {
			store()
		}
		return []*ir.Value{sum}
	})
}

// order returns 0 to n-1, mostly in order.
func (g *generator) order(n int) []int {
	order := make([]int, n)
	for i := range order {
		order[i] = i
	}
	switch g.below(5) {
	case 3:
		slices.Reverse(order)
	case 4:
		i, j := g.below(n), g.below(n)
		order[i], order[j] = order[j], order[i]
	}
	return order
}

// unrolled does nearly the same to adjacent elements, and stores, folds or collects the results.
func (b *builder) unrolled() {
	n := oneOf(b.Choices, 4, 2, 4, 2, 3, 8)
	k, way := b.newKernel(n), b.below(4)
	k.noise = oneOf(b.Choices, 0, 24, 8)
	var to run
	if way < 2 {
		to = b.newRun(k.t, n, true)
	}
	order, results := b.order(n), make([]*ir.Value, n)
	store := func(i int) { b.storeTo(b.at(to.first, i*to.stride), results[i]) }
	for i, from := range order {
		if results[i] = k.compute(func(r run) region { return b.at(r.first, from*r.stride) }); way == 0 {
			store(i)
		}
		if b.oneIn(2) {
			k.draws = nil
		}
	}
	switch t := ir.VectorType(n, k.t); {
	case way == 0:
	case way == 1:
		for _, i := range b.order(n) {
			store(i)
		}
	case way == 2 && b.allows(t):
		b.offer(b.vectorOf(t, results))
	default:
		for _, v := range results[1:] {
			results[0] = k.apply(k.combine, results[0], v)
		}
		b.offer(results[0])
	}
}

// pieces reads a number from memory in parts, or writes it so, in any byte order.
func (b *builder) pieces() {
	t := oneOf(b.Choices, ir.I32, ir.I64, ir.I16)
	part := ir.IntType(min(oneOf(b.Choices, 8, 8, 16, 32), t.Bits()/2))
	n, stores := t.Bits()/part.Bits(), b.oneIn(2)
	if n > 2 && b.oneIn(4) {
		n--
	}
	r, whole := b.newRun(part, n, stores), b.operand(t)
	for i, place := range b.order(n) {
		switch at, shift := b.at(r.first, i*r.stride), place*part.Bits(); {
		case stores && whole.IsConst():
			b.storeTo(at, ir.ConstBits(part, whole.Uint()>>shift))
		case stores:
			b.storeTo(at, b.castTo(ir.OpTrunc, b.binaryInt(oneOf(b.Choices, ir.OpLShr, ir.OpLShr, ir.OpAShr), whole, shift), part))
		default:
			extend := ir.OpZExt
			if b.oneIn(12) {
				extend = ir.OpSExt
			}
			if piece := b.binaryInt(ir.OpShl, b.castTo(extend, b.loadFrom(at), t), shift); i == 0 {
				whole = piece
			} else {
				whole = b.binary(ir.OpOr, whole, piece)
			}
		}
		if b.oneIn(16) { // which may be in the way
			b.storeSome()
		}
	}
	if !stores {
		b.offer(whole)
	}
}
