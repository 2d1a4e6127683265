package lower

import (
	"slices"

	"github.com/irsift/irsift/compiler/internal/fault"
	"github.com/irsift/irsift/compiler/ir"
)

// Scalarise splits vectors and aggregates into their scalars. They remain only
// as parameters and results, around the target's own intrinsics, and as pairs
// for the operations that the target packs.
func Scalarise(c *Context, f *ir.Func) bool {
	r := c.newRewriter(f)
	r.splitter = scalariser{}
	return r.run()
}

// scalariser remembers the scalars of each type.
type scalariser map[*ir.Type][]*ir.Type

func isComposite(t *ir.Type) bool { return t.IsVector() || t.IsAggregate() }

func (s scalariser) types(t *ir.Type) ([]*ir.Type, bool) {
	if !isComposite(t) {
		return nil, false
	}
	leaves, known := s[t]
	if !known {
		for i := range t.Len() {
			inner, splits := s.types(t.Member(i))
			if leaves = append(leaves, inner...); !splits {
				leaves = append(leaves, t.Member(i))
			}
		}
		s[t] = leaves
	}
	return leaves, true
}

func (s scalariser) count(t *ir.Type) int {
	if leaves, splits := s.types(t); splits {
		return len(leaves)
	}
	return 1
}

// span returns which of an aggregate's scalars lie at a path.
func (s scalariser) span(t *ir.Type, path []int) (from, to int) {
	for _, member := range path {
		for i := range member {
			from += s.count(t.Member(i))
		}
		t = t.Member(member)
	}
	return from, from + s.count(t)
}

func (s scalariser) explode(r *rewriter, v *ir.Value) (parts []*ir.Value) {
	t := v.Type()
	if !isComposite(t) {
		return []*ir.Value{v}
	}
	for i := range t.Len() {
		if t.IsVector() {
			parts = append(parts, r.Lane(v, i))
		} else {
			parts = append(parts, s.explode(r, r.Add(ir.ExtractValue(v, i)))...)
		}
	}
	return parts
}

func (s scalariser) join(r *rewriter, t *ir.Type, parts []*ir.Value) *ir.Value {
	switch {
	case t.IsVector():
		return r.Vector(parts...)
	case !t.IsAggregate():
		return parts[0]
	}
	v := ir.Undef(t)
	for i := range t.Len() {
		n := s.count(t.Member(i))
		v, parts = r.Add(ir.InsertValue(v, s.join(r, t.Member(i), parts[:n]), i)), parts[n:]
	}
	return v
}

func (s scalariser) lower(r *rewriter, v *ir.Value) ([]*ir.Value, bool) {
	switch op := v.Op(); {
	case op == ir.OpCall:
		return s.intrinsic(r, v)
	case op == ir.OpBitCast && v.Type().Len() != v.Arg(0).Type().Len():
		return r.repack(r.parts(v.Arg(0)), v.Type()), true
	case op == ir.OpExtractElement:
		return []*ir.Value{r.extract(r.parts(v.Arg(0)), v.Arg(1))}, true
	case op == ir.OpInsertElement:
		return r.insert(r.parts(v.Arg(0)), v.Arg(1), v.Arg(2)), true
	case op == ir.OpShuffleVector:
		return r.shuffle(r.parts(v.Arg(0)), r.parts(v.Arg(1)), v.Arg(2)), true
	case op == ir.OpExtractValue:
		from, to := s.span(v.Arg(0).Type(), v.Indices())
		return r.parts(v.Arg(0))[from:to], true
	case op == ir.OpInsertValue:
		from, to := s.span(v.Type(), v.Indices())
		return slices.Replace(slices.Clone(r.parts(v.Arg(0))), from, to, r.parts(v.Arg(1))...), true
	case op == ir.OpLoad:
		return r.loadParts(v.Type(), r.PlaceOf(v)), true
	case op == ir.OpStore:
		r.storeParts(v.Arg(0).Type(), r.parts(v.Arg(0)), r.PlaceOf(v))
		return nil, true
	case op.IsTerminator():
		return nil, false
	}
	return s.lanewise(r, v, v.Args(), func(t *ir.Type, args []*ir.Value) *ir.Value {
		lane := v.Copy()
		lane.SetType(t)
		lane.SetArgs(args...)
		return r.Add(lane)
	}), true
}

// lanewise builds an operation once for each scalar of its result, or for each
// pair if the target packs it. An operand that is a scalar serves them all.
func (s scalariser) lanewise(r *rewriter, v *ir.Value, operands []*ir.Value, build func(*ir.Type, []*ir.Value) *ir.Value) (parts []*ir.Value) {
	types, _ := s.types(v.Type())
	packs := r.Packs != nil && v.Type().IsVector() && r.Packs(v)
	split := make([][]*ir.Value, len(operands))
	for i, operand := range operands {
		split[i] = r.parts(operand)
	}
	for len(parts) < len(types) {
		at, t, args := len(parts), types[len(parts)], slices.Clone(operands)
		paired := packs && at+1 < len(types)
		for i, operand := range operands {
			switch {
			case !isComposite(operand.Type()):
			case paired:
				args[i] = r.Vector(split[i][at : at+2]...)
			default:
				args[i] = split[i][at]
			}
		}
		if paired {
			t = ir.VectorType(2, t)
		}
		parts = append(parts, s.explode(r, build(t, args))...)
	}
	return parts
}

// repack reads the bits of some lanes as the lanes of a t, the first one lowest.
func (b *Builder) repack(lanes []*ir.Value, t *ir.Type) []*ir.Value {
	from, to := lanes[0].Type().Bits(), t.Scalar().Bits()
	parts := make([]*ir.Value, max(t.Len(), 1))
	for i := range parts {
		x := ir.Zero(ir.IntType(to))
		for bit := i * to; bit < (i+1)*to; bit += from - bit%from {
			x = b.Deposit(x, b.Field(b.Bits(lanes[bit/from]), bit%from, x.Type()), bit-i*to)
		}
		parts[i] = b.FromBits(x, t.Scalar())
	}
	return parts
}

func (b *Builder) shuffle(first, second []*ir.Value, mask *ir.Value) []*ir.Value {
	parts, secondStart := make([]*ir.Value, mask.Type().Len()), len(first)
	if b.Faults.Has(fault.ShuffleSecondOperand) {
		secondStart = min(len(parts), secondStart)
	}
	for i := range parts {
		switch n := mask.Member(i); {
		case !n.IsUint():
			parts[i] = ir.Undef(first[0].Type())
		case int(n.Uint()) < len(first):
			parts[i] = first[n.Uint()]
		default:
			parts[i] = second[(int(n.Uint())-secondStart)%len(second)]
		}
	}
	return parts
}

// throughStack reports whether to index these lanes in memory.
func (b *Builder) throughStack(lanes []*ir.Value, index *ir.Value) bool {
	return len(lanes) > b.SelectedLanes && !index.IsConst()
}

// onStack stores lanes in an array, and returns it and the place of one. An index
// that is out of range gives only poison, so it must not reach other memory.
func (b *Builder) onStack(lanes []*ir.Value, index *ir.Value) (array *ir.Type, first, indexed Place) {
	t := lanes[0].Type()
	array = ir.ArrayType(uint64(len(lanes)), t)
	first = b.Temporary(array)
	b.storeParts(array, lanes, first)
	index = b.Call("umin", b.Resize(ir.OpZExt, index, ir.I32), Int32(len(lanes)-1))
	return array, first, Place{Pointer: b.Add(ir.GEP(array, 0, first.Pointer, ir.Zero(ir.I32), index)), Align: first.Align}
}

func (b *Builder) extract(lanes []*ir.Value, index *ir.Value) *ir.Value {
	switch {
	case index.IsConst():
		return lanes[min(index.Uint(), uint64(len(lanes)-1))]
	case b.throughStack(lanes, index):
		_, _, indexed := b.onStack(lanes, index)
		return b.Load(lanes[0].Type(), indexed)
	}
	x, index := lanes[0], b.Resize(ir.OpZExt, index, ir.I32)
	for i := 1; i < len(lanes); i++ {
		x = b.Select(b.CmpInt(ir.EQ, index, i), lanes[i], x)
	}
	return x
}

func (b *Builder) insert(lanes []*ir.Value, x, index *ir.Value) []*ir.Value {
	if b.throughStack(lanes, index) {
		array, first, indexed := b.onStack(lanes, index)
		b.Store(x, indexed)
		return b.loadParts(array, first)
	}
	parts := slices.Clone(lanes)
	if index.IsConst() {
		parts[min(index.Uint(), uint64(len(lanes)-1))] = x
		return parts
	}
	index = b.Resize(ir.OpZExt, index, ir.I32)
	for i, old := range lanes {
		parts[i] = b.Select(b.CmpInt(ir.EQ, index, i), x, old)
	}
	return parts
}

// eachStored visits what a t is accessed as: its scalars, except that a vector
// whose lanes are not whole bytes comes as one.
func (b *Builder) eachStored(t *ir.Type, offset uint64, visit func(t *ir.Type, offset uint64)) {
	switch {
	case t.IsAggregate():
		for i := range t.Len() {
			b.eachStored(t.Member(i), offset+b.Layout.Offset(t, i), visit)
		}
	case t.IsVector() && b.Layout.Bits(t.Elem())%8 == 0:
		for i := range t.Len() {
			visit(t.Elem(), offset+uint64(i)*b.Layout.StoreSize(t.Elem()))
		}
	case t.IsVector() && t.Bits() > widestInt:
		Refuse(t.String(), " in memory")
	default:
		visit(t, offset)
	}
}

func (b *Builder) loadParts(t *ir.Type, p Place) (parts []*ir.Value) {
	b.eachStored(t, 0, func(t *ir.Type, offset uint64) {
		if t.IsVector() {
			parts = append(parts, b.repack([]*ir.Value{b.Load(ir.IntType(t.Bits()), b.At(p, offset))}, t)...)
		} else {
			parts = append(parts, b.Load(t, b.At(p, offset)))
		}
	})
	return parts
}

func (b *Builder) storeParts(t *ir.Type, parts []*ir.Value, p Place) {
	b.eachStored(t, 0, func(t *ir.Type, offset uint64) {
		x, n := parts[0], max(t.Len(), 1)
		if t.IsVector() {
			x = b.repack(parts[:n], ir.IntType(t.Bits()))[0]
		}
		if parts = parts[n:]; !x.IsUndefOrPoison() { // whatever is there will do
			b.Store(x, b.At(p, offset))
		}
	})
}
