package amdgpu

import (
	"cmp"
	"strconv"

	"github.com/irsift/irsift/compiler/internal/fault"
	"github.com/irsift/irsift/compiler/ir"
)

// condition is a comparison that has not been made yet.
type condition struct {
	pred ir.Pred
	of   *ir.Type
	x, y value
}

func isComparisonIn(v *ir.Value, b *ir.Block) bool {
	return (v.Op() == ir.OpICmp || v.Op() == ir.OpFCmp) && v.Block() == b
}

// test returns the condition that a boolean is true.
func (s *selector) test(v *ir.Value) condition {
	if isComparisonIn(v, s.block.Block) {
		return condition{v.Pred(), v.Arg(0).Type(), s.of(v.Arg(0)), s.of(v.Arg(1))}
	}
	return condition{ir.NE, ir.I32, s.of(v), value{zero}}
}

var relations = [...]string{
	ir.FFalse: "f", ir.FOEQ: "eq", ir.FOGT: "gt", ir.FOGE: "ge", ir.FOLT: "lt", ir.FOLE: "le", ir.FONE: "lg", ir.FORD: "o",
	ir.FUNO: "u", ir.FUEQ: "nlg", ir.FUGT: "nle", ir.FUGE: "nlt", ir.FULT: "nge", ir.FULE: "ngt", ir.FUNE: "neq", ir.FTrue: "tru",
	ir.EQ: "eq", ir.NE: "ne", ir.UGT: "gt", ir.UGE: "ge", ir.ULT: "lt", ir.ULE: "le", ir.SGT: "gt", ir.SGE: "ge", ir.SLT: "lt", ir.SLE: "le",
}

// suffix returns an instruction's type, such as "_u32".
func suffix(t *ir.Type, signed bool) string {
	switch {
	case t.IsFloat():
		return "_f" + strconv.Itoa(t.Bits())
	case signed:
		return "_i" + strconv.Itoa(32*sizeOf(t))
	}
	return "_u" + strconv.Itoa(32*sizeOf(t))
}

// setFlag compares into SCC if it may and can, and reports so. Otherwise it sets VCC.
func (s *selector) setFlag(c condition, mayBeScalar bool) (scalar bool) {
	scalar = mayBeScalar && !c.of.IsFloat() && !anyInVGPR(c.x, c.y) && (len(c.x) == 1 || c.pred == ir.EQ || c.pred == ir.NE)
	x, y, typed := s.source(c.x), s.source(c.y), suffix(c.of, c.pred.IsSigned())
	if scalar {
		relation := map[ir.Pred]string{ir.NE: "lg"}[c.pred]
		s.emit("s_cmp_"+cmp.Or(relation, relations[c.pred])+typed, s.oneLiteral(x, y)...)
		return true
	}
	if !inVGPR(y) {
		x, y, c.pred = y, x, c.pred.Swapped()
	}
	s.emit("v_cmp_"+relations[c.pred]+typed+"_e32", vcc, s.fit(roomFor(c.of), x)[0], s.toVGPR(y))
	return false
}

// roomFor keeps literals from 16-bit instructions, as a value's spare bits would not fit.
func roomFor(t *ir.Type) bus {
	if t == ir.Half {
		return busForSGPR
	}
	return busForLiteral
}

// choose returns x where the condition holds, and else y.
func (s *selector) choose(c condition, x, y value) value {
	if s.setFlag(c, !anyInVGPR(x, y)) {
		result := s.newValue(sgpr, len(x))
		for i, to := range result {
			s.assign("s_cselect_b32", append([]operand{to}, s.oneLiteral(x[i], y[i])...)...)
		}
		return result
	}
	return s.chooseByVCC(x, y)
}

func (s *selector) chooseByVCC(x, y value) value {
	room := busTaken
	if s.faults.Has(fault.ConstantBus) {
		room = busForSGPR
	}
	result := s.newValue(vgpr, len(x))
	for i, to := range result {
		s.assign("v_cndmask_b32_e32", to, s.fit(room, y[i])[0], s.toVGPR(x[i]), vcc)
	}
	return result
}
