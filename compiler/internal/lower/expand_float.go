package lower

import (
	"math"

	"github.com/x448/float16"

	"github.com/irsift/irsift/compiler/ir"
)

var floatExpansions = map[string]expansion{
	"fneg": func(b *Builder, _ *ir.Value, args []*ir.Value) *ir.Value {
		return b.FromBits(b.Op(ir.OpXor, b.Bits(args[0]), signBit(args[0])), args[0].Type())
	},
	"llvm.fabs": func(b *Builder, v *ir.Value, args []*ir.Value) *ir.Value {
		return b.withSign(args[0], ir.Zero(v.Type()))
	},
	"llvm.copysign": func(b *Builder, _ *ir.Value, args []*ir.Value) *ir.Value { return b.withSign(args[0], args[1]) },
	"llvm.fmuladd": func(b *Builder, _ *ir.Value, args []*ir.Value) *ir.Value {
		return b.Op(ir.OpFAdd, b.Op(ir.OpFMul, args[0], args[1]), args[2])
	},
	"llvm.nearbyint": sameAs("rint"), "llvm.roundeven": sameAs("rint"), "llvm.round": roundHalfAway,
	"llvm.minimumnum": sameAs("minnum"), "llvm.maximumnum": sameAs("maxnum"),
	"llvm.minimum": propagatingNaN("minnum", ir.OpOr), "llvm.maximum": propagatingNaN("maxnum", ir.OpAnd),
	"fdiv": inWiderType, "llvm.sqrt": inWiderType, "frem": remainder,
	"fpext": extendFloat, "fptrunc": doubleToHalf,
	"sitofp": intToFloat, "uitofp": intToFloat, "fptosi": floatToInt, "fptoui": floatToInt,
	"llvm.fptosi.sat": saturatingToInt(ir.OpFPToSI), "llvm.fptoui.sat": saturatingToInt(ir.OpFPToUI),
}

// FloatOf returns a constant that the type holds exactly.
func FloatOf(t *ir.Type, x float64) *ir.Value {
	switch t {
	case ir.Half:
		return ir.ConstBits(t, uint64(float16.Fromfloat32(float32(x))))
	case ir.Float:
		return ir.ConstBits(t, uint64(math.Float32bits(float32(x))))
	}
	return ir.ConstBits(t, math.Float64bits(x))
}

func signBit(x *ir.Value) *ir.Value {
	width := x.Type().Bits()
	return ir.ConstBits(ir.IntType(width), 1<<(width-1))
}

func (b *Builder) withSign(x, sign *ir.Value) *ir.Value {
	mask := signBit(x)
	magnitude := b.Op(ir.OpAnd, b.Bits(x), greatestSigned(mask.Type()))
	return b.FromBits(b.Op(ir.OpOr, magnitude, b.Op(ir.OpAnd, b.Bits(sign), mask)), x.Type())
}

func sameAs(name string) expansion {
	return func(b *Builder, _ *ir.Value, args []*ir.Value) *ir.Value { return b.Call(name, args...) }
}

func roundHalfAway(b *Builder, v *ir.Value, args []*ir.Value) *ir.Value {
	x, t := args[0], v.Type()
	whole := b.Call("trunc", x)
	away := b.Cmp(ir.FOGE, b.Call("fabs", b.Op(ir.OpFSub, x, whole)), FloatOf(t, 0.5))
	return b.Op(ir.OpFAdd, whole, b.withSign(b.Select(away, FloatOf(t, 1), ir.Zero(t)), x))
}

// propagatingNaN settles two zeros by combining their signs.
func propagatingNaN(name string, signs ir.Op) expansion {
	return func(b *Builder, v *ir.Value, args []*ir.Value) *ir.Value {
		x, y := args[0], args[1]
		ordered := b.Select(b.Cmp(ir.FOEQ, x, y), b.FromBits(b.Op(signs, b.Bits(x), b.Bits(y)), v.Type()), b.Call(name, x, y))
		return b.Select(b.Cmp(ir.FUNO, x, y), FloatOf(v.Type(), math.NaN()), ordered)
	}
}

// wider has more than twice the precision, so a quotient or root may be rounded twice.
var wider = map[*ir.Type]*ir.Type{ir.Half: ir.Float, ir.Float: ir.Double}

func inWiderType(b *Builder, v *ir.Value, args []*ir.Value) *ir.Value {
	t := wider[v.Type()]
	if t == nil {
		return nil
	}
	x := b.Cast(ir.OpFPExt, args[0], t)
	if v.Op() == ir.OpCall {
		x = b.Call(v.Intrinsic(), x)
	} else {
		x = b.Op(v.Op(), x, b.Cast(ir.OpFPExt, args[1], t))
	}
	return b.Cast(ir.OpFPTrunc, x, v.Type())
}

// remainder doubles the divisor up to the dividend, and subtracts on the way back
// down. Every step is exact.
func remainder(b *Builder, v *ir.Value, args []*ir.Value) *ir.Value {
	x, y, t := b.Call("fabs", args[0]), b.Call("fabs", args[1]), v.Type()
	defined := b.Op(ir.OpAnd, b.Cmp(ir.FOLT, x, FloatOf(t, math.Inf(1))), b.Cmp(ir.FOGT, y, ir.Zero(t)))
	rest := b.When(b.Op(ir.OpAnd, defined, b.Cmp(ir.FOGE, x, y)), x, func() *ir.Value {
		step := b.Repeat(func(s []*ir.Value) *ir.Value {
			twice := b.Op(ir.OpFAdd, s[0], s[0])
			fits := b.Cmp(ir.FOLE, twice, x)
			s[0] = b.Select(fits, twice, s[0])
			return fits
		}, y)[0]
		return b.Repeat(func(s []*ir.Value) *ir.Value {
			s[0] = b.Select(b.Cmp(ir.FOGE, s[0], s[1]), b.Op(ir.OpFSub, s[0], s[1]), s[0])
			s[1] = b.Op(ir.OpFMul, s[1], FloatOf(t, 0.5))
			return b.Cmp(ir.FOGE, s[0], y)
		}, x, step)[0]
	})
	return b.Select(defined, b.withSign(rest, args[0]), FloatOf(t, math.NaN()))
}

func extendFloat(b *Builder, v *ir.Value, args []*ir.Value) *ir.Value {
	return b.Cast(ir.OpFPExt, b.Cast(ir.OpFPExt, args[0], ir.Float), v.Type())
}

// doubleToHalf goes through a float that is rounded to odd, so as to round only once.
func doubleToHalf(b *Builder, v *ir.Value, args []*ir.Value) *ir.Value {
	x := args[0]
	single := b.Cast(ir.OpFPTrunc, x, ir.Float)
	size, back := b.Call("fabs", x), b.Call("fabs", b.Cast(ir.OpFPExt, single, ir.Double))
	towardZero := b.Op(ir.OpSub, b.Bits(single), b.Cast(ir.OpZExt, b.Cmp(ir.FOGT, back, size), ir.I32))
	odd := b.Op(ir.OpOr, towardZero, b.Cast(ir.OpZExt, b.Cmp(ir.FONE, back, size), ir.I32))
	return b.Cast(ir.OpFPTrunc, b.FromBits(odd, ir.Float), v.Type())
}

// The layout of a double.
const fractionBits, exponentBias = 52, 1023

func intToFloat(b *Builder, v *ir.Value, args []*ir.Value) *ir.Value {
	x, t, width := args[0], v.Type(), args[0].Type().Bits()
	switch {
	case t == ir.Half: // what a float would round is infinite as a half
		return b.Cast(ir.OpFPTrunc, b.Cast(v.Op(), x, ir.Float), t)
	case v.Op() == ir.OpSIToFP:
		magnitude := b.Cast(ir.OpUIToFP, b.abs(x), t)
		return b.Select(b.CmpInt(ir.SLT, x, 0), b.Add(ir.NewValue(ir.OpFNeg, t, magnitude)), magnitude)
	}
	// The top bits are kept, the last of them standing for all that are dropped. For
	// a float they must fit a double exactly.
	kept, scale := 64, FloatOf(ir.Double, 1)
	if t == ir.Float {
		kept = fractionBits + 1
	}
	if width > kept {
		zeros := b.Call("ctlz", x, ir.Zero(ir.I1))
		dropped := b.Call("usub.sat", ir.ConstInt(x.Type(), int64(width-kept)), zeros)
		top := b.Op(ir.OpLShr, x, dropped)
		x = b.Op(ir.OpOr, top, b.Cast(ir.OpZExt, b.Cmp(ir.NE, b.Op(ir.OpShl, top, dropped), x), x.Type()))
		scale = b.FromBits(b.OpInt(ir.OpShl, b.OpInt(ir.OpAdd, b.Resize(ir.OpZExt, dropped, ir.I64), exponentBias), fractionBits), ir.Double)
	}
	high, low := b.Cast(ir.OpUIToFP, b.Field(x, 32, ir.I32), ir.Double), b.Cast(ir.OpUIToFP, b.Field(x, 0, ir.I32), ir.Double)
	sum := b.Op(ir.OpFAdd, b.Op(ir.OpFMul, high, FloatOf(ir.Double, 1<<32)), low)
	return b.Cast(ir.OpFPTrunc, b.Op(ir.OpFMul, sum, scale), t)
}

// floatToInt shifts the significand by the exponent.
func floatToInt(b *Builder, v *ir.Value, args []*ir.Value) *ir.Value {
	if args[0].Type() == ir.Half {
		return b.Cast(v.Op(), b.Cast(ir.OpFPExt, args[0], ir.Float), v.Type())
	}
	t, raw := v.Type(), b.Bits(b.Cast(ir.OpFPExt, args[0], ir.Double))
	significand := b.OpInt(ir.OpOr, b.OpInt(ir.OpAnd, raw, 1<<fractionBits-1), 1<<fractionBits)
	up := b.OpInt(ir.OpSub, b.OpInt(ir.OpAnd, b.Field(raw, fractionBits, ir.I32), 2*exponentBias+1), exponentBias+fractionBits)
	within := func(n *ir.Value, t *ir.Type) *ir.Value {
		return b.Resize(ir.OpZExt, b.Call("smin", b.Call("smax", n, ir.Zero(ir.I32)), ir.ConstInt(ir.I32, int64(t.Bits()-1))), t)
	}
	whole := b.Resize(ir.OpZExt, b.Op(ir.OpLShr, significand, within(b.Op(ir.OpSub, ir.Zero(ir.I32), up), ir.I64)), t)
	return b.negatedIf(b.CmpInt(ir.SLT, raw, 0), b.Op(ir.OpShl, whole, within(up, t)))
}

func saturatingToInt(op ir.Op) expansion {
	return func(b *Builder, v *ir.Value, args []*ir.Value) *ir.Value {
		x, t := args[0], v.Type()
		switch { // so that the limits are numbers
		case t.Bits() > 127:
			x = b.Cast(ir.OpFPExt, x, ir.Double)
		case x.Type() == ir.Half:
			x = b.Cast(ir.OpFPExt, x, ir.Float)
		}
		least, most, low, high := ir.Zero(t), ir.ConstInt(t, -1), 0.0, math.Ldexp(1, t.Bits())
		if op == ir.OpFPToSI {
			most, high = greatestSigned(t), math.Ldexp(1, t.Bits()-1)
			least, low = b.OpInt(ir.OpXor, most, -1), -high
		}
		n := b.Select(b.Cmp(ir.FOGE, x, FloatOf(x.Type(), high)), most, b.Cast(op, x, t))
		n = b.Select(b.Cmp(ir.FOLE, x, FloatOf(x.Type(), low)), least, n)
		return b.Select(b.Cmp(ir.FUNO, x, x), ir.Zero(t), n)
	}
}
