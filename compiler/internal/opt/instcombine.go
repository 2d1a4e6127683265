package opt

import (
	"math/bits"
	"slices"

	"github.com/irsift/irsift/compiler/internal/fault"
	"github.com/irsift/irsift/compiler/ir"
)

// combines lists the peephole rules of each operation, in the order tried.
var combines = map[ir.Op][]rule{
	ir.OpAdd:  {constantLast, neutral(0), addLeastInteger, reassociate},
	ir.OpSub:  {neutral(0), cancels, subtractConstant},
	ir.OpMul:  {constantLast, neutral(1), absorbing(0), reassociate, byPowerOfTwo},
	ir.OpUDiv: {neutral(1), byPowerOfTwo},
	ir.OpSDiv: {byPowerOfTwo},
	ir.OpURem: {byPowerOfTwo},
	ir.OpShl:  {neutral(0), mergeShifts},
	ir.OpLShr: {neutral(0), mergeShifts},
	ir.OpAShr: {neutral(0), mergeShifts},
	ir.OpAnd:  {constantLast, neutral(-1), absorbing(0), idempotent, reassociate},
	ir.OpOr:   {constantLast, neutral(0), absorbing(-1), idempotent, reassociate},
	ir.OpXor:  {constantLast, neutral(0), cancels, reassociate, invertCompare},

	ir.OpTrunc: {truncateExtension},
	ir.OpZExt:  {mergeExtensions},
	ir.OpSExt:  {mergeExtensions},
	ir.OpFNeg:  {negateTwice},

	ir.OpICmp:           {constantLast, compareSame},
	ir.OpSelect:         {sameArms, logicalAnd, selectMaskedLoad},
	ir.OpExtractElement: {extractInserted},
	ir.OpExtractValue:   {extractInserted},
}

// InstCombine applies peephole rules until none fits.
func InstCombine(c *Context, f *ir.Func) bool {
	return c.rewrite(f, func(r *rewriter, v *ir.Value) *ir.Value {
		now := r.fold(v)
		for _, apply := range combines[v.Op()] {
			if now != nil {
				break
			}
			now = apply(r, v)
		}
		return now
	})
}

func constantLast(_ *rewriter, v *ir.Value) *ir.Value {
	if !v.Arg(0).IsConst() || v.Arg(1).IsConst() {
		return nil
	}
	if v.SetArgs(v.Arg(1), v.Arg(0)); v.Op() == ir.OpICmp {
		v.SetPred(v.Pred().Swapped())
	}
	return v
}

func when(holds bool, v *ir.Value) *ir.Value {
	if holds {
		return v
	}
	return nil
}

func neutral(n int64) rule {
	return func(_ *rewriter, v *ir.Value) *ir.Value { return when(isInt(v.Arg(1), n), v.Arg(0)) }
}

func absorbing(n int64) rule {
	return func(_ *rewriter, v *ir.Value) *ir.Value { return when(isInt(v.Arg(1), n), v.Arg(1)) }
}

func idempotent(_ *rewriter, v *ir.Value) *ir.Value { return when(v.Arg(0) == v.Arg(1), v.Arg(0)) }

func sameArms(_ *rewriter, v *ir.Value) *ir.Value { return when(ir.Same(v.Arg(1), v.Arg(2)), v.Arg(1)) }

func cancels(_ *rewriter, v *ir.Value) *ir.Value {
	if v.Arg(0) != v.Arg(1) {
		return nil
	}
	return ir.Zero(v.Type())
}

func compareSame(_ *rewriter, v *ir.Value) *ir.Value {
	if v.Arg(0) != v.Arg(1) {
		return nil
	}
	return boolean(v.Type(), orderings[v.Pred()][1])
}

func subtractConstant(_ *rewriter, v *ir.Value) *ir.Value {
	n, ok := intOf(v.Arg(1))
	if !ok {
		return nil
	}
	return become(v, ir.OpAdd, 0, v.Arg(0), ir.ConstInt(v.Type(), -n))
}

// addLeastInteger knows that adding the sign bit only flips it.
func addLeastInteger(r *rewriter, v *ir.Value) *ir.Value {
	width := v.Type().Scalar().Bits()
	switch {
	case width == 1 || !isInt(v.Arg(1), -1<<(width-1)):
		return nil
	case r.has(fault.CombineLoop):
		return become(v, ir.OpSub, 0, v.Args()...)
	}
	return become(v, ir.OpXor, 0, v.Args()...)
}

func reassociate(r *rewriter, v *ir.Value) *ir.Value {
	inner := v.Arg(0)
	if inner.Op() != v.Op() || inner.IsConst() {
		return nil
	}
	folded := r.foldLanes(v, inner.Arg(1), v.Arg(1))
	if folded == nil {
		return nil
	}
	flags := v.Flags() & inner.Flags() & ir.NUW
	if r.has(fault.ReassociateKeepsNSW) && v.Op() == ir.OpAdd {
		flags |= v.Flags() & ir.NSW
	}
	return become(v, v.Op(), flags, inner.Arg(0), folded)
}

func byPowerOfTwo(r *rewriter, v *ir.Value) *ir.Value {
	n, ok := intOf(v.Arg(1))
	if !ok || n < 2 || n&(n-1) != 0 {
		return nil
	}
	x, log := v.Arg(0), ir.ConstInt(v.Type(), int64(bits.TrailingZeros64(uint64(n))))
	switch op := v.Op(); {
	case op == ir.OpMul:
		return become(v, ir.OpShl, v.Flags(), x, log)
	case op == ir.OpUDiv:
		return become(v, ir.OpLShr, v.Flags(), x, log)
	case op == ir.OpURem:
		return become(v, ir.OpAnd, 0, x, ir.ConstInt(v.Type(), n-1))
	case v.Flags().Has(ir.Exact) || r.has(fault.SDivToShift):
		return become(v, ir.OpAShr, v.Flags(), x, log)
	}
	return nil
}

func mergeShifts(_ *rewriter, v *ir.Value) *ir.Value {
	inner, width := v.Arg(0), int64(v.Type().Scalar().Bits())
	if inner.Op() != v.Op() {
		return nil
	}
	first, firstKnown := intOf(inner.Arg(1))
	second, secondKnown := intOf(v.Arg(1))
	switch {
	case !firstKnown || !secondKnown || min(first, second) < 0 || max(first, second) >= width:
		return nil
	case first+second >= width && v.Op() != ir.OpAShr:
		return ir.Zero(v.Type())
	}
	return become(v, v.Op(), 0, inner.Arg(0), ir.ConstInt(v.Type(), min(first+second, width-1)))
}

func invertCompare(r *rewriter, v *ir.Value) *ir.Value {
	compare := v.Arg(0)
	if !isInt(v.Arg(1), -1) || compare.Op() != ir.OpICmp && compare.Op() != ir.OpFCmp {
		return nil
	}
	return r.add(ir.Compare(compare.Pred().Inverse(), compare.Arg(0), compare.Arg(1)))
}

func isExtension(v *ir.Value) bool { return v.Op() == ir.OpZExt || v.Op() == ir.OpSExt }

func truncateExtension(_ *rewriter, v *ir.Value) *ir.Value {
	inner := v.Arg(0)
	if !isExtension(inner) && inner.Op() != ir.OpTrunc {
		return nil
	}
	switch x := inner.Arg(0); {
	case x.Type() == v.Type():
		return x
	case x.Type().Bits() > v.Type().Bits():
		return become(v, ir.OpTrunc, 0, x)
	default:
		return become(v, inner.Op(), 0, x)
	}
}

func mergeExtensions(_ *rewriter, v *ir.Value) *ir.Value {
	inner := v.Arg(0)
	if inner.Op() != ir.OpZExt && inner.Op() != v.Op() {
		return nil
	}
	return become(v, inner.Op(), 0, inner.Arg(0))
}

func negateTwice(_ *rewriter, v *ir.Value) *ir.Value {
	if v.Arg(0).Op() != ir.OpFNeg {
		return nil
	}
	return v.Arg(0).Arg(0)
}

// logicalAnd must freeze: the select hid poison in its arm, and an and does not.
func logicalAnd(r *rewriter, v *ir.Value) *ir.Value {
	cond, arm := v.Arg(0), v.Arg(1)
	if v.Type() != cond.Type() || !isInt(v.Arg(2), 0) {
		return nil
	}
	if !r.has(fault.SelectToAnd) {
		arm = r.add(ir.NewValue(ir.OpFreeze, arm.Type(), arm))
	}
	return become(v, ir.OpAnd, 0, cond, arm)
}

// selectMaskedLoad drops a select that zeroes only lanes which a masked load
// leaves alone, and has the load zero them:
//
//	select c, 0, (masked.load p, m, undef) → masked.load p, m, 0    if c and m are disjoint
func selectMaskedLoad(r *rewriter, v *ir.Value) *ir.Value {
	cond, load := v.Arg(0), v.Arg(2)
	if !v.Arg(1).IsZero() || load.IsConst() || load.Op() != ir.OpCall || load.Intrinsic() != "masked.load" {
		return nil
	}
	last := len(load.CallArgs())
	mask, passThrough := load.Arg(last-1), load.Arg(last)
	if !passThrough.IsUndefOrPoison() && !passThrough.IsZero() {
		return nil
	}
	if cond.Type() != mask.Type() && !r.has(fault.SelectMaskedLoad) {
		return nil
	}
	if !disjoint(cond, mask) {
		return nil
	}
	load.SetArg(last, v.Arg(1))
	return load
}

func disjoint(x, y *ir.Value) bool {
	assert(x.Type() == y.Type(), "both operands of an and have the same type")
	isNot := func(x, y *ir.Value) bool { return x.Op() == ir.OpXor && x.Arg(0) == y && isInt(x.Arg(1), -1) }
	isInverse := x.Op() == ir.OpICmp && y.Op() == ir.OpICmp && x.Pred() == y.Pred().Inverse() && slices.Equal(x.Args(), y.Args())
	return isInverse || isNot(x, y) || isNot(y, x)
}

func extractInserted(_ *rewriter, v *ir.Value) *ir.Value {
	switch from := v.Arg(0); {
	case from.Op() == ir.OpInsertValue && slices.Equal(from.Indices(), v.Indices()):
		return from.Arg(1)
	case from.Op() == ir.OpInsertElement && ir.Same(from.Arg(2), v.Arg(1)):
		return from.Arg(1)
	}
	return nil
}
