package gcn

import (
	"math"
	"strconv"
	"strings"
)

func (l *lane) floats() (x, y, z float64) {
	return math.Float64frombits(l.a), math.Float64frombits(l.b), math.Float64frombits(l.c)
}

func floats(t valueType, n int, compute func(x, y, z float64) float64) row {
	return ints(t, n, func(l *lane) uint64 { return math.Float64bits(compute(l.floats())) })
}

func unary(t valueType, compute func(float64) float64) row {
	return floats(t, 1, func(x, _, _ float64) float64 { return compute(x) })
}

func fma(t valueType) row {
	return floats(t, 3, func(x, y, z float64) float64 { return fusedScaled(t.bits, x, y, z, 0) })
}

// mad rounds its product, and flushes denormals.
func mad(t valueType) row {
	return floats(t, 3, func(x, y, z float64) float64 { return decode(t.bits, flush(t.bits, encode(t.bits, x*y), false)) + z }).with(flushes)
}

func median(x, y, z float64) float64 {
	if math.IsNaN(x) || math.IsNaN(y) || math.IsNaN(z) {
		return minNum(minNum(x, y), z)
	}
	return max(min(x, y), min(max(x, y), z))
}

func init() {
	for suffix, t := range map[string]valueType{"_f16": f16, "_f32": f32, "_f64": f64} {
		var approximate traits
		if t == f32 {
			approximate = flushes | approximates
		}
		exponent := valueType{bits: min(t.bits, 32), signed: true}
		fixup := floats(t, 3, func(q, d, n float64) float64 { return divideFixup(t.bits, q, d, n) })
		for name, r := range map[string]row{
			"add": floats(t, 2, func(x, y, _ float64) float64 { return x + y }),
			"sub": floats(t, 2, func(x, y, _ float64) float64 { return x - y }), "subrev": floats(t, 2, func(x, y, _ float64) float64 { return y - x }),
			"mul":  floats(t, 2, func(x, y, _ float64) float64 { return x * y }),
			"min":  floats(t, 2, func(x, y, _ float64) float64 { return minNum(x, y) }),
			"max":  floats(t, 2, func(x, y, _ float64) float64 { return maxNum(x, y) }),
			"min3": floats(t, 3, func(x, y, z float64) float64 { return minNum(minNum(x, y), z) }).with(keepsHigh),
			"max3": floats(t, 3, func(x, y, z float64) float64 { return maxNum(maxNum(x, y), z) }).with(keepsHigh),
			"med3": floats(t, 3, median).with(keepsHigh),

			"fma": fma(t).with(keepsHigh), "fma_legacy": fma(t), "fmac": fma(t).with(accumulates), "fmaak": fma(t), "fmamk": fma(t),
			"mad": mad(t).with(keepsHigh), "mad_legacy": mad(t), "mac": mad(t).with(accumulates), "madak": mad(t), "madmk": mad(t),

			"floor": unary(t, math.Floor), "ceil": unary(t, math.Ceil), "trunc": unary(t, math.Trunc), "rndne": unary(t, math.RoundToEven),
			"fract": unary(t, func(x float64) float64 { return min(x-math.Floor(x), 1-math.Ldexp(1, -fractionBits(t.bits)-1)) }),
			"rcp":   unary(t, func(x float64) float64 { return 1 / x }).with(approximate),
			"rsq":   unary(t, func(x float64) float64 { return 1 / math.Sqrt(x) }).with(approximate),
			"sqrt":  unary(t, math.Sqrt).with(approximate),

			"rcp_iflag": unary(t, func(x float64) float64 { return 1 / x }).with(approximate),
			"ldexp": convert(t, func(l *lane) uint64 {
				return math.Float64bits(math.Ldexp(math.Float64frombits(l.a), int(int64(l.b))))
			}, t, exponent),
			"frexp_mant": unary(t, func(x float64) float64 {
				fraction, _ := math.Frexp(x)
				return fraction
			}),
			"frexp_exp_i" + strconv.Itoa(exponent.bits): convert(exponent, func(l *lane) uint64 {
				_, n := math.Frexp(math.Float64frombits(l.a))
				return uint64(n)
			}, t),

			"div_fixup": fixup.with(keepsHigh), "div_fixup_legacy": fixup, "div_scale": divScale(t), "div_fmas": divFMAS(t),
		} {
			if name != "fma_legacy" && name != "mad_legacy" || t == f16 { // on f32 those are other operations
				r.define("v_" + name + suffix)
				r.with(packed).define("v_pk_" + name + suffix)
			}
		}
		initFloatCompares(suffix, t)
	}
	for name, r := range map[string]row{"v_fma": fma(f32).with(mixed), "v_mad": mad(f32).with(mixed)} {
		r.define(name + "_mix_f32")
		compute := r.compute
		r.result, r.compute = f16, func(l *lane) uint64 { // rounded to f32 first
			return math.Float64bits(float64(float32(math.Float64frombits(compute(l)))))
		}
		r.define(name + "_mixlo_f16")
		r.with(highResult).define(name + "_mixhi_f16")
	}
	initConversions()
}

func divScale(t valueType) row {
	return ints(t, 3, func(l *lane) uint64 {
		var scaled float64
		s0, denominator, numerator := l.floats()
		scaled, l.flag = divideScale(t.bits, s0, denominator, numerator)
		return math.Float64bits(scaled)
	}).with(masksOut)
}

// divFMAS undoes the scaling: up for a large quotient, down for a small one.
func divFMAS(t valueType) row {
	return ints(t, 3, func(l *lane) uint64 {
		x, y, quotient := l.floats()
		scale := 2 * t.bits * int(bit(l.flag))
		if math.Abs(quotient) < 1 {
			scale = -scale
		}
		return math.Float64bits(fusedScaled(t.bits, x, y, quotient, scale))
	}).with(masksIn)
}

// floatRelations are in the order of their bits: less, equal, greater, unordered.
var floatRelations = strings.Fields("f lt eq le gt lg ge o u nge nlg ngt nle neq nlt tru")

func initFloatCompares(suffix string, t valueType) {
	for relation, name := range floatRelations {
		defineCompare(name+suffix, func(l *lane) bool {
			x, y, _ := l.floats()
			if math.IsNaN(x) || math.IsNaN(y) {
				return relation&8 != 0
			}
			return relation>>(bit(x >= y)+bit(x > y))&1 != 0
		}, t, t)
	}
	raw := valueType{bits: t.bits, rawFloat: true}
	defineCompare("class"+suffix, func(l *lane) bool { return l.b>>classOf(t.bits, l.a)&1 != 0 }, raw, u32)
}

func initConversions() {
	types := map[string]valueType{"f16": f16, "f32": f32, "f64": f64, "u16": u16, "i16": i16, "u32": u32, "i32": i32}
	for pair := range strings.FieldsSeq("f32_f16 f16_f32 f64_f32 f32_f64 f16_u16 f16_i16 f32_u32 f32_i32 f64_u32 f64_i32 u16_f16 i16_f16 u32_f32 i32_f32 u32_f64 i32_f64") {
		to, from := types[pair[:3]], types[pair[4:]]
		convert(to, func(l *lane) uint64 {
			switch {
			case !to.float:
				return truncate(to, math.Float64frombits(l.a))
			case from.float:
				return l.a
			}
			return math.Float64bits(float64(int64(l.a)))
		}, from).define("v_cvt_" + pair)
	}
	for n := range 4 {
		convert(f32, func(l *lane) uint64 { return math.Float64bits(float64(byte(l.a >> (8 * n)))) }, u32).define("v_cvt_f32_ubyte" + strconv.Itoa(n))
	}
	convert(i32, func(l *lane) uint64 { return truncate(i32, math.Floor(math.Float64frombits(l.a))) }, f32).define("v_cvt_flr_i32_f32")
	half := valueType{bits: 16, rawFloat: true}
	convert(u32, func(l *lane) uint64 { return l.a | l.b<<16 }, half, half).define("v_pack_b32_f16")
}

// truncate saturates, and makes a NaN zero.
func truncate(t valueType, x float64) uint64 {
	least, most := 0.0, float64(lowBits(uint64(t.bits)))
	if t.signed {
		least, most = -(most+1)/2, (most-1)/2
	}
	if math.IsNaN(x) {
		return 0
	}
	return uint64(int64(max(least, min(most, x))))
}
