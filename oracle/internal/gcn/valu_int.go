package gcn

import (
	"math"
	"math/bits"
	"slices"
)

// ints makes a row whose result and n sources have one type.
func ints(t valueType, n int, compute func(*lane) uint64) row {
	return row{result: t, sources: slices.Repeat([]valueType{t}, n), compute: compute}
}

func convert(result valueType, compute func(*lane) uint64, sources ...valueType) row {
	return row{result: result, sources: sources, compute: compute}
}

// Sources are extended, so one signed comparison serves all types below 64 bits.
func least(a, b uint64) uint64 { return uint64(min(int64(a), int64(b))) }
func most(a, b uint64) uint64  { return uint64(max(int64(a), int64(b))) }

func add(l *lane) uint64         { return l.a + l.b }
func subtract(l *lane) uint64    { return l.a - l.b }
func subtractRev(l *lane) uint64 { return l.b - l.a }
func multiply(l *lane) uint64    { return l.a * l.b }
func multiplyAdd(l *lane) uint64 { return l.a*l.b + l.c }
func multiplyHi(l *lane) uint64  { return l.a * l.b >> 32 }

func init() {
	for suffix, t := range map[string]valueType{"_u16": u16, "_i16": i16, "_u32": u32, "_i32": i32} {
		for name, r := range map[string]row{
			"add": ints(t, 2, add), "sub": ints(t, 2, subtract), "subrev": ints(t, 2, subtractRev), "mul_lo": ints(t, 2, multiply),
			"min": ints(t, 2, func(l *lane) uint64 { return least(l.a, l.b) }),
			"max": ints(t, 2, func(l *lane) uint64 { return most(l.a, l.b) }),
			"mad": ints(t, 3, multiplyAdd).with(keepsHigh), "mad_legacy": ints(t, 3, multiplyAdd),
			"min3": ints(t, 3, func(l *lane) uint64 { return least(least(l.a, l.b), l.c) }).with(keepsHigh),
			"max3": ints(t, 3, func(l *lane) uint64 { return most(most(l.a, l.b), l.c) }).with(keepsHigh),
			"med3": ints(t, 3, func(l *lane) uint64 { return most(least(l.a, l.b), least(most(l.a, l.b), l.c)) }).with(keepsHigh),
		} {
			if t == i16 && (name == "add" || name == "sub") {
				r = r.with(keepsHigh)
			}
			r.define("v_" + name + suffix + " v_" + name + "_nc" + suffix)
			r.with(packed).define("v_pk_" + name + suffix)
		}
	}
	initShifts()
	initBits()
	initCarries()
	initIntCompares()
	for name, r := range map[string]row{
		"v_mul_hi_u32": ints(u32, 2, multiplyHi), "v_mul_hi_i32": ints(i32, 2, multiplyHi),
		"v_mul_u32_u24": convert(u32, multiply, u24, u24), "v_mul_i32_i24": convert(i32, multiply, i24, i24),
		"v_mul_hi_u32_u24": convert(u32, multiplyHi, u24, u24), "v_mul_hi_i32_i24": convert(i32, multiplyHi, i24, i24),
		"v_mad_u32_u24": convert(u32, multiplyAdd, u24, u24, u32), "v_mad_i32_i24": convert(i32, multiplyAdd, i24, i24, i32),
		"v_mad_u32_u16": convert(u32, multiplyAdd, u16, u16, u32), "v_mad_i32_i16": convert(i32, multiplyAdd, i16, i16, i32),
		"v_add3_u32":       ints(u32, 3, func(l *lane) uint64 { return l.a + l.b + l.c }),
		"v_xad_u32":        ints(u32, 3, func(l *lane) uint64 { return l.a ^ l.b + l.c }),
		"v_lshl_add_u32":   ints(u32, 3, func(l *lane) uint64 { return l.a<<(l.b&31) + l.c }),
		"v_add_lshl_u32":   ints(u32, 3, func(l *lane) uint64 { return (l.a + l.b) << (l.c & 31) }),
		"v_sad_u32":        ints(u32, 3, func(l *lane) uint64 { return max(l.a, l.b) - min(l.a, l.b) + l.c }),
		"v_cvt_pk_u16_u32": ints(u32, 2, func(l *lane) uint64 { return min(l.a, math.MaxUint16) | min(l.b, math.MaxUint16)<<16 }),
		"v_cvt_pk_i16_i32": ints(i32, 2, func(l *lane) uint64 { return shortOf(l.a) | shortOf(l.b)<<16 }),
	} {
		r.define(name)
	}
}

func shortOf(a uint64) uint64 {
	return uint64(uint16(max(math.MinInt16, min(math.MaxInt16, int64(a)))))
}

func initShifts() {
	for width, types := range map[string][2]valueType{"16": {u16, i16}, "32": {u32, i32}, "64": {u64, i64}} {
		n, amount := uint64(types[0].bits), valueType{bits: min(types[0].bits, 32)}
		for name, r := range map[string]row{
			"lshlrev_b": convert(types[0], func(l *lane) uint64 { return l.b << (l.a % n) }, amount, types[0]),
			"lshrrev_b": convert(types[0], func(l *lane) uint64 { return l.b >> (l.a % n) }, amount, types[0]),
			"ashrrev_i": convert(types[1], func(l *lane) uint64 { return uint64(int64(l.b) >> (l.a % n)) }, amount, types[1]),
		} {
			r.define("v_" + name + width)
			r.with(packed).define("v_pk_" + name + width)
		}
	}
}

func initBits() {
	below := func(mask uint64, lane int) uint64 { return uint64(bits.OnesCount64(mask & lowBits(uint64(lane)))) }
	for name, r := range map[string]row{
		"v_mov_b32":       ints(u32, 1, func(l *lane) uint64 { return l.a }),
		"v_not_b32":       ints(u32, 1, func(l *lane) uint64 { return ^l.a }),
		"v_bfrev_b32":     ints(u32, 1, func(l *lane) uint64 { return bits.Reverse64(l.a) >> 32 }),
		"v_ffbh_u32":      ints(u32, 1, func(l *lane) uint64 { return leadingZeros(l.a, 32) }),
		"v_ffbh_i32":      ints(u32, 1, func(l *lane) uint64 { return leadingSigns(l.a, 32) }),
		"v_ffbl_b32":      ints(u32, 1, func(l *lane) uint64 { return trailingZeros(l.a) }),
		"v_and_b32":       ints(u32, 2, func(l *lane) uint64 { return l.a & l.b }),
		"v_or_b32":        ints(u32, 2, func(l *lane) uint64 { return l.a | l.b }),
		"v_xor_b32":       ints(u32, 2, func(l *lane) uint64 { return l.a ^ l.b }),
		"v_xnor_b32":      ints(u32, 2, func(l *lane) uint64 { return ^(l.a ^ l.b) }),
		"v_bfm_b32":       ints(u32, 2, func(l *lane) uint64 { return lowBits(l.a&31) << (l.b & 31) }),
		"v_bcnt_u32_b32":  ints(u32, 2, func(l *lane) uint64 { return uint64(bits.OnesCount64(l.a)) + l.b }),
		"v_cndmask_b32":   ints(u32, 2, func(l *lane) uint64 { return l.a ^ (l.a^l.b)&-bit(l.flag) }).with(masksIn),
		"v_or3_b32":       ints(u32, 3, func(l *lane) uint64 { return l.a | l.b | l.c }),
		"v_xor3_b32":      ints(u32, 3, func(l *lane) uint64 { return l.a ^ l.b ^ l.c }),
		"v_and_or_b32":    ints(u32, 3, func(l *lane) uint64 { return l.a&l.b | l.c }),
		"v_lshl_or_b32":   ints(u32, 3, func(l *lane) uint64 { return l.a<<(l.b&31) | l.c }),
		"v_bfi_b32":       ints(u32, 3, func(l *lane) uint64 { return l.a&l.b | l.c&^l.a }),
		"v_bfe_u32":       ints(u32, 3, func(l *lane) uint64 { return bitField(l.a, l.b&31, l.c&31, false) }),
		"v_bfe_i32":       ints(i32, 3, func(l *lane) uint64 { return bitField(l.a, l.b&31, l.c&31, true) }),
		"v_alignbit_b32":  ints(u32, 3, func(l *lane) uint64 { return (l.a<<32 | l.b) >> (l.c & 31) }),
		"v_alignbyte_b32": ints(u32, 3, func(l *lane) uint64 { return (l.a<<32 | l.b) >> (l.c & 3 * 8) }),
		"v_perm_b32":      ints(u32, 3, permute),

		"v_mbcnt_lo_u32_b32": ints(u32, 2, func(l *lane) uint64 { return below(l.a, l.number) + l.b }),
		"v_mbcnt_hi_u32_b32": ints(u32, 2, func(l *lane) uint64 { return below(l.a<<32, l.number) + l.b }),
	} {
		r.define(name)
	}
	move := table["v_mov_b32"]
	for name, moved := range map[string]int{"v_movreld_b32": 0, "v_movrels_b32": 1} {
		define(name, func(w *wave, in *instr) {
			shifted := instr{name: in.name, operands: slices.Clone(in.operands)}
			shifted.operands[moved] = w.moved(in.operands.at(moved))
			if moved != 0 || w.reaches(in.operands.at(0)) {
				move(w, &shifted)
			}
		})
	}
	define("v_readfirstlane_b32", func(w *wave, in *instr) {
		w.setScalar(in.operands.at(0), uint64(w.vector(in.operands.at(1).first)[bits.TrailingZeros64(w.exec())%mostLanes]))
	})
	define("v_readlane_b32", func(w *wave, in *instr) {
		w.setScalar(in.operands.at(0), uint64(w.vector(in.operands.at(1).first)[w.laneNamed(in)]))
	})
	define("v_writelane_b32", func(w *wave, in *instr) {
		w.vector(in.operands.at(0).first)[w.laneNamed(in)] = uint32(w.uniform(in.operands.at(1), 32))
	})
	define("v_swap_b32", func(w *wave, in *instr) {
		x, y := w.vector(in.operands.at(0).first), w.vector(in.operands.at(1).first)
		for n := range w.lanes {
			x[n], y[n] = y[n], x[n]
		}
	})
}

func (w *wave) laneNamed(in *instr) uint64 {
	return w.uniform(in.operands.at(2), 32) % uint64(w.arch.WaveSize)
}

func permute(l *lane) (result uint64) {
	source := l.a<<32 | l.b
	for at := 0; at < 32; at += 8 {
		b := uint64(0xff)
		switch selector := l.c >> at & 0xff; {
		case selector < 8:
			b &= source >> (8 * selector)
		case selector < 12: // the sign of a 16-bit part
			b *= source >> (16*(selector-8) + 15) & 1
		case selector == 12:
			b = 0
		}
		result |= b << at
	}
	return result
}

func initCarries() {
	for names, op := range map[[2]string]func(l *lane, carry uint64) uint64{
		{"v_add_co_u32", "v_addc_u32 v_addc_co_u32 v_add_co_ci_u32"}:             func(l *lane, carry uint64) uint64 { return l.a + l.b + carry },
		{"v_sub_co_u32", "v_subb_u32 v_subb_co_u32 v_sub_co_ci_u32"}:             func(l *lane, carry uint64) uint64 { return l.a - l.b - carry },
		{"v_subrev_co_u32", "v_subbrev_u32 v_subbrev_co_u32 v_subrev_co_ci_u32"}: func(l *lane, carry uint64) uint64 { return l.b - l.a - carry },
	} {
		r := ints(u32, 2, func(l *lane) (sum uint64) {
			sum, l.flag = unsignedCarry(op(l, bit(l.flag)))
			return sum
		}).with(masksOut)
		r.define(names[0])
		r.with(masksIn).define(names[1])
	}
	convert(u64, func(l *lane) uint64 {
		sum, carry := bits.Add64(l.a*l.b, l.c, 0)
		l.flag = carry != 0
		return sum
	}, u32, u32, u64).with(masksOut).define("v_mad_u64_u32")
	convert(i64, func(l *lane) uint64 {
		sum, carry := bits.Add64(l.a*l.b, l.c, 0)
		l.flag = (l.a*l.b>>63^l.c>>63^carry)&1 != 0 // bit 64 of the signed sum
		return sum
	}, i32, i32, i64).with(masksOut).define("v_mad_i64_i32")
}

func defineCompare(name string, holds func(*lane) bool, sources ...valueType) {
	r := convert(u32, func(l *lane) uint64 {
		l.flag = holds(l)
		return 0
	}, sources...).with(onlyMask | masksOut)
	r.define("v_cmp_" + name)
	r.with(setsExec).define("v_cmpx_" + name)
}

func initIntCompares() {
	for name, relation := range relations {
		for suffix, t := range map[string]valueType{"_u16": u16, "_i16": i16, "_u32": u32, "_i32": i32, "_u64": u64, "_i64": i64} {
			defineCompare(name+suffix, func(l *lane) bool { return related(relation, l.a, l.b, t.signed) }, t, t)
		}
	}
}
