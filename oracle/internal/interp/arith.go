package interp

import (
	"math/big"
	"math/bits"

	"github.com/irsift/irsift/compiler/ir"
)

// arith computes an integer operation whose result is defined, and returns the
// flags that would not hold for it.
func arith(op ir.Op, width int, x, y word) (word, ir.Flags) {
	if width > 64 {
		return wideArith(op, width, x, y)
	}
	r, broken := narrowArith(op, width, x.low, y.low)
	return small(r), broken
}

func flagIf(broken bool, flag ir.Flags) ir.Flags {
	if broken {
		return flag
	}
	return 0
}

func narrowArith(op ir.Op, width int, x, y uint64) (uint64, ir.Flags) {
	mask, sx, sy := lowBits(width), signExtend(x, width), signExtend(y, width)
	switch op {
	case ir.OpAdd:
		r := (x + y) & mask
		return r, flagIf(r < x, ir.NUW) | flagIf(signExtend((x^r)&(y^r), width) < 0, ir.NSW)
	case ir.OpSub:
		r := (x - y) & mask
		return r, flagIf(x < y, ir.NUW) | flagIf(signExtend((x^y)&(x^r), width) < 0, ir.NSW)
	case ir.OpMul:
		high, low := bits.Mul64(x, y)
		signedHigh, product := bits.Mul64(uint64(sx), uint64(sy))
		signedHigh -= uint64(sx>>63&sy) + uint64(sy>>63&sx)
		fits := int64(signedHigh) == int64(product)>>63 && signExtend(product, width) == int64(product)
		return low & mask, flagIf(high != 0 || low > mask, ir.NUW) | flagIf(!fits, ir.NSW)
	case ir.OpUDiv:
		return x / y, flagIf(x%y != 0, ir.Exact)
	case ir.OpSDiv:
		return uint64(sx/sy) & mask, flagIf(sx%sy != 0, ir.Exact)
	case ir.OpURem:
		return x % y, 0
	case ir.OpSRem:
		return uint64(sx%sy) & mask, 0
	case ir.OpShl:
		r := x << y & mask
		return r, flagIf(r>>y != x, ir.NUW) | flagIf(signExtend(r, width)>>y != sx, ir.NSW)
	case ir.OpLShr:
		return x >> y, flagIf(x>>y<<y != x, ir.Exact)
	case ir.OpAShr:
		return uint64(sx>>y) & mask, flagIf(x>>y<<y != x, ir.Exact)
	case ir.OpAnd:
		return x & y, 0
	case ir.OpOr:
		return x | y, flagIf(x&y != 0, ir.Disjoint)
	}
	return x ^ y, 0
}

var exactly = map[ir.Op]func(z, x, y *big.Int) *big.Int{
	ir.OpAdd: (*big.Int).Add, ir.OpSub: (*big.Int).Sub, ir.OpMul: (*big.Int).Mul,
	ir.OpUDiv: (*big.Int).Quo, ir.OpSDiv: (*big.Int).Quo, ir.OpURem: (*big.Int).Rem, ir.OpSRem: (*big.Int).Rem,
	ir.OpAnd: (*big.Int).And, ir.OpOr: (*big.Int).Or, ir.OpXor: (*big.Int).Xor,
	ir.OpShl:  func(z, x, y *big.Int) *big.Int { return z.Lsh(x, uint(y.Uint64())) },
	ir.OpLShr: shiftRight, ir.OpAShr: shiftRight,
}

func shiftRight(z, x, y *big.Int) *big.Int { return z.Rsh(x, uint(y.Uint64())) }

// wideArith avoids big numbers where it can.
func wideArith(op ir.Op, width int, x, y word) (word, ir.Flags) {
	switch n := int(y.low); {
	case op == ir.OpAnd:
		return x.and(y), 0
	case op == ir.OpOr:
		return x.or(y), flagIf(!x.and(y).isZero(), ir.Disjoint)
	case op == ir.OpXor:
		return x.xor(y), 0
	case op == ir.OpLShr || op == ir.OpAShr && !x.bit(width-1):
		return x.shr(n), flagIf(x.trailingZeros(width) < n, ir.Exact)
	case op == ir.OpAShr:
		return x.shr(n).extend(width-n, width), flagIf(x.trailingZeros(width) < n, ir.Exact)
	case op == ir.OpShl:
		r := x.shl(n, width)
		return r, flagIf(!r.shr(n).equal(x), ir.NUW) | flagIf(!r.shr(n).extend(width-n, width).equal(x), ir.NSW)
	case op == ir.OpAdd && width <= 128:
		low, carry := bits.Add64(x.low, y.low, 0)
		r := word{low: low, high: x.high + y.high + carry}.and(ones(width))
		return r, flagIf(r.less(x), ir.NUW) | flagIf(x.xor(r).and(y.xor(r)).bit(width-1), ir.NSW)
	case op == ir.OpSub && width <= 128:
		low, borrow := bits.Sub64(x.low, y.low, 0)
		r := word{low: low, high: x.high - y.high - borrow}.and(ones(width))
		return r, flagIf(x.less(y), ir.NUW) | flagIf(x.xor(y).and(x.xor(r)).bit(width-1), ir.NSW)
	}
	return exactArith(op, width, x, y)
}

// exactArith works out the true result with the operands read as unsigned and as
// signed. A flag holds if the wrapped result is still that number.
func exactArith(op ir.Op, width int, x, y word) (word, ir.Flags) {
	ux, uy, sx, sy := x.big(), y.big(), x.signed(width), y.signed(width)
	if op.IsShift() {
		sy = uy
	}
	if op == ir.OpSDiv || op == ir.OpSRem || op == ir.OpAShr {
		ux, uy = sx, sy
	}
	exact := exactly[op](new(big.Int), ux, uy)
	r := wrap(exact, width)
	switch op {
	case ir.OpAdd, ir.OpSub, ir.OpMul, ir.OpShl:
		signed := exactly[op](new(big.Int), sx, sy)
		return r, flagIf(exact.Cmp(r.big()) != 0, ir.NUW) | flagIf(signed.Cmp(r.signed(width)) != 0, ir.NSW)
	case ir.OpUDiv, ir.OpSDiv:
		return r, flagIf(new(big.Int).Rem(ux, uy).Sign() != 0, ir.Exact)
	case ir.OpLShr, ir.OpAShr:
		return r, flagIf(x.trailingZeros(width) < int(y.low), ir.Exact)
	case ir.OpOr:
		return r, flagIf(!x.and(y).isZero(), ir.Disjoint)
	}
	return r, 0
}

func holds(pred ir.Pred, width int, x, y word) bool {
	if pred.IsSigned() && x.bit(width-1) != y.bit(width-1) {
		x, y = y, x // the negative one is the greater as unsigned
	}
	switch pred {
	case ir.EQ:
		return x.equal(y)
	case ir.NE:
		return !x.equal(y)
	case ir.ULT, ir.SLT:
		return x.less(y)
	case ir.UGE, ir.SGE:
		return !x.less(y)
	case ir.UGT, ir.SGT:
		return y.less(x)
	}
	return !y.less(x)
}
