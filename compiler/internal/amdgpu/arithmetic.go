package amdgpu

import (
	"github.com/irsift/irsift/compiler/internal/lower"
	"github.com/irsift/irsift/compiler/ir"
)

// packedOps are the instructions of GFX9 for two 16-bit lanes.
var packedOps = map[string]string{
	"add": "v_pk_add_u16", "sub": "v_pk_sub_u16", "mul": "v_pk_mul_lo_u16",
	"llvm.smin": "v_pk_min_i16", "llvm.smax": "v_pk_max_i16", "llvm.umin": "v_pk_min_u16", "llvm.umax": "v_pk_max_u16",
	"fadd": "v_pk_add_f16", "fmul": "v_pk_mul_f16", "llvm.fma": "v_pk_fma_f16", "llvm.minnum": "v_pk_min_f16", "llvm.maxnum": "v_pk_max_f16",
}

// floatOps are the instructions that every float type has.
var floatOps = map[string]string{
	"fadd": "v_add", "fsub": "v_sub", "fmul": "v_mul", "llvm.minnum": "v_min", "llvm.maxnum": "v_max", "llvm.fma": "v_fma",
	"llvm.floor": "v_floor", "llvm.ceil": "v_ceil", "llvm.trunc": "v_trunc", "llvm.rint": "v_rndne",
}

func (s *selector) arithmetic(v *ir.Value) value {
	op, t, operands := lower.Operation(v), v.Type(), v.Args()
	if v.Op() == ir.OpCall {
		if intrinsic, ok := gpuIntrinsics[v.Intrinsic()]; ok {
			return intrinsic.selectFor(s, v)
		}
		operands = v.CallArgs()
	}
	args := make([]value, len(operands))
	for i, operand := range operands {
		args[i] = s.of(operand)
	}
	switch {
	case t.IsVector() && packedOps[op] != "":
		return value{s.packed(packedOps[op], args)}
	case t.IsVector():
	case v.Op().Class() == ir.ClassIntBinary || dwordOps[op].vector != "":
		return s.integer(op, args[0], args[1])
	case bitOps[op].vector != "":
		return value{s.bitOp(op, args[0][0])}
	case v.Op().Class() == ir.ClassCast:
		signed := v.Op() == ir.OpSIToFP || v.Op() == ir.OpFPToSI
		return s.vop1("v_cvt"+suffix(t, signed)+suffix(operands[0].Type(), signed), sizeOf(t), s.source(args[0])).dwords()
	case floatOps[op] != "":
		sources := make([]operand, len(args))
		for i, arg := range args {
			sources[i] = s.source(arg)
		}
		return s.float(floatOps[op], t, sources...).dwords()
	case op == "fdiv":
		return s.divideFloats(t, s.tuple(vgpr, args[0]...), s.tuple(vgpr, args[1]...)).dwords()
	case op == "llvm.sqrt":
		return s.squareRoot(args[0])
	}
	lower.Refuse(lower.Describe(v))
	return nil
}

// packed takes no immediate, as GFX9 gives an inline constant only to the low lane.
func (s *selector) packed(name string, args []value) operand {
	sources := make([]operand, len(args))
	for i, arg := range args {
		if sources[i] = arg[0]; arg[0].kind == immediate {
			sources[i] = s.toVGPR(arg[0])
		}
	}
	return s.vop3(name, 1, sources...)
}

func (s *selector) float(name string, t *ir.Type, sources ...operand) operand {
	switch size := sizeOf(t); {
	case len(sources) == 1:
		return s.vop1(name+suffix(t, false), size, sources[0])
	case len(sources) == 2 && size == 1:
		return s.vop2(name+suffix(t, false), roomFor(t), sources[0], sources[1])
	case name == "v_sub": // which doubles lack
		sources = s.fit(busForSGPR, sources...)
		if sources[1].kind == immediate {
			sources[1] = s.toVGPR(sources[1])
		}
		return s.compute("v_add_f64", vgpr, size, sources[0], sources[1].neg())
	default:
		return s.vop3(name+suffix(t, false), size, sources...)
	}
}

var oneAsFloat, halfAsFloat = named("1.0"), named("0.5")

// divideFloats scales its operands out of harm's way, refines the reciprocal and
// the quotient by Newton's method, and has the hardware scale back and settle the
// special cases. The steps between need denormals.
func (s *selector) divideFloats(t *ir.Type, x, y operand) operand {
	size, typed := sizeOf(t), suffix(t, false)
	fma := func(a, b, c operand) operand { return s.float("v_fma", t, a, b, c) }
	setDenormals := func(mode uint32) {
		if t == ir.Float && s.flushesFloats() {
			s.emit("s_setreg_imm32_b32", named("hwreg(HW_REG_MODE, 4, 2)"), number(mode))
		}
	}
	denominator := s.compute("v_div_scale"+typed, vgpr, size, vcc, y, y, x)
	numerator := s.compute("v_div_scale"+typed, vgpr, size, vcc, x, y, x) // whose VCC v_div_fmas reads
	inverse := s.float("v_rcp", t, denominator)
	setDenormals(keepsDenormals)
	for range size {
		inverse = fma(fma(denominator.neg(), inverse, oneAsFloat), inverse, inverse)
	}
	quotient := s.float("v_mul", t, numerator, inverse)
	if t == ir.Float {
		quotient = fma(fma(denominator.neg(), quotient, numerator), inverse, quotient)
	}
	residue := fma(denominator.neg(), quotient, numerator)
	setDenormals(0)
	return s.float("v_div_fixup", t, s.float("v_div_fmas", t, residue, inverse, quotient), y, x)
}

// squareRoot of a double is by Goldschmidt's method, on an operand that is scaled up if it is tiny.
func (s *selector) squareRoot(x value) value {
	const tiny, scale = (1023 - 767) << 20, 256 // 2^-767, and the exponent that it gains
	const zerosAndInfinity = 1<<5 | 1<<6 | 1<<9
	t := ir.Double
	fma := func(a, b, c operand) operand { return s.float("v_fma", t, a, b, c) }
	up, down := number(scale), number(-scale/2&(1<<32-1))
	exponents := s.choose(condition{ir.FOLT, t, x, value{zero, number(tiny)}}, value{up, down}, value{zero, zero})
	scaled := s.vop3("v_ldexp_f64", 2, s.source(x), exponents[0])
	inverse := s.float("v_rsq", t, scaled)
	root, halfInverse := s.float("v_mul", t, scaled, inverse), s.float("v_mul", t, inverse, halfAsFloat)
	residue := fma(halfInverse.neg(), root, halfAsFloat)
	root, halfInverse = fma(root, residue, root), fma(halfInverse, residue, halfInverse)
	for range 2 {
		root = fma(fma(root.neg(), root, scaled), halfInverse, root)
	}
	root = s.vop3("v_ldexp_f64", 2, root, exponents[1])
	s.emit("v_cmp_class_f64_e32", vcc, scaled, s.toVGPR(number(zerosAndInfinity)))
	return s.chooseByVCC(scaled.dwords(), root.dwords())
}
