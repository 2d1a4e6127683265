package ir

import "strings"

// Binary returns a two-operand instruction.
func Binary(op Op, flags Flags, x, y *Value) *Value {
	v := NewValue(op, x.typ, x, y)
	v.flags = flags
	return v
}

// Compare returns the icmp or fcmp with this predicate.
func Compare(pred Pred, x, y *Value) *Value {
	v := NewValue(OpICmp, x.typ.WithScalar(I1), x, y)
	if v.pred = pred; pred < EQ {
		v.op = OpFCmp
	}
	return v
}

// Select returns a select.
func Select(cond, x, y *Value) *Value { return NewValue(OpSelect, x.typ, cond, x, y) }

// Jump returns an unconditional branch.
func Jump(to *Block) *Value {
	v := NewValue(OpBr, Void)
	v.blocks = []*Block{to}
	return v
}

// Branch returns a conditional branch.
func Branch(cond *Value, then, otherwise *Block) *Value {
	v := NewValue(OpBr, Void, cond)
	v.blocks = []*Block{then, otherwise}
	return v
}

// Load returns a load.
func Load(t *Type, pointer *Value, align uint64) *Value {
	v := NewValue(OpLoad, t, pointer)
	v.SetAlign(align)
	return v
}

// Store returns a store.
func Store(value, pointer *Value, align uint64) *Value {
	v := NewValue(OpStore, Void, value, pointer)
	v.SetAlign(align)
	return v
}

// Alloca returns an alloca of one t, whose address has the given type.
func Alloca(t, pointer *Type, align uint64) *Value {
	v := NewValue(OpAlloca, pointer)
	v.elem = t
	v.SetAlign(align)
	return v
}

// GEP returns a getelementptr, whose operands must satisfy [GEPType].
func GEP(elem *Type, flags Flags, pointer *Value, indices ...*Value) *Value {
	args := append([]*Value{pointer}, indices...)
	v := NewValue(OpGEP, GEPType(elem, args), args...)
	v.elem, v.flags = elem, flags
	return v
}

// ExtractValue returns an extractvalue, whose path must satisfy [PathType].
func ExtractValue(aggregate *Value, path ...int) *Value {
	v := NewValue(OpExtractValue, PathType(aggregate.typ, path), aggregate)
	v.SetIndices(path...)
	return v
}

// InsertValue returns an insertvalue.
func InsertValue(aggregate, member *Value, path ...int) *Value {
	v := NewValue(OpInsertValue, aggregate.typ, aggregate, member)
	v.SetIndices(path...)
	return v
}

// Call returns a direct call.
func Call(callee *Func, args ...*Value) *Value {
	v := NewValue(OpCall, callee.Result(), append([]*Value{callee.ref}, args...)...)
	v.elem = callee.valueType
	if conv := callee.attrs.Conv; conv != "" {
		v.SetCallAttrs(CallAttrs{Conv: conv})
	}
	return v
}

// CallIntrinsic returns a call of "llvm."+base, overloaded on the given types,
// and declares that function if the module lacks it.
func (m *Module) CallIntrinsic(base string, overloads []*Type, result *Type, args ...*Value) *Value {
	var name strings.Builder
	name.WriteString("llvm." + base)
	for _, t := range overloads {
		name.WriteString("." + t.Mangled())
	}
	f := m.Func(name.String())
	if f == nil {
		params := make([]*Type, len(args))
		for i, arg := range args {
			params[i] = arg.typ
		}
		t := FuncType(result, params, false)
		f = NewFunc(GlobalRef(name.String(), m.PointerTo(t, m.Layout().ProgramSpace())), t)
		m.PutFunc(f)
	}
	return Call(f, args...)
}

// PathType returns the type at a path into an aggregate, or nil if the path
// leads nowhere.
func PathType(t *Type, path []int) *Type {
	for _, i := range path {
		if !t.IsAggregate() || i < 0 || i >= t.Len() {
			return nil
		}
		t = t.Member(i)
	}
	return t
}

// GEPType returns the type of a getelementptr with these operands, or nil if
// they do not fit elem.
func GEPType(elem *Type, args []*Value) *Type {
	shape := args[0].typ
	if !shape.Scalar().IsPointer() {
		return nil
	}
	for i, index := range args[1:] {
		if !index.typ.Scalar().IsInt() {
			return nil
		}
		if index.typ.IsVector() {
			if shape.IsVector() && (shape.n != index.typ.n || shape.flag != index.typ.flag) {
				return nil
			}
			shape = index.typ
		}
		if i > 0 {
			if elem = stepInto(elem, index); elem == nil {
				return nil
			}
		}
	}
	pointer := args[0].typ.Scalar()
	if pointer.elem != nil {
		pointer = PointerType(elem, pointer.AddrSpace())
	}
	return shape.WithScalar(pointer)
}

func stepInto(t *Type, index *Value) *Type {
	switch t.kind {
	case KindArray, KindVector:
		return t.elem
	case KindStruct:
		if n := index.SplatLane(); n != nil && n.op == OpInt && n.typ == I32 && n.bits < uint64(len(t.fields)) {
			return t.fields[n.bits]
		}
	}
	return nil
}
