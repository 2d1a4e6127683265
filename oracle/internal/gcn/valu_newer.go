package gcn

import (
	"math"
	"slices"
	"strings"
)

// This file has what GPUs since GFX10.1 add to the vector unit, and the scalar unit's floats, which are the same operations.

func init() {
	initHalves()
	initExtremes()
	initPacking()
	initDots()
	for name, r := range map[string]row{
		"v_accvgpr_read_b32 v_accvgpr_write_b32 v_accvgpr_mov_b32": ints(u32, 1, first),

		"v_mov_b64":      ints(u64, 1, first),
		"v_lshl_add_u64": convert(u64, func(l *lane) uint64 { return l.a<<(l.b&7) + l.c }, u64, u32, u64),
		"v_bitop3_b32":   ints(u32, 3, byTruthTable), "v_bitop3_b16": ints(u16, 3, byTruthTable).with(keepsHigh),
	} {
		r.define(name)
	}
	// Each half of the result is the half of one source that op_sel names.
	define("v_pk_mov_b32", func(w *wave, in *instr) {
		r, results := ints(u32, 2, first).with(packed), &w.alu.results
		for half := range results {
			r.fetch(w, in, in.operands.at(1+half), half, false, &results[half])
		}
		r.put(w, in, in.operands.at(0), results)
	})
}

func first(l *lane) uint64 { return l.a }

func byTruthTable(l *lane) (result uint64) {
	for row := range uint64(8) {
		result |= (l.a ^ (row>>2&1 - 1)) & (l.b ^ (row>>1&1 - 1)) & (l.c ^ (row&1 - 1)) & -(l.table >> row & 1)
	}
	return result
}

func initHalves() {
	for name, r := range map[string]row{
		"v_mov_b16": ints(u16, 1, first), "v_not_b16": ints(u16, 1, func(l *lane) uint64 { return ^l.a }),
		"v_and_b16": ints(u16, 2, func(l *lane) uint64 { return l.a & l.b }), "v_or_b16": ints(u16, 2, func(l *lane) uint64 { return l.a | l.b }),
		"v_xor_b16":     ints(u16, 2, func(l *lane) uint64 { return l.a ^ l.b }),
		"v_cndmask_b16": ints(u16, 2, func(l *lane) uint64 { return l.a ^ (l.a^l.b)&-bit(l.flag) }).with(masksIn),
		"v_cvt_i32_i16": convert(i32, first, i16), "v_cvt_u32_u16": convert(u32, first, u16),
	} {
		r.define(name)
	}
	define("v_swap_b16", func(w *wave, in *instr) {
		a, b := in.operands.at(0), in.operands.at(1)
		x, y := w.vector(a.first), w.vector(b.first)
		for n := range w.lanes {
			ofX, ofY := x[n]>>a.shift(), y[n]>>b.shift()
			x[n] = withHalf(x[n], ofY, a.half == highHalf)
			y[n] = withHalf(y[n], ofX, b.half == highHalf)
		}
	})
}

func initExtremes() {
	type extreme = func(x, y float64) float64
	for suffix, t := range map[string]valueType{"_f16": f16, "_f32": f32, "_f64": f64} {
		for name, steps := range map[string][]extreme{
			"minimum": {minimum}, "maximum": {maximum}, "minimum3": {minimum, minimum}, "maximum3": {maximum, maximum},
			"minimummaximum": {minimum, maximum}, "maximumminimum": {maximum, minimum}, "minmax": {minNum, maxNum}, "maxmin": {maxNum, minNum},
		} {
			r := floats(t, 1+len(steps), func(x, y, z float64) float64 {
				if x = steps[0](x, y); len(steps) > 1 {
					x = steps[1](x, z)
				}
				return x
			}).with(keepsHigh)
			r.define("v_" + name + suffix)
			r.with(packed).define("v_pk_" + name + suffix)
		}
	}
	for suffix, t := range map[string]valueType{"_i32": i32, "_u32": u32} {
		ints(t, 3, func(l *lane) uint64 { return most(least(l.a, l.b), l.c) }).define("v_minmax" + suffix)
		ints(t, 3, func(l *lane) uint64 { return least(most(l.a, l.b), l.c) }).define("v_maxmin" + suffix)
	}
}

// halfTowardsZero returns the bits of a half. What is too large gives the largest finite one.
func halfTowardsZero(x float64) uint64 {
	bits := encode(16, x)
	if math.Abs(decode(16, bits)) > math.Abs(x) {
		bits--
	}
	return bits
}

func saturated(t valueType, a uint64) uint64 {
	if t.signed {
		return most(least(a, lowBits(uint64(t.bits-1))), ^lowBits(uint64(t.bits-1))) & lowBits(uint64(t.bits))
	}
	return most(least(a, lowBits(uint64(t.bits))), 0)
}

func initPacking() {
	for name, half := range map[string]func(float64) uint64{
		"v_cvt_pk_f16_f32": func(x float64) uint64 { return encode(16, x) }, "v_cvt_pkrtz_f16_f32": halfTowardsZero,
		"v_cvt_pk_u16_f32": func(x float64) uint64 { return truncate(u16, x) }, "v_cvt_pk_i16_f32": func(x float64) uint64 { return truncate(i16, x) },
	} {
		convert(u32, func(l *lane) uint64 {
			x, y, _ := l.floats()
			return half(x)&math.MaxUint16 | half(y)<<16
		}, f32, f32).define(name)
	}
	for name, t := range map[string]valueType{"i8": {bits: 8, signed: true}, "u8": {bits: 8}} {
		shifted := func(a, by uint64) uint64 { return saturated(t, uint64(int64(a)>>(by&31))) }
		convert(u16, func(l *lane) uint64 { return shifted(l.a, l.c) | shifted(l.b, l.c)<<8 }, i32, i32, u32).with(keepsHigh).define("v_ashr_pk_" + name + "_i32")
	}
	convert(u16, func(l *lane) uint64 {
		return saturated(valueType{bits: 8}, signExtend(l.a, 16)) | saturated(valueType{bits: 8}, signExtend(l.a>>16, 16))<<8
	}, u32).define("v_sat_pk_u8_i16")
}

// sumOfParts adds up what f makes of the parts of two dwords.
func sumOfParts(t valueType, l *lane, f func(a, b uint64) uint64) (sum uint64) {
	for at := 0; at < 32; at += t.bits {
		sum += f(t.extend(l.a>>at), t.extend(l.b>>at))
	}
	return sum
}

func initDots() {
	product, distance := func(a, b uint64) uint64 { return a * b }, func(a, b uint64) uint64 { return max(a, b) - min(a, b) }
	for name, part := range map[string]valueType{
		"v_dot2_i32_i16": i16, "v_dot2_u32_u16": u16, "v_dot4_i32_i8": {bits: 8, signed: true}, "v_dot4_u32_u8": {bits: 8},
		"v_dot8_i32_i4": {bits: 4, signed: true}, "v_dot8_u32_u4": {bits: 4},
	} {
		sum := valueType{bits: 32, signed: part.signed}
		r := convert(sum, func(l *lane) uint64 { return sumOfParts(part, l, product) + l.c }, u32, u32, sum)
		if r.define(name); part.signed {
			r.with(accumulates).define(strings.Replace(name, "_i32", "c_i32", 1))
		}
	}
	for name, width := range map[string]int{"v_dot4_i32_iu8": 8, "v_dot8_i32_iu4": 4} {
		define(name, func(w *wave, in *instr) { // neg_lo says which sources are signed
			x, y := valueType{bits: width, signed: in.flag("neg_lo", 0, false)}, valueType{bits: width, signed: in.flag("neg_lo", 1, false)}
			r := convert(i32, func(l *lane) uint64 {
				return sumOfParts(x, l, func(a, b uint64) uint64 { return a * y.extend(b) }) + l.c
			}, u32, u32, i32)
			plain := &instr{name: in.name, operands: in.operands, mods: without(slices.Clone(in.mods), "neg_lo")}
			r.run(w, plain)
		})
	}
	bytes := valueType{bits: 8}
	for name, compute := range map[string]func(*lane) uint64{
		"v_sad_hi_u8": func(l *lane) uint64 { return sumOfParts(bytes, l, distance)<<16 + l.c },
		"v_msad_u8": func(l *lane) uint64 {
			return sumOfParts(bytes, l, func(a, b uint64) uint64 { return distance(a, b) * bit(b != 0) }) + l.c
		},
		"v_lerp_u8": func(l *lane) uint64 { return l.a&l.b + (l.a^l.b)>>1&0x7f7f7f7f + (l.a^l.b)&l.c&0x01010101 },
	} {
		ints(u32, 3, compute).define(name)
	}
	for name, part := range map[string]valueType{"v_sad_u8": {bits: 8}, "v_sad_u16": u16} {
		ints(u32, 3, func(l *lane) uint64 { return sumOfParts(part, l, distance) + l.c }).define(name)
	}
}

// runOnScalars does a vector operation once. A comparison sets SCC.
func (r *row) runOnScalars(w *wave, in *instr) {
	var dst operand
	operands := in.operands
	if !r.has(onlyMask) {
		dst, operands = operands.at(0), operands.rest()
	}
	if r.has(accumulates) {
		operands = append(slices.Clip(operands), dst)
	}
	var sources [3]uint64
	for i := range r.sources {
		source := r.reader(w, in, operands.at(i), i, false)
		sources[i] = source.read(w.constant(operands.at(i), source.valueType))
	}
	l := lane{a: sources[0], b: sources[1], c: sources[2]}
	result := r.compute(&l)
	if r.has(onlyMask) {
		w.scc = l.flag
		return
	}
	if finish := r.finisher(w, in); finish != nil {
		result = finish(result)
	}
	w.setScalar(dst, result&lowBits(uint64(r.result.bits)))
}

// scalarForm returns the vector instruction that one for floats in SGPRs is a form of, or nil.
func scalarForm(name string) *row {
	rest, isScalar := strings.CutPrefix(strings.TrimPrefix(name, "v_"), "s_")
	if rest == "cvt_hi_f32_f16" {
		return new(convert(f32, func(l *lane) uint64 { return math.Float64bits(decode(16, l.a>>16)) }, u32))
	}
	if !isScalar || !strings.Contains(rest, "_f") {
		return nil
	}
	return rows["v_"+strings.Replace(rest, "cvt_pk_rtz", "cvt_pkrtz", 1)]
}

// runPair runs the halves of a dual instruction. Both read before either writes.
func runPair(w *wave, in *instr) {
	x, y := in.pair[0], in.pair[1]
	dst := w.vector(x.operands.at(0).first)
	before := *dst
	x.run(w, x)
	after := *dst
	*dst = before
	y.run(w, y)
	*dst = after
}
