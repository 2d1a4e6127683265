package mutate

import (
	"math"
	"slices"

	"github.com/irsift/irsift/compiler/ir"
)

// This file splices. It picks an instruction of the donor, copies it and its operands to a small depth,
// and puts the copy in place of an operand here. The first leaf that is no constant becomes the old
// operand, and the others become values of this function. Conversions make the types meet.

// isPortable reports whether v computes a number from numbers, and cannot trap.
func isPortable(v *ir.Value) bool {
	if !v.IsLocal() || v.Op() == ir.OpParam || freeOperands(v) == nil || !isNumeric(v.Type()) {
		return false
	}
	if v.Op().IsDivision() && !v.Arg(1).IsConst() {
		return false
	}
	return !slices.ContainsFunc(operandsOf(v), func(arg *ir.Value) bool { return !isNumeric(arg.Type()) || holdsAddress(arg) })
}

func operandsOf(v *ir.Value) []*ir.Value {
	if v.Op() == ir.OpCall {
		return v.CallArgs()
	}
	return v.Args()
}

func holdsAddress(v *ir.Value) bool {
	return v.IsConst() && (v.Op() == ir.OpGlobal || slices.ContainsFunc(v.Args(), holdsAddress))
}

// splice puts an expression of the donor between an operand and its use.
func (u *mutator) splice() bool {
	i, from := u.freeOperand(), pick(u, u.donor.Funcs())
	roots := slices.DeleteFunc(slices.Collect(from.Instrs()), func(v *ir.Value) bool { return !isPortable(v) })
	if i < 0 || len(roots) == 0 {
		return false
	}
	root := pick(u, roots)
	g := &graft{mutator: u, old: u.at.Arg(i), copies: map[*ir.Value]*ir.Value{}}
	if u.IntN(4) > 0 && isLanewise(root) {
		g.chooseTypes(operandsOf(root)[len(operandsOf(root))/2].Type().Scalar())
	}
	u.at.SetArg(i, u.convert(g.copy(root, 2+u.IntN(4)), g.old.Type()))
	return true
}

// graft copies an expression. It may give it other types, as what made a compiler
// do something rare at one type often makes it do something new at another.
type graft struct {
	*mutator
	old    *ir.Value
	copies map[*ir.Value]*ir.Value
	// If to is not nil, it stands for the scalar from, and gives every value its lanes.
	from, to *ir.Type
}

func (g *graft) chooseTypes(from *ir.Type) {
	g.from, g.to = from, from
	if from.IsInt() && from != ir.I1 {
		g.to = ir.IntType(pick(g.mutator, []int{8, 16, 32, 64, 8, 16, 32, 64, 128, 2 + g.IntN(62)}))
	}
	if g.IntN(2) == 0 {
		g.to = ir.VectorType(pick(g.mutator, []int{2, 4, 4, 8, 3}), g.to)
	}
}

func (g *graft) typ(t *ir.Type) *ir.Type {
	switch {
	case g.to == nil:
		return t
	case t.Scalar() == g.from:
		return g.to
	}
	return g.to.WithScalar(t.Scalar())
}

func isLanewise(v *ir.Value) bool {
	if v.Op() == ir.OpCall {
		return rowOf(v).Lanewise
	}
	return v.Op() != ir.OpBitCast && v.Op() != ir.OpShuffleVector && v.Op() != ir.OpInsertElement && operandsOf(v)[0].Type().Len() == v.Type().Len()
}

// fits reports whether an instruction is still valid with the new types.
func (g *graft) fits(v *ir.Value) bool {
	if g.to == nil {
		return true
	}
	from, to := g.typ(operandsOf(v)[0].Type()).Scalar().Bits(), g.typ(v.Type()).Scalar().Bits()
	switch v.Op() {
	case ir.OpZExt, ir.OpSExt:
		return from < to
	case ir.OpTrunc:
		return from > to
	}
	return isLanewise(v) && !v.Type().IsAggregate()
}

func (g *graft) copy(v *ir.Value, depth int) *ir.Value {
	switch {
	case g.copies[v] != nil:
	case depth > 0 && isPortable(v) && g.fits(v):
		g.copies[v] = g.instruction(v, depth)
	case len(g.copies) == 0: // so that what was used still matters
		g.copies[v] = g.convert(g.old, g.typ(v.Type()))
	default:
		g.copies[v] = g.valueOf(g.typ(v.Type()))
	}
	return g.copies[v]
}

func (g *graft) instruction(v *ir.Value, depth int) *ir.Value {
	t, args := g.typ(v.Type()), slices.Clone(operandsOf(v))
	for i, arg := range args {
		if !arg.IsConst() {
			args[i] = g.copy(arg, depth-1)
		} else if !isLiteral(v, i) {
			args[i] = g.operand(v, i, arg)
		}
	}
	if v.Op() == ir.OpCall {
		return g.add(rowOf(v).Call(g.module, g.dialect, t, args...))
	}
	copied := v.Copy()
	copied.SetType(t)
	copied.SetAttachments(nil)
	copied.SetArgs(args...)
	copied.SetFlags(v.Flags() & g.dialect.Flags(v.Op()))
	return g.add(copied)
}

// operand gives a constant its new type, and keeps a shift in range and a divisor safe.
func (g *graft) operand(v *ir.Value, i int, c *ir.Value) *ir.Value {
	t := g.typ(c.Type())
	if t == c.Type() {
		return c
	}
	if c.Type().IsVector() {
		c = c.Member(0)
	}
	switch width := int64(t.Scalar().Bits()); {
	case c == nil: // an expression has no lanes to take
		return ir.Zero(t)
	case c.Op() != ir.OpInt && t.IsVector():
		return ir.Splat(t, c)
	case c.Op() != ir.OpInt:
		return c
	case i == 1 && v.Op().IsShift():
		return ir.ConstInt(t, min(c.Int()&math.MaxInt16, width-1))
	case i == 1 && v.Op().IsDivision():
		return ir.ConstInt(t, max(c.Int()&(1<<(min(width, 63)-1)-1), 1))
	}
	return ir.ConstInt(t, c.Int())
}

// convert makes a number of any type from one of any other.
func (u *mutator) convert(x *ir.Value, t *ir.Type) *ir.Value {
	cast := func(op ir.Op, to *ir.Type) {
		if to = x.Type().WithScalar(to); to != x.Type() {
			x = u.add(ir.NewValue(op, to, x))
		}
	}
	lane := func(t *ir.Type) *ir.Value { return ir.ConstInt(ir.I32, int64(u.IntN(t.Len()))) }
	if from := x.Type(); from.IsVector() && from.Len() != t.Len() {
		x = u.add(ir.NewValue(ir.OpExtractElement, from.Elem(), x, lane(from)))
	}
	if from, to := x.Type().Scalar(), t.Scalar(); from != to {
		if cast(ir.OpBitCast, ir.IntType(from.Bits())); to.Bits() < from.Bits() {
			cast(ir.OpTrunc, ir.IntType(to.Bits()))
		}
		if cast(pick(u, []ir.Op{ir.OpZExt, ir.OpSExt}), ir.IntType(to.Bits())); to.IsFloat() {
			cast(ir.OpSIToFP, to)
		}
	}
	if x.Type() != t {
		return u.add(ir.NewValue(ir.OpInsertElement, t, u.constant(t, ir.Zero(t)), x, lane(t)))
	}
	return x
}
