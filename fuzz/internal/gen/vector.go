package gen

import "github.com/irsift/irsift/compiler/ir"

func (b *builder) laneIndex(t *ir.Type) *ir.Value {
	if b.oneIn(3) {
		return b.bounded(b.indexType(), t.Len())
	}
	return ir.ConstInt(ir.I32, int64(b.below(t.Len())))
}

func (b *builder) extract(x *ir.Value) *ir.Value {
	return b.emit(ir.NewValue(ir.OpExtractElement, x.Type().Elem(), x, b.laneIndex(x.Type())))
}

func (b *builder) insert(x, lane *ir.Value) *ir.Value {
	return b.emit(ir.NewValue(ir.OpInsertElement, x.Type(), x, lane, b.laneIndex(x.Type())))
}

// oneLane returns a scalar that depends on a vector.
func (b *builder) oneLane(x *ir.Value) *ir.Value {
	if name := oneOf(b.Choices, "vector.reduce.add", "vector.reduce.xor"); x.Type().Elem().IsInt() && b.oneIn(2) && b.mayCall(name) {
		return b.intrinsic(name, x.Type().Elem(), x)
	}
	return b.extract(x)
}

// spread returns a vector that depends on a scalar.
func (b *builder) spread(lane *ir.Value, t *ir.Type) *ir.Value {
	if !b.oneIn(3) {
		return b.insert(b.constant(t), lane)
	}
	return b.splat(lane, t)
}

func (b *builder) splat(lane *ir.Value, t *ir.Type) *ir.Value {
	first := b.emit(ir.NewValue(ir.OpInsertElement, t, ir.Poison(t), lane, ir.Zero(ir.I32)))
	return b.emit(ir.NewValue(ir.OpShuffleVector, t, first, ir.Poison(t), ir.Zero(t.WithScalar(ir.I32))))
}

func (b *builder) laneAccess() {
	x := b.someVector()
	switch way := b.below(3); {
	case way == 0:
		b.offer(b.extract(x))
	case way == 1 && x.Type().Elem().IsInt():
		b.scalarInVector(x.Type())
	default:
		b.offer(b.insert(x, b.operand(x.Type().Elem())))
	}
}

// neutral has the right operand with which an operation does nothing. Unoptimised code is full of those.
var neutral = map[ir.Op]int64{ir.OpAdd: 0, ir.OpSub: 0, ir.OpMul: 1, ir.OpAnd: -1, ir.OpOr: 0, ir.OpXor: 0}

// scalarInVector computes on a vector in which one lane is not constant, as SIMD code does for a scalar.
func (b *builder) scalarInVector(t *ir.Type) {
	lane, at := b.variable(t.Elem()), ir.ConstInt(ir.I32, int64(b.below(t.Len())))
	holding := func(x *ir.Value) *ir.Value { return b.emit(ir.NewValue(ir.OpInsertElement, t, b.constant(t), x, at)) }
	op, other := oneOf(b.Choices, ir.OpAdd, ir.OpSub, ir.OpMul, ir.OpAnd, ir.OpOr, ir.OpXor), b.constant(t)
	switch b.below(3) {
	case 0:
		other = holding(b.variable(t.Elem()))
	case 1:
		other = ir.Splat(t, ir.ConstInt(t.Elem(), neutral[op]))
	}
	b.offer(b.binary(op, holding(lane), other))
	if lane.IsLocal() && b.observable() && b.oneIn(2) {
		b.observe(lane)
	}
}

// poisonLane is the entry of a mask that selects nothing.
const poisonLane = -1

// shuffleMask returns n indices into so many vectors of a length, often in a pattern that hardware has.
func (g *generator) shuffleMask(n, length, sources int) []int {
	all := length * sources
	start, stride, way := g.below(all), oneOf(g.Choices, 1, 1, 2, 0, all-1, length+1), g.below(8)
	mask := make([]int, n)
	for i := range mask {
		switch way {
		case 0, 1:
			mask[i] = start + i*stride
		case 2: // each lane from its own place in either
			mask[i] = i%length + g.below(sources)*length
		case 3: // zip
			mask[i] = start&1*length/2 + i/2 + i%2*length
		case 4: // reversed, whole or in groups
			mask[i] = i ^ start
		case 5: // in order: a part, or both joined
			mask[i] = start/n*n + i
		default:
			mask[i] = g.below(all)
		}
		mask[i] %= all
	}
	return mask
}

func (b *builder) shuffleOf(x, y *ir.Value, mask []int) *ir.Value {
	lanes := make([]*ir.Value, len(mask))
	for i, lane := range mask {
		if lanes[i] = ir.ConstInt(ir.I32, int64(lane)); lane == poisonLane {
			lanes[i] = ir.Poison(ir.I32)
		}
	}
	t := ir.VectorType(len(mask), x.Type().Elem())
	return b.emit(ir.NewValue(ir.OpShuffleVector, t, x, y, ir.NewConst(ir.OpAggregate, t.WithScalar(ir.I32), lanes...)))
}

func (b *builder) shuffle() {
	x := b.someVector()
	t := x.Type()
	y, sources := ir.Poison(t), 1
	if b.oneIn(2) {
		y, sources = b.operand(t), 2
	}
	b.offer(b.shuffleOf(x, y, b.shuffleMask(oneOf(b.Choices, t.Len(), t.Len(), b.laneCount()), t.Len(), sources)))
}

func (b *builder) vectorOf(t *ir.Type, lanes []*ir.Value) *ir.Value {
	v := ir.Poison(t)
	for i, lane := range lanes {
		v = b.emit(ir.NewValue(ir.OpInsertElement, t, v, lane, ir.ConstInt(ir.I32, int64(i))))
	}
	return v
}

// reshape takes the same bits as other lanes, or as one number.
func (b *builder) reshape() {
	x := b.some(b.anyType())
	size, lane := x.Type().Bits(), oneOf(b.Choices, ir.I8, ir.I16, ir.I32, ir.I64, b.scalarType())
	t := ir.IntType(size)
	if n := size / lane.Bits(); size%lane.Bits() == 0 && n > 1 && n <= 16 {
		t = ir.VectorType(n, lane)
	}
	if t != x.Type() && t.Scalar().Bits() <= 128 && b.allows(t) {
		b.offer(b.castTo(ir.OpBitCast, b.definite(x), t))
	}
}

// leafPath returns a path to a scalar or vector in an aggregate.
func (b *builder) leafPath(t *ir.Type) (path []int) {
	for t.IsAggregate() {
		path = append(path, b.below(t.Len()))
		t = t.Member(path[len(path)-1])
	}
	return path
}

func (b *builder) aggregateOf(t *ir.Type) *ir.Value {
	v := b.constant(t)
	for range b.between(1, 3) {
		path := b.leafPath(t)
		v = b.emit(ir.InsertValue(v, b.variable(ir.PathType(t, path)), path...))
	}
	return v
}

func (b *builder) aggregate() {
	t := b.aggregateType(1)
	v := b.aggregateOf(t)
	if b.oneIn(2) {
		v = b.emit(ir.Select(b.condition(ir.I1), v, b.aggregateOf(t)))
	}
	b.offerMembers(v)
}

func (b *builder) offerMembers(v *ir.Value) {
	for range b.between(1, 2) {
		b.offer(b.emit(ir.ExtractValue(v, b.leafPath(v.Type())...)))
	}
}
