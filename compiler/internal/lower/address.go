package lower

import (
	"math/bits"

	"github.com/irsift/irsift/compiler/ir"
)

// widestAccess is in bytes.
const widestAccess = 8

// Addresses makes each GEP one step in bytes, and each load and store a naturally
// aligned one of 1, 2, 4 or 8 bytes. It takes only scalars.
func Addresses(c *Context, f *ir.Func) bool {
	return c.Rewrite(f, func(b *Builder, v *ir.Value) *ir.Value {
		switch v.Op() {
		case ir.OpGEP:
			return b.byteGEP(v)
		case ir.OpLoad:
			return b.splitLoad(v.Type(), b.PlaceOf(v))
		case ir.OpStore:
			return b.splitStore(v.Arg(0), b.PlaceOf(v))
		}
		return nil
	})
}

func (b *Builder) byteGEP(v *ir.Value) *ir.Value {
	base, t, index := v.Arg(0), v.ElemType(), b.IndexType(v)
	if t == ir.I8 && len(v.Args()) == 2 && v.Arg(1).Type() == index {
		if base.Op() == ir.OpGEP && base.Arg(1).IsUint() && v.Arg(1).IsUint() {
			return b.Advance(base.Arg(0), b.Op(ir.OpAdd, base.Arg(1), v.Arg(1)))
		}
		return nil
	}
	// The constant part goes last, where an instruction's offset field can take it.
	variable, fixed := b.Offsets(v)
	return b.Advance(b.Advance(base, variable), fixed)
}

// Offsets returns the bytes that a GEP of scalars adds, in two parts.
func (b *Builder) Offsets(v *ir.Value) (variable, fixed *ir.Value) {
	t, index := v.ElemType(), b.IndexType(v)
	if t.HoldsScalable() {
		Refuse("the type ", t.String())
	}
	variable, fixed = ir.Zero(index), ir.Zero(index)
	for i, n := range v.Args()[1:] {
		var step *ir.Value
		if i > 0 && t.Kind() == ir.KindStruct {
			step, t = ir.ConstBits(index, b.Layout.Offset(t, int(n.Uint()))), t.Member(int(n.Uint()))
		} else {
			if i > 0 {
				t = t.Elem()
			}
			step = b.times(b.Resize(ir.OpSExt, n, index), b.Layout.Size(t))
		}
		if step.IsUint() {
			fixed = b.Op(ir.OpAdd, fixed, step)
		} else {
			variable = b.Op(ir.OpAdd, variable, step)
		}
	}
	return variable, fixed
}

func (b *Builder) times(x *ir.Value, n uint64) *ir.Value {
	if shift := bits.TrailingZeros64(n); bits.OnesCount64(n) == 1 && shift < x.Type().Bits() {
		return b.OpInt(ir.OpShl, x, shift)
	}
	return b.Op(ir.OpMul, x, ir.ConstBits(x.Type(), n))
}

// firstPiece returns the bytes of the widest naturally aligned access that a t at p can start with.
func (b *Builder) firstPiece(t *ir.Type, p Place) uint64 {
	return min(p.Align, widestAccess, 1<<(bits.Len64(b.Layout.StoreSize(t))-1))
}

func (b *Builder) isOnePiece(t *ir.Type, p Place) bool {
	return uint64(b.Layout.Bits(t)) == 8*b.firstPiece(t, p)
}

// pieces calls access for each naturally aligned piece of a t at p.
func (b *Builder) pieces(t *ir.Type, p Place, access func(piece *ir.Type, at Place, bit int)) {
	size, unit := b.Layout.StoreSize(t), b.firstPiece(t, p)
	for offset := uint64(0); offset < size; offset += unit {
		for unit > size-offset {
			unit /= 2
		}
		access(ir.IntType(8*int(unit)), b.At(p, offset), 8*int(offset))
	}
}

func (b *Builder) splitLoad(t *ir.Type, p Place) *ir.Value {
	if b.isOnePiece(t, p) {
		return nil
	}
	x := ir.Zero(ir.IntType(8 * int(b.Layout.StoreSize(t))))
	b.pieces(t, p, func(piece *ir.Type, at Place, bit int) { x = b.Deposit(x, b.Load(piece, at), bit) })
	return b.FromBits(b.Cast(ir.OpTrunc, x, ir.IntType(b.Layout.Bits(t))), t)
}

func (b *Builder) splitStore(x *ir.Value, p Place) *ir.Value {
	if b.isOnePiece(x.Type(), p) {
		return nil
	}
	pattern := b.Bits(x)
	b.pieces(x.Type(), p, func(piece *ir.Type, at Place, bit int) { b.Store(b.Field(pattern, bit, piece), at) })
	return Gone
}
