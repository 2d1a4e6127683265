package interp

import (
	"math"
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
