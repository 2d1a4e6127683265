package interp

import (
	"fmt"
	"math"
	"math/big"
	"math/bits"
	"slices"

	"github.com/irsift/irsift/compiler/ir"
)

// This file follows floats that are not determined, but bounded: the results of fmuladd,
// contract, !fpmath, flushing and the C library's maths.
//
// Such a cell has a span beside its free bits. Each alone covers every value that the cell
// may have, so whatever ignores or drops a span is still right, and only less sharp. Arithmetic
// on spans computes at their corners, which bound the result of a monotonic operation.

// valueSpan bounds a cell with free bits. With no format it bounds an unsigned integer, and wraps if lo is above hi.
type valueSpan struct {
	format *format
	lo, hi uint64 // bit patterns
}

func (s *valueSpan) String() string { return "any number from " + s.show(s.lo) + " to " + s.show(s.hi) }

func (s *valueSpan) show(bits uint64) string {
	if s.format == nil {
		return fmt.Sprint(bits)
	}
	return fmt.Sprint(s.format.decode(bits))
}

func (c *cell) span() *valueSpan {
	if c.wide == nil {
		return nil
	}
	return c.wide.span
}

// within returns c with a span, if it has free bits.
func (c cell) within(s *valueSpan) cell {
	if c.free != 0 {
		c.wide = &wideBits{bits: small(c.bits), free: small(c.free), span: s}
	}
	return c
}

// between returns a cell that may be any unsigned number from lo to hi.
func between(lo, hi uint64) cell {
	free := lowBits(bits.Len64(lo ^ hi))
	return cell{bits: lo &^ free, free: free}
}

// cellOf rounds the ends of an interval.
func (f *format) cellOf(a interval) cell {
	lo, hi := f.encode(a.lo), f.encode(a.hi)
	c := between(lo, hi)
	if (lo^hi)&f.sign() != 0 {
		c = between(0, max(lo&^f.sign(), hi&^f.sign()))
		c.free |= f.sign()
	}
	return c.within(&valueSpan{f, lo, hi})
}

// intervalOf bounds a cell, unless it may or may not be a NaN.
func (f *format) intervalOf(c cell) (interval, bool) {
	if x, determined := f.read(c); determined {
		return point(x), true
	}
	if s := c.span(); s != nil && s.format == f {
		return interval{f.decode(s.lo), f.decode(s.hi)}, true
	}
	least, most := c.bits&^f.sign(), (c.bits|c.free)&^f.sign()
	a := interval{f.decode(least), f.decode(most)}
	switch {
	case most > f.infinity():
		return a, false
	case c.free&f.sign() != 0:
		return a.hull(a.negated()), true
	case c.bits&f.sign() != 0:
		return a.negated(), true
	}
	return a, true
}

// admits reports whether got is within the span of c, if that has one. A float is if it is not determined.
func (c *cell) admits(got cell) bool {
	switch s := c.span(); {
	case s == nil:
		return true
	case s.format == nil:
		return got.bits-s.lo <= s.hi-s.lo && (got.bits|got.free)-s.lo <= s.hi-s.lo
	case got.isFree():
		return true
	default:
		return interval{s.format.decode(s.lo), s.format.decode(s.hi)}.holds(s.format.decode(got.bits))
	}
}

// classesOf returns the classes of the numbers in an interval, which are adjacent bits.
func (f *format) classesOf(a interval) uint64 {
	return f.classes(cell{bits: f.encode(a.hi)})<<1 - f.classes(cell{bits: f.encode(a.lo)})
}

// leeway is how far the result of one operation may be from the correctly rounded one.
type leeway struct {
	unrounded bool    // the next operation may see the true result
	ulps      float64 // from the true result
}

// contractedRootUlps covers a square root and a division that become one reciprocal root of 1 ulp.
const contractedRootUlps = 4

// leewayOf leaves the rounding of a contracted operation in place in mode One, as that is one real behaviour.
func (m *machine) leewayOf(in *instr, rule *floatRule) (l leeway) {
	if len(in.v.Attachments()) > 0 {
		l.ulps = m.statedUlps(in.v)
	}
	l.unrounded = m.mode == Every && in.flags.Has(ir.Contract)
	if l.unrounded && rule.isRoot {
		l.ulps = max(l.ulps, contractedRootUlps)
	}
	return l
}

func (p *Program) statedUlps(v *ir.Value) float64 {
	stated := v.Attachments().Get("fpmath")
	if stated.Kind() == ir.MetaNull {
		return 0
	}
	for _, field := range p.module.Node(stated).Fields() {
		if c := field.Const(); c != nil && formats[c.Type()] != nil {
			if ulps := formats[c.Type()].decode(c.Uint()); ulps > 0 && !math.IsInf(ulps, 0) {
				return ulps
			}
		}
	}
	unsupported("!fpmath with no bound")
	return 0
}

// around returns the numbers of a format that may stand for a true result.
func (l leeway) around(f *format, x *big.Float) interval {
	rounded := func(x *big.Float, mode big.RoundingMode) float64 { return f.decode(rounding{f, mode}.bitsOf(x).low) }
	a := point(rounded(x, big.ToNearestEven))
	if l.unrounded {
		a = interval{rounded(x, big.ToNegativeInf), rounded(x, big.ToPositiveInf)}
	}
	if l.ulps == 0 || x.IsInf() {
		return a
	}
	reach := big.NewFloat(l.ulps)
	reach.SetMantExp(reach, f.unitExponent(x))
	least, most := newReal().Sub(x, reach), newReal().Add(x, reach)
	inside := interval{rounded(least, big.ToPositiveInf), rounded(most, big.ToNegativeInf)}
	for _, end := range [...]float64{rounded(least, big.ToNearestEven), rounded(most, big.ToNearestEven)} {
		if math.IsInf(end, 0) {
			a = a.hull(point(end))
		}
	}
	if inside.lo > inside.hi { // no number is as near as that
		return a
	}
	return a.hull(inside)
}

// corners lists each combination of the ends of the operands.
func corners(operands []interval) [][3]float64 {
	list := make([][3]float64, 1, 8)
	for i, a := range operands {
		for k := range list {
			list[k][i] = a.lo
		}
		if a.isPoint() {
			continue
		}
		for _, corner := range list {
			corner[i] = a.hi
			list = append(list, corner)
		}
	}
	return list
}

// boundedResult is an operation whose operands or result may be spans. It reports false if it knows no bound.
func (m *machine) boundedResult(in *instr, from, to *format, rule *floatRule, operands []interval) (interval, bool) {
	operands, kept := m.flushedOperands(in, from, rule, operands)
	points := !slices.ContainsFunc(operands, func(a interval) bool { return !a.isPoint() })
	if !points && !rule.cornersBound(operands) {
		return interval{}, false
	}
	l := m.leewayOf(in, rule)
	if !points { // a result between the corners may lie past a power of two, where an ulp is twice as much
		l.ulps *= 2
	}
	if l.ulps > float64(to.quiet()/2) {
		return interval{}, false
	}
	if l.ulps > 0 && !m.ideal && slices.ContainsFunc(operands, from.holdsDenormal) { // a GPU's quick instructions flush
		return interval{}, false
	}
	var results []interval
	for _, corner := range corners(operands) {
		results = m.appendResults(results, in, from, to, rule, l, corner)
	}
	m.spend(uint64(len(results)))
	all := results[0]
	for _, a := range results[1:] {
		if a.isNaN() != all.isNaN() {
			return all, false
		}
		all = all.hull(a)
	}
	switch {
	case all.isNaN():
		return all, points && kept == nil
	case m.mode == One:
		all = m.pickOne(results)
	case kept != nil:
		all = all.hull(*kept)
	}
	return m.flushedResult(in, to, rule, l, all), true
}

// appendResults appends what an operation may give for determined operands.
func (m *machine) appendResults(results []interval, in *instr, from, to *format, rule *floatRule, l leeway, x [3]float64) []interval {
	nearest := rule.compute(from, x[0], x[1], x[2])
	switch {
	case math.IsNaN(nearest):
		results = append(results, point(nearest))
	case rule.tolerance != nil && m.mode == Every:
		return append(results, to.tolerated(nearest, rule.tolerance(to, x), l.ulps))
	case l != leeway{} && rule.real != nil:
		exact := rule.real(rounding{format: from}, realOf(x[0]), realOf(x[1]), realOf(x[2]))
		results = append(results, l.around(to, exact))
	default:
		results = append(results, point(to.decode(to.encode(nearest))))
	}
	if rule.other != nil {
		results = append(results, point(to.decode(to.encode(rule.other(from, x[0], x[1], x[2])))))
	}
	if rule.mayUnfuse && in.fn.flushes && m.mode == Every && math.Abs(x[0]*x[1]) <= from.leastNormal() {
		results = append(results, point(x[2]), point(x[2]+0)) // the product was flushed
	}
	return results
}

func realOf(x float64) *big.Float {
	if math.IsNaN(x) {
		return nil
	}
	return big.NewFloat(x)
}

// pickOne chooses an end of one of the intervals.
func (m *machine) pickOne(results []interval) interval {
	if len(results) == 1 && results[0].isPoint() {
		return results[0]
	}
	choice := m.random()
	a := results[choice>>1%uint64(len(results))]
	if choice&1 == 0 {
		return point(a.lo)
	}
	return point(a.hi)
}
