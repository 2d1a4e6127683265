package interp

import (
	"math"
	"slices"

	"github.com/irsift/irsift/compiler/ir"
)

// shaderRule is arithmetic that the llvm.dx intrinsics and DXIL have beside LLVM's.
type shaderRule struct {
	operands int
	integers laneFunc
	floats   func(*format) laneFunc
}

func onIntegers(operands int, rule integerRule) shaderRule {
	return shaderRule{operands: operands, integers: rule.lane("")}
}

func onFloats(operands int, rule floatRule) shaderRule {
	rule.operands = operands
	return shaderRule{operands: operands, floats: func(f *format) laneFunc { return floatLane(f, f, rule) }}
}

func testsClass(classes uint64) shaderRule {
	return shaderRule{operands: 1, floats: func(f *format) laneFunc {
		return func(m *machine, in *instr, x, _, _ *cell) cell {
			return f.classLane(m, in, x, &cell{bits: classes}, nil)
		}
	}}
}

// chain applies one operation to the first two operands, and another to that and the third.
func chain(first, second laneFunc) laneFunc {
	return func(m *machine, in *instr, x, y, z *cell) cell {
		return second(m, in, new(first(m, in, x, y, y)), z, z)
	}
}

func clampIntegers(least, most ir.Pred) laneFunc {
	return chain(pick(most).lane(""), pick(least).lane(""))
}

func clampFloats(f *format) laneFunc {
	return chain(floatLaneNamed("maxnum", f), floatLaneNamed("minnum", f))
}

var shaderRules = map[string]shaderRule{
	"imad": onIntegers(3, multiplyAdd), "umad": onIntegers(3, multiplyAdd),
	"ibfe": onIntegers(3, bitField(true)), "ubfe": onIntegers(3, bitField(false)),

	"sclamp": {operands: 3, integers: clampIntegers(ir.SLT, ir.SGT)}, "uclamp": {operands: 3, integers: clampIntegers(ir.ULT, ir.UGT)},
	"nclamp": {operands: 3, floats: clampFloats}, "clamp": {3, clampIntegers(ir.SLT, ir.SGT), clampFloats},

	// The high bits are counted from the top. HLSL's firstbithigh subtracts that itself.
	"firstbitlow":   onIntegers(1, firstBit(true, false)),
	"firstbituhigh": onIntegers(1, firstBit(false, false)),
	"firstbitshigh": onIntegers(1, firstBit(false, true)),

	"isnan": testsClass(floatClasses["nan"]), "isinf": testsClass(floatClasses["inf"]), "isnormal": testsClass(floatClasses["norm"]),
	"isfinite": testsClass(floatClasses["norm"] | floatClasses["sub"] | floatClasses["zero"]),

	"frac": onFloats(1, unary(func(x float64) float64 { return x - math.Floor(x) })),
	"saturate": onFloats(1, floatRule{compute: saturate, other: func(f *format, x, y, z float64) float64 {
		if x == 0 { // as for a maximum, either zero will do
			return x
		}
		return saturate(f, x, y, z)
	}}),
	"unfused": onFloats(3, floatRule{compute: unfused}),
}

func saturate(_ *format, x, _, _ float64) float64 {
	if x > 0 {
		return min(x, 1)
	}
	return 0 // for a NaN too
}

func multiplyAdd(in *instr, x, y, z word) cell {
	return cell{bits: (x.low*y.low + z.low) & lowBits(in.width)}
}

// bitField takes a width, an offset and a value, in that order.
func bitField(signed bool) integerRule {
	return func(in *instr, width, offset, value word) cell {
		from := int(offset.low % uint64(in.width))
		n := min(int(width.low%uint64(in.width)), in.width-from)
		field := value.low >> from & lowBits(n)
		if signed && n > 0 {
			field = uint64(signExtend(field, n)) & lowBits(in.width)
		}
		return cell{bits: field}
	}
}

// firstBit gives -1 if there is no such bit. If signed, it looks for one unlike the sign.
func firstBit(lowest, signed bool) integerRule {
	return func(in *instr, x, _, _ word) cell {
		if signed && x.bit(in.width-1) {
			x = x.xor(ones(in.width))
		}
		switch {
		case x.isZero():
			return known(ones(in.toWidth))
		case lowest:
			return cell{bits: uint64(x.trailingZeros(in.width))}
		}
		return cell{bits: uint64(in.width - x.length())}
	}
}

// shaderArithmetic reports whether there is such a rule for these operands.
func (t *translator) shaderArithmetic(in instr, name string, args []*ir.Value) bool {
	rule, known := shaderRules[name]
	if !known || len(args) != rule.operands || !isLanewise(in.v, args) {
		return false
	}
	switch operand := args[0].Type().Scalar(); {
	case operand.IsFloat() && rule.floats != nil:
		t.emitLanes(in, rule.floats(formatOf(operand)))
	case operand.IsInt() && operand.Bits() <= 64 && rule.integers != nil:
		t.emitLanes(in, rule.integers)
	default:
		return false
	}
	return true
}

// isLanewise reports whether the operands have one type, with as many lanes as the result.
func isLanewise(v *ir.Value, args []*ir.Value) bool {
	return len(args) > 0 && v.Type().Scalar().Bits() > 0 && args[0].Type().Len() == v.Type().Len() &&
		!slices.ContainsFunc(args, func(arg *ir.Value) bool { return arg.Type() != args[0].Type() })
}
