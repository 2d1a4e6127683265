package mutate

import (
	"slices"

	"github.com/irsift/irsift/compiler/ir"
)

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
	old, copies := u.at.Arg(i), map[*ir.Value]*ir.Value{}
	var graft func(v *ir.Value, depth int) *ir.Value
	graft = func(v *ir.Value, depth int) *ir.Value {
		switch {
		case v.IsConst():
			return v
		case copies[v] != nil:
		case depth > 0 && isPortable(v):
			copies[v] = u.copyOf(v, func(arg *ir.Value) *ir.Value { return graft(arg, depth-1) })
		case len(copies) == 0: // so that what was used still matters
			copies[v] = u.convert(old, v.Type())
		default:
			copies[v] = u.valueOf(v.Type())
		}
		return copies[v]
	}
	u.at.SetArg(i, u.convert(graft(pick(u, roots), 2+u.IntN(3)), old.Type()))
	return true
}

func (u *mutator) copyOf(v *ir.Value, operand func(*ir.Value) *ir.Value) *ir.Value {
	args := slices.Clone(operandsOf(v))
	for i, arg := range args {
		args[i] = operand(arg)
	}
	if v.Op() == ir.OpCall {
		return u.add(u.module.CallIntrinsic(v.Intrinsic(), []*ir.Type{args[0].Type()}, v.Type(), args...))
	}
	copied := v.Copy()
	copied.SetArgs(args...)
	copied.SetFlags(v.Flags() & u.dialect.Flags(v.Op()))
	return u.add(copied)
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
