package dxil

import (
	"math/bits"

	"github.com/irsift/irsift/compiler/internal/fault"
	"github.com/irsift/irsift/compiler/internal/lower"
	"github.com/irsift/irsift/compiler/ir"
)

// Flatten moves all variables into flat arrays of one scalar type. Each pointer
// becomes an offset in bytes into its [arena], and each access indexes the array.
// It takes GEPs in bytes, and naturally aligned accesses of scalars.
func Flatten(s *Shader, f *ir.Func) bool {
	p := newPlan(s, f)
	// The types change in place first, so that the phis need no special care.
	operands := map[*ir.Value][]*arena{}
	for v := range f.Instrs() {
		if v.Op() == ir.OpCall && !isArrayCall(v) {
			continue
		}
		for i, arg := range v.Args() {
			if p.arenas[arg] != nil || arg.Type().IsPointer() && (v.Op() != ir.OpCall || i > 0) {
				operands[v] = append(operands[v], p.arenaOf(arg))
				v.SetArg(i, p.offsetOf(arg, v))
			}
		}
		if v.Type().IsPointer() {
			v.SetType(ir.I32)
		}
	}
	s.Rewrite(f, func(b *lower.Builder, v *ir.Value) *ir.Value {
		arenas := operands[v]
		if arenas == nil {
			if v.Op() == ir.OpAlloca {
				return number(0)
			}
			return nil
		}
		address := func(i int) *ir.Value { return b.Op(ir.OpAdd, v.Arg(i), number(arenas[i].base)) }
		switch v.Op() {
		case ir.OpGEP:
			return b.Op(ir.OpAdd, v.Arg(0), v.Arg(1))
		case ir.OpAddrSpaceCast:
			return v.Arg(0)
		case ir.OpPtrToInt, ir.OpPtrToAddr:
			return b.Resize(ir.OpZExt, address(0), v.Type())
		case ir.OpICmp:
			return b.Cmp(v.Pred(), address(0), address(1))
		case ir.OpLoad:
			return p.load(b, arenas[0], v.Arg(0), v.Type())
		case ir.OpStore:
			p.store(b, arenas[0], v.Arg(1), v.Arg(0))
			return lower.Gone
		case ir.OpCall:
			for i, a := range arenas {
				v.SetArg(i+1, p.element(b, a, v.Arg(i+1)).Pointer)
			}
		}
		return nil
	})
	return true
}

// offsetOf returns what stands for a pointer operand. Null has the address zero.
func (p *plan) offsetOf(pointer, user *ir.Value) *ir.Value {
	switch {
	case isObject(pointer):
		return number(p.offsets[p.canonical(pointer)])
	case pointer.IsLocal():
		return pointer
	case user.Type().IsPointer():
		return number(-p.arenaOf(user).base)
	}
	return number(-p.arenaOf(pointer).base)
}

// element returns the element that holds the byte at an offset.
func (p *plan) element(b *lower.Builder, a *arena, offset *ir.Value) lower.Place {
	t, unit := a.arrayType(), uint64(a.element.Bits()/8)
	index := b.OpInt(ir.OpLShr, offset, bits.TrailingZeros64(unit))
	return lower.Place{Pointer: indexArray(b, t, p.arrayOf(b, a), index), Align: unit}
}

// indexArray keeps a constant index in range, as the validator asks that of code
// that never runs too.
func indexArray(b *lower.Builder, t *ir.Type, array, index *ir.Value) *ir.Value {
	if index.IsConst() && (!index.IsUint() || index.Uint() >= uint64(t.Len())) {
		index = number(0)
	}
	return b.Add(ir.GEP(t, 0, array, number(0), index))
}

// bitOf returns where the byte at an offset starts in its word.
func bitOf(b *lower.Builder, offset *ir.Value) *ir.Value {
	return b.OpInt(ir.OpShl, b.OpInt(ir.OpAnd, offset, 3), 3)
}

func (p *plan) load(b *lower.Builder, a *arena, offset *ir.Value, t *ir.Type) *ir.Value {
	x := b.Load(a.element, p.element(b, a, offset))
	switch {
	case t.Bits() > a.element.Bits():
		extend := ir.OpZExt
		if p.Faults.Has(fault.LowWordSigned) {
			extend = ir.OpSExt
		}
		x = b.Deposit(b.Cast(extend, x, ir.I64), p.load(b, a, b.OpInt(ir.OpAdd, offset, 4), ir.I32), 32)
	case t.Bits() < a.element.Bits():
		x = b.Cast(ir.OpTrunc, b.Op(ir.OpLShr, x, bitOf(b, offset)), ir.IntType(t.Bits()))
	}
	return b.Cast(ir.OpBitCast, x, t)
}

func (p *plan) store(b *lower.Builder, a *arena, offset, x *ir.Value) {
	at, width := p.element(b, a, offset), x.Type().Bits()
	switch {
	case width > a.element.Bits():
		x = b.Bits(x)
		p.store(b, a, b.OpInt(ir.OpAdd, offset, 4), b.Field(x, 32, ir.I32))
		x = b.Cast(ir.OpTrunc, x, ir.I32)
	case width < a.element.Bits():
		if p.Faults.Has(fault.PartialStoreMask) {
			width = 8
		}
		bit := bitOf(b, offset)
		others := b.OpInt(ir.OpXor, b.Op(ir.OpShl, number(1<<width-1), bit), -1)
		x = b.Op(ir.OpOr, b.Op(ir.OpAnd, b.Load(ir.I32, at), others), b.Op(ir.OpShl, b.Cast(ir.OpZExt, b.Bits(x), ir.I32), bit))
	}
	b.Store(b.Cast(ir.OpBitCast, x, a.element), at)
}
