package amdgpu

import (
	"math"

	"github.com/irsift/irsift/compiler/internal/fault"
	"github.com/irsift/irsift/compiler/ir"
)

// form says how a vector instruction takes two operands.
type form uint8

const (
	commutes form = iota // VOP2, either way round
	reversed             // VOP2, the second first
	carries              // VOP2, with a carry out in VCC on GFX8
	inVOP3
)

// dwordOps holds the operations on two dwords, for the scalar and the vector unit.
var dwordOps = map[string]struct {
	scalar, vector string
	form           form
}{
	"add": {"s_add_u32", "v_add", carries}, "sub": {"s_sub_u32", "v_sub", carries},
	"mul": {"s_mul_i32", "v_mul_lo_u32", inVOP3}, "mulhi": {"", "v_mul_hi_u32", inVOP3},
	"and": {"s_and_b32", "v_and_b32", commutes}, "or": {"s_or_b32", "v_or_b32", commutes}, "xor": {"s_xor_b32", "v_xor_b32", commutes},
	"shl": {"s_lshl_b32", "v_lshlrev_b32", reversed}, "lshr": {"s_lshr_b32", "v_lshrrev_b32", reversed}, "ashr": {"s_ashr_i32", "v_ashrrev_i32", reversed},
	"llvm.smin": {"s_min_i32", "v_min_i32", commutes}, "llvm.smax": {"s_max_i32", "v_max_i32", commutes},
	"llvm.umin": {"s_min_u32", "v_min_u32", commutes}, "llvm.umax": {"s_max_u32", "v_max_u32", commutes},
}

// trivial returns the result of an operation that needs no instruction. Such
// operations come from the halves of 64-bit numbers, and from frame addresses.
func trivial(op string, x, y operand) (operand, bool) {
	absorbs := op == "and" || op == "mul" || op == "mulhi"
	neutral := op == "add" || op == "or" || op == "xor"
	switch {
	case absorbs && (x == zero || y == zero):
		return zero, true
	case neutral && x == zero:
		return y, true
	case (neutral || dwordOps[op].form == reversed) && y == zero, op == "and" && y == number(math.MaxUint32):
		return x, true
	case op == "add" && x.kind == immediate && y.kind == immediate:
		return number(x.bits + y.bits), true
	}
	return operand{}, false
}

func (s *selector) dwordOp(op string, x, y operand) operand {
	if result, ok := trivial(op, x, y); ok {
		return result
	}
	switch row := dwordOps[op]; {
	case row.scalar != "" && !inVGPR(x) && !inVGPR(y):
		return s.sop2(row.scalar, 1, x, y)
	case row.form == inVOP3:
		return s.vop3(row.vector, 1, x, y)
	case row.form == carries && s.generation < 9:
		return s.withCarry(row.vector, value{x}, value{y})[0]
	case row.form == carries && op == "add" && !inVGPR(y):
		return s.vop2(row.vector+"_u32", busForLiteral, y, x)
	case row.form == carries:
		return s.vop2(row.vector+"_u32", busForLiteral, x, y)
	case row.form == reversed || !inVGPR(y):
		return s.vop2(row.vector, busForLiteral, y, x)
	default:
		return s.vop2(row.vector, busForLiteral, x, y)
	}
}

// withCarry does a v_add or v_sub of one or two dwords.
func (s *selector) withCarry(name string, x, y value) value {
	ending, next := "_u32_e32", "b"
	if s.generation >= 9 {
		ending = "_co" + ending
	}
	if name == "v_add" {
		if next = "c"; !anyInVGPR(y) {
			x, y = y, x
		}
	}
	result := s.newValue(vgpr, len(x))
	s.assign(name+ending, result[0], vcc, s.fit(busForLiteral, x[0])[0], s.toVGPR(y[0]))
	if len(x) > 1 {
		s.assign(name+next+ending, result[1], vcc, s.fit(busTaken, x[1])[0], s.toVGPR(y[1]), vcc)
	}
	return result
}

// integer does an operation on 32 or 64 bits.
func (s *selector) integer(op string, x, y value) value {
	switch {
	case op == "udiv" || op == "urem":
		quotient, remainder := s.divide(x[0], y[0])
		if op == "urem" {
			return value{remainder}
		}
		return value{quotient}
	case len(x) == 1:
		return value{s.dwordOp(op, x[0], y[0])}
	case op == "add" || op == "sub":
		return s.addOrSubtract64(op, x, y)
	case op == "mul":
		cross := s.dwordOp("add", s.dwordOp(op, x[0], y[1]), s.dwordOp(op, x[1], y[0]))
		return value{s.dwordOp(op, x[0], y[0]), s.dwordOp("add", s.dwordOp("mulhi", x[0], y[0]), cross)}
	case dwordOps[op].form == reversed:
		return s.shift64(op, x, y[0])
	}
	return value{s.dwordOp(op, x[0], y[0]), s.dwordOp(op, x[1], y[1])}
}

func (s *selector) addOrSubtract64(op string, x, y value) value {
	if anyInVGPR(x, y) {
		return s.withCarry(dwordOps[op].vector, x, y)
	}
	high := "s_addc_u32"
	if op == "sub" {
		if high = "s_subb_u32"; s.faults.Has(fault.SubDropsBorrow) {
			high = dwordOps[op].scalar
		}
	}
	result := s.newValue(sgpr, 2)
	for i, name := range []string{dwordOps[op].scalar, high} {
		s.assign(name, append([]operand{result[i]}, s.oneLiteral(x[i], y[i])...)...)
	}
	return result
}

func (s *selector) shift64(op string, x value, amount operand) value {
	row := dwordOps[op]
	wide := func(name string) string { return name[:len(name)-len("32")] + "64" }
	rest := number(amount.bits & 31)
	switch far := amount.kind == immediate && amount.bits >= 32; {
	case far && op == "shl":
		return value{zero, s.dwordOp(op, x[0], rest)}
	case far:
		return s.resize(value{s.dwordOp(op, x[1], rest)}, 32, 64, op == "ashr")
	case anyInVGPR(x, value{amount}):
		return s.vop3(wide(row.vector), 2, amount, s.source(x)).dwords()
	}
	return s.sop2(wide(row.scalar), 2, s.source(x), amount).dwords()
}

// divide estimates 2^32/y from below with the float reciprocal, and improves that
// by one step of Newton's method. The quotient is then short by two at most.
func (s *selector) divide(x, y operand) (quotient, remainder operand) {
	justBelow2To32 := number(0x4f7ffffe)
	estimate := s.vop1("v_rcp_iflag_f32", 1, s.vop1("v_cvt_f32_u32", 1, y))
	inverse := s.vop1("v_cvt_u32_f32", 1, s.vop2("v_mul_f32", busForLiteral, justBelow2To32, estimate))
	shortfall := s.dwordOp("mul", s.dwordOp("sub", zero, y), inverse)
	quotient = s.dwordOp("mulhi", x, s.dwordOp("add", inverse, s.dwordOp("mulhi", inverse, shortfall)))
	remainder = s.dwordOp("sub", x, s.dwordOp("mul", quotient, y))
	for range 2 {
		corrected := value{s.dwordOp("add", quotient, number(1)), s.dwordOp("sub", remainder, y)}
		both := s.choose(condition{ir.UGE, ir.I32, value{remainder}, value{y}}, corrected, value{quotient, remainder})
		quotient, remainder = both[0], both[1]
	}
	return quotient, remainder
}

// bitOps holds the operations on one dword. Those that look for a bit give -1 if there is none.
var bitOps = map[string]struct {
	scalar, vector string
	searches       bool
}{
	"llvm.ctpop": {"s_bcnt1_i32_b32", "v_bcnt_u32_b32", false}, "llvm.bitreverse": {"s_brev_b32", "v_bfrev_b32", false},
	"llvm.ctlz": {"s_flbit_i32_b32", "v_ffbh_u32", true}, "llvm.cttz": {"s_ff1_i32_b32", "v_ffbl_b32", true},
}

func (s *selector) bitOp(op string, x operand) (result operand) {
	switch row := bitOps[op]; {
	case !inVGPR(x):
		result = s.compute(row.scalar, sgpr, 1, x)
	case op == "llvm.ctpop": // which adds its second operand
		result = s.vop3(row.vector, 1, x, zero)
	default:
		result = s.vop1(row.vector, 1, x)
	}
	if bitOps[op].searches {
		return s.dwordOp("llvm.umin", result, number(32))
	}
	return result
}
