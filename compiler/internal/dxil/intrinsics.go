package dxil

import (
	"math"

	"github.com/irsift/irsift/compiler/internal/fault"
	"github.com/irsift/irsift/compiler/internal/lower"
	"github.com/irsift/irsift/compiler/ir"
)

// native reports whether an operation is an instruction of DXIL, or has a dx.op function.
func native(v *ir.Value) bool {
	t, from := v.Type(), v.Arg(len(v.Args())-1).Type()
	switch name := operation(v); {
	case v.Op() != ir.OpCall:
		return t.Bits() <= 64 && from.Bits() <= 64
	case name == "ctpop", name == "ctlz", name == "cttz", name == "bitreverse":
		return t == ir.I32
	default:
		return t != ir.I16 && arithmetic[name].takes(t)
	}
}

// Intrinsics expands each operation on scalars that DXIL lacks.
func Intrinsics(s *Shader, f *ir.Func) bool {
	return s.Rewrite(f, func(b *lower.Builder, v *ir.Value) *ir.Value {
		switch name, t := operation(v), v.Type(); {
		case name == "fma" && t != ir.Double:
			return narrowFMA(b, v.Arg(1), v.Arg(2), v.Arg(3))
		case name == "sqrt" && t == ir.Double:
			return doubleRoot(b, v.Arg(1))
		case t == ir.Double && (name == "rint" || name == "floor" || name == "ceil" || name == "trunc"):
			return s.roundDouble(b, name, v.Arg(1))
		}
		return lower.Lacking(b, v)
	})
}

func double(x float64) *ir.Value { return lower.FloatOf(ir.Double, x) }

// The layout of a double.
const fractionBits, exponentBias = 52, 1023

// roundDouble adds and subtracts 2^52, from where on doubles are whole.
func (s *Shader) roundDouble(b *lower.Builder, name string, x *ir.Value) *ir.Value {
	size, far := b.Call("fabs", x), double(1<<fractionBits)
	whole := b.Op(ir.OpFSub, b.Op(ir.OpFAdd, size, far), far)
	if name != "rint" {
		away := ir.Zero(ir.I1)
		if towards := map[string]ir.Pred{"floor": ir.FOLT, "ceil": ir.FOGT}; name != "trunc" {
			away = b.Cmp(towards[name], x, double(0))
		}
		below := b.Select(b.Cmp(ir.FOGT, whole, size), b.Op(ir.OpFSub, whole, double(1)), whole)
		whole = b.Select(b.Op(ir.OpAnd, away, b.Cmp(ir.FOLT, below, size)), b.Op(ir.OpFAdd, below, double(1)), below)
	}
	signed := b.Call("copysign", whole, x)
	if s.Faults.Has(fault.RoundLosesZeroSign) {
		signed = b.Op(ir.OpFAdd, signed, double(0))
	}
	return b.Select(b.Cmp(ir.FOLT, size, far), signed, x)
}

// narrowFMA has an exact product in a double. It rounds the sum to odd, so that the
// second rounding gives what one would.
func narrowFMA(b *lower.Builder, x, y, z *ir.Value) *ir.Value {
	widen := func(x *ir.Value) *ir.Value { return b.Cast(ir.OpFPExt, x, ir.Double) }
	minus := func(x, y *ir.Value) *ir.Value { return b.Op(ir.OpFSub, x, y) }
	product, addend := b.Op(ir.OpFMul, widen(x), widen(y)), widen(z)
	sum := b.Op(ir.OpFAdd, product, addend)
	part := minus(sum, product)
	lost := b.Op(ir.OpFAdd, minus(product, minus(sum, part)), minus(addend, part))
	tooLarge := b.Op(ir.OpXor, b.Cmp(ir.FOLT, lost, double(0)), b.Cmp(ir.FOLT, sum, double(0)))
	odd := b.OpInt(ir.OpOr, b.Op(ir.OpSub, b.Bits(sum), b.Cast(ir.OpZExt, tooLarge, ir.I64)), 1)
	return b.Cast(ir.OpFPTrunc, b.Select(b.Cmp(ir.FONE, lost, double(0)), b.FromBits(odd, ir.Double), sum), x.Type())
}

// doubleRoot finds the 53 bits of the root and one more, a bit in each round. No
// root lies halfway between two doubles, so that last bit says how to round.
func doubleRoot(b *lower.Builder, x *ir.Value) *ir.Value {
	const scaleBits = 108
	special := b.Select(b.Cmp(ir.FOGE, x, double(0)), x, double(math.NaN()))
	return b.When(b.Op(ir.OpAnd, b.Cmp(ir.FOGT, x, double(0)), b.Cmp(ir.FOLT, x, double(math.Inf(1)))), special, func() *ir.Value {
		tiny := b.Cmp(ir.FOLT, x, double(0x1p-1022))
		pattern := b.Bits(b.Select(tiny, b.Op(ir.OpFMul, x, double(1<<scaleBits)), x))
		exponent := b.OpInt(ir.OpAdd, b.OpInt(ir.OpLShr, pattern, fractionBits), exponentBias) // twice that of the root
		significand := b.OpInt(ir.OpOr, b.OpInt(ir.OpAnd, pattern, 1<<fractionBits-1), 1<<fractionBits)
		const rest, root, bit = 0, 1, 2
		last := b.Repeat(func(s []*ir.Value) *ir.Value {
			trial := b.Op(ir.OpAdd, b.OpInt(ir.OpShl, s[root], 1), s[bit])
			fits := b.Cmp(ir.ULE, trial, s[rest])
			s[rest] = b.OpInt(ir.OpShl, b.Select(fits, b.Op(ir.OpSub, s[rest], trial), s[rest]), 1)
			s[root], s[bit] = b.Select(fits, b.Op(ir.OpOr, s[root], s[bit]), s[root]), b.OpInt(ir.OpLShr, s[bit], 1)
			return b.CmpInt(ir.NE, s[bit], 0)
		}, b.Op(ir.OpShl, significand, b.OpInt(ir.OpAdd, b.OpInt(ir.OpAnd, exponent, 1), 1)), ir.Zero(ir.I64), ir.ConstInt(ir.I64, 2<<fractionBits))
		// The significand's leading one adds one to the exponent.
		high := b.OpInt(ir.OpShl, b.OpInt(ir.OpSub, b.OpInt(ir.OpLShr, exponent, 1), 1), fractionBits)
		result := b.FromBits(b.Op(ir.OpAdd, high, b.OpInt(ir.OpLShr, b.OpInt(ir.OpAdd, last[root], 1), 1)), ir.Double)
		return b.Select(tiny, b.Op(ir.OpFMul, result, double(1.0/(1<<(scaleBits/2)))), result)
	})
}
