package interp

import (
	"math/big"
	"math/bits"
)

// word is an immutable unsigned number of any size. Up to 128 bits it takes no
// allocation, which matters because i128 is common.
type word struct {
	low, high uint64
	wide      *big.Int // the whole number; nil if and only if low and high hold it
}

func small(n uint64) word { return word{low: n} }

// fromBig keeps n, which must not be negative.
func fromBig(n *big.Int) word {
	var halves [2]uint64
	for i, digit := range n.Bits()[:min(len(n.Bits()), 128/bits.UintSize)] {
		halves[i*bits.UintSize/64] |= uint64(digit) << (i * bits.UintSize % 64)
	}
	if n.BitLen() <= 128 {
		n = nil
	}
	return word{halves[0], halves[1], n}
}

// wrap returns n modulo two to the width.
func wrap(n *big.Int, width int) word {
	switch {
	case n.Sign() >= 0 && n.BitLen() <= width:
		return fromBig(n)
	case n.Sign() >= 0 && width <= 128:
		return fromBig(n).and(ones(width))
	}
	return fromBig(new(big.Int).And(n, ones(width).big()))
}

func lowBits(width int) uint64 { return 1<<uint(width) - 1 }

func signExtend(n uint64, width int) int64 { return int64(n<<uint(64-width)) >> uint(64-width) }

func ones(width int) word {
	if width <= 128 {
		return word{low: lowBits(width), high: lowBits(max(width-64, 0))}
	}
	return manyOnes(width)
}

func manyOnes(width int) word {
	digits := make([]big.Word, (width+bits.UintSize-1)/bits.UintSize)
	for i := range digits {
		digits[i] = big.Word(lowBits(width - i*bits.UintSize))
	}
	return fromBig(new(big.Int).SetBits(digits))
}

func signBit(width int) word { return small(1).shl(width-1, width) }

// isSmall reports whether low holds the whole number.
func (w word) isSmall() bool { return w.high == 0 && w.wide == nil }

func (w word) big() *big.Int {
	if w.wide != nil {
		return w.wide
	}
	halves, digits := [2]uint64{w.low, w.high}, make([]big.Word, 128/bits.UintSize)
	for i := range digits {
		digits[i] = big.Word(halves[i*bits.UintSize/64] >> (i * bits.UintSize % 64))
	}
	return new(big.Int).SetBits(digits)
}

func (w word) signed(width int) *big.Int {
	if !w.bit(width - 1) {
		return w.big()
	}
	return new(big.Int).Not(w.xor(ones(width)).big())
}

func (w word) isZero() bool { return w.low|w.high == 0 && w.wide == nil }

func (w word) less(v word) bool {
	switch {
	case w.wide == nil && v.wide == nil:
		return w.high < v.high || w.high == v.high && w.low < v.low
	case w.wide == nil || v.wide == nil:
		return w.wide == nil
	}
	return w.wide.Cmp(v.wide) < 0
}

func (w word) equal(v word) bool {
	return w == v || w.wide != nil && v.wide != nil && w.wide.Cmp(v.wide) == 0
}

func (w word) bit(i int) bool {
	if w.wide != nil {
		return w.wide.Bit(i) != 0
	}
	return (w.low>>uint(i)|w.high>>uint(i-64))&1 != 0
}

func (w word) length() int {
	switch {
	case w.wide != nil:
		return w.wide.BitLen()
	case w.high != 0:
		return 64 + bits.Len64(w.high)
	}
	return bits.Len64(w.low)
}

func (w word) trailingZeros(width int) int {
	switch {
	case w.low != 0:
		return bits.TrailingZeros64(w.low)
	case w.high != 0:
		return 64 + bits.TrailingZeros64(w.high)
	case w.wide != nil:
		return int(w.wide.TrailingZeroBits())
	}
	return width
}

func widely(op func(z, x, y *big.Int) *big.Int, w, v word) word {
	return fromBig(op(new(big.Int), w.big(), v.big()))
}

func (w word) and(v word) word {
	if w.wide == nil || v.wide == nil {
		return word{low: w.low & v.low, high: w.high & v.high}
	}
	return widely((*big.Int).And, w, v)
}

func (w word) or(v word) word {
	switch {
	case w.wide == nil && v.wide == nil:
		return word{low: w.low | v.low, high: w.high | v.high}
	case w.isZero():
		return v
	case v.isZero():
		return w
	}
	return widely((*big.Int).Or, w, v)
}

func (w word) xor(v word) word {
	if w.wide == nil && v.wide == nil {
		return word{low: w.low ^ v.low, high: w.high ^ v.high}
	}
	return widely((*big.Int).Xor, w, v)
}

func (w word) without(v word) word {
	if w.wide == nil {
		return word{low: w.low &^ v.low, high: w.high &^ v.high}
	}
	return widely((*big.Int).AndNot, w, v)
}

// A negative count, as an unsigned one, shifts everything out. That lets shl and
// shr join the halves with no branch.

func (w word) shl(n, width int) word {
	if width <= 128 || w.length()+n <= 128 {
		high := w.high<<uint(n) | w.low>>uint(64-n) | w.low<<uint(n-64)
		return word{low: w.low << uint(n) & lowBits(width), high: high & lowBits(max(width-64, 0))}
	}
	return wrap(new(big.Int).Lsh(w.big(), uint(n)), width)
}

func (w word) shr(n int) word {
	if w.wide == nil {
		return word{low: w.low>>uint(n) | w.high<<uint(64-n) | w.high>>uint(n-64), high: w.high >> uint(n)}
	}
	if n == 0 {
		return w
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
