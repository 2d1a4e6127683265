package text

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"

	"github.com/irsift/irsift/compiler/ir"
)

// hexLetters mark the literals that give a type's own bits.
var hexLetters = map[*ir.Type]byte{ir.Half: 'H', ir.BFloat: 'R', ir.X86FP80: 'K', ir.FP128: 'L', ir.PPCFP128: 'M'}

// fractionBits lists the types whose values may be written as doubles.
var fractionBits = map[*ir.Type]int{ir.Half: 10, ir.BFloat: 7, ir.Float: 23, ir.Double: 52}

// parseFloat returns nil unless the literal is exactly a value of type t.
func parseFloat(t *ir.Type, literal string) *ir.Value {
	digits, isHex := strings.CutPrefix(literal, "0x")
	if isHex && digits != "" && digits[0] == hexLetters[t] {
		return parseOwnBits(t, digits[1:])
	}
	double, err := strconv.ParseUint(digits, 16, 64)
	if !isHex {
		var f float64
		if f, err = strconv.ParseFloat(literal, 64); errors.Is(err, strconv.ErrRange) {
			err = nil
		}
		double = math.Float64bits(f)
	}
	if err != nil || fractionBits[t] == 0 {
		return nil
	}
	if narrowed := narrow(double, t); widen(narrowed, t) == double {
		return ir.ConstBits(t, narrowed)
	}
	return nil
}

func parseOwnBits(t *ir.Type, digits string) *ir.Value {
	if t.Bits() == 128 {
		// The low word comes first.
		low, high := "", digits
		if len(digits) >= 16 {
			low, high = digits[:16], digits[16:]
		}
		digits = fmt.Sprintf("%s%016s", high, low)
	}
	n, ok := new(big.Int).SetString(digits, 16)
	if !ok || n.BitLen() > t.Bits() {
		return nil
	}
	return ir.ConstBig(t, n)
}

// narrow truncates a double to t. It keeps a NaN's leading payload bits.
func narrow(double uint64, t *ir.Type) uint64 {
	frac := fractionBits[t]
	top := 1<<(t.Bits()-1-frac) - 1
	sign, exponent, fraction := double>>63<<(t.Bits()-1), int(double>>52&0x7ff), double&(1<<52-1)
	switch biased := exponent - 1023 + top/2; {
	case t == ir.Double:
		return double
	case exponent == 0x7ff || biased >= top:
		return sign | uint64(top)<<frac | fraction>>(52-frac)
	case biased <= 0:
		return sign | (fraction|1<<52)>>(53-frac-biased)
	default:
		return sign | uint64(biased)<<frac | fraction>>(52-frac)
	}
}

func widen(bits uint64, t *ir.Type) uint64 {
	frac := fractionBits[t]
	top := 1<<(t.Bits()-1-frac) - 1
	sign, exponent, fraction := bits>>(t.Bits()-1)<<63, int(bits>>frac)&top, bits&(1<<frac-1)
	if exponent == top {
		return sign | 0x7ff<<52 | fraction<<(52-frac)
	}
	if exponent > 0 {
		fraction |= 1 << frac
	}
	return sign | math.Float64bits(math.Ldexp(float64(fraction), max(exponent, 1)-top/2-frac))
}

func appendFloat(dst []byte, c *ir.Value) []byte {
	t := c.Type()
	high := func() uint64 { return new(big.Int).Rsh(c.Big(), 64).Uint64() }
	switch t.Bits() {
	case 16:
		return fmt.Appendf(dst, "0x%c%04X", hexLetters[t], c.Uint())
	case 80:
		return fmt.Appendf(dst, "0xK%04X%016X", high(), c.Uint())
	case 128:
		return fmt.Appendf(dst, "0x%c%016X%016X", hexLetters[t], c.Uint(), high())
	}
	double := widen(c.Uint(), t)
	if f := math.Float64frombits(double); !math.IsNaN(f) && !math.IsInf(f, 0) {
		decimal := strconv.AppendFloat(dst, f, 'e', 6, 64)
		if back, _ := strconv.ParseFloat(string(decimal[len(dst):]), 64); back == f {
			return decimal
		}
	}
	return fmt.Appendf(dst, "0x%016X", double)
}
