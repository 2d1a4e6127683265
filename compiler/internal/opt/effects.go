package opt

import (
	"github.com/irsift/irsift/compiler/ir"
	"github.com/irsift/irsift/compiler/ir/intrinsic"
)

// isPure reports whether v only computes a value from its operands.
func isPure(v *ir.Value) bool {
	if v.Op() != ir.OpCall {
		return v.Op() >= ir.OpAdd && v.Op() <= ir.OpGEP && v.Op() != ir.OpPhi
	}
	row, attrs := intrinsic.Named(v.Intrinsic()), v.CallAttrs()
	plain := len(attrs.Result)+len(attrs.Params)+len(v.Bundles()) == 0 && len(v.Attachments()) == len(location(v))
	return plain && row != nil && row.Pure
}

// canSpeculate reports whether v may run where the program would not run it.
func canSpeculate(v *ir.Value) bool {
	if !v.Op().IsDivision() {
		return isPure(v)
	}
	divisor, ok := intOf(v.Arg(1))
	return ok && divisor != 0 && divisor != -1
}

func isPlainAccess(v *ir.Value) bool {
	return (v.Op() == ir.OpLoad || v.Op() == ir.OpStore) && !v.Flags().Has(ir.Volatile|ir.Atomic)
}

// touchesMemory reports whether v may read or write memory, or not return.
func touchesMemory(v *ir.Value) bool {
	return v.Op() >= ir.OpLoad && v.Op() != ir.OpDebug && !isPure(v)
}

// place is the memory that a load or store touches.
type place struct {
	base   *ir.Value // the pointer less its constant offsets
	object *ir.Value // the pointer less all offsets
	offset int64
	size   int64
	typ    *ir.Type
}

func (c *Context) placeOf(v *ir.Value) place {
	p := place{base: v.Arg(0), typ: v.Type()}
	if v.Op() == ir.OpStore {
		p.base, p.typ = v.Arg(1), v.Arg(0).Type()
	}
	p.size = int64(min(c.layout.StoreSize(p.typ), 1<<40))
	for {
		offset, ok := c.constantOffset(p.base)
		if !ok {
			break
		}
		p.base, p.offset = p.base.Arg(0), p.offset+offset
	}
	for p.object = p.base; p.object.Op() == ir.OpGEP; {
		p.object = p.object.Arg(0)
	}
	return p
}

// constantOffset returns the bytes that a GEP or bitcast adds to its operand.
// It keeps to offsets too small to wrap.
func (c *Context) constantOffset(v *ir.Value) (offset int64, ok bool) {
	if v.Op() != ir.OpGEP || !v.Type().IsPointer() || v.ElemType().HoldsScalable() {
		return 0, v.Op() == ir.OpBitCast && v.Arg(0).Type().IsPointer()
	}
	limit := int64(1) << min(c.layout.IndexBits(v.Type())/2, 24)
	t := v.ElemType()
	for i, index := range v.Args()[1:] {
		n, isInt := intOf(index)
		if !isInt || n > limit || n < -limit || i > 0 && t.IsVector() || c.layout.Size(t) > uint64(limit) {
			return 0, false
		}
		if i > 0 && t.Kind() == ir.KindStruct {
			offset, t = offset+int64(c.layout.Offset(t, int(n))), t.Member(int(n))
			continue
		}
		if i > 0 {
			t = t.Elem()
		}
		offset += n * int64(c.layout.Size(t))
	}
	return offset, offset < limit && offset > -limit
}

func (p place) sameStart(q place) bool { return ir.Same(p.base, q.base) && p.offset == q.offset }

func (c *Context) mayOverlap(p, q place) bool {
	if ir.Same(p.base, q.base) {
		return p.offset < q.offset+q.size && q.offset < p.offset+p.size
	}
	return ir.Same(p.object, q.object) || !c.apart(p.object, q.object) && !c.apart(q.object, p.object)
}

// apart reports whether two different pointers cannot be based on one object.
func (c *Context) apart(x, y *ir.Value) bool {
	isVariable := func(v *ir.Value) bool {
		g := c.Module.Global(v.Name())
		return v.Op() == ir.OpGlobal && g != nil && g.Kind() <= ir.GlobalConstant
	}
	if x.Op() == ir.OpAlloca {
		return y.Op() == ir.OpAlloca || y.Op() == ir.OpParam || y.Op() == ir.OpGlobal
	}
	return isVariable(x) && isVariable(y) && x.Name() != y.Name()
}

// mayWrite reports whether v may change the memory at p.
func (c *Context) mayWrite(v *ir.Value, p place) bool {
	if !isPlainAccess(v) {
		return touchesMemory(v)
	}
	return v.Op() == ir.OpStore && c.mayOverlap(c.placeOf(v), p)
}
