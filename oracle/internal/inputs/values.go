package inputs

import (
	"math"
	"math/big"
	"math/rand/v2"

	"github.com/irsift/irsift/compiler/ir"
	"github.com/irsift/irsift/oracle/internal/interp"
)

// values draws the numbers at which compilers go wrong.
type values struct {
	*rand.Rand
	constants []uint64              // the integers in the code, sign-extended
	floats    map[*ir.Type][]uint64 // and its floats
	recent    []number              // of this input
	mood      mood                  // of this input
}

// mood is what the numbers of one input have in common. Chosen one by one, two
// would seldom be at their boundaries together.
type mood uint8

const (
	mixed   mood = iota
	calm         // small, so that more promises hold
	extreme      // at the ends of their ranges: zeros, infinities, the least and the greatest
	alike        // equal to an earlier one, or next to it, or its negation
)

var moods = []mood{mixed, mixed, mixed, calm, calm, extreme, extreme, alike}

func newValues(seed uint64) *values {
	return &values{Rand: rand.New(rand.NewPCG(seed, 0)), floats: map[*ir.Type][]uint64{}}
}

func (v *values) oneIn(n int) bool { return v.IntN(n) == 0 }

func (v *values) note(c *ir.Value) {
	switch c.Op() {
	case ir.OpInt:
		v.constants = append(v.constants, uint64(c.Int()))
	case ir.OpFloat:
		v.floats[c.Type()] = append(v.floats[c.Type()], c.Uint())
	case ir.OpAggregate, ir.OpSplat:
		for _, member := range c.Args() {
			v.note(member)
		}
	}
}

func (v *values) startInput() { v.recent, v.mood = v.recent[:0], pick(v.Rand, moods) }

func (v *values) number(t *ir.Type) interp.Lane {
	width := t.Bits()
	if t == ir.FP128 || t == ir.X86FP80 {
		return interp.Lane{Wide: v.wideFloat(t)}
	}
	if width > 64 {
		return interp.Lane{Wide: v.wide(width)}
	}
	var bits uint64
	if earlier, ok := v.earlier(t); ok {
		bits = earlier
	} else if fraction, isFloat := fractionBits[t]; isFloat {
		bits = v.float(t, fraction)
	} else {
		bits = v.integer(max(width, 1))
	}
	v.recent = append(v.recent, number{t, bits})
	return interp.Lane{Bits: bits & (1<<width - 1)}
}

// number is a lane that has been chosen.
type number struct {
	t    *ir.Type
	bits uint64
}

// earlier sometimes returns a number like one of this input that has the same type.
func (v *values) earlier(t *ir.Type) (uint64, bool) {
	if len(v.recent) == 0 || v.mood != alike && (v.mood != mixed || !v.oneIn(6)) {
		return 0, false
	}
	start := v.IntN(len(v.recent))
	for i := range min(len(v.recent), 16) {
		switch n := v.recent[(start+i)%len(v.recent)]; {
		case n.t != t:
		case !v.oneIn(4):
			return n.bits + v.nearby()*v.Uint64N(2), true
		case t.IsFloat():
			return n.bits ^ 1<<(t.Bits()-1), true
		default:
			return -n.bits - v.Uint64N(2), true
		}
	}
	return 0, false
}

func (v *values) nearby() uint64 { return pick(v.Rand, []uint64{0, 0, 1, math.MaxUint64}) }

func (v *values) integer(width int) uint64 {
	switch choice := v.IntN(16); {
	case v.mood == calm:
		return v.Uint64N(1 << v.IntN(6))
	case v.mood == extreme && choice < 14:
		sign := uint64(1) << (width - 1)
		return [...]uint64{0, 0, 1, math.MaxUint64, math.MaxUint64, sign, sign - 1}[choice/2]
	case choice < 2:
		return v.Uint64N(uint64(width) + 2)
	case choice < 4:
		return v.nearby() - v.Uint64N(3)
	case choice < 6:
		return 1<<(width-1) + v.nearby()
	case choice < 7:
		return 1<<v.IntN(width) + v.nearby()
	case choice < 8:
		return -(1 << v.IntN(width)) + v.nearby()
	case choice < 10 && len(v.constants) > 0:
		return pick(v.Rand, v.constants) + v.nearby()
	case choice < 11 && len(v.constants) > 0: // where adding the constant wraps
		return v.Uint64N(2)<<(width-1) - pick(v.Rand, v.constants) + v.nearby()
	case choice < 12: // where a narrower type ends
		return pick(v.Rand, []uint64{1, math.MaxUint64})<<((8<<v.IntN(3)-v.IntN(2))%width) + v.nearby()
	case choice < 13 && len(v.recent) > 0:
		return pick(v.Rand, v.recent).bits + v.nearby()
	case choice < 14:
		return v.Uint64() >> (64 - 1 - v.IntN(width))
	}
	return v.Uint64()
}

func (v *values) wide(width int) *big.Int {
	n := big.NewInt(int64(v.integer(64)))
	switch v.IntN(4) {
	case 0:
		n.Add(big.NewInt(int64(v.nearby())), new(big.Int).Lsh(big.NewInt(1), uint(width-1-v.IntN(2)*v.IntN(width))))
	case 1, 2:
		for range width / 64 {
			n.Lsh(n, 64).Or(n, new(big.Int).SetUint64(v.integer(64)))
		}
	}
	return n.Mod(n, new(big.Int).Lsh(big.NewInt(1), uint(width)))
}

var fractionBits = map[*ir.Type]int{ir.Half: 10, ir.BFloat: 7, ir.Float: 23, ir.Double: 52}

func (v *values) float(t *ir.Type, fraction int) uint64 {
	width := t.Bits()
	sign, top, unit := v.Uint64N(2)<<(width-1), uint64(1)<<(width-1-fraction)-1, uint64(1)<<fraction
	one := top / 2 * unit
	switch choice := v.IntN(16); {
	case v.mood == extreme && choice < 14:
		return sign | [...]uint64{0, 0, 0, one, top * unit, top*unit | unit/2, pick(v.Rand, []uint64{1, top*unit - 1})}[choice/2]
	case choice < 1 && v.mood != calm: // at a tie, or next to one, when it is rounded to an integer or a narrower type
		return sign | (one + v.Uint64N(3)*unit - unit | v.Uint64N(4)*unit/4 | v.Uint64N(4)*unit>>pick(v.Rand, []int{11, 24, 63})) + v.nearby()
	case choice < 6 || v.mood == calm: // a few significant bits, near one
		return sign | one + (v.Uint64N(10)-2)*unit | v.Uint64N(8)*unit/8
	case choice < 9:
		return sign | pick(v.Rand, []uint64{0, 0, one, top * unit, top*unit | unit/2, top*unit - 1, unit, unit - 1, 1})
	case choice < 10: // where integers end
		return sign | min(one+pick(v.Rand, []uint64{7, 8, 15, 16, 31, 32, 63, 64, uint64(fraction)})*unit, top*unit-1) + v.nearby()
	case choice < 12 && len(v.floats[t]) > 0:
		return pick(v.Rand, v.floats[t]) + v.nearby()
	}
	return v.Uint64()
}
