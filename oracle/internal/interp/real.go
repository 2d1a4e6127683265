package interp

import (
	"math/big"

	"github.com/irsift/irsift/compiler/ir"
)

// This file is floating-point arithmetic without the hardware, for what float64 cannot
// do: fp128, x86_fp80, rounding modes, and the true value that an error bound is about.
//
// An operand becomes a *big.Float, which has signed zeros and infinities; nil is a NaN.
// An operation gives its true result. If that has too many digits, it is cut short and
// its last bit is set, so that rounding it to a format is still the only rounding that shows.

// realPrecision holds the product of two fp128 significands, with room to spare.
const realPrecision = 256

// rounding is where and how a result will be rounded.
type rounding struct {
	*format
	mode big.RoundingMode
}

type realFunc func(r rounding, x, y, z *big.Float) *big.Float

var wideFormats = map[*ir.Type]*format{ir.FP128: {128, 112}, ir.X86FP80: {80, 63}}

func (f *format) isWide() bool { return f.width > 64 }

// storesLeadingBit reports whether the significand's integer bit is not implied, as on the x87.
func (f *format) storesLeadingBit() bool { return f.width == 80 }

func (f *format) exponentAt() int {
	if f.storesLeadingBit() {
		return f.fraction + 1
	}
	return f.fraction
}

// topExponent is the biased exponent of infinities and NaNs.
func (f *format) topExponent() int { return 1<<(f.width-1-f.exponentAt()) - 1 }

func (f *format) split(bits word) (negative bool, exponent int, fraction word) {
	return bits.bit(f.width - 1), int(bits.shr(f.exponentAt()).low) & f.topExponent(), bits.and(ones(f.fraction))
}

func (f *format) join(negative bool, exponent int, fraction word) word {
	bits := small(uint64(exponent)).shl(f.exponentAt(), f.width).or(fraction)
	if f.storesLeadingBit() && exponent != 0 {
		bits = bits.or(signBit(f.fraction + 1))
	}
	if negative {
		bits = bits.or(signBit(f.width))
	}
	return bits
}

// isCanonical is false for the x87's unnormal and pseudo numbers, which LLVM and processors disagree on.
func (f *format) isCanonical(bits word) bool { return f.join(f.split(bits)).equal(bits) }

func (f *format) realOf(bits word) *big.Float {
	negative, exponent, significand := f.split(bits)
	x := new(big.Float).SetPrec(realPrecision)
	switch {
	case exponent == f.topExponent() && !significand.isZero():
		return nil
	case exponent == f.topExponent():
		return x.SetInf(negative)
	case exponent != 0:
		significand = significand.or(signBit(f.fraction + 1))
	}
	x.SetInt(significand.big())
	x.SetMantExp(x, max(exponent, 1)-f.topExponent()/2-f.fraction)
	return withSign(x, negative)
}

// withSign changes x.
func withSign(x *big.Float, negative bool) *big.Float {
	if x.Signbit() != negative {
		x.Neg(x)
	}
	return x
}

// unitExponent returns the exponent of the last place of the numbers around a finite x.
func (f *format) unitExponent(x *big.Float) int {
	least := 1 - f.topExponent()/2
	if x.Sign() == 0 {
		return least - f.fraction
	}
	return max(x.MantExp(nil)-1, least) - f.fraction
}

// bitsOf rounds x, which is no NaN.
func (r rounding) bitsOf(x *big.Float) word {
	negative, top := x.Signbit(), r.topExponent()
	if x.IsInf() {
		return r.join(negative, top, word{})
	}
	unit := r.unitExponent(x)
	units := roundToInteger(new(big.Float).SetMantExp(x, -unit), r.mode)
	significand := fromBig(units.Abs(units))
	// The significand's leading bit, and its carry, add to the exponent field.
	exponent := unit + r.fraction + top/2 - 1 + int(significand.shr(r.fraction).low)
	switch {
	case exponent < top:
		return r.join(negative, exponent, significand.and(ones(r.fraction)))
	case goesOutward(r.mode, negative, 1, true):
		return r.join(negative, top, word{})
	}
	return r.join(negative, top-1, ones(r.fraction))
}

// goesOutward reports whether an inexact number is rounded away from zero. pastHalf is
// the sign of its distance from the tie.
func goesOutward(mode big.RoundingMode, negative bool, pastHalf int, odd bool) bool {
	switch mode {
	case big.ToNearestEven:
		return pastHalf > 0 || pastHalf == 0 && odd
	case big.ToNearestAway:
		return pastHalf >= 0
	case big.ToPositiveInf:
		return !negative
	case big.ToNegativeInf:
		return negative
	}
	return false
}

var oneHalf = big.NewFloat(0.5)

// roundToInteger takes a finite x.
func roundToInteger(x *big.Float, mode big.RoundingMode) *big.Int {
	n, accuracy := x.Int(nil)
	if accuracy == big.Exact {
		return n
	}
	rest := new(big.Float).Sub(x, new(big.Float).SetInt(n))
	if goesOutward(mode, x.Signbit(), rest.Abs(rest).Cmp(oneHalf), n.Bit(0) != 0) {
		n.Add(n, big.NewInt(int64(x.Sign())))
	}
	return n
}

// newReal returns a number whose arithmetic cuts digits off, for [sticky] to mark.
func newReal() *big.Float { return new(big.Float).SetPrec(realPrecision).SetMode(big.ToZero) }

// sticky appends a set bit to a result that has lost digits.
func sticky(x *big.Float) *big.Float {
	if x.Acc() == big.Exact {
		return x
	}
	bit := big.NewFloat(float64(x.Sign()))
	bit.SetMantExp(bit, x.MantExp(nil)-realPrecision-1)
	return new(big.Float).SetPrec(realPrecision+1).Add(x, bit)
}

func realSum(r rounding, x, y, _ *big.Float) *big.Float {
	opposite := x != nil && y != nil && x.Signbit() != y.Signbit()
	if x == nil || y == nil || opposite && x.IsInf() && y.IsInf() {
		return nil
	}
	sum := sticky(newReal().Add(x, y))
	if opposite && sum.Sign() == 0 {
		return withSign(sum, r.mode == big.ToNegativeInf)
	}
	return sum
}

func realDifference(r rounding, x, y, _ *big.Float) *big.Float {
	if y == nil {
		return nil
	}
	return realSum(r, x, new(big.Float).Neg(y), nil)
}

func realProduct(_ rounding, x, y, _ *big.Float) *big.Float {
	if x == nil || y == nil || x.IsInf() && y.Sign() == 0 || y.IsInf() && x.Sign() == 0 {
		return nil
	}
	return newReal().Mul(x, y)
}

func realQuotient(_ rounding, x, y, _ *big.Float) *big.Float {
	if x == nil || y == nil || x.IsInf() && y.IsInf() || x.Sign() == 0 && y.Sign() == 0 {
		return nil
	}
	return sticky(newReal().Quo(x, y))
}

// inUnits returns the magnitude of x as a multiple of two to the unit.
func inUnits(x *big.Float, unit int) *big.Int {
	n, _ := new(big.Float).SetMantExp(x, -unit).Int(nil)
	return n.Abs(n)
}

func fromUnits(n *big.Int, unit int, negative bool) *big.Float {
	x := new(big.Float).SetInt(n)
	return withSign(x.SetMantExp(x, unit), negative)
}

func realRemainder(r rounding, x, y, _ *big.Float) *big.Float {
	switch {
	case x == nil || y == nil || x.IsInf() || y.Sign() == 0:
		return nil
	case y.IsInf():
		return x
	}
	unit := min(r.unitExponent(x), r.unitExponent(y))
	return fromUnits(new(big.Int).Rem(inUnits(x, unit), inUnits(y, unit)), unit, x.Signbit())
}

func realRoot(_ rounding, x, _, _ *big.Float) *big.Float {
	switch {
	case x == nil || x.Sign() < 0:
		return nil
	case x.Sign() == 0 || x.IsInf():
		return x
	}
	unit := x.MantExp(nil)/2 - realPrecision/2 // of the root
	square := inUnits(x, 2*unit)
	root := new(big.Int).Sqrt(square)
	if new(big.Int).Mul(root, root).Cmp(square) != 0 {
		root.SetBit(root, 0, 1)
	}
	return fromUnits(root, unit, false)
}

func realFused(r rounding, x, y, z *big.Float) *big.Float {
	return realSum(r, realProduct(r, x, y, nil), z, nil)
}

func realUnfused(r rounding, x, y, z *big.Float) *big.Float {
	product := realProduct(r, x, y, nil)
	if product == nil {
		return nil
	}
	return realSum(r, r.realOf(r.bitsOf(product)), z, nil)
}

func realFirst(_ rounding, x, _, _ *big.Float) *big.Float { return x }

// realIntegral is rint.
func realIntegral(r rounding, x, _, _ *big.Float) *big.Float {
	if x == nil || x.IsInf() || x.IsInt() {
		return x
	}
	return fromUnits(roundToInteger(x, r.mode), 0, x.Signbit())
}

func realIntegralIn(mode big.RoundingMode) realFunc {
	return func(r rounding, x, _, _ *big.Float) *big.Float {
		return realIntegral(rounding{r.format, mode}, x, nil, nil)
	}
}

// realExtreme picks the lesser number for a sign of -1, and the greater for 1. It takes -0 for less than 0.
func realExtreme(sign int, skipsNaN bool) realFunc {
	return func(_ rounding, x, y, _ *big.Float) *big.Float {
		switch {
		case (x == nil || y == nil) && !skipsNaN:
			return nil
		case x == nil:
			return y
		case y == nil, x.Cmp(y) == sign, x.Cmp(y) == 0 && x.Signbit() == (sign < 0):
			return x
		}
		return y
	}
}
