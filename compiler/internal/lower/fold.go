package lower

import (
	"math/big"

	"github.com/irsift/irsift/compiler/ir"
)

// fold returns a constant or an operand that an instruction equals, or nil. It
// knows only what expansions leave behind when an operand is constant.
func fold(v *ir.Value) *ir.Value {
	switch op := v.Op(); {
	case op.Class() == ir.ClassIntBinary:
		return foldBinary(op, v.Arg(0), v.Arg(1))
	case op.Class() == ir.ClassCast:
		return foldCast(op, v.Arg(0), v.Type())
	case op == ir.OpICmp && v.Arg(0).IsUint() && v.Arg(1).IsUint():
		return foldCompare(v.Pred(), v.Arg(0).Uint(), v.Arg(1).Uint())
	case op == ir.OpSelect && v.Arg(0).Op() == ir.OpInt:
		return v.Arg(2 - int(v.Arg(0).Uint()))
	case op == ir.OpSelect && ir.Same(v.Arg(1), v.Arg(2)):
		return v.Arg(1)
	case op == ir.OpExtractElement && v.Arg(1).IsUint() && v.Arg(1).Uint() < uint64(v.Arg(0).Type().Len()):
		return v.Arg(0).Member(int(v.Arg(1).Uint()))
	case op == ir.OpExtractValue && len(v.Indices()) == 1:
		return v.Arg(0).Member(v.Indices()[0])
	}
	return nil
}

var folds = map[ir.Op]func(x, y uint64) uint64{
	ir.OpAdd: func(x, y uint64) uint64 { return x + y }, ir.OpSub: func(x, y uint64) uint64 { return x - y },
	ir.OpMul: func(x, y uint64) uint64 { return x * y }, ir.OpAnd: func(x, y uint64) uint64 { return x & y },
	ir.OpOr: func(x, y uint64) uint64 { return x | y }, ir.OpXor: func(x, y uint64) uint64 { return x ^ y },
	ir.OpShl: func(x, y uint64) uint64 { return x << y }, ir.OpLShr: func(x, y uint64) uint64 { return x >> y },
}

func foldBinary(op ir.Op, x, y *ir.Value) *ir.Value {
	t := x.Type()
	if !t.IsInt() {
		return nil
	}
	if x.IsConst() && !y.IsConst() && op.IsCommutative() {
		x, y = y, x
	}
	switch {
	case op.IsDivision():
		return nil
	case y.IsZero() && (op == ir.OpAnd || op == ir.OpMul):
		return y
	case y.IsZero() || x.IsZero() && op.IsShift():
		return x
	case !y.IsUint() || t.Bits() > 64:
		return nil
	case x.IsUint() && op == ir.OpAShr:
		return ir.ConstInt(t, x.Int()>>y.Uint())
	case x.IsUint():
		return ir.ConstBits(t, folds[op](x.Uint(), y.Uint()))
	case op == ir.OpMul && y.Uint() == 1 || op == ir.OpAnd && y.Int() == -1:
		return x
	}
	return nil
}

func foldCompare(pred ir.Pred, x, y uint64) *ir.Value {
	holds, known := map[ir.Pred]bool{ir.EQ: x == y, ir.NE: x != y, ir.ULT: x < y, ir.UGE: x >= y}[pred]
	switch {
	case !known:
		return nil
	case holds:
		return ir.ConstInt(ir.I1, 1)
	}
	return ir.Zero(ir.I1)
}

func foldCast(op ir.Op, x *ir.Value, t *ir.Type) *ir.Value {
	number := x.Op() == ir.OpInt || x.Op() == ir.OpFloat
	switch {
	case number && (op == ir.OpTrunc || op == ir.OpZExt || op == ir.OpBitCast && !t.IsVector()):
		if x.Type().Bits() <= 64 {
			return ir.ConstBits(t, x.Uint())
		}
		return ir.ConstBig(t, x.Big())
	case number && op == ir.OpSExt && x.Type().Bits() <= 64:
		return ir.ConstBig(t, big.NewInt(x.Int()))
	case op == ir.OpTrunc && (x.Op() == ir.OpZExt || x.Op() == ir.OpSExt), op == ir.OpBitCast && x.Op() == op:
		if x.Arg(0).Type() == t {
			return x.Arg(0)
		}
	}
	return nil
}
