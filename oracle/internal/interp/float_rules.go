package interp

import (
	"math"
	"math/big"
	"slices"
)

// This file says what each float operation computes. float.go applies a rule to cells.

type floatFunc func(f *format, x, y, z float64) float64

// floatRule is an operation on floats.
type floatRule struct {
	operands int
	compute  floatFunc
	other    floatFunc // a second result that is just as right
	real     realFunc  // compute, without its rounding
	// monotonic reports whether the results for operands in these intervals lie between
	// those at their corners. If it is nil, they need not.
	monotonic func(operands []interval) bool
	// tolerance, if not nil, says how far a result that IEEE 754 does not define may be from that of compute.
	tolerance func(f *format, x [3]float64) tolerance

	// skipsNaN marks minnum and its kin, which releases and backends disagree
	// on for a signalling NaN.
	skipsNaN      bool
	selects       bool // the result is one of the operands
	mayUnfuse     bool
	associates    bool // it only adds and multiplies; see reassociate.go
	divides       bool
	isRoot        bool
	mustFlush     bool // see denormal.go
	canonicalizes bool
}

func (rule *floatRule) cornersBound(operands []interval) bool {
	return rule.monotonic != nil && rule.monotonic(operands)
}

func always([]interval) bool { return true }

// allFinite rules out a NaN that no corner shows, such as zero times infinity.
func allFinite(operands []interval) bool {
	return !slices.ContainsFunc(operands, func(a interval) bool { return !a.isFinite() })
}

func dividesByNoZero(operands []interval) bool {
	return allFinite(operands) && !operands[1].holdsZero()
}

func first(_ *format, x, _, _ float64) float64 { return x }

func unary(fn func(float64) float64) floatRule {
	return floatRule{operands: 1, compute: func(_ *format, x, _, _ float64) float64 { return fn(x) }}
}

func binary(fn func(x, y float64) float64) floatRule {
	return floatRule{operands: 2, compute: func(_ *format, x, y, _ float64) float64 { return fn(x, y) }}
}

func basic(fn func(x, y float64) float64, exact realFunc, monotonic func([]interval) bool) floatRule {
	rule := binary(fn)
	rule.real, rule.monotonic, rule.mustFlush = exact, monotonic, true
	return rule
}

func associative(rule floatRule) floatRule {
	rule.associates = true
	return rule
}

func quotient() floatRule {
	rule := basic(func(x, y float64) float64 { return x / y }, realQuotient, dividesByNoZero)
	rule.divides = true
	return rule
}

func integral(fn func(float64) float64, exact realFunc) floatRule {
	rule := unary(fn)
	rule.real, rule.monotonic = exact, always
	return rule
}

func minimum(x, y float64) float64 { return min(x, y) }
func maximum(x, y float64) float64 { return max(x, y) }

func extreme(pick func(x, y float64) float64, sign int) floatRule {
	rule := binary(pick)
	rule.real, rule.monotonic, rule.selects = realExtreme(sign, false), always, true
	return rule
}

// ignoringNaN makes a rule that gives either of two zeros, unless ordered.
func ignoringNaN(pick func(x, y float64) float64, sign int, ordered bool) floatRule {
	compute := func(_ *format, x, y, _ float64) float64 {
		switch {
		case math.IsNaN(x):
			return y
		case math.IsNaN(y):
			return x
		}
		return pick(x, y)
	}
	rule := floatRule{operands: 2, compute: compute, real: realExtreme(sign, true), monotonic: always, skipsNaN: true, selects: true}
	if ordered {
		return rule
	}
	rule.other = func(f *format, x, y, z float64) float64 {
		if x == 0 && y == 0 && math.Signbit(x) != math.Signbit(y) {
			return -pick(x, y)
		}
		return compute(f, x, y, z)
	}
	// The two zeros may meet where no corner shows it.
	rule.monotonic = func(operands []interval) bool { return !operands[0].holdsZero() || !operands[1].holdsZero() }
	return rule
}

func unfused(f *format, x, y, z float64) float64 { return f.decode(f.encode(float64(x*y))) + z }

var conversionRule = floatRule{operands: 1, compute: first, real: realFirst, monotonic: always}

var floatRules = map[string]floatRule{
	"fadd": associative(basic(func(x, y float64) float64 { return x + y }, realSum, always)),
	"fsub": associative(basic(func(x, y float64) float64 { return x - y }, realDifference, always)),
	"fmul": associative(basic(func(x, y float64) float64 { return x * y }, realProduct, allFinite)),
	"fdiv": quotient(),
	"frem": {operands: 2, compute: binary(math.Mod).compute, real: realRemainder},

	"floor": integral(math.Floor, realIntegralIn(big.ToNegativeInf)), "ceil": integral(math.Ceil, realIntegralIn(big.ToPositiveInf)),
	"trunc": integral(math.Trunc, realIntegralIn(big.ToZero)), "round": integral(math.Round, realIntegralIn(big.ToNearestAway)),
	"roundeven": integral(math.RoundToEven, realIntegralIn(big.ToNearestEven)),
	"rint":      integral(math.RoundToEven, realIntegral), "nearbyint": integral(math.RoundToEven, realIntegral),

	"sqrt":         {operands: 1, compute: unary(math.Sqrt).compute, real: realRoot, monotonic: always, isRoot: true},
	"canonicalize": {operands: 1, compute: first, real: realFirst, monotonic: always, mustFlush: true, canonicalizes: true},

	"minimum": extreme(minimum, -1), "maximum": extreme(maximum, 1),
	"minnum": ignoringNaN(minimum, -1, false), "maxnum": ignoringNaN(maximum, 1, false),
	"minimumnum": ignoringNaN(minimum, -1, true), "maximumnum": ignoringNaN(maximum, 1, true),

	"fma":     {operands: 3, compute: (*format).fma, real: realFused, monotonic: allFinite, associates: true},
	"fmuladd": {operands: 3, compute: (*format).fma, real: realFused, monotonic: allFinite, associates: true, other: unfused, mayUnfuse: true},
}

// signRules change only the sign bit, even of a NaN. They see the top 64 bits.
var signRules = map[string]func(x, y cell) (bits, free uint64){
	"fneg":     func(x, _ cell) (uint64, uint64) { return ^x.bits, x.free },
	"fabs":     func(_, _ cell) (uint64, uint64) { return 0, 0 },
	"copysign": func(_, y cell) (uint64, uint64) { return y.bits, y.free },
}
