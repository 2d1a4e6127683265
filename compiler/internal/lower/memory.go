package lower

import (
	"strings"

	"github.com/irsift/irsift/compiler/internal/fault"
	"github.com/irsift/irsift/compiler/ir"
)

// mostUnrolled is how many accesses a memset or a copy may take before it is a loop.
const mostUnrolled = 8

// Memory expands memset, memcpy, memmove and the masked accesses into loads and stores.
func Memory(c *Context, f *ir.Func) bool {
	return c.Rewrite(f, func(b *Builder, v *ir.Value) *ir.Value {
		switch name := strings.TrimSuffix(v.Intrinsic(), ".inline"); name {
		case "memset", "memcpy", "memmove":
			if c.Keeps != nil && c.Keeps(v) {
				return nil
			}
			b.fillOrCopy(name, v)
			return Gone
		case "masked.load", "masked.gather":
			return b.maskedLoad(v)
		case "masked.store", "masked.scatter":
			b.maskedStore(v)
			return Gone
		}
		return nil
	})
}

// argumentPlace returns where argument i of a call points.
func argumentPlace(call *ir.Value, i int) Place {
	align, _ := call.CallAttrs().Param(i).Get("align")
	return Place{Pointer: call.Arg(i + 1), Align: max(align.Uint(), 1)}
}

func (b *Builder) fillOrCopy(name string, call *ir.Value) {
	to, from, length := argumentPlace(call, 0), argumentPlace(call, 1), call.Arg(3)
	if !call.Arg(4).IsZero() {
		to.Flags, from.Flags = ir.Volatile, ir.Volatile
	}
	if name == "memset" {
		from.Align = to.Align
	}
	unit := uint64(1)
	if length.IsUint() {
		sizes := length.Uint() | to.Align | from.Align | 4
		unit = sizes & -sizes
	}
	t := ir.IntType(8 * int(unit))
	read := func(at *ir.Value) *ir.Value { return b.Load(t, Place{b.Advance(from.Pointer, at), unit, from.Flags}) }
	write := func(x, at *ir.Value) { b.Store(x, Place{b.Advance(to.Pointer, at), unit, to.Flags}) }
	if name == "memset" {
		pattern := b.OpInt(ir.OpMul, b.Cast(ir.OpZExt, call.Arg(2), t), 0x01010101)
		read = func(*ir.Value) *ir.Value { return pattern }
	}
	if length.IsUint() && length.Uint()/unit <= mostUnrolled {
		offset := func(i int) *ir.Value { return ir.ConstBits(length.Type(), uint64(i)*unit) }
		values := make([]*ir.Value, length.Uint()/unit)
		for i := range values { // all before the first store, as they may overlap
			values[i] = read(offset(i))
		}
		for i, x := range values {
			write(x, offset(i))
		}
		return
	}
	backward := ir.Zero(ir.I1)
	if name == "memmove" && !b.Faults.Has(fault.MemmoveForward) {
		backward = b.liesBefore(from.Pointer, to.Pointer)
	}
	b.When(b.CmpInt(ir.NE, length, 0), Gone, func() *ir.Value {
		b.Repeat(func(done []*ir.Value) *ir.Value {
			next := b.OpInt(ir.OpAdd, done[0], int(unit))
			at := b.Select(backward, b.Op(ir.OpSub, length, next), done[0])
			write(read(at), at)
			done[0] = next
			return b.Cmp(ir.NE, next, length)
		}, ir.Zero(length.Type()))
		return Gone
	})
}

// liesBefore orders pointers that may be into one object. Address space 0 may
// reach any other; those of different widths are apart.
func (b *Builder) liesBefore(p, q *ir.Value) *ir.Value {
	switch {
	case p.Type().AddrSpace() == 0:
		q = b.Cast(ir.OpAddrSpaceCast, q, p.Type())
	case q.Type().AddrSpace() == 0:
		p = b.Cast(ir.OpAddrSpaceCast, p, q.Type())
	case b.Layout.Bits(p.Type()) != b.Layout.Bits(q.Type()):
		return ir.Zero(ir.I1)
	}
	return b.Cmp(ir.ULT, b.Bits(p), b.Bits(q))
}

// lanePlaces takes the pointer at argument i of a masked access of t. It returns
// the place of each lane, and the arguments after the alignment.
func (b *Builder) lanePlaces(call *ir.Value, i int, t *ir.Type) (func(lane int) Place, []*ir.Value) {
	p, rest := argumentPlace(call, i), call.CallArgs()[i+1:]
	if !rest[0].Type().IsVector() { // up to LLVM 21
		p.Align, rest = max(rest[0].Uint(), 1), rest[1:]
	}
	bits := b.Layout.Bits(t.Elem())
	if bits%8 != 0 {
		Refuse("a masked access of ", t.String())
	}
	return func(lane int) Place {
		if p.Pointer.Type().IsVector() {
			return Place{Pointer: b.Lane(p.Pointer, lane), Align: p.Align}
		}
		return b.At(p, uint64(lane*bits/8))
	}, rest
}

func (b *Builder) maskedLoad(call *ir.Value) *ir.Value {
	t := call.Type()
	place, rest := b.lanePlaces(call, 0, t)
	lanes := make([]*ir.Value, t.Len())
	for i := range lanes {
		lanes[i] = b.When(b.Lane(rest[0], i), b.Lane(rest[1], i), func() *ir.Value { return b.Load(t.Elem(), place(i)) })
	}
	return b.Vector(lanes...)
}

func (b *Builder) maskedStore(call *ir.Value) {
	x := call.Arg(1)
	place, rest := b.lanePlaces(call, 1, x.Type())
	for i := range x.Type().Len() {
		b.When(b.Lane(rest[0], i), Gone, func() *ir.Value {
			b.Store(b.Lane(x, i), place(i))
			return Gone
		})
	}
}
