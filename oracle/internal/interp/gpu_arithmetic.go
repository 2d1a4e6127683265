package interp

import (
	"math"
	"math/big"
	"math/bits"
	"slices"
	"strings"

	"github.com/irsift/irsift/compiler/ir"
)

// dwordOperations are AMDGPU's intrinsics on integers of 32 bits. They return false for operands that have no one meaning.
var dwordOperations = map[string]func(a, b, c uint32) (uint32, bool){
	"ubfe": func(a, offset, width uint32) (uint32, bool) {
		return a >> offset & (1<<width - 1), offset < 32 && width < 32
	},
	"sbfe": func(a, offset, width uint32) (uint32, bool) {
		if width == 0 || offset+width > 32 {
			return 0, width == 0
		}
		return uint32(int32(a<<(32-offset-width)) >> (32 - width)), offset < 32 && width < 32
	},
	"alignbyte": func(high, low, bytes uint32) (uint32, bool) { return low>>(8*bytes) | high<<(32-8*bytes), bytes < 4 },
	"perm":      func(high, low, selectors uint32) (uint32, bool) { return permutedBytes(high, low, selectors), true },
	"sad.u8":    func(a, b, sum uint32) (uint32, bool) { return sum + distances(a, b, 8), true },
	"sad.u16":   func(a, b, sum uint32) (uint32, bool) { return sum + distances(a, b, 16), true },
	"sad.hi.u8": func(a, b, sum uint32) (uint32, bool) { return sum + distances(a, b, 8)<<16, true },
	"msad.u8": func(a, reference, sum uint32) (uint32, bool) {
		for mask := uint32(0xff); mask != 0; mask <<= 8 {
			if reference&mask == 0 {
				a &^= mask
			}
		}
		return sum + distances(a, reference, 8), true
	},
	"lerp": func(a, b, roundsUp uint32) (means uint32, _ bool) {
		for at := 0; at < 32; at += 8 {
			means |= (a>>at&0xff + b>>at&0xff + roundsUp>>at&1) / 2 << at
		}
		return means, true
	},
	"sffbh": func(a, _, _ uint32) (uint32, bool) {
		same := uint32(bits.LeadingZeros32(a ^ uint32(int32(a)>>31)))
		if same == 32 {
			same = math.MaxUint32
		}
		return same, true
	},
	"mul.u24":   func(a, b, _ uint32) (uint32, bool) { return uint32(unsigned24(a) * unsigned24(b)), true },
	"mul.i24":   func(a, b, _ uint32) (uint32, bool) { return uint32(signed24(a) * signed24(b)), true },
	"mulhi.u24": func(a, b, _ uint32) (uint32, bool) { return uint32(unsigned24(a) * unsigned24(b) >> 32), true },
	"mulhi.i24": func(a, b, _ uint32) (uint32, bool) { return uint32(signed24(a) * signed24(b) >> 32), true },
	"cvt.pk.u16": func(a, b, _ uint32) (uint32, bool) {
		return min(a, math.MaxUint16) | min(b, math.MaxUint16)<<16, true
	},
	"cvt.pk.i16": func(a, b, _ uint32) (uint32, bool) {
		short := func(x uint32) uint32 { return uint32(uint16(min(max(int32(x), math.MinInt16), math.MaxInt16))) }
		return short(a) | short(b)<<16, true
	},
}

// dwordOperationOf goes by the whole name, as some end in what looks like a type.
func dwordOperationOf(call *ir.Value) func(a, b, c uint32) (uint32, bool) {
	return dwordOperations[strings.TrimSuffix(strings.TrimPrefix(call.Callee(), "llvm.amdgcn."), ".i32")]
}

func unsigned24(a uint32) int64 { return int64(a << 8 >> 8) }
func signed24(a uint32) int64   { return int64(int32(a<<8) >> 8) }

func distances(a, b uint32, width int) (sum uint32) {
	for at := 0; at < 32; at += width {
		x, y := a>>at&(1<<width-1), b>>at&(1<<width-1)
		sum += max(x, y) - min(x, y)
	}
	return sum
}

// permutedBytes picks each byte from the eight of two dwords, the signs of their four halves, zero and all ones.
func permutedBytes(high, low, selectors uint32) (result uint32) {
	var choices [14]byte
	for i := range 4 {
		choices[i], choices[4+i] = byte(low>>(8*i)), byte(high>>(8*i))
	}
	for i := range 4 {
		choices[8+i] = byte(int8(choices[2*i+1]) >> 7)
	}
	choices[13] = 0xff
	for i := range 4 {
		result |= uint32(choices[min(byte(selectors>>(8*i)), 13)]) << (8 * i)
	}
	return result
}

func (t *translator) dwordOperation(in instr, at []slot, operation func(a, b, c uint32) (uint32, bool)) {
	lanes := max(in.v.Type().Len(), 1)
	if t.layout.Bits(in.v.Type()) != 32 || len(at) > 3 {
		unsupported("llvm." + in.v.Intrinsic() + " of this type")
	}
	for _, arg := range in.v.CallArgs() {
		if arg.Type() != ir.I32 {
			unsupported("llvm." + in.v.Intrinsic() + " of this type")
		}
	}
	t.emit(in, func(_ *machine, in *instr, regs []cell) {
		var operands [3]uint32
		for i, place := range at {
			if !regs[place.first].plain() {
				unsupported("llvm." + in.v.Intrinsic() + " of what is poison or a free choice")
			}
			operands[i] = uint32(regs[place.first].bits)
		}
		result, defined := operation(operands[0], operands[1], operands[2])
		if !defined {
			unsupported("llvm." + in.v.Intrinsic() + " of operands that are out of range")
		}
		for i := range lanes {
			regs[int(in.dst)+i] = cell{bits: uint64(result) >> (16 * i) & lowBits(32/lanes)}
		}
	})
}

// dotProduct multiplies the parts of two dwords, adds them to a third, and may clamp the sum.
type dotProduct struct {
	bits   int // of a part
	signed bool
}

var dotProducts = map[string]dotProduct{
	"udot2": {16, false}, "udot4": {8, false}, "udot8": {4, false}, "sdot2": {16, true}, "sdot4": {8, true}, "sdot8": {4, true},
}

func (d dotProduct) translate(t *translator, in instr, at []slot) {
	if len(at) != 4 || in.v.Type() != ir.I32 {
		unsupported("llvm." + in.v.Intrinsic() + " of this type")
	}
	number := func(x uint64, width int) int64 {
		if d.signed {
			return signExtend(x, width)
		}
		return int64(x & lowBits(width))
	}
	t.emit(in, func(_ *machine, in *instr, regs []cell) {
		var operands [4]uint64
		for i, place := range at {
			for n, c := range regs[place.first : place.first+place.n] {
				if !c.plain() {
					unsupported("llvm." + in.v.Intrinsic() + " of what is poison or a free choice")
				}
				operands[i] |= c.bits << (16 * n)
			}
		}
		sum := number(operands[2], 32)
		for part := 0; part < 32; part += d.bits {
			sum += number(operands[0]>>part, d.bits) * number(operands[1]>>part, d.bits)
		}
		if least := number(1<<31, 32); operands[3] != 0 {
			sum = min(max(sum, min(least, 0)), min(least, 0)+math.MaxUint32)
		}
		regs[in.dst] = cell{bits: uint64(uint32(sum))}
	})
}

// gpuFloats are AMDGPU's intrinsics on floats that have one right result.
var gpuFloats map[string]intrinsicFunc

// init breaks the cycle between the table and the translator.
func init() {
	scalars := func(operands int, lane func(*format) laneFunc) intrinsicFunc {
		return func(t *translator, in instr, at []slot) {
			args := in.v.CallArgs()
			if len(args) != operands || !args[0].Type().IsFloat() || args[0].Type().Bits() > 64 {
				unsupported("llvm." + in.v.Intrinsic() + " of this type")
			}
			t.spreadOperands(&in, args, at)
			t.emitLanes(in, lane(formatOf(args[0].Type())))
		}
	}
	gpuFloats = map[string]intrinsicFunc{
		"fmed3": scalars(3, func(f *format) laneFunc { return f.medianLane }),
		"class": scalars(2, func(f *format) laneFunc {
			return func(m *machine, in *instr, x, test, _ *cell) cell {
				if !test.plain() {
					return unknown(1, test.state)
				}
				return f.classLane(m, in, x, test, test)
			}
		}),
		"cvt.pkrtz": (*translator).packTowardsZero,
	}
}

// medianLane leaves the result free where GPUs and modes differ: for a NaN, and in the sign of a zero.
func (f *format) medianLane(m *machine, in *instr, x, y, z *cell) cell {
	var values []float64
	for _, c := range []*cell{x, y, z} {
		if c.isPoison() {
			return poisonCell
		}
		if !c.plain() || f.isNaN(c.bits) || f.isDenormal(c.bits) {
			return m.settle(unknown(f.width, x.state|y.state|z.state), f.width)
		}
		values = append(values, f.decode(c.bits))
	}
	slices.Sort(values)
	median := cell{bits: f.encode(values[1])}
	if values[1] == 0 && (values[0] == 0 || values[2] == 0) {
		median = m.either(cell{}, cell{bits: f.sign()}, f.width)
	}
	return m.fastMath(in, f, median)
}

func (t *translator) packTowardsZero(in instr, at []slot) {
	if len(at) != 2 || in.v.Type() != ir.VectorType(2, ir.Half) || in.v.Arg(1).Type() != ir.Float || in.v.Arg(2).Type() != ir.Float {
		unsupported("llvm." + in.v.Intrinsic() + " of this type")
	}
	convert := rounding{format: formats[ir.Half], mode: big.ToZero}.lane(formats[ir.Float], conversionRule)
	t.emit(in, func(m *machine, in *instr, regs []cell) {
		for i, place := range at {
			x := &regs[place.first]
			regs[int(in.dst)+i] = convert(m, in, x, x, x)
		}
	})
}
