package interp

import (
	"math"
	"slices"

	"github.com/irsift/irsift/compiler/ir"
)

// This file has the maths whose results IEEE 754 leaves to the C library, such as sin
// and pow. Mode One computes them with Go's library. Mode Every allows far more error
// than any library has, since LLVM itself rewrites pow(8, x) as exp2(3*x), and the rounding
// of that product is magnified by as much as the format's greatest exponent.

// tolerance is the error that a result may have.
type tolerance struct{ relative, absolute float64 }

// libraryTolerance is 2^-14 for float and 2^-40 for double: four times the error of that rewriting.
func libraryTolerance(f *format, _ [3]float64) tolerance {
	exponentBits := f.width - 1 - f.fraction
	return tolerance{relative: math.Ldexp(1, exponentBits+1-f.fraction)}
}

// periodicTolerance also allows for the reduction of the argument, which matters near a zero.
func periodicTolerance(f *format, x [3]float64) tolerance {
	t := libraryTolerance(f, x)
	if math.Abs(x[0]) > 1 {
		t.absolute = math.Ldexp(1, -f.fraction)
	}
	return t
}

// powerTolerance allows a rounding for each multiplication of powi.
func powerTolerance(f *format, x [3]float64) tolerance {
	t := libraryTolerance(f, x)
	t.relative = max(t.relative, math.Expm1(math.Ldexp(math.Abs(x[1]), 1-f.fraction)))
	return t
}

// edgeBits is how near to overflow or underflow a step on the way to a result may have met it.
const edgeBits = 4

// tolerated returns the results that are near enough to x. Their sign is that of x, unless the error is absolute.
func (f *format) tolerated(x float64, t tolerance, ulps float64) interval {
	t.relative += math.Ldexp(ulps, -f.fraction)
	size := math.Abs(x)
	a := interval{size * (1 - t.relative), size * (1 + t.relative)}
	tiny, huge := math.Ldexp(f.leastNormal(), edgeBits), math.Ldexp(1, f.bias()-edgeBits)
	switch {
	case t.relative >= 1:
		a = interval{0, math.Inf(1)}
	case a.lo < tiny:
		a = interval{0, max(a.hi, tiny)}
	case a.hi > huge:
		a = interval{min(a.lo, huge), math.Inf(1)}
	}
	if t.absolute > 0 {
		a = interval{a.lo - t.absolute, a.hi + t.absolute}
	}
	if math.Signbit(x) {
		return a.negated()
	}
	return a
}

func approximate(rule floatRule, monotonic func([]interval) bool, within func(*format, [3]float64) tolerance) floatRule {
	rule.monotonic, rule.tolerance = monotonic, within
	return rule
}

func steady(fn func(float64) float64) floatRule {
	return approximate(unary(fn), always, libraryTolerance)
}

// nearZero is where sin and tan rise steadily, and where cos does on either side.
func nearZero(operands []interval) bool { return operands[0].magnitude().hi < 1.5 }

func onOneSide(operands []interval) bool { return !operands[0].holdsZero() }

func positiveBase(operands []interval) bool { return operands[0].lo > 0 && allFinite(operands) }

// These replace functions of Go's that lose digits near 1, or with a large exponent.

func arcsine(x float64) float64   { return math.Atan2(x, math.Sqrt((1-x)*(1+x))) }
func arccosine(x float64) float64 { return 2 * math.Atan2(math.Sqrt(1-x), math.Sqrt(1+x)) }

func logarithm(x float64) float64 {
	const lift = 100 // out of the denormals
	if x > 0 && x < 0x1p-1000 {
		return math.Log(math.Ldexp(x, lift)) - lift*math.Ln2
	}
	return math.Log(x)
}

func binaryLogarithm(x float64) float64 {
	if fraction, exponent := math.Frexp(x); fraction == 0.5 {
		return float64(exponent - 1)
	}
	return logarithm(x) / math.Ln2
}

func power(x, y float64) float64 {
	const mostSquarings = 64
	r := math.Pow(x, y)
	if math.IsNaN(r) || x == 0 || math.IsInf(x, 0) || math.IsInf(y, 0) || math.IsNaN(y) || y == 0 {
		return r
	}
	if math.Abs(y) <= mostSquarings && y == math.Trunc(y) {
		return r
	}
	return math.Copysign(math.Exp(y*logarithm(math.Abs(x))), r)
}

// halfTurns reduces an angle in multiples of pi exactly.
func halfTurns(fn func(float64) float64) floatRule {
	rule := unary(func(x float64) float64 { return fn(math.Pi * math.Mod(x, 2)) })
	return approximate(rule, nil, func(f *format, x [3]float64) tolerance {
		t := libraryTolerance(f, x)
		return tolerance{t.relative, t.relative}
	})
}

var libraryRules = map[string]floatRule{
	"exp": steady(math.Exp), "exp2": steady(math.Exp2), "exp10": steady(func(x float64) float64 { return power(10, x) }), "expm1": steady(math.Expm1),
	"log": steady(logarithm), "log2": steady(binaryLogarithm), "log1p": steady(math.Log1p),
	"log10": steady(func(x float64) float64 { return logarithm(x) / math.Ln10 }),
	"asin":  steady(arcsine), "acos": steady(arccosine), "atan": steady(math.Atan),
	"sinh": steady(math.Sinh), "tanh": steady(math.Tanh), "cbrt": steady(math.Cbrt),
	"asinh": steady(math.Asinh), "acosh": steady(math.Acosh), "atanh": steady(math.Atanh), "erf": steady(math.Erf),
	"cosh":  approximate(unary(math.Cosh), onOneSide, libraryTolerance),
	"sin":   approximate(unary(math.Sin), nearZero, periodicTolerance),
	"cos":   approximate(unary(math.Cos), func(x []interval) bool { return nearZero(x) && onOneSide(x) }, periodicTolerance),
	"tan":   approximate(unary(math.Tan), nearZero, tangentTolerance),
	"atan2": approximate(binary(angle), nil, libraryTolerance),
	"hypot": approximate(binary(math.Hypot), nil, libraryTolerance),
	"pow":   approximate(binary(power), positiveBase, libraryTolerance),
	"sinpi": halfTurns(math.Sin), "cospi": halfTurns(math.Cos),
}

// angle keeps the sign of y where its quotient by x underflows.
func angle(y, x float64) float64 { return math.Copysign(math.Atan2(y, x), y) }

// tangentTolerance magnifies the error of the reduction by the slope.
func tangentTolerance(f *format, x [3]float64) tolerance {
	t, y := periodicTolerance(f, x), math.Tan(x[0])
	t.absolute *= 1 + y*y
	return t
}

// libraryLane refuses a source that is compared with a real machine, as a GPU's approximations have no stated bound.
func libraryLane(what string, f *format, rule floatRule) laneFunc {
	lane := floatLane(f, f, rule)
	return func(m *machine, in *instr, x, y, z *cell) cell {
		m.needIdeal(what)
		return lane(m, in, x, y, z)
	}
}

func (f *format) powiLane() laneFunc {
	if f.isWide() {
		unsupported("llvm.powi in a wide format")
	}
	return func(m *machine, in *instr, x, y, _ *cell) cell {
		m.needIdeal("llvm.powi")
		return m.withExponent(in, rounding{format: f}, x, y, func(n int64) floatRule {
			if n != int64(int32(n)) {
				unsupported("llvm.powi with an exponent of more than 32 bits")
			}
			rule := unary(func(x float64) float64 { return power(x, float64(n)) })
			return approximate(rule, onOneSide, func(f *format, x [3]float64) tolerance { return powerTolerance(f, [3]float64{x[0], float64(n)}) })
		})
	}
}

// plainMathCall translates a function of libm that has no intrinsic, and reports whether it knows it.
func (t *translator) plainMathCall(in instr, name string) bool {
	rule, known := libraryRules[name]
	if name == "fmod" {
		rule, known = floatRules["frem"], true
	}
	typ, args := in.v.Type(), in.v.CallArgs()
	differs := func(arg *ir.Value) bool { return arg.Type() != typ }
	if !known || !typ.IsFloat() || len(args) != rule.operands || slices.ContainsFunc(args, differs) {
		return false
	}
	t.emitLanes(in, libraryLane("a call of @"+in.v.Callee(), formatOf(typ), rule))
	return true
}
