package interp

import (
	"math/big"

	"github.com/irsift/irsift/compiler/ir"
)

// This file puts real.go to work on cells, for wide formats and for rounding modes.
// It keeps no spans: a result that is not determined is free.

// realSteps is about how many plain instructions take as long as one operation on big numbers.
const realSteps = 16

// realOperand returns the number in a settled cell, if it is determined. A NaN is,
// whatever its sign and payload.
func (m *machine) realOperand(in *instr, f *format, c cell) (x *big.Float, determined bool) {
	x = f.realOf(c.value())
	determined = f.isCanonical(c.value()) && (x == nil || !c.isFree()) && !f.mayFlush(in, x)
	if !determined && m.mode == One && !c.isPoison() {
		chose("a float that is not canonical, or may be flushed,")
	}
	return x, determined
}

// mayFlush counts the least normal number too, as some processors look before they round.
func (f *format) mayFlush(in *instr, x *big.Float) bool {
	if !in.fn.flushes || x == nil || x.Sign() == 0 || x.IsInf() {
		return false
	}
	results, operands := in.fn.denormalModes(f)
	return results|operands != toItself && x.MantExp(nil) <= 2-f.topExponent()/2
}

func (f *format) quietBit() word { return signBit(f.fraction) }

// realLane computes an operation exactly, and then rounds it.
func realLane(from *format, to rounding, rule *floatRule) laneFunc {
	if rule.real == nil {
		unsupported("the C library's maths in a wide format, or under a rounding mode")
	}
	return func(m *machine, in *instr, x, y, z *cell) cell {
		var values [3]*big.Float
		var s state
		determined, signalling := m.mode == One || !in.flags.Has(unbounded) && m.leewayOf(in, rule) == leeway{}, false
		for i, operand := range []*cell{x, y, z}[:rule.operands] {
			c := m.fastMath(in, from, m.settle(*operand, from.width))
			value, isKnown := m.realOperand(in, from, c)
			values[i], s, determined = value, s|c.state, determined && isKnown
			signalling = signalling || value == nil && c.value().and(from.quietBit()).isZero()
		}
		switch {
		case s&poison != 0:
			return poisonCell
		case !determined || signalling && rule.skipsNaN && m.mode == Every:
			return m.fastMath(in, to.format, unknown(to.width, s))
		}
		m.spend(realSteps)
		r := m.realResult(in, to, rule.real(rounding{from, to.mode}, values[0], values[1], values[2]), signalling)
		switch {
		case rule.mayUnfuse && in.fn.flushes && m.mode == Every:
			r = unknown(to.width, 0)
		case rule.mayUnfuse:
			r = m.either(r, m.realResult(in, to, realUnfused(to, values[0], values[1], values[2]), signalling), to.width)
		case rule.other != nil && areOppositeZeros(values[0], values[1]):
			r = m.either(cell{}, known(signBit(to.width)), to.width)
		}
		return m.fastMath(in, to.format, partial(r.value(), r.mask(), s))
	}
}

func areOppositeZeros(x, y *big.Float) bool {
	return x != nil && y != nil && x.Sign() == 0 && y.Sign() == 0 && x.Signbit() != y.Signbit()
}

// realResult is [machine.rounded] for a true result.
func (m *machine) realResult(in *instr, to rounding, x *big.Float, signalling bool) cell {
	if x != nil {
		if m.mode == Every && to.mayFlush(in, x) {
			return unknown(to.width, 0)
		}
		return known(to.bitsOf(x))
	}
	nan, free := to.join(false, to.topExponent(), to.quietBit()), ones(to.fraction-1).or(signBit(to.width))
	switch {
	case m.mode == One:
		return m.either(known(nan), known(nan.or(signBit(to.width))), to.width)
	case signalling:
		free = free.or(to.quietBit())
	}
	return partial(nan, free, 0)
}

func (f *format) withWideSign(x, y cell, rule func(x, y cell) (bits, free uint64)) cell {
	top := func(c cell) cell {
		return cell{bits: c.value().shr(f.width - 1).low, free: c.mask().shr(f.width - 1).low}
	}
	bits, free := rule(top(x), top(y))
	signed := func(w word, sign uint64) word {
		return w.and(ones(f.width - 1)).or(small(sign).shl(f.width-1, f.width))
	}
	return partial(signed(x.value(), bits), signed(x.mask(), free), x.state|y.state)
}

func (m *machine) wideRelations(in *instr, f *format, a, b cell) ir.Pred {
	x, xKnown := m.realOperand(in, f, a)
	y, yKnown := m.realOperand(in, f, b)
	switch {
	case xKnown && x == nil || yKnown && y == nil:
		return ir.FUNO
	case !xKnown || !yKnown:
		return ir.FTrue
	}
	return [...]ir.Pred{ir.FOLT, ir.FOEQ, ir.FOGT}[x.Cmp(y)+1]
}

// wideClasses returns the classes of a double that is in the same ones.
func (f *format) wideClasses(c cell) uint64 {
	double := formats[ir.Double]
	negative, exponent, fraction := f.split(c.value())
	isNaN := exponent == f.topExponent() && !fraction.isZero()
	if !f.isCanonical(c.value()) || !isNaN && !c.mask().without(signBit(f.width)).isZero() {
		return floatClasses["all"]
	}
	like := cell{bits: uint64(min(exponent, 1)) << uint(double.fraction)}
	if exponent == f.topExponent() {
		like.bits = double.infinity()
	}
	for _, bit := range []struct {
		set, free bool
		like      uint64
	}{
		{negative, c.mask().bit(f.width - 1), double.sign()},
		{fraction.bit(f.fraction - 1), c.mask().bit(f.fraction - 1), double.quiet()},
		{!fraction.without(f.quietBit()).isZero(), false, 1},
	} {
		if bit.set {
			like.bits |= bit.like
		}
		if bit.free {
			like.free |= bit.like
		}
	}
	return double.classes(like)
}

// overflow says what a conversion to an integer gives for a number that does not fit.
type overflow uint8

const (
	overflowIsPoison overflow = iota
	overflowSaturates
	overflowIsFree
)

// toInteger is a conversion of floats to integers.
type toInteger struct {
	signed bool
	mode   big.RoundingMode
	overflow
}

// convert returns the integer for x, and whether it fits. One that does not is saturated.
func (c toInteger) convert(x *big.Float, width int) (n word, fits bool) {
	least, most := word{}, ones(width)
	if c.signed {
		least, most = signBit(width), ones(width-1)
	}
	if x == nil {
		return word{}, false
	}
	if !x.IsInf() {
		whole := roundToInteger(x, c.mode)
		if whole.Cmp(least.signed(width)) >= 0 && whole.Cmp(most.big()) <= 0 {
			return wrap(whole, width), true
		}
	}
	if x.Signbit() {
		return least, false
	}
	return most, false
}

// ends returns the least and the greatest value of a settled cell, if it is bounded.
func (m *machine) ends(in *instr, f *format, c cell) (lo, hi *big.Float, bounded bool) {
	if f.isWide() {
		lo, bounded = m.realOperand(in, f, c)
		return lo, lo, bounded
	}
	a, bounded := f.intervalOf(c)
	if bounded && !a.isNaN() {
		a = m.flushedOperand(in, f, a, false)
	}
	return realOf(a.lo), realOf(a.hi), bounded
}

func (c toInteger) lane(f *format) laneFunc {
	return func(m *machine, in *instr, x, _, _ *cell) cell {
		operand, width := m.settle(*x, f.width), in.toWidth
		if operand.isPoison() {
			return poisonCell
		}
		lo, hi, bounded := m.ends(in, f, operand)
		least, leastFits := c.convert(lo, width)
		most, mostFits := c.convert(hi, width)
		switch fits := bounded && leastFits && mostFits; {
		case !fits && c.overflow == overflowIsPoison:
			return poisonCell
		case !bounded || !fits && c.overflow == overflowIsFree:
			return m.settle(unknown(width, operand.state), width)
		}
		return partial(least, ones(least.xor(most).length()), operand.state)
	}
}

// fromIntegerLane is sitofp or uitofp.
func (r rounding) fromIntegerLane(m *machine, in *instr, x, _, _ *cell) cell {
	c := m.settle(*x, in.width)
	switch {
	case c.isPoison(), c.most().bit(in.width-1) && m.breached(in, ir.NNeg):
		return poisonCell
	case c.isFree():
		return unknown(r.width, c.state)
	case in.op == ir.OpSIToFP:
		return known(r.bitsOf(new(big.Float).SetInt(c.value().signed(in.width))))
	}
	return known(r.bitsOf(new(big.Float).SetInt(c.value().big())))
}
