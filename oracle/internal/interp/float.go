package interp

import (
	"math"
	"math/big"
	"slices"

	"github.com/irsift/irsift/compiler/ir"
)

// A float operation takes one of three paths. Determined operands of a narrow format
// are computed in float64, here. Operands or results that are only bounded go through
// span.go. Wide formats and rounding modes go through real.go.

type floatFunc func(f *format, x, y, z float64) float64

// floatRule is an operation on floats.
type floatRule struct {
	operands int
	compute  floatFunc
	other    floatFunc // a second result that is just as right
	real     realFunc  // compute, without its rounding
	// monotonic reports whether the results for operands in these intervals lie between
	// those at their corners. If it is nil, they need not.
	monotonic func(operands []interval) bool
	// tolerance, if not nil, says how far a result that IEEE 754 does not define may be from that of compute.
	tolerance func(f *format, x [3]float64) tolerance

	// skipsNaN marks minnum and its kin, which releases and backends disagree
	// on for a signalling NaN.
	skipsNaN      bool
	selects       bool // the result is one of the operands
	mayUnfuse     bool
	associates    bool // it only adds and multiplies; see reassociate.go
	divides       bool
	isRoot        bool
	mustFlush     bool // see denormal.go
	canonicalizes bool
}

func (rule *floatRule) cornersBound(operands []interval) bool {
	return rule.monotonic != nil && rule.monotonic(operands)
}

func always([]interval) bool { return true }

// allFinite rules out a NaN that no corner shows, such as zero times infinity.
func allFinite(operands []interval) bool {
	return !slices.ContainsFunc(operands, func(a interval) bool { return !a.isFinite() })
}

func dividesByNoZero(operands []interval) bool {
	return allFinite(operands) && !operands[1].holdsZero()
}

func first(_ *format, x, _, _ float64) float64 { return x }

func unary(fn func(float64) float64) floatRule {
	return floatRule{operands: 1, compute: func(_ *format, x, _, _ float64) float64 { return fn(x) }}
}

func binary(fn func(x, y float64) float64) floatRule {
	return floatRule{operands: 2, compute: func(_ *format, x, y, _ float64) float64 { return fn(x, y) }}
}

func basic(fn func(x, y float64) float64, exact realFunc, monotonic func([]interval) bool) floatRule {
	rule := binary(fn)
	rule.real, rule.monotonic, rule.mustFlush = exact, monotonic, true
	return rule
}

func associative(rule floatRule) floatRule {
	rule.associates = true
	return rule
}

func quotient() floatRule {
	rule := basic(func(x, y float64) float64 { return x / y }, realQuotient, dividesByNoZero)
	rule.divides = true
	return rule
}

func integral(fn func(float64) float64, exact realFunc) floatRule {
	rule := unary(fn)
	rule.real, rule.monotonic = exact, always
	return rule
}

func minimum(x, y float64) float64 { return min(x, y) }
func maximum(x, y float64) float64 { return max(x, y) }

func extreme(pick func(x, y float64) float64, sign int) floatRule {
	rule := binary(pick)
	rule.real, rule.monotonic, rule.selects = realExtreme(sign, false), always, true
	return rule
}

// ignoringNaN makes a rule that gives either of two zeros, unless ordered.
func ignoringNaN(pick func(x, y float64) float64, sign int, ordered bool) floatRule {
	compute := func(_ *format, x, y, _ float64) float64 {
		switch {
		case math.IsNaN(x):
			return y
		case math.IsNaN(y):
			return x
		}
		return pick(x, y)
	}
	rule := floatRule{operands: 2, compute: compute, real: realExtreme(sign, true), monotonic: always, skipsNaN: true, selects: true}
	if ordered {
		return rule
	}
	rule.other = func(f *format, x, y, z float64) float64 {
		if x == 0 && y == 0 && math.Signbit(x) != math.Signbit(y) {
			return -pick(x, y)
		}
		return compute(f, x, y, z)
	}
	// The two zeros may meet where no corner shows it.
	rule.monotonic = func(operands []interval) bool { return !operands[0].holdsZero() || !operands[1].holdsZero() }
	return rule
}

func unfused(f *format, x, y, z float64) float64 { return f.decode(f.encode(float64(x*y))) + z }

var conversionRule = floatRule{operands: 1, compute: first, real: realFirst, monotonic: always}

var floatRules = map[string]floatRule{
	"fadd": associative(basic(func(x, y float64) float64 { return x + y }, realSum, always)),
	"fsub": associative(basic(func(x, y float64) float64 { return x - y }, realDifference, always)),
	"fmul": associative(basic(func(x, y float64) float64 { return x * y }, realProduct, allFinite)),
	"fdiv": quotient(),
	"frem": {operands: 2, compute: binary(math.Mod).compute, real: realRemainder},

	"floor": integral(math.Floor, realIntegralIn(big.ToNegativeInf)), "ceil": integral(math.Ceil, realIntegralIn(big.ToPositiveInf)),
	"trunc": integral(math.Trunc, realIntegralIn(big.ToZero)), "round": integral(math.Round, realIntegralIn(big.ToNearestAway)),
	"roundeven": integral(math.RoundToEven, realIntegralIn(big.ToNearestEven)),
	"rint":      integral(math.RoundToEven, realIntegral), "nearbyint": integral(math.RoundToEven, realIntegral),

	"sqrt":         {operands: 1, compute: unary(math.Sqrt).compute, real: realRoot, monotonic: always, isRoot: true},
	"canonicalize": {operands: 1, compute: first, real: realFirst, monotonic: always, mustFlush: true, canonicalizes: true},

	"minimum": extreme(minimum, -1), "maximum": extreme(maximum, 1),
	"minnum": ignoringNaN(minimum, -1, false), "maxnum": ignoringNaN(maximum, 1, false),
	"minimumnum": ignoringNaN(minimum, -1, true), "maximumnum": ignoringNaN(maximum, 1, true),

	"fma":     {operands: 3, compute: (*format).fma, real: realFused, monotonic: allFinite, associates: true},
	"fmuladd": {operands: 3, compute: (*format).fma, real: realFused, monotonic: allFinite, associates: true, other: unfused, mayUnfuse: true},
}

// signRules change only the sign bit, even of a NaN. They see the top 64 bits.
var signRules = map[string]func(x, y cell) (bits, free uint64){
	"fneg":     func(x, _ cell) (uint64, uint64) { return ^x.bits, x.free },
	"fabs":     func(_, _ cell) (uint64, uint64) { return 0, 0 },
	"copysign": func(_, y cell) (uint64, uint64) { return y.bits, y.free },
}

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

// unbounded are the flags under which a result may be anything.
const unbounded = ir.Reassoc | ir.ARcp | ir.AFn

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

var fastMathAttributes = map[string]ir.Flags{
	"no-nans-fp-math": ir.NNaN, "no-infs-fp-math": ir.NInf, "no-signed-zeros-fp-math": ir.NSZ, "unsafe-fp-math": unbounded | ir.Contract | ir.NSZ,
	"approx-func-fp-math": ir.AFn,
}

func fastMathOf(attrs ir.Attrs) (flags ir.Flags) {
	for _, a := range attrs {
		if a.Value == "true" {
			flags |= fastMathAttributes[a.Name]
		}
	}
	return flags
}

// fastMath applies nnan, ninf and nsz to an operand or a result.
func (m *machine) fastMath(in *instr, f *format, c cell) cell {
	if !in.flags.Has(ir.NNaN|ir.NInf|ir.NSZ) || c.isPoison() {
		return c
	}
	return m.applyFastMath(in, f, c)
}

const (
	nanClasses      = 0x3
	infiniteClasses = 0x204
	zeroClasses     = 0x60
)

func (m *machine) applyFastMath(in *instr, f *format, c cell) cell {
	c = m.settle(c, f.width)
	classes := f.classes(c)
	if m.breached(in, flagIf(classes&nanClasses != 0, ir.NNaN)|flagIf(classes&infiniteClasses != 0, ir.NInf)) {
		return poisonCell
	}
	if !in.flags.Has(ir.NSZ) || m.mode == One || classes&zeroClasses == 0 {
		return c
	}
	if s := c.span(); s != nil && s.format == f {
		a, _ := f.intervalOf(c)
		r := f.cellOf(a.hull(interval{math.Copysign(0, -1), 0}))
		r.state = c.state
		return r
	}
	return partial(c.value(), c.mask().or(signBit(f.width)), c.state)
}

// fastMathResult applies the flags of a phi, a select or a call to its result.
func (t *translator) fastMathResult(v *ir.Value) {
	if !v.Flags().Has(ir.NNaN | ir.NInf | ir.NSZ) {
		return
	}
	member := v.Type()
	for member.IsAggregate() && member.Len() > 0 { // whose members are all alike
		member = member.Member(0)
	}
	f, at := formatOf(member), t.operand(v)
	t.emitLanes(t.start(v, at, []*ir.Value{v}, []slot{at}), func(m *machine, in *instr, x, _, _ *cell) cell {
		return m.fastMath(in, f, *x)
	})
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
