package interp

import (
	"math"
	"math/big"
	"strings"

	"github.com/irsift/irsift/compiler/ir"
)

var integerConversions = map[string]toInteger{
	"fptosi.sat": {true, big.ToZero, overflowSaturates}, "fptoui.sat": {false, big.ToZero, overflowSaturates},
	"lround": {true, big.ToNearestAway, overflowIsFree}, "llround": {true, big.ToNearestAway, overflowIsFree},
	"lrint": {true, big.ToNearestEven, overflowIsFree}, "llrint": {true, big.ToNearestEven, overflowIsFree},
}

// floatIntrinsic returns an intrinsic that works on each lane of floats alone, or nil.
func floatIntrinsic(name string, operand, result *ir.Type) laneFunc {
	if _, isExact := floatRules[name]; isExact || signRules[name] != nil {
		return floatLaneNamed(name, formatOf(result))
	}
	if rule, isApproximate := libraryRules[name]; isApproximate {
		return libraryLane("llvm."+name, formatOf(result), rule)
	}
	if conversion, converts := integerConversions[name]; converts {
		return formatOf(operand).toIntLane(conversion)
	}
	switch name {
	case "is.fpclass":
		return formatOf(operand).classLane
	case "ldexp":
		return rounding{format: formatOf(operand)}.ldexpLane
	case "powi":
		return formatOf(operand).powiLane()
	case "convert.to.fp16":
		return floatLane(formatOf(operand), formats[ir.Half], conversionRule)
	case "convert.from.fp16":
		return floatLane(formats[ir.Half], formatOf(result), conversionRule)
	}
	return nil
}

func (f *format) classLane(m *machine, _ *instr, x, test, _ *cell) cell {
	c := m.settle(*x, f.width)
	switch classes := f.classes(c); {
	case c.isPoison():
		return poisonCell
	case classes&test.bits != 0 && classes&^test.bits != 0:
		return unknown(1, c.state)
	default:
		return truth(classes&test.bits != 0)
	}
}

// lane computes a rule with this rounding.
func (r rounding) lane(from *format, rule floatRule) laneFunc {
	if r.mode == big.ToNearestEven {
		return floatLane(from, r.format, rule)
	}
	return realLane(from, r, &rule)
}

// withExponent applies the rule that the integer in y decides.
func (m *machine) withExponent(in *instr, r rounding, x, y *cell, ruleFor func(n int64) floatRule) cell {
	width := in.v.CallArgs()[1].Type().Scalar().Bits()
	n := m.settle(*y, width)
	switch {
	case n.isPoison() || x.isPoison():
		return poisonCell
	case n.isFree():
		return m.fastMath(in, r.format, unknown(r.width, n.state|x.state))
	case width > 64:
		unsupported("an exponent of more than 64 bits")
	}
	return r.lane(r.format, ruleFor(signExtend(n.bits, width)))(m, in, x, x, x)
}

func (r rounding) ldexpLane(m *machine, in *instr, x, y, _ *cell) cell {
	const beyond = 1 << 16 // every format overflows or underflows
	return m.withExponent(in, r, x, y, func(n int64) floatRule {
		scale := int(max(-beyond, min(beyond, n)))
		return integral(func(x float64) float64 { return math.Ldexp(x, scale) }, func(_ rounding, x, _, _ *big.Float) *big.Float {
			if x == nil {
				return nil
			}
			return new(big.Float).SetMantExp(x, scale)
		})
	})
}

// pairs are the intrinsics that give two results for each lane.
var pairs = map[string]func(f *format) [2]laneFunc{
	"sincos":   func(f *format) [2]laneFunc { return libraryPair(f, "sin", "cos") },
	"sincospi": func(f *format) [2]laneFunc { return libraryPair(f, "sinpi", "cospi") },
	"modf": func(f *format) [2]laneFunc {
		return [2]laneFunc{floatLane(f, f, fractionRule), floatLaneNamed("trunc", f)}
	},
	"frexp": func(f *format) [2]laneFunc { return [2]laneFunc{floatLane(f, f, mantissaRule), f.exponentLane} },
}

func libraryPair(f *format, first, second string) [2]laneFunc {
	return [2]laneFunc{libraryLane("llvm."+first, f, libraryRules[first]), libraryLane("llvm."+second, f, libraryRules[second])}
}

var fractionRule = floatRule{
	operands: 1,
	compute: func(_ *format, x, _, _ float64) float64 {
		if math.IsInf(x, 0) {
			return math.Copysign(0, x)
		}
		return math.Copysign(x-math.Trunc(x), x)
	},
	real: func(r rounding, x, _, _ *big.Float) *big.Float {
		if x != nil && x.IsInf() {
			return withSign(new(big.Float), x.Signbit())
		}
		return realRemainder(r, x, big.NewFloat(1), nil)
	},
}

var mantissaRule = floatRule{
	operands: 1,
	compute: func(_ *format, x, _, _ float64) float64 {
		mantissa, _ := math.Frexp(x)
		return mantissa
	},
	real: func(_ rounding, x, _, _ *big.Float) *big.Float {
		if x == nil {
			return nil
		}
		mantissa := new(big.Float)
		x.MantExp(mantissa)
		return mantissa
	},
}

// exponentLane is the second result of frexp, which is not specified for a NaN or an infinity.
func (f *format) exponentLane(m *machine, in *instr, x, _, _ *cell) cell {
	c, width := m.settle(*x, f.width), in.v.Type().Member(1).Scalar().Bits()
	if c.isPoison() {
		return poisonCell
	}
	value, determined := m.realOperand(in, f, c)
	switch {
	case determined && value != nil && !value.IsInf():
		return known(wrap(big.NewInt(int64(value.MantExp(nil))), width))
	case m.mode == One:
		return cell{}
	}
	return unknown(width, undef) // as LLVM folds it
}

func (t *translator) pair(in instr, _ []slot) {
	lanes := pairs[baseName(in.v)](formatOf(in.v.Arg(1).Type()))
	in.n, in.flags = in.n/2, in.flags|t.fn.fastMath
	t.emitLanes(in, lanes[0])
	in.dst += in.n
	t.emitLanes(in, lanes[1])
}

// roundingModes takes a dynamic mode for the default, which nothing that is interpreted can change.
var roundingModes = map[string]big.RoundingMode{
	"round.dynamic": big.ToNearestEven, "round.tonearest": big.ToNearestEven, "round.tonearestaway": big.ToNearestAway,
	"round.downward": big.ToNegativeInf, "round.upward": big.ToPositiveInf, "round.towardzero": big.ToZero,
}

// metadataString returns the first operand of a call that is a string with this prefix.
func metadataString(v *ir.Value, prefix string) (text string, found bool) {
	for _, arg := range v.CallArgs() {
		if arg.Op() == ir.OpMeta && arg.Meta().Kind() == ir.MetaString && strings.HasPrefix(arg.Meta().Text(), prefix) {
			return arg.Meta().Text(), true
		}
	}
	return "", false
}

func predicateOf(v *ir.Value, op ir.Op) ir.Pred {
	name, _ := metadataString(v, "")
	pred, known := ir.PredNamed(op, name)
	if !known {
		unsupported("the predicate " + name)
	}
	return pred
}

func roundingModeOf(v *ir.Value) big.RoundingMode {
	name, stated := metadataString(v, "round.")
	mode, known := roundingModes[name]
	if stated && !known {
		unsupported("the rounding mode " + name)
	}
	return mode
}

func (t *translator) roundedTruncation(in instr, _ []slot) {
	to := rounding{formatOf(in.v.Type()), roundingModeOf(in.v)}
	in.b, in.c = in.a, in.a
	t.emitLanes(in, to.lane(formatOf(in.v.Arg(1).Type()), conversionRule))
}

// constrained computes in the mode that the call states. Exceptions are not observed.
func (t *translator) constrained(in instr, at []slot) {
	name, mode := strings.TrimPrefix(baseName(in.v), "experimental.constrained."), roundingModeOf(in.v)
	args := in.v.CallArgs()
	for args[len(args)-1].Type() == ir.Metadata {
		args = args[:len(args)-1]
	}
	t.spreadOperands(&in, args, at)
	if name == "fcmps" {
		name = "fcmp"
	}
	operand, result := args[0].Type(), in.v.Type()
	lane := operationLane(&in, name, name != "trunc", operand, result)
	if mode != big.ToNearestEven {
		directed := directedLane(name, mode, operand, result)
		lane = func(m *machine, in *instr, x, y, z *cell) cell {
			m.needIdeal("a rounding mode that the caller must set")
			return directed(m, in, x, y, z)
		}
	}
	t.emitLanes(in, lane)
}

// directedLane is an operation under a rounding mode other than the default.
func directedLane(name string, mode big.RoundingMode, operand, result *ir.Type) laneFunc {
	if conversion, converts := integerConversions[name]; converts {
		conversion.mode = mode
		return conversion.lane(formatOf(operand))
	}
	to := rounding{formatOf(result), mode}
	switch name {
	case "sitofp", "uitofp":
		return to.fromIntegerLane
	case "fptrunc":
		return to.lane(formatOf(operand), conversionRule)
	case "ldexp":
		return to.ldexpLane
	}
	return to.lane(to.format, floatRules[name])
}

// operationLane returns the instruction or else the intrinsic of a name, and readies in for it.
func operationLane(in *instr, name string, mayBeInstruction bool, operand, result *ir.Type) laneFunc {
	in.flags &= ir.Fast
	op := ir.OpNamed(name)
	if !mayBeInstruction || op == ir.OpInvalid {
		return laneIntrinsic(name, operand, result)
	}
	in.op = op
	switch {
	case op.Class() == ir.ClassIntBinary:
		return integerLane
	case op.Class() == ir.ClassCast:
		return castLane(op, operand, result)
	case op == ir.OpICmp:
		in.pred = predicateOf(in.v, op)
		return compareLane
	case op == ir.OpFCmp:
		in.pred = predicateOf(in.v, op)
		return formatOf(operand).compareLane
	}
	return floatLaneNamed(name, formatOf(result))
}
