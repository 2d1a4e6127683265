package interp

import (
	"math"

	"github.com/irsift/irsift/compiler/ir"
)

// unbounded are the flags under which a result may be anything.
const unbounded = ir.Reassoc | ir.ARcp | ir.AFn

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
