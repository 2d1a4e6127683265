package lower

import (
	"math/big"
	"math/bits"

	"github.com/irsift/irsift/compiler/ir"
)

// An expansion computes an instruction from simpler ones. It gets the operands,
// or a call's arguments.
type expansion func(b *Builder, v *ir.Value, args []*ir.Value) *ir.Value

// Expand replaces each scalar operation that the target lacks. What has no
// expansion stays, for the backend to refuse.
func Expand(c *Context, f *ir.Func) bool { return c.Rewrite(f, Lacking) }

// Lacking is the rule of [Expand].
func Lacking(b *Builder, v *ir.Value) *ir.Value {
	if onBooleans(v) {
		return b.widenBooleans(v)
	}
	if expand, args := expansionOf(v); expand != nil && !v.Type().IsVector() && !b.Native(v) {
		return expand(b, v, args)
	}
	return nil
}

// Expansion expands an operation that has an expansion, whatever the target has.
func Expansion(b *Builder, v *ir.Value) *ir.Value {
	expand, args := expansionOf(v)
	return expand(b, v, args)
}

func expansionOf(v *ir.Value) (expansion, []*ir.Value) {
	name, args := Operation(v), Operands(v)
	if expand := intExpansions[name]; expand != nil {
		return expand, args
	}
	return floatExpansions[name], args
}

// onBooleans reports whether v does more with an i1 than logic.
func onBooleans(v *ir.Value) bool {
	switch op := v.Op(); {
	case op >= ir.OpAdd && op < ir.OpAnd, op == ir.OpICmp, op == ir.OpUIToFP, op == ir.OpSIToFP:
		return v.Arg(0).Type() == ir.I1
	case op == ir.OpFPToUI, op == ir.OpFPToSI:
		return v.Type() == ir.I1
	}
	return false
}

func (b *Builder) widenBooleans(v *ir.Value) *ir.Value {
	wide := v.Copy()
	wide.MapOperands(func(x *ir.Value) *ir.Value {
		if x.Type() != ir.I1 {
			return x
		}
		return b.Cast(extension(isSigned(v)), x, ir.I32)
	})
	if v.Op() == ir.OpICmp || v.Type() != ir.I1 {
		return b.Add(wide)
	}
	wide.SetType(ir.I32)
	return b.Cast(ir.OpTrunc, b.Add(wide), ir.I1)
}

// isSigned reports whether v takes its integers as signed.
func isSigned(v *ir.Value) bool {
	switch v.Op() {
	case ir.OpSDiv, ir.OpSRem, ir.OpAShr, ir.OpSExt, ir.OpSIToFP, ir.OpFPToSI:
		return true
	}
	return v.Op() == ir.OpICmp && v.Pred().IsSigned()
}

var intExpansions = map[string]expansion{
	"llvm.smin": extreme(ir.SLT), "llvm.smax": extreme(ir.SGT), "llvm.umin": extreme(ir.ULT), "llvm.umax": extreme(ir.UGT),
	"llvm.scmp": threeWay(ir.SLT), "llvm.ucmp": threeWay(ir.ULT),
	"llvm.sadd.sat": saturating(true, ir.OpAdd), "llvm.ssub.sat": saturating(true, ir.OpSub), "llvm.sshl.sat": saturating(true, ir.OpShl),
	"llvm.uadd.sat": saturating(false, ir.OpAdd), "llvm.usub.sat": saturating(false, ir.OpSub), "llvm.ushl.sat": saturating(false, ir.OpShl),
	"llvm.fshl": funnel(ir.OpShl, ir.OpLShr, 0), "llvm.fshr": funnel(ir.OpLShr, ir.OpShl, 1),
	"llvm.abs":   func(b *Builder, _ *ir.Value, args []*ir.Value) *ir.Value { return b.abs(args[0]) },
	"llvm.ctpop": countOnes, "llvm.ctlz": countZeros, "llvm.cttz": countZeros, "llvm.bitreverse": reverseBits, "llvm.bswap": swapBytes,
	"sdiv": signedDivision, "srem": signedDivision, "udiv": longDivision, "urem": longDivision,
}

func extreme(pred ir.Pred) expansion {
	return func(b *Builder, _ *ir.Value, args []*ir.Value) *ir.Value {
		return b.Select(b.Cmp(pred, args[0], args[1]), args[0], args[1])
	}
}

func threeWay(less ir.Pred) expansion {
	return func(b *Builder, v *ir.Value, args []*ir.Value) *ir.Value {
		return b.Select(b.Cmp(less, args[0], args[1]), ir.ConstInt(v.Type(), -1), b.Cast(ir.OpZExt, b.Cmp(ir.NE, args[0], args[1]), v.Type()))
	}
}

// greatestSigned returns the greatest signed number of a type.
func greatestSigned(t *ir.Type) *ir.Value {
	n := new(big.Int).Lsh(big.NewInt(1), uint(t.Bits()-1))
	return ir.ConstBig(t, n.Sub(n, big.NewInt(1)))
}

func saturating(signed bool, op ir.Op) expansion {
	return func(b *Builder, v *ir.Value, args []*ir.Value) *ir.Value {
		x, y, t := args[0], args[1], v.Type()
		limit, back := ir.ConstInt(t, -1), ir.OpLShr
		if signed { // only a negative x can go below the range
			limit, back = b.Op(ir.OpXor, b.OpInt(ir.OpAShr, x, t.Bits()-1), greatestSigned(t)), ir.OpAShr
		} else if op == ir.OpSub {
			limit = ir.Zero(t)
		}
		if op == ir.OpShl {
			result := b.Op(op, x, y)
			return b.Select(b.Cmp(ir.NE, b.Op(back, result, y), x), limit, result)
		}
		result, wraps := b.withOverflow(signed, op, x, y)
		return b.Select(wraps, limit, result)
	}
}

// funnel shifts the other operand in two steps, as one by the whole width is poison.
func funnel(shift, opposite ir.Op, kept int) expansion {
	return func(b *Builder, v *ir.Value, args []*ir.Value) *ir.Value {
		t, width := v.Type(), v.Type().Bits()
		if width == 1 {
			return args[kept]
		}
		n := b.OpInt(ir.OpURem, args[2], width)
		rest := b.Op(ir.OpSub, ir.ConstInt(t, int64(width-1)), n)
		return b.Op(ir.OpOr, b.Op(shift, args[kept], n), b.Op(opposite, b.OpInt(opposite, args[1-kept], 1), rest))
	}
}

func (b *Builder) negatedIf(cond, x *ir.Value) *ir.Value {
	return b.Select(cond, b.Op(ir.OpSub, ir.Zero(x.Type()), x), x)
}

func (b *Builder) abs(x *ir.Value) *ir.Value { return b.negatedIf(b.CmpInt(ir.SLT, x, 0), x) }

// dwords returns an integer in pieces of 32 bits, which every target can count and reverse.
func (b *Builder) dwords(x *ir.Value) (pieces []*ir.Value) {
	for bit := 0; bit < x.Type().Bits(); bit += 32 {
		pieces = append(pieces, b.Field(x, bit, ir.I32))
	}
	return pieces
}

func countOnes(b *Builder, v *ir.Value, args []*ir.Value) *ir.Value {
	n := ir.Zero(ir.I32)
	for _, piece := range b.dwords(args[0]) {
		n = b.Op(ir.OpAdd, n, b.Call("ctpop", piece))
	}
	return b.Resize(ir.OpZExt, n, v.Type())
}

// countZeros lets the last piece with a one decide, coming from the far end.
func countZeros(b *Builder, v *ir.Value, args []*ir.Value) *ir.Value {
	width, pieces := v.Type().Bits(), b.dwords(args[0])
	n := Int32(width)
	for i := range pieces {
		skipped := width - 32*(i+1)
		if v.Intrinsic() == "cttz" {
			i = len(pieces) - 1 - i
			skipped = 32 * i
		}
		inPiece := b.Call(v.Intrinsic(), pieces[i], ir.Zero(ir.I1))
		n = b.Select(b.CmpInt(ir.NE, pieces[i], 0), b.OpInt(ir.OpAdd, inPiece, skipped), n)
	}
	return b.Resize(ir.OpZExt, n, v.Type())
}

func reverseBits(b *Builder, v *ir.Value, args []*ir.Value) *ir.Value {
	pieces := b.dwords(args[0])
	padded := 32 * len(pieces)
	x := ir.Zero(ir.IntType(padded))
	for i, piece := range pieces {
		x = b.Deposit(x, b.Call("bitreverse", piece), padded-32*(i+1))
	}
	return b.Field(x, padded-v.Type().Bits(), v.Type())
}

func swapBytes(b *Builder, v *ir.Value, args []*ir.Value) *ir.Value {
	x, width := ir.Zero(v.Type()), v.Type().Bits()
	for bit := 0; bit < width; bit += 8 {
		x = b.Deposit(x, b.Field(args[0], bit, ir.I8), width-8-bit)
	}
	return x
}

func signedDivision(b *Builder, v *ir.Value, args []*ir.Value) *ir.Value {
	op, sign := ir.OpURem, args[0]
	if v.Op() == ir.OpSDiv {
		op, sign = ir.OpUDiv, b.Op(ir.OpXor, args[0], args[1])
	}
	return b.negatedIf(b.CmpInt(ir.SLT, sign, 0), b.Op(op, b.abs(args[0]), b.abs(args[1])))
}

// longDivision lines the divisor up with the dividend, and finds one bit in each round.
func longDivision(b *Builder, v *ir.Value, args []*ir.Value) *ir.Value {
	x, y, t := args[0], args[1], v.Type()
	if y.IsUint() && bits.OnesCount64(y.Uint()) == 1 {
		if v.Op() == ir.OpURem {
			return b.Op(ir.OpAnd, x, ir.ConstBits(t, y.Uint()-1))
		}
		return b.OpInt(ir.OpLShr, x, bits.TrailingZeros64(y.Uint()))
	}
	zeros := func(x *ir.Value) *ir.Value { return b.Resize(ir.OpZExt, b.Call("ctlz", x, ir.Zero(ir.I1)), ir.I32) }
	rounds := b.Call("smax", b.Op(ir.OpSub, zeros(b.OpInt(ir.OpOr, y, 1)), zeros(x)), ir.Zero(ir.I32))
	const quotient, remainder, divisor, left = 0, 1, 2, 3
	last := b.Repeat(func(s []*ir.Value) *ir.Value {
		fits := b.Cmp(ir.UGE, s[remainder], s[divisor])
		s[quotient] = b.Op(ir.OpOr, b.OpInt(ir.OpShl, s[quotient], 1), b.Cast(ir.OpZExt, fits, t))
		s[remainder] = b.Select(fits, b.Op(ir.OpSub, s[remainder], s[divisor]), s[remainder])
		s[divisor], s[left] = b.OpInt(ir.OpLShr, s[divisor], 1), b.OpInt(ir.OpSub, s[left], 1)
		return b.CmpInt(ir.SGE, s[left], 0)
	}, ir.Zero(t), x, b.Op(ir.OpShl, y, b.Resize(ir.OpZExt, rounds, t)), rounds)
	if v.Op() == ir.OpURem {
		return last[remainder]
	}
	return last[quotient]
}
