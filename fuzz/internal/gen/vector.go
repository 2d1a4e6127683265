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
	if x.Type().Elem().IsInt() && b.oneIn(2) {
		return b.intrinsic("vector.reduce."+oneOf(b.Choices, "add", "xor"), x.Type(), x.Type().Elem(), x)
	}
	return b.extract(x)
}

// spread returns a vector that depends on a scalar.
func (b *builder) spread(lane *ir.Value, t *ir.Type) *ir.Value {
	if !b.oneIn(3) {
		return b.insert(b.constant(t), lane)
	}
	first := b.emit(ir.NewValue(ir.OpInsertElement, t, ir.Poison(t), lane, ir.Zero(ir.I32)))
	return b.emit(ir.NewValue(ir.OpShuffleVector, t, first, ir.Poison(t), ir.Zero(t.WithScalar(ir.I32))))
}

func (b *builder) laneAccess() {
	x := b.someVector()
	if b.oneIn(2) {
		b.offer(b.extract(x))
	} else {
		b.offer(b.insert(x, b.operand(x.Type().Elem())))
	}
}

func (b *builder) shuffle() {
	x := b.someVector()
	t := x.Type()
	y, sources := ir.Poison(t), t.Len()
	if b.oneIn(2) {
		y, sources = b.operand(t), 2*t.Len()
	}
	n := oneOf(b.Choices, t.Len(), t.Len(), b.laneCount())
	start, stride, scrambled := b.below(sources), oneOf(b.Choices, 1, 2, sources-1, t.Len()+1), b.oneIn(2)
	mask := make([]*ir.Value, n)
	for i := range mask {
		if scrambled {
			start = b.below(sources)
		}
		mask[i] = ir.ConstInt(ir.I32, int64((start+i*stride)%sources))
	}
	b.offer(b.emit(ir.NewValue(ir.OpShuffleVector, ir.VectorType(n, t.Elem()), x, y, ir.NewConst(ir.OpAggregate, ir.VectorType(n, ir.I32), mask...))))
}

func (b *builder) reduction() {
	x := b.someVector()
	t := x.Type()
	if t.Elem().IsFloat() {
		b.offer(b.intrinsic("vector.reduce."+oneOf(b.Choices, "fadd", "fmul"), t, t.Elem(), b.operand(t.Elem()), x))
		return
	}
	name := oneOf(b.Choices, "add", "mul", "and", "or", "xor", "smin", "smax", "umin", "umax")
	b.offer(b.intrinsic("vector.reduce."+name, t, t.Elem(), x))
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
