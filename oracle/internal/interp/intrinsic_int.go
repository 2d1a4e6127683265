package interp

import (
	"math/bits"

	"github.com/irsift/irsift/compiler/ir"
)

// integerRule computes an intrinsic from determined operands.
type integerRule func(in *instr, x, y, z word) cell

var integerRules = map[string]integerRule{
	"smin": pick(ir.SLT), "smax": pick(ir.SGT), "umin": pick(ir.ULT), "umax": pick(ir.UGT),
	"scmp": threeWay(ir.SLT), "ucmp": threeWay(ir.ULT),

	"uadd.sat": saturating(ir.OpAdd, ir.NUW), "usub.sat": saturating(ir.OpSub, ir.NUW), "ushl.sat": saturating(ir.OpShl, ir.NUW),
	"sadd.sat": saturating(ir.OpAdd, ir.NSW), "ssub.sat": saturating(ir.OpSub, ir.NSW), "sshl.sat": saturating(ir.OpShl, ir.NSW),

	"fshl": funnel(true), "fshr": funnel(false),
	"bswap": reversal(bits.ReverseBytes64), "bitreverse": reversal(bits.Reverse64),

	"abs": func(in *instr, x, minIsPoison, _ word) cell {
		negated, broken := arith(ir.OpSub, in.width, word{}, x)
		switch {
		case broken.Has(ir.NSW) && !minIsPoison.isZero():
			return poisonCell
		case x.bit(in.width - 1):
			return known(negated)
		}
		return known(x)
	},
	"ctpop": func(_ *instr, x, _, _ word) cell {
		n := 0
		for ; !x.isZero(); x = x.shr(64) {
			n += bits.OnesCount64(x.low)
		}
		return cell{bits: uint64(n)}
	},
	"clmul": func(in *instr, x, y, _ word) cell {
		var r word
		for i := range y.length() {
			if y.bit(i) {
				r = r.xor(x.shl(i, in.width))
			}
		}
		return known(r)
	},
	"ctlz": zeroCount(func(x word, width int) int { return width - x.length() }),
	"cttz": zeroCount(word.trailingZeros),
}

func (rule integerRule) lane(name string) laneFunc {
	flagged := name == "abs" || name == "ctlz" || name == "cttz"
	shifts := name == "ushl.sat" || name == "sshl.sat"
	return func(m *machine, in *instr, x, y, z *cell) cell {
		if x.plain() && y.plain() && z.plain() && !shifts {
			return rule(in, small(x.bits), small(y.bits), small(z.bits))
		}
		a, b, c := m.settle(*x, in.width), m.settle(*y, in.width), m.settle(*z, in.width)
		s := a.state | b.state | c.state
		switch {
		case s&poison != 0, shifts && !b.most().less(small(uint64(in.width))):
			return poisonCell
		case !a.isFree() && !b.isFree() && !c.isFree():
			return rule(in, a.value(), b.value(), c.value())
		case flagged && b.bits != 0:
			return poisonCell
		}
		return unknown(in.toWidth, s)
	}
}

func pick(pred ir.Pred) integerRule {
	return func(in *instr, x, y, _ word) cell {
		if holds(pred, in.width, x, y) {
			return known(x)
		}
		return known(y)
	}
}

func threeWay(less ir.Pred) integerRule {
	return func(in *instr, x, y, _ word) cell {
		if holds(less, in.width, x, y) {
			return known(ones(in.toWidth))
		}
		return truth(!x.equal(y))
	}
}

func saturating(op ir.Op, overflow ir.Flags) integerRule {
	return func(in *instr, x, y, _ word) cell {
		r, broken := arith(op, in.width, x, y)
		switch {
		case !broken.Has(overflow):
		case overflow == ir.NUW && op == ir.OpSub:
			r = word{}
		case overflow == ir.NUW:
			r = ones(in.width)
		case x.bit(in.width - 1):
			r = signBit(in.width)
		default:
			r = ones(in.width - 1)
		}
		return known(r)
	}
}

func funnel(left bool) integerRule {
	return func(in *instr, high, low, amount word) cell {
		width := in.width
		rest, _ := arith(ir.OpURem, max(width, 64), amount, small(uint64(width)))
		n := int(rest.low)
		if !left {
			n = width - n
		}
		return known(high.shl(n, width).or(low.shr(width - n)))
	}
}

func reversal(reverse func(uint64) uint64) integerRule {
	return func(in *instr, x, _, _ word) cell {
		var r word
		for at := 0; at < in.width; at += 64 {
			n := min(64, in.width-at)
			r = r.shl(n, in.width).or(small(reverse(x.shr(at).low) >> (64 - n)))
		}
		return known(r)
	}
}

func zeroCount(count func(x word, width int) int) integerRule {
	return func(in *instr, x, zeroIsPoison, _ word) cell {
		if x.isZero() && !zeroIsPoison.isZero() {
			return poisonCell
		}
		return cell{bits: uint64(count(x, in.width))}
	}
}

func (t *translator) withOverflow(in instr, _ []slot) {
	operation := baseName(in.v)[:len("sadd")]
	op, overflow := ir.OpNamed(operation[1:]), ir.NUW
	if operation[0] == 's' {
		overflow = ir.NSW
	}
	t.emit(in, func(m *machine, in *instr, regs []cell) {
		lanes := in.n / 2
		for i := range lanes {
			x, y := m.settle(regs[in.a+i], in.width), m.settle(regs[in.b+i], in.width)
			r, broken := arith(op, in.width, x.value(), y.value())
			value, overflowed := known(r), truth(broken.Has(overflow))
			if s := x.state | y.state; s&poison != 0 {
				value, overflowed = poisonCell, poisonCell
			} else if x.isFree() || y.isFree() {
				value, overflowed = unknown(in.width, s), unknown(1, s)
			}
			regs[in.dst+i], regs[in.dst+lanes+i] = value, overflowed
		}
	})
}
