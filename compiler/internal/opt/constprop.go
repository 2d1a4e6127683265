package opt

import (
	"math/big"

	"github.com/irsift/irsift/compiler/internal/fault"
	"github.com/irsift/irsift/compiler/ir"
)

// ConstProp folds instructions whose operands are constants, and phis that have
// only one value.
func ConstProp(c *Context, f *ir.Func) bool {
	return c.rewrite(f, func(r *rewriter, v *ir.Value) *ir.Value { return r.fold(v) })
}

// intOf returns the value, as signed, of a constant of at most 64 bits that is
// the same in all lanes.
func intOf(v *ir.Value) (int64, bool) {
	lane := v.SplatLane()
	if lane == nil || lane.Op() != ir.OpInt || lane.Type().Bits() > 64 {
		return 0, false
	}
	return lane.Int(), true
}

func isInt(v *ir.Value, n int64) bool {
	value, ok := intOf(v)
	return ok && value == n
}

func (c *Context) fold(v *ir.Value) *ir.Value {
	switch op, args := v.Op(), v.Args(); {
	case op == ir.OpPhi:
		return onlyValue(v)
	case op == ir.OpSelect && isInt(args[0], -1):
		return args[1]
	case op == ir.OpSelect && isInt(args[0], 0):
		return args[2]
	case op == ir.OpExtractElement && args[1].IsUint() && args[1].Uint() < uint64(args[0].Type().Len()):
		return args[0].Member(int(args[1].Uint()))
	case op == ir.OpExtractValue && len(v.Indices()) == 1:
		return args[0].Member(v.Indices()[0])
	case op == ir.OpFreeze && args[0].Op() == ir.OpInt:
		return args[0]
	case op.Class() == ir.ClassIntBinary || op == ir.OpICmp || op == ir.OpTrunc || op == ir.OpZExt || op == ir.OpSExt:
		return c.foldLanes(v, args[0], args[len(args)-1])
	}
	return nil
}

// onlyValue relies on every block being reachable: a value that comes along all
// edges then dominates the phi.
func onlyValue(phi *ir.Value) (only *ir.Value) {
	for _, arg := range phi.Args() {
		switch {
		case arg == phi:
		case only == nil:
			only = arg
		case !ir.Same(arg, only):
			return nil
		}
	}
	return only
}

func (c *Context) foldLanes(v, x, y *ir.Value) *ir.Value {
	if !x.IsConst() || !y.IsConst() {
		return nil
	}
	if !v.Type().IsVector() {
		return c.foldScalar(v, x, y)
	}
	lanes := make([]*ir.Value, v.Type().Len())
	for i := range lanes {
		if lanes[i] = c.foldScalar(v, x.Member(i), y.Member(i)); lanes[i] == nil {
			return nil
		}
	}
	return ir.NewConst(ir.OpAggregate, v.Type(), lanes...)
}

func signed(c *ir.Value) *big.Int {
	n, width := c.Big(), c.Type().Bits()
	if n.Bit(width-1) != 0 {
		n.Sub(n, new(big.Int).Lsh(big.NewInt(1), uint(width)))
	}
	return n
}

var folders = map[ir.Op]func(z, x, y *big.Int) *big.Int{
	ir.OpAdd: (*big.Int).Add, ir.OpSub: (*big.Int).Sub, ir.OpMul: (*big.Int).Mul,
	ir.OpUDiv: (*big.Int).Div, ir.OpURem: (*big.Int).Mod, ir.OpSDiv: (*big.Int).Quo, ir.OpSRem: (*big.Int).Rem,
	ir.OpAnd: (*big.Int).And, ir.OpOr: (*big.Int).Or, ir.OpXor: (*big.Int).Xor,
}

// orderings says whether a predicate holds for less, equal and greater.
var orderings = map[ir.Pred][3]bool{
	ir.EQ: {false, true, false}, ir.NE: {true, false, true},
	ir.ULT: {true, false, false}, ir.ULE: {true, true, false}, ir.UGT: {false, false, true}, ir.UGE: {false, true, true},
	ir.SLT: {true, false, false}, ir.SLE: {true, true, false}, ir.SGT: {false, false, true}, ir.SGE: {false, true, true},
}

// foldScalar ignores the poison flags: a value always refines poison.
func (c *Context) foldScalar(v, left, right *ir.Value) *ir.Value {
	if left == nil || right == nil || left.Op() != ir.OpInt || right.Op() != ir.OpInt {
		return nil
	}
	op, t := v.Op(), v.Type().Scalar()
	x, y := left.Big(), right.Big()
	if op == ir.OpSDiv || op == ir.OpSRem || op == ir.OpSExt || op == ir.OpAShr || op == ir.OpICmp && v.Pred().IsSigned() {
		x, y = signed(left), signed(right)
	}
	switch {
	case op == ir.OpICmp:
		return boolean(t, orderings[v.Pred()][x.Cmp(y)+1])
	case op.IsDivision() && y.Sign() == 0:
		return nil
	case op.IsShift() && (!right.IsUint() || right.Uint() >= uint64(t.Bits())):
		return ir.Poison(t)
	case op == ir.OpShl:
		x.Lsh(x, uint(right.Uint()))
	case op.IsShift():
		x.Rsh(x, uint(right.Uint()))
	case op == ir.OpSRem && c.has(fault.FoldSRemSign):
		x.Mod(x, y)
	case op.IsBinary():
		folders[op](x, x, y)
	}
	return ir.ConstBig(t, x)
}

func boolean(t *ir.Type, value bool) *ir.Value {
	if value {
		return ir.ConstInt(t, 1)
	}
	return ir.Zero(t)
}
