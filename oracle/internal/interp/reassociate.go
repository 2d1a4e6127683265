package interp

import (
	"math"
	"slices"

	"github.com/irsift/irsift/compiler/ir"
)

// Under reassoc a result may in general be anything. But sums and products of a few short
// numbers are exact in every order, and that lets code built with -ffast-math be compared.
//
// A short number is a multiple of 1/8, and at most 256: it has 12 bits. If all operands and
// results are short, any part of a product has no more bits than the whole, and any part of a
// sum of mostReassociated terms fits the 24 bits of a float. A division spoils this, since x/3*2
// may become x times a rounded 2/3, and so does a root.

const mostReassociated = 1 << 12

func isShort(x float64) bool { return math.Abs(x) <= 256 && x*8 == math.Trunc(x*8) }

// reassociated covers the result of an operation of a source that has one of the unbounded flags.
func (m *machine) reassociated(in *instr, f *format, rule *floatRule, operands []interval) cell {
	var x [3]float64
	for i, operand := range operands {
		x[i] = operand.lo
	}
	r := rule.compute(f, x[0], x[1], x[2])
	m.reassociations++
	isLong := func(a interval) bool { return !a.isPoint() || !isShort(a.lo) }
	if !rule.associates || f.width < ir.Float.Bits() || m.divided || m.reassociations > mostReassociated || in.fn.flushes ||
		slices.ContainsFunc(operands, isLong) || !isShort(r) {
		return unknown(f.width, 0)
	}
	if r == 0 { // whose sign depends on the order
		return cell{free: f.sign()}
	}
	return cell{bits: f.encode(r)}
}
