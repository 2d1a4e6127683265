package interp

import (
	"cmp"
	"math"

	"github.com/irsift/irsift/compiler/ir"
)

// format is an IEEE 754 binary format. The methods here are for those that a float64
// can hold, and real.go has the rest. The operations of the narrow ones are done in float64 and rounded again, which is exact for
// + - * / and sqrt as float64 has more than twice their precision.
type format struct{ width, fraction int }

var formats = map[*ir.Type]*format{ir.Half: {16, 10}, ir.BFloat: {16, 7}, ir.Float: {32, 23}, ir.Double: {64, 52}}

func formatOf(t *ir.Type) *format {
	f := cmp.Or(formats[t.Scalar()], wideFormats[t.Scalar()])
	if f == nil {
		unsupported("arithmetic on " + t.Scalar().String())
	}
	return f
}

func (f *format) sign() uint64     { return 1 << uint(f.width-1) }
func (f *format) quiet() uint64    { return 1 << uint(f.fraction-1) }
func (f *format) infinity() uint64 { return lowBits(f.width-1) &^ lowBits(f.fraction) }
func (f *format) bias() int        { return 1<<(f.width-f.fraction-2) - 1 }

func (f *format) isNaN(bits uint64) bool { return bits&^f.sign() > f.infinity() }

func (f *format) isDenormal(bits uint64) bool { return bits&f.infinity() == 0 && bits&^f.sign() != 0 }

func (f *format) decode(bits uint64) float64 {
	switch {
	case f.width == 64:
		return math.Float64frombits(bits)
	case f.width == 32:
		return float64(math.Float32frombits(uint32(bits)))
	case f.isNaN(bits):
		return math.NaN()
	}
	magnitude := math.Inf(1)
	if exponent := int(bits & f.infinity() >> uint(f.fraction)); bits&^f.sign() != f.infinity() {
		significand := bits&lowBits(f.fraction) | uint64(min(exponent, 1))<<uint(f.fraction)
		magnitude = math.Ldexp(float64(significand), max(exponent, 1)-f.bias()-f.fraction)
	}
	if bits&f.sign() != 0 {
		return -magnitude
	}
	return magnitude
}

// encode rounds to the nearest value, ties to even.
func (f *format) encode(x float64) uint64 {
	switch {
	case math.IsNaN(x):
		return f.infinity() | f.quiet()
	case f.width == 64:
		return math.Float64bits(x)
	case f.width == 32 && math.Abs(x) <= math.MaxFloat32:
		return uint64(math.Float32bits(float32(x)))
	}
	return f.round(x)
}

// round is encode for a narrow format that the hardware may lack.
func (f *format) round(x float64) uint64 {
	sign := math.Float64bits(x) >> 63 << uint(f.width-1)
	switch {
	case math.IsInf(x, 0):
		return sign | f.infinity()
	case x == 0:
		return sign
	}
	exponent := max(math.Ilogb(x), 1-f.bias())
	significand := uint64(math.RoundToEven(math.Ldexp(math.Abs(x), f.fraction-exponent)))
	// The significand's leading bit, and its carry, add to the exponent field.
	return sign | min(uint64(exponent+f.bias()-1)<<uint(f.fraction)+significand, f.infinity())
}

// read returns a cell's value, and whether that is determined. A NaN is,
// whatever its sign and payload.
func (f *format) read(c cell) (float64, bool) {
	return f.decode(c.bits), c.free == 0 || f.isNaN(c.bits)
}

// fma rounds once. For a narrow format the product is exact, and the sum is
// rounded to odd so that the second rounding sees what the first one lost.
func (f *format) fma(x, y, z float64) float64 {
	if f.width == 64 {
		return math.FMA(x, y, z)
	}
	product := float64(x * y)
	sum := product + z
	part := sum - product
	lost := (product - (sum - part)) + (z - part)
	if lost == 0 || math.IsNaN(lost) || math.Float64bits(sum)&1 != 0 {
		return sum
	}
	return math.Nextafter(sum, math.Copysign(math.Inf(1), lost))
}

// The classes of llvm.is.fpclass and nofpclass.
var floatClasses = map[string]uint64{
	"snan": 1, "qnan": 2, "ninf": 4, "nnorm": 8, "nsub": 16, "nzero": 32, "pzero": 64, "psub": 128, "pnorm": 256, "pinf": 512,
	"nan": 3, "inf": 516, "norm": 264, "sub": 144, "zero": 96, "all": 1023,
}

// classes returns the set of classes that c may be in.
func (f *format) classes(c cell) uint64 {
	if f.isWide() {
		return f.wideClasses(c)
	}
	switch magnitude := c.bits &^ f.sign(); {
	case f.isNaN(c.bits) && c.free&f.quiet() != 0:
		return floatClasses["nan"]
	case f.isNaN(c.bits):
		return 1 << (c.bits / f.quiet() & 1)
	case c.free == f.sign():
		return f.classes(cell{bits: magnitude}) | f.classes(cell{bits: magnitude | f.sign()})
	case c.free != 0:
		if a, bounded := f.intervalOf(c); bounded {
			return f.classesOf(a)
		}
		return floatClasses["all"]
	default:
		distance := 2 // from zero, in classes
		switch {
		case magnitude == 0:
			distance = 0
		case f.isDenormal(magnitude):
			distance = 1
		case magnitude == f.infinity():
			distance = 3
		}
		if c.bits&f.sign() != 0 {
			return floatClasses["nzero"] >> distance
		}
		return floatClasses["pzero"] << distance
	}
}
