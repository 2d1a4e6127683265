package shrink

import (
	"slices"
	"strings"

	"github.com/irsift/irsift/compiler/ir"
	"github.com/irsift/irsift/compiler/ir/verify"
)

// This file narrows types. One value cannot change its type alone, so an item is a type, and applying
// it rewrites every use in the module: signatures, instructions, constants and the names of intrinsics.
// A cast that comes to have the same type on both sides goes. Whatever else no longer fits is left for
// the verifier to refuse.

// usedTypes lists the types of a module's values and variables, with their parts.
func usedTypes(m *ir.Module) (list []*ir.Type) {
	seen := map[*ir.Type]bool{nil: true}
	var add func(*ir.Type)
	add = func(t *ir.Type) {
		if seen[t] {
			return
		}
		seen[t], list = true, append(list, t)
		add(t.Elem())
		for _, field := range t.Fields() {
			add(field)
		}
	}
	for s := range m.Symbols() {
		add(s.ValueType())
	}
	for _, f := range m.Funcs() {
		for v := range f.Instrs() {
			add(v.Type())
			if add(v.ElemType()); v.Op() == ir.OpStore {
				add(v.Arg(0).Type())
			}
		}
	}
	return list
}

// intrinsicTypes gives the type of each intrinsic, which since LLVM 21 needs no declaration.
func intrinsicTypes(m *ir.Module) map[string]*ir.Type {
	types := map[string]*ir.Type{}
	for _, f := range m.Funcs() {
		if ir.IsIntrinsic(f.Name()) {
			types[f.Name()] = f.ValueType()
		}
		for v := range f.Instrs() {
			if v.Op().IsCall() && ir.IsIntrinsic(v.Callee()) {
				types[v.Callee()] = v.ElemType()
			}
		}
	}
	return types
}

// fixedTypes lists the types in intrinsics that the verifier could not check if they changed.
func fixedTypes(m *ir.Module) []*ir.Type {
	var unknown ir.Module
	for name, t := range intrinsicTypes(m) {
		if !verify.KnowsIntrinsic(name) {
			unknown.PutFunc(ir.NewFunc(ir.GlobalRef(name, ir.Ptr), t))
		}
	}
	return usedTypes(&unknown)
}

// narrowing builds a reduction that swaps types for what narrower gives, which is
// nil for a type that it leaves. Types with the same key change together.
func narrowing(key func(*ir.Type) string, narrower func(*ir.Type) *ir.Type) reduction {
	return perName(func(s *State) (keys []string) {
		fixed := map[string]bool{}
		for _, t := range fixedTypes(s.module()) {
			fixed[key(t)] = fixed[key(t)] || narrower(t) != nil
		}
		for _, t := range usedTypes(s.module()) {
			if narrower(t) != nil && !fixed[key(t)] {
				keys = append(keys, key(t))
			}
		}
		return keys
	}, func(e *edit, keys map[string]bool) {
		r := &retyper{edit: e, intrinsics: intrinsicTypes(e.m), mapped: map[*ir.Type]*ir.Type{nil: nil}, swap: func(t *ir.Type) *ir.Type {
			if now := narrower(t); now != nil && keys[key(t)] {
				return now
			}
			return t
		}}
		r.module()
	})
}

func narrowInts(width int) reduction {
	return narrowing((*ir.Type).String, func(t *ir.Type) *ir.Type {
		if t.IsInt() && t.Bits() > width {
			return ir.IntType(width)
		}
		return nil
	}).named("narrow-integers")
}

func narrowVectors(lanes int) reduction {
	return narrowing(func(t *ir.Type) string { return t.WithScalar(ir.I1).String() }, func(t *ir.Type) *ir.Type {
		if t.IsVector() && !t.IsScalable() && t.Len() > lanes {
			return ir.VectorType(lanes, t.Elem())
		}
		return nil
	}).named("narrow-vectors")
}

// narrowAggregates keeps the first members, and drops the name of a struct.
func narrowAggregates(members int) reduction {
	return narrowing((*ir.Type).String, func(t *ir.Type) *ir.Type {
		switch {
		case t.Kind() == ir.KindArray && t.Len() > members:
			return ir.ArrayType(uint64(members), t.Elem())
		case t.Kind() == ir.KindStruct && (t.Len() > members || t.IsNamed()):
			return ir.StructType(t.Fields()[:min(members, t.Len())], false)
		}
		return nil
	}).named("narrow-aggregates")
}

type retyper struct {
	*edit
	swap       func(*ir.Type) *ir.Type
	mapped     map[*ir.Type]*ir.Type
	intrinsics map[string]*ir.Type // as they were
}

func (r *retyper) typ(old *ir.Type) *ir.Type {
	if t, done := r.mapped[old]; done {
		return t
	}
	r.mapped[old] = ir.I8 // for a struct that points to itself
	t := r.swap(old)
	fields := slices.Clone(t.Fields())
	if t.IsNamed() {
		fields, r.mapped[old] = nil, t
	}
	for i, field := range fields {
		fields[i] = r.typ(field)
	}
	switch t.Kind() {
	case ir.KindPointer:
		t = ir.PointerType(r.typ(t.Elem()), t.AddrSpace())
	case ir.KindVector:
		t = t.WithScalar(r.typ(t.Elem()))
	case ir.KindArray:
		t = ir.ArrayType(uint64(t.Len()), r.typ(t.Elem()))
	case ir.KindFunc:
		t = ir.FuncType(r.typ(t.Result()), fields, t.IsVariadic())
	case ir.KindStruct:
		if !t.IsNamed() {
			t = ir.StructType(fields, t.IsPacked())
		}
	}
	r.mapped[old] = t
	return t
}

func (r *retyper) constant(c *ir.Value) *ir.Value {
	if !c.IsConst() {
		return c
	}
	t := r.typ(c.Type())
	switch op := c.Op(); {
	case op == ir.OpGlobal:
		return ir.GlobalRef(r.symbolName(c.Name()), t)
	case op == ir.OpAggregate || op == ir.OpString && t != c.Type():
		members := make([]*ir.Value, t.Len())
		for i := range members {
			members[i] = r.constant(c.Member(i))
		}
		return ir.NewConst(ir.OpAggregate, t, members...)
	case t == c.Type():
		return c
	case op == ir.OpInt:
		return ir.ConstBig(t, c.Big())
	case op == ir.OpSplat:
		return ir.NewConst(op, t, r.constant(c.Arg(0)))
	case c.IsUndefOrPoison():
		return ir.NewConst(op, t)
	}
	return ir.Zero(t)
}

// symbolName respells the types in an intrinsic's name.
func (r *retyper) symbolName(name string) string {
	f := r.intrinsics[name]
	if f == nil {
		return name
	}
	parts, types := strings.Split(name, "."), slices.Concat(f.Params(), f.Result().Fields(), []*ir.Type{f.Result()})
	for i, part := range parts {
		if at := slices.IndexFunc(types, func(t *ir.Type) bool { return t.Mangled() == part }); at >= 0 {
			parts[i] = r.typ(types[at]).Mangled()
		}
	}
	return strings.Join(parts, ".")
}

func (r *retyper) module() {
	for _, g := range r.m.Globals() {
		var init *ir.Value
		if g.Init() != nil {
			init = r.constant(g.Init())
		}
		now := ir.NewGlobal(g.Kind(), r.constant(g.Ref()), r.typ(g.ValueType()), init)
		now.SetKeywords(g.Keywords())
		now.SetOptions(g.Options())
		r.m.PutGlobal(now)
	}
	for _, f := range r.m.Funcs() {
		r.function(r.m.Edit(f.Name()))
	}
	r.m.SetFuncs(r.m.Funcs())
}

func (r *retyper) function(f *ir.Func) {
	ref, copies := r.constant(f.Ref()), map[*ir.Value]*ir.Value{}
	for _, param := range f.Params() {
		param.SetType(r.typ(param.Type()))
	}
	f.SetSignature(r.typ(f.Result()), f.Params())
	f.SetRef(ref)
	for v := range f.Instrs() {
		v.SetType(r.typ(v.Type()))
		v.SetElemType(r.typ(v.ElemType()))
		for i, arg := range v.Args() {
			v.SetArg(i, r.operand(v, i, arg))
		}
	}
	for v := range f.Instrs() {
		if v.Op().Class() == ir.ClassCast && v.Type() == v.Arg(0).Type() && v.Op() != ir.OpBitCast {
			copies[v] = v.Arg(0)
		}
	}
	for _, block := range f.Blocks() {
		block.RemoveIf(func(v *ir.Value) bool { return copies[v] != nil })
	}
	f.MapOperands(func(v *ir.Value) *ir.Value {
		for range len(copies) {
			if copies[v] != nil {
				v = copies[v]
			}
		}
		return v
	})
}

// operand leaves the constants whose type is fixed, and keeps lane numbers in range.
func (r *retyper) operand(v *ir.Value, i int, arg *ir.Value) *ir.Value {
	last := i == len(v.Args())-1
	switch op := v.Op(); {
	case op == ir.OpGEP && i > 0 && arg.Op() == ir.OpInt:
		return arg
	case op == ir.OpShuffleVector && last && arg.Op() == ir.OpAggregate:
		lanes := slices.Clone(arg.Args()[:v.Type().Len()])
		for n, lane := range lanes {
			if lane.Op() == ir.OpInt {
				lanes[n] = ir.ConstBits(ir.I32, lane.Uint()%uint64(2*v.Arg(0).Type().Len()))
			}
		}
		return ir.NewConst(ir.OpAggregate, v.Type().WithScalar(ir.I32), lanes...)
	case op == ir.OpShuffleVector && last:
		return ir.NewConst(arg.Op(), v.Type().WithScalar(ir.I32), arg.Args()...)
	case (op == ir.OpExtractElement || op == ir.OpInsertElement) && last && arg.Op() == ir.OpInt:
		return ir.ConstBits(arg.Type(), arg.Uint()%uint64(v.Arg(0).Type().Len()))
	}
	return r.constant(arg)
}
