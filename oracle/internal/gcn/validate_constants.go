package gcn

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
)

// inlineFloats are the floats that an operand can name without a literal. The last is 1/2π.
var inlineFloats = []float64{0, 0.5, -0.5, 1, -1, 2, -2, 4, -4, math.Float64frombits(0x3fc45f306dc9c882)}

func isInline(o operand, bits int) bool {
	if o.kind == decimal {
		return slices.Contains(inlineFloats, math.Float64frombits(o.value))
	}
	fits := func(value uint64, width int) bool {
		n := int64(signExtend(value, uint64(width)))
		if n != int64(value) && value > lowBits(uint64(width)) {
			return false
		}
		return -16 <= n && n <= 64 || slices.ContainsFunc(inlineFloats, func(x float64) bool { return encode(width, x) == value&lowBits(uint64(width)) })
	}
	switch {
	case o.symbolic:
		return false
	case bits == 64 && o.value <= math.MaxUint32 && fits(o.value<<32, 64): // the high half of a double
		return true
	case bits == 16: // releases differ in which of these they print
		return fits(o.value, 16) || fits(o.value, 32) || o.value>>16 == o.value&math.MaxUint16 && fits(o.value>>16, 16)
	}
	return fits(o.value, max(bits, 32))
}

// fitsLiteral allows for a double, whose literal is its high half.
func fitsLiteral(value uint64, bits int) bool {
	return value <= math.MaxUint32 || int64(value) == signed32(value) || bits == 64 && uint32(value) == 0
}

// constants checks the literals, and what a vector instruction reads over the constant bus.
func (e *encoded) constants() *Violation {
	if e.encoding&(smem|ds|flat|global|scratch) != 0 {
		return nil
	}
	literals, scalars := make([]uint64, 0, 4), make([]int, 0, 4)
	for i, s := range e.slots {
		switch o := e.operands[i]; {
		case s.class.isWritten() || s.class == immediate || o.kind == vectorReg || o.kind == absent:
		case o.kind == scalarReg && (o.first == null || o.first == m0 && e.printed == "v_writelane_b32"):
		case o.kind == scalarReg:
			scalars = append(scalars, o.first)
		case o.kind == condition || o.aperture:
			scalars = append(scalars, -1-int(o.value>>32))
		case s.class != literalIn && isInline(o, s.bits):
		case !e.takesLiteral(i):
			return violation(ruleLiteral, fmt.Sprintf("operand %d cannot be a literal in this encoding", i+1))
		case o.kind == decimal:
			literals = append(literals, encode(s.bits, math.Float64frombits(o.value)))
		default:
			literals = append(literals, uint64(cmp.Or(uint32(o.value), uint32(o.value>>32))))
		}
	}
	if literals = slices.Compact(literals); len(literals) > 1 {
		return violation(ruleLiteral, "there is room for only one literal")
	}
	if e.encoding&(salu|mubuf) != 0 {
		return nil
	}
	switch {
	case strings.HasPrefix(e.printed, "v_div_fmas") || e.printed == "v_cndmask_b32" && len(e.operands) == 3:
		scalars = append(scalars, vcc)
	case strings.HasPrefix(e.printed, "v_movrel"):
		scalars = append(scalars, m0)
	}
	limit := 1
	if e.arch.Generation >= 10 && !strings.HasSuffix(e.printed, "rev_b64") && e.printed != "v_ashrrev_i64" {
		limit = 2
	}
	slices.Sort(scalars)
	if n := len(slices.Compact(scalars)) + len(literals); n > limit {
		return violation(ruleBus, fmt.Sprintf("it reads %d SGPRs and literals, and may read %d", n, limit))
	}
	return nil
}

func (e *encoded) takesLiteral(i int) bool {
	switch {
	case e.encoding == long:
		return e.arch.Generation >= 10
	case strings.HasSuffix(e.printed, "lane_b32"): // VOP3 in all but name, whose last operand is the lane
		return e.arch.Generation >= 10 && i < len(e.slots)-1
	}
	return e.encoding&(salu|short|special) != 0
}
