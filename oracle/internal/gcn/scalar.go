package gcn

import (
	"math"
	"math/bits"
	"strconv"
	"strings"
)

// scalarOp computes a result from operands of n bits.
type scalarOp func(a, b, n uint64) uint64

// defineScalar adds instructions that set SCC if their result is not zero, or
// that leave it. The last part of a name gives the operands' width.
func defineScalar(names string, setsSCC bool, op scalarOp) {
	for name := range strings.FieldsSeq(names) {
		width := 32
		if strings.HasSuffix(name, "64") {
			width = 64
		}
		define(name, func(w *wave, in *instr) {
			dst := in.operands.at(0)
			r := op(w.uniform(in.operands.at(1), width), w.uniform(in.operands.at(len(in.operands)-1), width), uint64(width)) & lowBits(32*uint64(dst.count))
			if w.setScalar(dst, r); setsSCC {
				w.scc = r != 0
			}
		})
	}
}

// defineCarrying adds a 32-bit instruction that decides SCC itself.
func defineCarrying(name string, op func(a, b, scc uint64) (uint64, bool)) {
	define(name, func(w *wave, in *instr) {
		r, scc := op(w.uniform(in.operands.at(1), 32), w.uniform(in.operands.at(2), 32), bit(w.scc))
		w.setScalar(in.operands.at(0), r)
		w.scc = scc
	})
}

func both(name string) string { return name + "_b32 " + name + "_b64" }

func signed32(a uint64) int64 { return int64(int32(a)) }

func overflows(n int64) (uint64, bool) { return uint64(n), n != int64(int32(n)) }

func unsignedCarry(n uint64) (uint64, bool) { return n, n > math.MaxUint32 }

var logical = map[string]scalarOp{
	"and": func(a, b, _ uint64) uint64 { return a & b }, "or": func(a, b, _ uint64) uint64 { return a | b },
	"xor": func(a, b, _ uint64) uint64 { return a ^ b }, "xnor": func(a, b, _ uint64) uint64 { return ^(a ^ b) },
	"andn2": func(a, b, _ uint64) uint64 { return a &^ b }, "orn2": func(a, b, _ uint64) uint64 { return a | ^b },
	"nand": func(a, b, _ uint64) uint64 { return ^(a & b) }, "nor": func(a, b, _ uint64) uint64 { return ^(a | b) },
	"andn1": func(a, b, _ uint64) uint64 { return b &^ a }, "orn1": func(a, b, _ uint64) uint64 { return b | ^a },
}

// leadingZeros and its kin give -1 if they find no bit.
func leadingZeros(a, n uint64) uint64 {
	if a &= lowBits(n); a == 0 {
		return math.MaxUint64
	}
	return n - uint64(bits.Len64(a))
}

func leadingSigns(a, n uint64) uint64 { return leadingZeros(a^uint64(int64(signExtend(a, n))>>63), n) }

func trailingZeros(a uint64) uint64 { return uint64(bits.TrailingZeros64(a)) | -bit(a == 0) }

func bitField(a, offset, width uint64, signed bool) uint64 {
	switch {
	case width == 0:
		return 0
	case signed:
		return signExtend(uint64(int64(a)>>offset), min(width, 64))
	}
	return a >> offset & lowBits(width)
}

func init() {
	for name, op := range logical {
		defineScalar(both("s_"+name), true, op)
		define(both("s_"+name+"_saveexec"), func(w *wave, in *instr) {
			mask, dst := w.maskIn(exec), in.operands.at(0)
			mask.count = dst.count
			old := w.uniform(mask, 64)
			now := op(w.uniform(in.operands.at(1), 32*dst.count), old, 0) & lowBits(32*uint64(dst.count))
			w.setScalar(dst, old)
			w.setScalar(mask, now)
			w.scc = now != 0
		})
	}
	for names, op := range map[string]scalarOp{
		both("s_not"):           func(a, _, _ uint64) uint64 { return ^a },
		both("s_lshl"):          func(a, b, n uint64) uint64 { return a << (b % n) },
		both("s_lshr"):          func(a, b, n uint64) uint64 { return a >> (b % n) },
		"s_ashr_i32 s_ashr_i64": func(a, b, n uint64) uint64 { return uint64(int64(signExtend(a, n)) >> (b % n)) },
		"s_bfe_u32 s_bfe_u64":   func(a, b, n uint64) uint64 { return bitField(a, b%n, b>>16&0x7f, false) },
		"s_bfe_i32 s_bfe_i64":   func(a, b, n uint64) uint64 { return bitField(signExtend(a, n), b%n, b>>16&0x7f, true) },
		both("s_bcnt1_i32"):     func(a, _, _ uint64) uint64 { return uint64(bits.OnesCount64(a)) },
		both("s_bcnt0_i32"):     func(a, _, n uint64) uint64 { return n - uint64(bits.OnesCount64(a)) },
		"s_abs_i32":             func(a, _, _ uint64) uint64 { return uint64(max(signed32(a), -signed32(a))) },
		"s_absdiff_i32":         func(a, b, _ uint64) uint64 { return uint64(max(signed32(a-b), -signed32(a-b))) },
	} {
		defineScalar(names, true, op)
	}
	for names, op := range map[string]scalarOp{
		both("s_mov"):                 func(a, _, _ uint64) uint64 { return a },
		"s_movk_i32 s_sext_i32_i16":   func(a, _, _ uint64) uint64 { return signExtend(a, 16) },
		"s_sext_i32_i8":               func(a, _, _ uint64) uint64 { return signExtend(a, 8) },
		both("s_brev"):                func(a, _, n uint64) uint64 { return bits.Reverse64(a) >> (64 - n) },
		both("s_ff1_i32"):             func(a, _, _ uint64) uint64 { return trailingZeros(a) },
		both("s_flbit_i32"):           func(a, _, n uint64) uint64 { return leadingZeros(a, n) },
		"s_flbit_i32 s_flbit_i32_i64": func(a, _, n uint64) uint64 { return leadingSigns(a, n) },
		both("s_bfm"):                 func(a, b, n uint64) uint64 { return lowBits(a%n) << (b % n) },
		"s_mul_i32":                   func(a, b, _ uint64) uint64 { return a * b },
		"s_mul_hi_u32":                func(a, b, _ uint64) uint64 { return a * b >> 32 },
		"s_mul_hi_i32":                func(a, b, _ uint64) uint64 { return uint64(signed32(a) * signed32(b) >> 32) },
		"s_pack_ll_b32_b16":           func(a, b, _ uint64) uint64 { return a&0xffff | b<<16 },
		"s_pack_lh_b32_b16":           func(a, b, _ uint64) uint64 { return a&0xffff | b&^0xffff },
		"s_pack_hl_b32_b16":           func(a, b, _ uint64) uint64 { return a>>16 | b<<16 },
		"s_add_nc_u64":                func(a, b, _ uint64) uint64 { return a + b },
		"s_sub_nc_u64":                func(a, b, _ uint64) uint64 { return a - b },
		"s_mul_u64":                   func(a, b, _ uint64) uint64 { return a * b },
		"s_pack_hh_b32_b16":           func(a, b, _ uint64) uint64 { return a>>16 | b&^0xffff },
	} {
		defineScalar(names, false, op)
	}
	initCarrying()
	initInPlace()
	initScalarCompares()
}

func initCarrying() {
	choose := func(first bool, a, b uint64) (uint64, bool) { return either(first, a, b), first }
	for name, op := range map[string]func(a, b, scc uint64) (uint64, bool){
		"s_add_u32":  func(a, b, _ uint64) (uint64, bool) { return unsignedCarry(a + b) },
		"s_sub_u32":  func(a, b, _ uint64) (uint64, bool) { return unsignedCarry(a - b) },
		"s_addc_u32": func(a, b, scc uint64) (uint64, bool) { return unsignedCarry(a + b + scc) },
		"s_subb_u32": func(a, b, scc uint64) (uint64, bool) { return unsignedCarry(a - b - scc) },
		"s_add_i32":  func(a, b, _ uint64) (uint64, bool) { return overflows(signed32(a) + signed32(b)) },
		"s_sub_i32":  func(a, b, _ uint64) (uint64, bool) { return overflows(signed32(a) - signed32(b)) },
		"s_min_u32":  func(a, b, _ uint64) (uint64, bool) { return choose(a < b, a, b) },
		"s_max_u32":  func(a, b, _ uint64) (uint64, bool) { return choose(a > b, a, b) },
		"s_min_i32":  func(a, b, _ uint64) (uint64, bool) { return choose(signed32(a) < signed32(b), a, b) },
		"s_max_i32":  func(a, b, _ uint64) (uint64, bool) { return choose(signed32(a) > signed32(b), a, b) },
	} {
		defineCarrying(name, op)
	}
	for n := 1; n <= 4; n++ {
		defineCarrying("s_lshl"+strconv.Itoa(n)+"_add_u32", func(a, b, _ uint64) (uint64, bool) { return unsignedCarry(a<<n + b) })
	}
	define(both("s_cselect"), func(w *wave, in *instr) {
		w.setScalar(in.operands.at(0), w.uniform(in.operands.at(2-int(bit(w.scc))), in.operands.at(0).width()))
	})
}

// initInPlace adds the instructions that also read their destination.
func initInPlace() {
	for names, op := range map[string]func(w *wave, d, a, n uint64) uint64{
		"s_addk_i32": func(w *wave, d, a, _ uint64) (sum uint64) {
			sum, w.scc = overflows(signed32(d) + int64(int16(a)))
			return sum
		},
		"s_mulk_i32":      func(_ *wave, d, a, _ uint64) uint64 { return d * signExtend(a, 16) },
		both("s_bitset0"): func(_ *wave, d, a, n uint64) uint64 { return d &^ (1 << (a % n)) },
		both("s_bitset1"): func(_ *wave, d, a, n uint64) uint64 { return d | 1<<(a%n) },
		both("s_cmov"):    func(w *wave, d, a, _ uint64) uint64 { return d ^ (d^a)&-bit(w.scc) },
	} {
		define(names, func(w *wave, in *instr) {
			dst, width := in.operands.at(0), in.operands.at(0).width()
			w.setScalar(dst, op(w, w.uniform(dst, width), w.uniform(in.operands.at(1), width), uint64(width)))
		})
	}
	define(both("s_movrels"), func(w *wave, in *instr) { w.setScalar(in.operands.at(0), w.uniform(w.moved(in.operands.at(1)), 64)) })
	define(both("s_movreld"), func(w *wave, in *instr) {
		if w.reaches(in.operands.at(0)) {
			w.setScalar(w.moved(in.operands.at(0)), w.uniform(in.operands.at(1), in.operands.at(0).width()))
		}
	})
}

// reaches reports whether a register with m0 added is one of the wave's own. It is no
// fault if not, as a lane's index may be out of range: hardware then drops a write.
func (w *wave) reaches(o operand) bool {
	limit := min(w.declared.scalars, lastSGPR+1)
	if o.kind == vectorReg {
		limit = min(w.declared.vectors, firstAGPR)
	}
	first := o.first + int(int32(*w.scalar(m0)))
	return first >= 0 && first+o.count <= limit
}

// moved adds m0 to a register's number. Out of range, hardware reads register zero.
func (w *wave) moved(o operand) operand {
	if !w.reaches(o) {
		o.first = 0
		return o
	}
	o.first += int(int32(*w.scalar(m0)))
	return o
}

// relations gives the orderings under which an integer comparison holds: less,
// equal and greater, from the lowest bit.
var relations = map[string]uint{"lt": 1, "eq": 2, "le": 3, "gt": 4, "lg": 5, "ne": 5, "ge": 6}

func related(relation uint, a, b uint64, signed bool) bool {
	if signed {
		a, b = a^1<<63, b^1<<63
	}
	return relation>>(bit(a >= b)+bit(a > b))&1 != 0
}

func initScalarCompares() {
	for name, relation := range relations {
		for suffix, t := range map[string]valueType{"_i32": i32, "_u32": u32, "_u64": u64} {
			define("s_cmp_"+name+suffix, func(w *wave, in *instr) {
				w.scc = related(relation, t.extend(w.uniform(in.operands.at(0), t.bits)), t.extend(w.uniform(in.operands.at(1), t.bits)), t.signed)
			})
			define("s_cmpk_"+name+suffix, func(w *wave, in *instr) {
				short := valueType{bits: 16, signed: t.signed}
				w.scc = related(relation, t.extend(w.uniform(in.operands.at(0), 32)), short.extend(in.operands.at(1).value), t.signed)
			})
		}
	}
	for name, width := range map[string]int{"_b32": 32, "_b64": 64} {
		for want := range uint64(2) {
			define("s_bitcmp"+strconv.FormatUint(want, 10)+name, func(w *wave, in *instr) {
				w.scc = w.uniform(in.operands.at(0), width)>>(w.uniform(in.operands.at(1), 32)%uint64(width))&1 == want
			})
		}
	}
}
