package interp

import (
	"math"
	"strings"

	"github.com/irsift/irsift/compiler/ir"
)

// Under "denormal-fp-math", an operation must take a denormal operand for zero, and may
// flush a denormal result. Mode One does just that. Mode Every is more lenient where LLVM is:
//
//   - LLVM drops an operation that gives its operand back, such as x*1, in every mode.
//   - It folds intrinsics without flushing, and processors flush only float and double.
//   - On a real machine the mode is whatever the caller has set, and not what the attribute says.

// flushing is a set of the things that may become of a denormal.
type flushing uint8

const (
	toItself flushing = 1 << iota
	toSignedZero
	toPositiveZero
)

var flushings = map[string]flushing{"ieee": toItself, "": toItself, "preserve-sign": toSignedZero, "positive-zero": toPositiveZero}

// flushingNamed takes "dynamic", and whatever later releases add, for any mode.
func flushingNamed(name string) flushing {
	if mode, known := flushings[name]; known {
		return mode
	}
	return toItself | toSignedZero | toPositiveZero
}

func flushesDenormals(attrs ir.Attrs) bool {
	for _, a := range attrs {
		if strings.HasPrefix(a.Name, "denormal") && a.Value != "ieee" && a.Value != "ieee,ieee" {
			return true
		}
	}
	return false
}

// denormalModes returns what a function's attributes say of a format.
func (fn *function) denormalModes(f *format) (results, operands flushing) {
	attrs := fn.source.CallAttrs().Func
	a, stated := attrs.Pair("denormal-fp-math-f32")
	if !stated || f.width != 32 {
		a, _ = attrs.Pair("denormal-fp-math")
	}
	if attrs.Has("denormal_fpenv") { // a later release's spelling
		a.Value = "dynamic"
	}
	first, second, both := strings.Cut(a.Value, ",")
	if !both {
		second = first
	}
	return flushingNamed(first), flushingNamed(second)
}

func (f *format) leastNormal() float64 { return f.decode(1 << uint(f.fraction)) }

func (f *format) holdsDenormal(a interval) bool {
	magnitude := a.magnitude()
	return magnitude.lo < f.leastNormal() && magnitude.hi > 0
}

// flushed returns what may become of an interval that holds a denormal.
func (m *machine) flushed(a interval, how flushing) interval {
	if m.mode == One && how&toItself != 0 {
		return a
	}
	zeros := interval{math.Copysign(0, a.lo), math.Copysign(0, a.hi)}
	if how&toSignedZero == 0 {
		zeros = point(0)
	} else if how&toPositiveZero != 0 {
		zeros = zeros.hull(point(0))
	}
	switch {
	case how == toItself:
		return a
	case how&toItself == 0 && a.isPoint():
		return zeros
	}
	return a.hull(zeros)
}

// flushedOperand is an operand as an operation sees it.
func (m *machine) flushedOperand(in *instr, f *format, a interval, mustFlush bool) interval {
	if !in.fn.flushes || !f.holdsDenormal(a) {
		return a
	}
	_, how := in.fn.denormalModes(f)
	if m.mode == Every && (!mustFlush || !m.ideal || f.width < 32 || in.flags.Has(ir.Contract)) {
		how |= toItself
	}
	return m.flushed(a, how)
}

// flushedOperands also returns the result of dropping the operation, if that gives a denormal operand back.
func (m *machine) flushedOperands(in *instr, f *format, rule *floatRule, operands []interval) (seen []interval, kept *interval) {
	if !in.fn.flushes {
		return operands, nil
	}
	var x [3]float64
	for i, a := range operands {
		x[i] = a.lo
	}
	size := math.Abs(rule.compute(f, x[0], x[1], x[2]))
	mustFlush := rule.mustFlush
	for _, a := range operands {
		mustFlush = mustFlush && a.isPoint()
	}
	for _, a := range operands {
		flushed := m.flushedOperand(in, f, a, mustFlush)
		seen = append(seen, flushed)
		if flushed.same(a) {
			continue
		}
		if m.mode == One && rule.selects {
			chose("a minimum or maximum of a denormal that is flushed") // LLVM makes these from selects, which do not flush
		}
		if m.mode == Every && !rule.canonicalizes && size == math.Abs(a.lo) {
			kept = new(point(rule.compute(f, x[0], x[1], x[2])))
		}
	}
	return seen, kept
}

// flushedResult lets the least normal number flush too, as some processors look before they round.
func (m *machine) flushedResult(in *instr, f *format, rule *floatRule, l leeway, a interval) interval {
	magnitude := a.magnitude()
	if magnitude.hi == 0 || magnitude.lo > f.leastNormal() {
		return a
	}
	how := toItself
	if in.fn.flushes {
		how, _ = in.fn.denormalModes(f)
	}
	switch {
	case m.mode == Every && l.ulps > 0 && !m.ideal:
		return m.flushed(a, how|toItself|toSignedZero)
	case m.mode == Every:
		return m.flushed(a, how|toItself)
	case how&toItself != 0 || !f.holdsDenormal(a) || rule.selects || !rule.canonicalizes && m.random()&1 == 0:
		return a
	}
	return m.flushed(a, how)
}
