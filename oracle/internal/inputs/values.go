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
	recent    []uint64              // of this input
	calm      bool                  // this input has small numbers, so that more promises hold
}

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

func (v *values) startInput() { v.recent, v.calm = v.recent[:0], v.oneIn(4) }

func (v *values) number(t *ir.Type) interp.Lane {
	width := t.Bits()
	if width > 64 {
		return interp.Lane{Wide: v.wide(width)}
	}
	var bits uint64
	if fraction, isFloat := fractionBits[t]; isFloat {
		bits = v.float(t, fraction)
	} else {
		bits = v.integer(max(width, 1))
	}
	v.recent = append(v.recent, bits)
	return interp.Lane{Bits: bits & (1<<width - 1)}
}

func (v *values) nearby() uint64 { return pick(v.Rand, []uint64{0, 0, 1, math.MaxUint64}) }

func (v *values) integer(width int) uint64 {
	switch choice := v.IntN(16); {
	case v.calm:
		return v.Uint64N(1 << v.IntN(6))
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
	case choice < 13 && len(v.recent) > 0:
		return pick(v.Rand, v.recent) + v.nearby()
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
	case choice < 6 || v.calm: // a few significant bits, near one
		return sign | one + (v.Uint64N(10)-2)*unit | v.Uint64N(8)*unit/8
	case choice < 9:
		return sign | pick(v.Rand, []uint64{0, 0, one, top * unit, top*unit | unit/2, top*unit - 1, unit, unit - 1, 1})
	case choice < 10: // where integers end
		return sign | min(one+pick(v.Rand, []uint64{7, 8, 15, 16, 31, 32, 63, 64, uint64(fraction)})*unit, top*unit-1) + v.nearby()
	case choice < 12 && len(v.floats[t]) > 0:
		return pick(v.Rand, v.floats[t]) + v.nearby()
	case choice < 13 && len(v.recent) > 0:
		return pick(v.Rand, v.recent) ^ sign
	}
	return v.Uint64()
}
