package interp

import (
	"hash/crc32"
	"regexp"
	"slices"

	"github.com/irsift/irsift/compiler/ir"
)

// These are the SSE and AVX intrinsics that clang keeps as calls, and LLVM folds. Each rule
// computes one lane of the result, and reads only the lanes that it needs: LLVM may put poison
// in the others. Most work on each 128 bits of a wider vector alone.

// x86Lane is the computation of one lane.
type x86Lane struct {
	*machine
	at       []slot
	regs     []cell
	types    []*ir.Type
	i, width int  // of the result's lane
	doubtful bool // it has read what is not one number
}

type x86Rule struct {
	name     *regexp.Regexp
	operands int
	compute  func(x *x86Lane, parts []string) uint64
}

func x86(name string, operands int, compute func(*x86Lane, []string) uint64) x86Rule {
	return x86Rule{regexp.MustCompile(`^x86\.(?:s+e[\d]*|avx2?|avx512)\.` + name + `(?:\.(?:128|256|512))?$`), operands, compute}
}

var x86Rules = []x86Rule{
	x86(`ps(ll|rl|ra)([iv]?)\.[wdq]`, 2, (*x86Lane).shift),
	x86(`pack(ss|us)(?:wb|dw)`, 2, (*x86Lane).pack),
	x86(`(max|min)\.p[sd]`, 2, (*x86Lane).extreme),
	x86(`cmp\.p[sd]`, 3, (*x86Lane).compare),
	x86(`crc32\.(?:32|64)\.(?:8|16|32|64)`, 2, (*x86Lane).crc),
	x86(`pshuf\.b`, 2, func(x *x86Lane, _ []string) uint64 {
		index := int(x.lane(1, x.i))
		if index >= 0x80 {
			return 0
		}
		return x.lane(0, x.i&^15|index&15)
	}),
	x86(`(?:pblendvb|blendv\.?p[sd])`, 3, func(x *x86Lane, _ []string) uint64 { return x.lane(int(x.lane(2, x.i)>>(x.width-1)), x.i) }),
	x86(`pavg\.[bw]`, 2, func(x *x86Lane, _ []string) uint64 { return (x.lane(0, x.i) + x.lane(1, x.i) + 1) >> 1 }),
	x86(`pmulh\.w`, 2, func(x *x86Lane, _ []string) uint64 { return uint64(x.signed(0, x.i) * x.signed(1, x.i) >> 16) }),
	x86(`pmulhu\.w`, 2, func(x *x86Lane, _ []string) uint64 { return x.lane(0, x.i) * x.lane(1, x.i) >> 16 }),
	x86(`pmadd\.wd`, 2, func(x *x86Lane, _ []string) uint64 {
		return uint64(x.signed(0, 2*x.i)*x.signed(1, 2*x.i) + x.signed(0, 2*x.i+1)*x.signed(1, 2*x.i+1))
	}),
	x86(`psad\.bw`, 2, func(x *x86Lane, _ []string) (sum uint64) {
		for k := 8 * x.i; k < 8*x.i+8; k++ {
			sum += max(x.lane(0, k), x.lane(1, k)) - min(x.lane(0, k), x.lane(1, k))
		}
		return sum
	}),
	x86(`(?:pmovmskb|movmsk\.p[sd])`, 1, func(x *x86Lane, _ []string) (signs uint64) {
		for k := range int(x.at[0].n) {
			signs |= x.lane(0, k) >> (x.widthOf(0) - 1) << k
		}
		return signs
	}),
}

// x86Intrinsic translates a call, and reports whether a rule has it.
func (t *translator) x86Intrinsic(in instr, at []slot) bool {
	name := in.v.Intrinsic()
	i := slices.IndexFunc(x86Rules, func(rule x86Rule) bool { return rule.name.MatchString(name) })
	types := in.v.ElemType().Params()
	// The forms for MMX share names with these, and take 64 bits.
	isOdd := func(t *ir.Type) bool {
		return t.Scalar().Bits() > 64 || !t.Scalar().IsInt() && !t.Scalar().IsFloat() || t.IsVector() && t.Bits()%128 != 0
	}
	if i < 0 || len(types) != x86Rules[i].operands || slices.ContainsFunc(types, isOdd) || isOdd(in.v.Type()) || in.flags.Has(ir.Fast) {
		return false
	}
	compute, parts := x86Rules[i].compute, x86Rules[i].name.FindStringSubmatch(name)[1:]
	t.emit(in, func(m *machine, in *instr, regs []cell) {
		for lane := range in.n {
			x := x86Lane{machine: m, at: at, regs: regs, types: types, i: int(lane), width: in.toWidth}
			regs[in.dst+lane] = cell{bits: compute(&x, parts) & lowBits(in.toWidth)}
			if x.doubtful {
				regs[in.dst+lane] = poisonCell
			}
		}
	})
	return true
}

func (x *x86Lane) widthOf(operand int) int { return x.types[operand].Scalar().Bits() }

func (x *x86Lane) lane(operand, i int) uint64 {
	if i >= int(x.at[operand].n) {
		unsupported("an x86 intrinsic with such types")
	}
	c := x.settle(x.regs[int(x.at[operand].first)+i], x.widthOf(operand))
	x.doubtful = x.doubtful || !c.plain()
	return c.bits
}

func (x *x86Lane) signed(operand, i int) int64 {
	return signExtend(x.lane(operand, i), x.widthOf(operand))
}

// shift takes its count from a number, from the same lane, or from the low 64 bits of a vector.
func (x *x86Lane) shift(parts []string) uint64 {
	var count uint64
	switch parts[1] {
	case "i":
		count = x.lane(1, 0)
	case "v":
		count = x.lane(1, x.i)
	default:
		for k := range 64 / x.width {
			count |= x.lane(1, k) << (k * x.width)
		}
	}
	switch parts[0] {
	case "ll":
		return x.lane(0, x.i) << count
	case "rl":
		return x.lane(0, x.i) >> count
	}
	return uint64(x.signed(0, x.i) >> count)
}

// pack saturates signed lanes to half their width: first those of one operand, then the other's.
func (x *x86Lane) pack(parts []string) uint64 {
	half := 64 / x.width
	n := x.signed(x.i/half%2, x.i/(2*half)*half+x.i%half)
	if parts[0] == "us" {
		return uint64(min(max(n, 0), 1<<x.width-1))
	}
	return uint64(min(max(n, -1<<(x.width-1)), 1<<(x.width-1)-1))
}

// extreme gives the second operand unless the first is strictly beyond it, also for a NaN or two zeros.
func (x *x86Lane) extreme(parts []string) uint64 {
	f, first, second := formatOf(x.types[0]), x.lane(0, x.i), x.lane(1, x.i)
	if a, b := f.decode(first), f.decode(second); parts[0] == "max" && a > b || parts[0] == "min" && a < b {
		return first
	}
	return second
}

// x86Predicates are the conditions of cmpps by their numbers. The next 16 differ only in their exceptions.
var x86Predicates = [16]ir.Pred{
	ir.FOEQ, ir.FOLT, ir.FOLE, ir.FUNO, ir.FUNE, ir.FUGE, ir.FUGT, ir.FORD, ir.FUEQ, ir.FULT, ir.FULE, ir.FFalse, ir.FONE, ir.FOGE, ir.FOGT, ir.FTrue,
}

func (x *x86Lane) compare([]string) uint64 {
	relations := x.relations(x.machine.at, formatOf(x.types[0]), cell{bits: x.lane(0, x.i)}, cell{bits: x.lane(1, x.i)})
	return -truth(x86Predicates[x.lane(2, 0)%16]&relations != 0).bits
}

// crc is CRC-32C, without the inversions before and after that the library has.
func (x *x86Lane) crc([]string) uint64 {
	data := make([]byte, x.widthOf(1)/8)
	storeBytes(data, x.lane(1, 0))
	return uint64(^crc32.Update(^uint32(x.lane(0, 0)), crc32.MakeTable(crc32.Castagnoli), data))
}
