package gcn

import (
	"math"
	"math/big"

	"github.com/x448/float16"
)

func fractionBits(width int) int {
	switch width {
	case 16:
		return 10
	case 32:
		return 23
	}
	return 52
}

// leastExponent returns the exponent of the least normal number.
func leastExponent(width int) int { return 2 - 1<<(width-fractionBits(width)-2) }

func decode(width int, raw uint64) float64 {
	switch width {
	case 16:
		return float64(float16.Frombits(uint16(raw)).Float32())
	case 32:
		return float64(math.Float32frombits(uint32(raw)))
	}
	return math.Float64frombits(raw)
}

// encode rounds to nearest. A half goes through a float that is rounded to odd.
func encode(width int, x float64) uint64 {
	switch single := float32(x); {
	case width == 64 && math.IsNaN(x):
		return math.Float64bits(x) | 1<<51
	case width == 64:
		return math.Float64bits(x)
	case width == 32:
		return uint64(math.Float32bits(single))
	case float64(single) != x && !math.IsNaN(x) && math.Float32bits(single)&1 == 0:
		return uint64(float16.Fromfloat32(math.Nextafter32(single, float32(math.Copysign(math.Inf(1), x-float64(single))))))
	default:
		return uint64(float16.Fromfloat32(single))
	}
}

func flush(width int, raw uint64, keepsDenormals bool) uint64 {
	if sign := uint64(1) << (width - 1); !keepsDenormals && raw&(sign-1)>>fractionBits(width) == 0 {
		return raw & sign
	}
	return raw
}

func minNum(x, y float64) float64 {
	if math.IsNaN(y) || x < y || x == y && math.Signbit(x) {
		return x
	}
	return y
}

func maxNum(x, y float64) float64 { return -minNum(-x, -y) }

// minimum returns the first operand that is a NaN, where Go's min would mix the bits of both.
func minimum(x, y float64) float64 {
	if math.IsNaN(x) || x < y || x == y && math.Signbit(x) {
		return x
	}
	return y
}

func maximum(x, y float64) float64 { return -minimum(-x, -y) }

// fusedScaled returns (x*y + z) * 2^scale, so that rounding it to the width rounds once.
func fusedScaled(width int, x, y, z float64, scale int) float64 {
	r := math.FMA(x, y, z)
	if r == 0 && scale == 0 || math.IsInf(r, 0) || math.IsNaN(r) || width == 64 && scale == 0 {
		return r
	}
	if width == 64 {
		const exact = 4400 // bits, for any sum
		sum := new(big.Float).SetPrec(exact).Mul(big.NewFloat(x), big.NewFloat(y))
		r, _ = sum.SetMantExp(sum.Add(sum, big.NewFloat(z)), scale).Float64()
		return r
	}
	// The product is exact, so the error of the sum can be had exactly too.
	large, small := float64(x*y), z
	if math.Abs(large) < math.Abs(small) {
		large, small = small, large
	}
	if lost := small - (r - large); lost != 0 && math.Float64bits(r)&1 == 0 {
		r = math.Nextafter(r, lost*math.Inf(1))
	}
	return math.Ldexp(r, scale)
}

// divideScale follows V_DIV_SCALE: it scales s0, which is the numerator or the
// denominator, to keep the division's steps in range, and says whether the
// quotient must be scaled back.
func divideScale(width int, s0, denominator, numerator float64) (float64, bool) {
	step, least := 2*width, leastExponent(width)
	farApart := 96
	if width == 64 {
		farApart = 768
	}
	exponent := func(x float64) int { return max(min(math.Ilogb(x), 2-least), least-1) }
	tiny := func(x float64) bool { return math.Abs(x) < math.Ldexp(1, least) }
	only := func(which float64, by int) (float64, bool) {
		if s0 == which {
			return math.Ldexp(s0, by), true
		}
		return s0, true
	}
	switch {
	case numerator == 0 || denominator == 0:
		return math.NaN(), false
	case exponent(numerator)-exponent(denominator) >= farApart:
		return only(denominator, step)
	case tiny(denominator):
		return math.Ldexp(s0, step), false
	case tiny(1/denominator) && tiny(numerator/denominator):
		return only(denominator, -step)
	case tiny(1 / denominator):
		return math.Ldexp(s0, -step), false
	case tiny(numerator / denominator):
		return only(numerator, step)
	case exponent(numerator) < least+fractionBits(width)+1:
		return math.Ldexp(s0, step), false
	}
	return s0, false
}

// divideFixup follows V_DIV_FIXUP: it settles the special cases, and the sign.
func divideFixup(width int, quotient, denominator, numerator float64) float64 {
	special := func(x float64) bool { return x == 0 || math.IsInf(x, 0) || math.IsNaN(x) }
	switch {
	case special(numerator) || special(denominator):
		return numerator / denominator
	case math.Ilogb(numerator)-math.Ilogb(denominator) < leastExponent(width)-fractionBits(width)-1:
		quotient = 0
	case math.IsNaN(quotient):
		quotient = math.Inf(1)
	}
	return math.Copysign(quotient, math.Copysign(1, numerator)*denominator)
}

// classOf returns the bit of V_CMP_CLASS that a value has.
func classOf(width int, raw uint64) uint {
	x, distance := math.Abs(decode(width, raw)), uint(2)
	switch {
	case math.IsNaN(x):
		return uint(raw >> (fractionBits(width) - 1) & 1)
	case x == 0:
		distance = 0
	case x < math.Ldexp(1, leastExponent(width)):
		distance = 1
	case math.IsInf(x, 0):
		distance = 3
	}
	if raw>>(width-1)&1 != 0 {
		return 5 - distance
	}
	return 6 + distance
}
