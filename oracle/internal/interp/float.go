package interp

import (
	"math"

	"github.com/irsift/irsift/compiler/ir"
)

// A float operation takes one of three paths. Determined operands of a narrow format
// are computed in float64, here. Operands or results that are only bounded go through
// span.go. Wide formats and rounding modes go through real.go.

func (t *translator) floatOperation(in instr, name string, typ *ir.Type) {
	t.emitLanes(in, floatLaneNamed(name, formatOf(typ)))
}

func floatLaneNamed(name string, f *format) laneFunc {
	rule := signRules[name]
	if rule == nil {
		return floatLane(f, f, floatRules[name])
	}
	return func(m *machine, in *instr, x, y, _ *cell) cell {
		a, b := m.fastMath(in, f, m.number(*x, f.width)), m.fastMath(in, f, m.number(*y, f.width))
		switch {
		case a.isPoison() || b.isPoison():
			return poisonCell
		case f.isWide():
			return m.fastMath(in, f, f.withWideSign(a, b, rule))
		}
		bits, free := rule(a, b)
		sign := f.sign()
		r := partial(small(a.bits&^sign|bits&sign), small(a.free&^sign|free&sign), a.state|b.state)
		if a.span() != nil {
			r = f.withSignedSpan(r, a, name == "fneg")
		}
		return m.fastMath(in, f, r)
	}
}

// withSignedSpan gives r, which is x with another sign, the span that follows from that of x.
func (f *format) withSignedSpan(r, x cell, negates bool) cell {
	a, bounded := f.intervalOf(x)
	switch {
	case !bounded || a.isNaN():
		return r
	case negates:
		a = a.negated()
	case r.free&f.sign() != 0:
		a = a.hull(a.negated())
	case r.bits&f.sign() != 0:
		a = a.magnitude().negated()
	default:
		a = a.magnitude()
	}
	return r.within(&valueSpan{f, f.encode(a.lo), f.encode(a.hi)})
}

func floatLane(from, to *format, rule floatRule) laneFunc {
	if from.isWide() || to.isWide() {
		return realLane(from, rounding{format: to}, &rule)
	}
	return func(m *machine, in *instr, x, y, z *cell) cell {
		var operands [3]interval
		var s state
		bounded, exact, signalling := true, !in.fn.flushes && rule.tolerance == nil, false
		m.divided = m.divided || rule.divides || rule.isRoot
		for i, operand := range []*cell{x, y, z}[:rule.operands] {
			c := m.fastMath(in, from, m.settle(*operand, from.width))
			value, determined := from.read(c)
			operands[i], s = point(value), s|c.state
			signalling = signalling || math.IsNaN(value) && c.bits&from.quiet() == 0
			if !determined && bounded {
				operands[i], bounded = from.intervalOf(c)
				exact = false
			}
		}
		var r cell
		switch a, b, c := operands[0].lo, operands[1].lo, operands[2].lo; {
		case s&poison != 0:
			return poisonCell
		case !bounded || signalling && (rule.skipsNaN || rule.tolerance != nil) && m.mode == Every:
			r = unknown(to.width, 0)
		case m.mode == Every && in.flags.Has(unbounded):
			r = m.reassociated(in, to, &rule, operands[:rule.operands])
		case !exact || m.leewayOf(in, &rule) != leeway{}:
			r = m.boundedCell(in, from, to, &rule, operands, signalling)
		case rule.other == nil:
			r = m.rounded(to, rule.compute(from, a, b, c), signalling)
		default:
			r = m.eitherFloat(to, m.rounded(to, rule.compute(from, a, b, c), signalling), m.rounded(to, rule.other(from, a, b, c), signalling))
		}
		if r.free != 0 {
			r.state = s & undef
		}
		return m.fastMath(in, to, r)
	}
}

func (m *machine) boundedCell(in *instr, from, to *format, rule *floatRule, operands [3]interval, signalling bool) cell {
	a, bounded := m.boundedResult(in, from, to, rule, operands[:rule.operands])
	switch {
	case !bounded && m.mode == One:
		chose("a float that may or may not be a NaN")
	case !bounded:
		return unknown(to.width, 0)
	case a.isNaN():
		return m.rounded(to, a.lo, signalling)
	}
	return to.cellOf(a)
}

// eitherFloat keeps the span of two results, as their free bits may cover far more.
func (m *machine) eitherFloat(f *format, x, y cell) cell {
	r := m.either(x, y, f.width)
	if r.free == 0 || x.free|y.free != 0 { // only a NaN has free bits here
		return r
	}
	a := point(f.decode(x.bits)).hull(point(f.decode(y.bits)))
	return r.within(&valueSpan{f, f.encode(a.lo), f.encode(a.hi)})
}

// rounded gives a NaN a free sign and payload. LLVM may also pass a signalling
// operand on without quieting it.
func (m *machine) rounded(f *format, x float64, signalling bool) cell {
	bits := f.encode(x)
	switch {
	case !math.IsNaN(x):
		return cell{bits: bits}
	case m.mode == One:
		return cell{bits: bits | m.random()&f.sign()}
	case signalling:
		return cell{bits: f.infinity(), free: f.sign() | lowBits(f.fraction)}
	}
	return cell{bits: bits, free: f.sign() | (f.quiet() - 1)}
}

func (f *format) compareLane(m *machine, in *instr, x, y, _ *cell) cell {
	a, b := m.settle(*x, f.width), m.settle(*y, f.width)
	if checkedA, checkedB := m.fastMath(in, f, a), m.fastMath(in, f, b); checkedA.isPoison() || checkedB.isPoison() {
		return poisonCell
	}
	var relations ir.Pred
	if f.isWide() {
		relations = m.wideRelations(in, f, a, b)
	} else {
		relations = m.relations(in, f, a, b)
	}
	if holding := in.pred & relations; holding != 0 && holding != relations {
		return unknown(1, a.state|b.state)
	}
	return truth(in.pred&relations != 0)
}

// relations returns the ways in which two floats may compare, as the bits of a predicate.
func (m *machine) relations(in *instr, f *format, x, y cell) (relations ir.Pred) {
	a, aBounded := f.intervalOf(x)
	b, bBounded := f.intervalOf(y)
	switch {
	case aBounded && a.isNaN() || bBounded && b.isNaN():
		return ir.FUNO
	case !aBounded || !bBounded:
		return ir.FTrue
	}
	if in.fn.flushes {
		a, b = m.flushedOperand(in, f, a, true), m.flushedOperand(in, f, b, true)
	}
	if a.lo < b.hi {
		relations |= ir.FOLT
	}
	if a.hi > b.lo {
		relations |= ir.FOGT
	}
	if a.lo <= b.hi && b.lo <= a.hi {
		relations |= ir.FOEQ
	}
	return relations
}
