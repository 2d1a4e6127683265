package lower

import (
	"math/big"
	"slices"

	"github.com/irsift/irsift/compiler/internal/fault"
	"github.com/irsift/irsift/compiler/ir"
)

// Integers leaves arithmetic only on i1, i32 and i64. A narrower integer lives in
// the low bits of one of those, and a wider one in several i64 words, the lowest
// first. The spare bits hold anything, and are cleaned only where they matter.
// Other widths remain as what is loaded, stored, cast or passed.
func Integers(c *Context, f *ir.Func) bool {
	r := c.newRewriter(f)
	r.splitter = integers{}
	return r.run()
}

type integers struct{}

const wordBits = 64

var oneDword, oneWord = []*ir.Type{ir.I32}, []*ir.Type{ir.I64}

func (integers) types(t *ir.Type) ([]*ir.Type, bool) {
	switch {
	case !t.IsInt() || t == ir.I1 || t == ir.I32 || t == ir.I64:
		return nil, false
	case t.Bits() < 32:
		return oneDword, true
	case t.Bits() < wordBits:
		return oneWord, true
	}
	return slices.Repeat(oneWord, (t.Bits()+wordBits-1)/wordBits), true
}

// holders returns the types of the words of any integer.
func (s integers) holders(t *ir.Type) []*ir.Type {
	if types, splits := s.types(t); splits {
		return types
	}
	return []*ir.Type{t}
}

func (s integers) explode(r *rewriter, v *ir.Value) []*ir.Value {
	types := s.holders(v.Type())
	words := make([]*ir.Value, len(types))
	switch {
	case v.IsUndefOrPoison():
		return slices.Repeat([]*ir.Value{ir.Zero(types[0])}, len(types))
	case len(words) == 1:
		words[0] = r.Cast(ir.OpZExt, v, types[0])
	case v.IsConst():
		for i := range words {
			words[i] = ir.ConstBig(ir.I64, new(big.Int).Rsh(v.Big(), uint(i*wordBits)))
		}
	default:
		vector := r.Cast(ir.OpBitCast, r.Cast(ir.OpZExt, v, ir.IntType(len(words)*wordBits)), ir.VectorType(len(words), ir.I64))
		for i := range words {
			words[i] = r.Lane(vector, i)
		}
	}
	return words
}

func (integers) join(r *rewriter, t *ir.Type, words []*ir.Value) *ir.Value {
	x := words[0]
	if len(words) > 1 {
		x = r.Cast(ir.OpBitCast, r.Vector(words...), ir.IntType(len(words)*wordBits))
	}
	return r.Cast(ir.OpTrunc, x, t)
}

// clean returns an operand's words with the spare bits filled by a zext or a sext.
func (r *rewriter) clean(x *ir.Value, extend ir.Op) []*ir.Value {
	words := slices.Clone(r.parts(x))
	top := &words[len(words)-1]
	size := (*top).Type().Bits()
	switch spare := len(words)*size - x.Type().Bits(); {
	case extend == ir.OpSExt:
		*top = r.OpInt(ir.OpAShr, r.OpInt(ir.OpShl, *top, spare), spare)
	case (*top).Op() != ir.OpZExt || (*top).Arg(0).Type().Bits() > size-spare:
		*top = r.Op(ir.OpAnd, *top, ir.ConstBits((*top).Type(), 1<<(size-spare)-1))
	}
	return words
}

func (s integers) lower(r *rewriter, v *ir.Value) ([]*ir.Value, bool) {
	op, extend := v.Op(), extension(isSigned(v))
	switch {
	case op == ir.OpTrunc || op == ir.OpZExt || op == ir.OpSExt:
		return s.resize(r, op, v.Arg(0), v.Type()), true
	case op == ir.OpICmp:
		return []*ir.Value{r.compareWords(v.Pred(), r.clean(v.Arg(0), extend), r.clean(v.Arg(1), extend))}, true
	case op == ir.OpSelect:
		return zip(r.parts(v.Arg(1)), r.parts(v.Arg(2)), func(x, y *ir.Value) *ir.Value { return r.Select(v.Arg(0), x, y) }), true
	case op == ir.OpFreeze:
		words := r.parts(v.Arg(0))
		return zip(words, words, func(x, _ *ir.Value) *ir.Value { return r.Add(ir.NewValue(op, x.Type(), x)) }), true
	case op == ir.OpSwitch:
		r.widenSwitch(v)
		return nil, true
	case op.Class() == ir.ClassIntBinary:
		return r.arithmetic(v), true
	case op == ir.OpUIToFP || op == ir.OpSIToFP:
		return []*ir.Value{r.Cast(op, only(v, r.clean(v.Arg(0), extend)), v.Type())}, true
	case op == ir.OpFPToUI || op == ir.OpFPToSI:
		return []*ir.Value{r.Cast(op, v.Arg(0), only(v, s.holders(v.Type())))}, true
	}
	return nil, false
}

// only returns the one word of an operation that cannot be done on several.
func only[T *ir.Value | *ir.Type](v *ir.Value, words []T) T {
	if len(words) > 1 {
		Refuse(Describe(v))
	}
	return words[0]
}

func zip(xs, ys []*ir.Value, combine func(x, y *ir.Value) *ir.Value) []*ir.Value {
	words := make([]*ir.Value, len(xs))
	for i := range xs {
		words[i] = combine(xs[i], ys[i])
	}
	return words
}

func (s integers) resize(r *rewriter, op ir.Op, x *ir.Value, t *ir.Type) []*ir.Value {
	types, words := s.holders(t), r.parts(x)
	if op != ir.OpTrunc {
		words = r.clean(x, op)
	}
	if words = slices.Clone(words[:min(len(words), len(types))]); len(words) == 1 {
		words[0] = r.Resize(op, words[0], types[0])
	}
	if len(words) < len(types) {
		words = append(words, slices.Repeat([]*ir.Value{r.filler(words, op)}, len(types)-len(words))...)
	}
	return words
}

// filler returns the word that extends some clean ones.
func (b *Builder) filler(words []*ir.Value, extend ir.Op) *ir.Value {
	if extend == ir.OpSExt {
		return b.OpInt(ir.OpAShr, words[len(words)-1], wordBits-1)
	}
	return ir.Zero(ir.I64)
}

// compareWords lets each higher word overrule those below, which have no sign.
func (b *Builder) compareWords(pred ir.Pred, xs, ys []*ir.Value) (holds *ir.Value) {
	for i := range xs {
		wordPred := pred
		if pred.IsSigned() && i < len(xs)-1 {
			wordPred -= ir.SGT - ir.UGT
		}
		if here := b.Cmp(wordPred, xs[i], ys[i]); holds == nil {
			holds = here
		} else {
			holds = b.Select(b.Cmp(ir.EQ, xs[i], ys[i]), holds, here)
		}
	}
	return holds
}

// widenSwitch switches on a clean word, or else on the number of the case that matches.
func (r *rewriter) widenSwitch(v *ir.Value) {
	words, number := r.clean(v.Arg(0), ir.OpZExt), ir.Zero(ir.I32)
	for i := 1; i < len(v.Args()); i++ {
		label := r.parts(v.Arg(i))
		if len(words) > 1 {
			matches := r.compareWords(ir.EQ, words, label)
			label[0] = Int32(i)
			number = r.Select(matches, label[0], number)
		}
		v.SetArg(i, label[0])
	}
	if len(words) == 1 {
		number = words[0]
	}
	v.SetArg(0, number)
	r.Add(v)
}

func (r *rewriter) arithmetic(v *ir.Value) []*ir.Value {
	op, extend := v.Op(), extension(isSigned(v))
	xs, ys := r.parts(v.Arg(0)), r.parts(v.Arg(1))
	if op == ir.OpAShr && r.Faults.Has(fault.AShrUnextended) {
		extend = ir.OpZExt
	}
	switch {
	case op.IsDivision():
		return []*ir.Value{r.Op(op, only(v, r.clean(v.Arg(0), extend)), r.clean(v.Arg(1), extend)[0])}
	case op.IsShift():
		if ys = r.clean(v.Arg(1), ir.OpZExt); op != ir.OpShl {
			xs = r.clean(v.Arg(0), extend)
		}
	}
	switch {
	case len(xs) == 1 || op >= ir.OpAnd:
		return zip(xs, ys, func(x, y *ir.Value) *ir.Value { return r.Op(op, x, y) })
	case op == ir.OpMul:
		return r.multiplyWords(xs, ys)
	case op.IsShift():
		return r.shiftWords(op, xs, ys[0])
	}
	carry := ir.Zero(ir.I1)
	return zip(xs, ys, func(x, y *ir.Value) *ir.Value {
		partial, first := r.withOverflow(false, op, x, y)
		if carry.IsZero() {
			carry = first
			return partial
		}
		word, second := r.withOverflow(false, op, partial, r.Cast(ir.OpZExt, carry, ir.I64))
		carry = r.Op(ir.OpOr, first, second)
		return word
	})
}

// multiplyWords does long multiplication on digits of half a word, whose product
// with two more digits added still fits in one.
func (b *Builder) multiplyWords(xs, ys []*ir.Value) []*ir.Value {
	const digitBits = wordBits / 2
	low := func(x *ir.Value) *ir.Value { return b.OpInt(ir.OpAnd, x, 1<<digitBits-1) }
	digits := func(words []*ir.Value) (list []*ir.Value) {
		for _, word := range words {
			list = append(list, low(word), b.OpInt(ir.OpLShr, word, digitBits))
		}
		return list
	}
	others := digits(ys)
	sum := slices.Repeat([]*ir.Value{ir.Zero(ir.I64)}, len(others))
	for i, x := range digits(xs) {
		carry := ir.Zero(ir.I64)
		for j, y := range others[:len(others)-i] {
			column := b.Op(ir.OpAdd, b.Op(ir.OpAdd, b.Op(ir.OpMul, x, y), sum[i+j]), carry)
			sum[i+j], carry = low(column), b.OpInt(ir.OpLShr, column, digitBits)
		}
	}
	words := make([]*ir.Value, len(xs))
	for i := range words {
		words[i] = b.Deposit(sum[2*i], sum[2*i+1], digitBits)
	}
	return words
}

// shiftWords shifts within words first, and then by each power of two of whole words.
func (b *Builder) shiftWords(op ir.Op, words []*ir.Value, amount *ir.Value) []*ir.Value {
	fill, within, across, from := b.filler(words, extension(op == ir.OpAShr)), ir.OpLShr, ir.OpShl, 1
	if op == ir.OpShl {
		within, across, from = across, within, -1
	}
	each := func(distance int, combine func(word, neighbour *ir.Value) *ir.Value) {
		neighbours := slices.Repeat([]*ir.Value{fill}, len(words))
		for i := range words {
			if at := i + from*distance; at >= 0 && at < len(words) {
				neighbours[i] = words[at]
			}
		}
		words = zip(words, neighbours, combine)
	}
	if bits := b.OpInt(ir.OpAnd, amount, wordBits-1); !bits.IsZero() {
		rest := b.OpInt(ir.OpXor, bits, wordBits-1)
		each(1, func(word, neighbour *ir.Value) *ir.Value {
			return b.Op(ir.OpOr, b.Op(within, word, bits), b.Op(across, b.OpInt(across, neighbour, 1), rest))
		})
	}
	for distance := 1; distance < len(words); distance *= 2 {
		moves := b.CmpInt(ir.NE, b.OpInt(ir.OpAnd, amount, distance*wordBits), 0)
		each(distance, func(word, neighbour *ir.Value) *ir.Value { return b.Select(moves, neighbour, word) })
	}
	return words
}
