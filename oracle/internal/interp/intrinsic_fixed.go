package interp

import "math/big"

// fixedPointRule is a product or quotient of fixed-point numbers. An inexact result may be rounded either way.
type fixedPointRule struct{ signed, divides, saturates bool }

var fixedPointRules = map[string]fixedPointRule{
	"smul.fix": {signed: true}, "smul.fix.sat": {signed: true, saturates: true},
	"umul.fix": {}, "umul.fix.sat": {saturates: true},
	"sdiv.fix": {signed: true, divides: true}, "sdiv.fix.sat": {signed: true, divides: true, saturates: true},
	"udiv.fix": {divides: true}, "udiv.fix.sat": {divides: true, saturates: true},
}

func (rule fixedPointRule) lane(m *machine, in *instr, x, y, scale *cell) cell {
	width := in.width
	a, b := m.settle(*x, width), m.settle(*y, width)
	switch {
	case rule.divides && (b.isPoison() || b.value().isZero()):
		undefined("the divisor may be zero")
	case a.isPoison() || b.isPoison():
		return poisonCell
	case (a.isFree() || b.isFree()) && rule.saturates:
		return unknown(width, a.state|b.state)
	case a.isFree() || b.isFree():
		return m.fixedPointOverflow()
	}
	m.spend(realSteps)
	down, up := rule.results(rule.number(a.value(), width), rule.number(b.value(), width), uint(scale.bits))
	return m.either(rule.fitted(m, down, width), rule.fitted(m, up, width), width)
}

// fixedPointOverflow is undefined behaviour. But LLVM speculates these intrinsics, so in its output it is only poison.
func (m *machine) fixedPointOverflow() cell {
	if m.mode == Every {
		undefined("the fixed-point result may not fit")
	}
	return poisonCell
}

func (rule fixedPointRule) number(w word, width int) *big.Int {
	if rule.signed {
		return w.signed(width)
	}
	return w.big()
}

// results returns the true result, rounded down and up.
func (rule fixedPointRule) results(x, y *big.Int, scale uint) (down, up *big.Int) {
	one := new(big.Int).Lsh(big.NewInt(1), scale)
	numerator, denominator := new(big.Int).Mul(x, y), one
	if rule.divides {
		numerator, denominator = new(big.Int).Mul(x, one), y
	}
	if denominator.Sign() < 0 {
		numerator, denominator = numerator.Neg(numerator), new(big.Int).Neg(denominator)
	}
	down, rest := new(big.Int).DivMod(numerator, denominator, new(big.Int))
	return down, new(big.Int).Add(down, big.NewInt(int64(rest.Sign())))
}

func (rule fixedPointRule) fitted(m *machine, n *big.Int, width int) cell {
	least, most := word{}, ones(width)
	if rule.signed {
		least, most = signBit(width), ones(width-1)
	}
	switch r := wrap(n, width); {
	case rule.number(r, width).Cmp(n) == 0:
		return known(r)
	case !rule.saturates:
		return m.fixedPointOverflow()
	case n.Sign() < 0:
		return known(least)
	}
	return known(most)
}
