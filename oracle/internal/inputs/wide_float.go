package inputs

import (
	"math/big"

	"github.com/irsift/irsift/compiler/ir"
)

// wideFloat stretches a double to an fp128 or an x86_fp80. The ends of its range stay at the ends, so
// zeros, denormals, infinities and NaNs are as common as they are among doubles.
func (v *values) wideFloat(t *ir.Type) *big.Int {
	const doubleFraction, doubleTop, wideTop = 52, 1<<11 - 1, 1<<15 - 1
	double := v.number(ir.Double).Bits
	exponent, fraction := double>>doubleFraction&doubleTop, double&(1<<doubleFraction-1)
	switch {
	case exponent >= doubleTop-1:
		exponent += wideTop - doubleTop
	case exponent > 1:
		exponent += wideTop/2 - doubleTop/2
	}
	n, digits := new(big.Int).SetUint64(double>>63<<15|exponent), uint(112)
	if t == ir.X86FP80 { // which stores the leading bit
		n.Lsh(n, 1).SetBit(n, 0, uint(min(exponent, 1)))
		digits = 63
	}
	n.Lsh(n, doubleFraction).Or(n, new(big.Int).SetUint64(fraction)).Lsh(n, digits-doubleFraction)
	if fraction&1 != 0 { // a number with many digits gets all of them
		n.Or(n, new(big.Int).SetUint64(v.Uint64N(1<<(digits-doubleFraction))))
	}
	return n
}
