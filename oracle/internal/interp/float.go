package interp

import (
	"math"
	"slices"
	"strings"

	"github.com/irsift/irsift/compiler/ir"
)

type floatFunc func(f *format, x, y, z float64) float64

type floatRule struct {
	compute floatFunc
	other   floatFunc // a second result that is just as right
	// skipsNaN marks minnum and its kin, which releases and backends disagree
	// on for a signalling NaN.
	skipsNaN bool
}

func first(_ *format, x, _, _ float64) float64 { return x }

func unary(fn func(float64) float64) floatRule {
	return floatRule{compute: func(_ *format, x, _, _ float64) float64 { return fn(x) }}
}

func binary(fn func(x, y float64) float64) floatRule {
	return floatRule{compute: func(_ *format, x, y, _ float64) float64 { return fn(x, y) }}
}

func minimum(x, y float64) float64 { return min(x, y) }
func maximum(x, y float64) float64 { return max(x, y) }

// ignoringNaN makes a rule that gives either of two zeros, unless ordered.
func ignoringNaN(pick func(x, y float64) float64, ordered bool) floatRule {
	compute := func(_ *format, x, y, _ float64) float64 {
		switch {
		case math.IsNaN(x):
			return y
		case math.IsNaN(y):
			return x
		}
		return pick(x, y)
	}
	rule := floatRule{compute: compute, skipsNaN: true}
	if !ordered {
		rule.other = func(f *format, x, y, z float64) float64 {
			if x == 0 && y == 0 && math.Signbit(x) != math.Signbit(y) {
				return -pick(x, y)
			}
			return compute(f, x, y, z)
		}
	}
	return rule
}

var floatRules = map[string]floatRule{
	"fadd": binary(func(x, y float64) float64 { return x + y }),
	"fsub": binary(func(x, y float64) float64 { return x - y }),
	"fmul": binary(func(x, y float64) float64 { return x * y }),
	"fdiv": binary(func(x, y float64) float64 { return x / y }),
	"frem": binary(math.Mod),

	"sqrt": unary(math.Sqrt), "floor": unary(math.Floor), "ceil": unary(math.Ceil), "trunc": unary(math.Trunc),
	"round": unary(math.Round), "roundeven": unary(math.RoundToEven), "rint": unary(math.RoundToEven),
	"nearbyint": unary(math.RoundToEven), "canonicalize": {compute: first},

	"minimum": binary(minimum), "maximum": binary(maximum),
	"minnum": ignoringNaN(minimum, false), "maxnum": ignoringNaN(maximum, false),
	"minimumnum": ignoringNaN(minimum, true), "maximumnum": ignoringNaN(maximum, true),

	"fma": {compute: (*format).fma},
	"fmuladd": {compute: (*format).fma, other: func(f *format, x, y, z float64) float64 {
		return f.decode(f.encode(float64(x*y))) + z
	}},
}

// signRules change only the sign bit, even of a NaN.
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
		if a.isPoison() || b.isPoison() {
			return poisonCell
		}
		bits, free := rule(a, b)
		sign := f.sign()
		return m.fastMath(in, f, partial(small(a.bits&^sign|bits&sign), small(a.free&^sign|free&sign), a.state|b.state))
	}
}

const inexact = ir.Reassoc | ir.ARcp | ir.Contract | ir.AFn

func floatLane(from, to *format, rule floatRule) laneFunc {
	return func(m *machine, in *instr, x, y, z *cell) cell {
		var values [3]float64
		var s state
		determined, signalling := !m.isInexact(in), false
		for i, operand := range [...]*cell{x, y, z} {
			c := m.fastMath(in, from, m.settle(*operand, from.width))
			value, isKnown := from.read(c)
			values[i], s = value, s|c.state
			determined = determined && isKnown && !m.mayFlush(in, from, c.bits)
			signalling = signalling || math.IsNaN(value) && c.bits&from.quiet() == 0
		}
		if s&poison != 0 {
			return poisonCell
		}
		r := m.rounded(to, rule.compute(from, values[0], values[1], values[2]), signalling)
		if rule.other != nil {
			r = m.either(r, m.rounded(to, rule.other(from, values[0], values[1], values[2]), signalling), to.width)
		}
		if !determined || m.mayFlush(in, to, r.bits) || signalling && rule.skipsNaN && m.mode == Every {
			r = unknown(to.width, s)
		}
		return m.fastMath(in, to, partial(small(r.bits), small(r.free), s))
	}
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

func (m *machine) isInexact(in *instr) bool {
	return m.mode == Every && (in.flags.Has(inexact) || in.v.Attachments().Get("fpmath").Kind() != ir.MetaNull)
}

func (m *machine) mayFlush(in *instr, f *format, bits uint64) bool {
	return in.fn.flushes && m.mode == Every && f.isDenormal(bits)
}

func flushesDenormals(attrs ir.Attrs) bool {
	return slices.ContainsFunc(attrs, func(a ir.Attr) bool {
		return strings.HasPrefix(a.Name, "denormal") && a.Value != "ieee" && a.Value != "ieee,ieee"
	})
}

var fastMathAttributes = map[string]ir.Flags{
	"no-nans-fp-math": ir.NNaN, "no-infs-fp-math": ir.NInf, "no-signed-zeros-fp-math": ir.NSZ, "unsafe-fp-math": inexact | ir.NSZ,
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
	c = m.settle(c, f.width)
	unsigned := cell{bits: c.bits &^ f.sign(), free: c.free &^ f.sign()}
	classes := f.classes(unsigned)
	if m.breached(in, flagIf(classes&floatClasses["nan"] != 0, ir.NNaN)|flagIf(classes&floatClasses["inf"] != 0, ir.NInf)) {
		return poisonCell
	}
	if in.flags.Has(ir.NSZ) && m.mode == Every && unsigned.bits == 0 {
		c.bits, c.free = 0, c.free|f.sign()
	}
	return c
}

// fastMathResult applies the flags of a phi, a select or a call to its result.
func (t *translator) fastMathResult(v *ir.Value) {
	if !v.Flags().Has(ir.NNaN | ir.NInf | ir.NSZ) {
		return
	}
	f, at := formatOf(v.Type()), t.operand(v)
	t.emitLanes(t.start(v, at, []*ir.Value{v}, []slot{at}), func(m *machine, in *instr, x, _, _ *cell) cell {
		return m.fastMath(in, f, *x)
	})
}

func (f *format) compareLane(m *machine, in *instr, x, y, _ *cell) cell {
	a, b := m.settle(*x, f.width), m.settle(*y, f.width)
	if checkedA, checkedB := m.fastMath(in, f, a), m.fastMath(in, f, b); checkedA.isPoison() || checkedB.isPoison() {
		return poisonCell
	}
	u, uKnown := f.read(a)
	v, vKnown := f.read(b)
	relation := ir.FUNO
	switch {
	case uKnown && math.IsNaN(u) || vKnown && math.IsNaN(v):
	case !uKnown || !vKnown || m.mayFlush(in, f, a.bits) || m.mayFlush(in, f, b.bits):
		return unknown(1, a.state|b.state)
	case u == v:
		relation = ir.FOEQ
	case u > v:
		relation = ir.FOGT
	default:
		relation = ir.FOLT
	}
	return truth(in.pred&relation != 0)
}
