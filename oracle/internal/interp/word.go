package interp

import (
	"math/big"
	"math/bits"
)

// word is an immutable unsigned number of any size.
type word struct {
	low  uint64
	wide *big.Int // the whole number; nil if and only if low holds it
}

func small(n uint64) word { return word{low: n} }

// fromBig keeps n, which must not be negative.
func fromBig(n *big.Int) word {
	if n.IsUint64() {
		return small(n.Uint64())
	}
	return word{new(big.Int).And(n, small(1<<64-1).big()).Uint64(), n}
}

// wrap returns n modulo two to the width.
func wrap(n *big.Int, width int) word { return fromBig(new(big.Int).And(n, ones(width).big())) }

func lowBits(width int) uint64 { return 1<<uint(width) - 1 }

func signExtend(n uint64, width int) int64 { return int64(n<<uint(64-width)) >> uint(64-width) }

func ones(width int) word {
	if width <= 64 {
		return small(lowBits(width))
	}
	n := new(big.Int).Lsh(big.NewInt(1), uint(width))
	return word{1<<64 - 1, n.Sub(n, big.NewInt(1))}
}

func signBit(width int) word { return small(1).shl(width-1, width) }

func (w word) big() *big.Int {
	if w.wide != nil {
		return w.wide
	}
	return new(big.Int).SetUint64(w.low)
}

func (w word) signed(width int) *big.Int {
	if !w.bit(width - 1) {
		return w.big()
	}
	return new(big.Int).Not(w.xor(ones(width)).big())
}

func (w word) isZero() bool { return w.low == 0 && w.wide == nil }

func (w word) less(v word) bool {
	if w.wide == nil && v.wide == nil {
		return w.low < v.low
	}
	return w.big().Cmp(v.big()) < 0
}

func (w word) equal(v word) bool {
	return w.low == v.low && (w.wide == v.wide || w.big().Cmp(v.big()) == 0)
}

func (w word) bit(i int) bool {
	if w.wide != nil {
		return w.wide.Bit(i) != 0
	}
	return w.low>>uint(i)&1 != 0
}

func (w word) length() int {
	if w.wide != nil {
		return w.wide.BitLen()
	}
	return bits.Len64(w.low)
}

func (w word) trailingZeros(width int) int {
	switch {
	case w.wide != nil:
		return int(w.wide.TrailingZeroBits())
	case w.low == 0:
		return width
	}
	return bits.TrailingZeros64(w.low)
}

func (w word) and(v word) word {
	if w.wide == nil || v.wide == nil {
		return small(w.low & v.low)
	}
	return fromBig(new(big.Int).And(w.wide, v.wide))
}

func (w word) or(v word) word {
	if w.wide == nil && v.wide == nil {
		return small(w.low | v.low)
	}
	return fromBig(new(big.Int).Or(w.big(), v.big()))
}

func (w word) xor(v word) word {
	if w.wide == nil && v.wide == nil {
		return small(w.low ^ v.low)
	}
	return fromBig(new(big.Int).Xor(w.big(), v.big()))
}

func (w word) without(v word) word { return w.xor(w.and(v)) }

func (w word) shl(n, width int) word {
	if width <= 64 {
		return small(w.low << uint(n) & lowBits(width))
	}
	return wrap(new(big.Int).Lsh(w.big(), uint(n)), width)
}

func (w word) shr(n int) word {
	if w.wide == nil {
		return small(w.low >> uint(n))
	}
	return fromBig(new(big.Int).Rsh(w.wide, uint(n)))
}

// extend copies the sign bit of a number of one width up to another.
func (w word) extend(from, to int) word {
	if !w.bit(from - 1) {
		return w
	}
	return w.or(ones(to).without(ones(from)))
}
