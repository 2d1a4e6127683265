package ir

import (
	"math/big"
	"slices"
)

// NewConst returns a constant, or a constant expression if op is an
// instruction. It keeps args.
func NewConst(op Op, t *Type, args ...*Value) *Value {
	return &Value{op: op, typ: t, args: args, id: -1, constant: true}
}

// Undef returns undef.
func Undef(t *Type) *Value { return NewConst(OpUndef, t) }

// Poison returns poison.
func Poison(t *Type) *Value { return NewConst(OpPoison, t) }

// GlobalRef returns the address, of pointer type t, of the named global.
func GlobalRef(name string, t *Type) *Value {
	c := NewConst(OpGlobal, t)
	c.name = name
	return c
}

// Zero returns the constant whose bits are all zero.
func Zero(t *Type) *Value {
	switch t.kind {
	case KindInt, KindFloat:
		return ConstBits(t, 0)
	case KindPointer:
		return NewConst(OpNull, t)
	case KindToken:
		return NewConst(OpNone, t)
	}
	return NewConst(OpZero, t)
}

// ConstInt returns n, sign-extended or truncated, as an integer or in every
// lane of an integer vector.
func ConstInt(t *Type, n int64) *Value {
	switch {
	case t.kind == KindVector:
		return Splat(t, ConstInt(t.elem, n))
	case n < 0 && t.n > 64:
		return ConstBig(t, big.NewInt(n))
	}
	return ConstBits(t, uint64(n))
}

// ConstBits returns the scalar integer or float with this bit pattern.
func ConstBits(t *Type, pattern uint64) *Value {
	c := NewConst(OpInt, t)
	if t.kind == KindFloat {
		c.op = OpFloat
	}
	c.bits = pattern & (1<<t.n - 1)
	return c
}

// ConstBig returns the scalar integer or float whose bit pattern is the low
// bits of n in two's complement.
func ConstBig(t *Type, n *big.Int) *Value {
	if n.Sign() < 0 || n.BitLen() > int(t.n) {
		mask := new(big.Int).Lsh(big.NewInt(1), uint(t.n))
		n = mask.And(n, mask.Sub(mask, big.NewInt(1)))
	}
	c := ConstBits(t, new(big.Int).And(n, new(big.Int).SetUint64(1<<64-1)).Uint64())
	if !n.IsUint64() {
		c.rare = &rare{wide: new(big.Int).Set(n)}
	}
	return c
}

// Splat returns the vector with lane in every place. A fixed vector is spelled
// out, as every release can read that. For a scalar type it returns lane.
func Splat(t *Type, lane *Value) *Value {
	switch {
	case t.kind != KindVector:
		return lane
	case lane.IsZero():
		return Zero(t)
	case t.flag:
		return NewConst(OpSplat, t, lane)
	}
	return NewConst(OpAggregate, t, slices.Repeat([]*Value{lane}, int(t.n))...)
}

// Uint returns the low 64 bits of a scalar integer or float constant.
func (v *Value) Uint() uint64 { return v.bits }

// Int returns the low 64 bits of an integer constant, sign-extended.
func (v *Value) Int() int64 {
	shift := 64 - min(v.typ.n, 64)
	return int64(v.bits<<shift) >> shift
}

// Big returns the whole bit pattern of a scalar integer or float constant.
func (v *Value) Big() *big.Int {
	if wide := v.read().wide; wide != nil {
		return new(big.Int).Set(wide)
	}
	return new(big.Int).SetUint64(v.bits)
}

// IsUint reports whether v is an integer constant that [Value.Uint] holds whole.
func (v *Value) IsUint() bool { return v.op == OpInt && v.rare == nil }

// IsZero reports whether v is a constant whose bits are all zero.
func (v *Value) IsZero() bool {
	switch v.op {
	case OpInt, OpFloat:
		return v.bits == 0 && v.rare == nil
	case OpAggregate, OpSplat:
		return !slices.ContainsFunc(v.args, func(member *Value) bool { return !member.IsZero() })
	case OpString:
		return !slices.ContainsFunc([]byte(v.Text()), func(b byte) bool { return b != 0 })
	}
	return v.op == OpZero || v.op == OpNull
}

// IsUndefOrPoison reports whether v is wholly undef or wholly poison.
func (v *Value) IsUndefOrPoison() bool { return v.op == OpUndef || v.op == OpPoison }

// Member returns lane, element or field i of a constant however it is spelled,
// or nil if v is an expression or no constant.
func (v *Value) Member(i int) *Value {
	switch v.op {
	case OpAggregate:
		return v.args[i]
	case OpSplat:
		return v.args[0]
	case OpString:
		return ConstBits(I8, uint64(v.Text()[i]))
	case OpZero:
		return Zero(v.typ.Member(i))
	case OpUndef, OpPoison:
		return NewConst(v.op, v.typ.Member(i))
	}
	return nil
}

// SplatLane returns the constant in every lane of a vector, a scalar constant
// itself, or nil.
func (v *Value) SplatLane() *Value {
	switch {
	case !v.constant:
		return nil
	case v.typ.kind != KindVector:
		return v
	case v.op == OpAggregate && slices.ContainsFunc(v.args, func(lane *Value) bool { return !Same(lane, v.args[0]) }):
		return nil
	}
	return v.Member(0)
}

// Same reports whether two operands are one value, or constants spelled alike.
func Same(a, b *Value) bool {
	if a == b {
		return true
	}
	if !a.constant || !b.constant || a.op != b.op || a.typ != b.typ || a.bits != b.bits || a.name != b.name {
		return false
	}
	x, y := a.read(), b.read()
	if x != y {
		sameWide := x.wide == y.wide || x.wide != nil && y.wide != nil && x.wide.Cmp(y.wide) == 0
		if !sameWide || x.text != y.text || !slices.Equal(x.indices, y.indices) || !slices.Equal(x.keywords, y.keywords) {
			return false
		}
	}
	return a.flags == b.flags && a.pred == b.pred && a.elem == b.elem && slices.EqualFunc(a.args, b.args, Same)
}

// MapConst applies fn to a constant, and first to all the constants in it. It
// returns c itself if nothing changes.
func MapConst(c *Value, fn func(*Value) *Value) *Value {
	if len(c.args) > 0 {
		c = c.withMappedArgs(func(arg *Value) *Value { return MapConst(arg, fn) })
	}
	return fn(c)
}
