package shrink

import (
	"slices"

	"github.com/irsift/irsift/compiler/ir"
)

// This file collects garbage after each edit, by mark and sweep. The roots are the definitions of
// functions, the named metadata, and the symbols that the state keeps. So no reduction has to delete the
// declarations, variables, types or metadata that it leaves unused.

// reachable is what a module's definitions of functions refer to.
type reachable struct {
	m       *ir.Module
	symbols map[string]bool
	nodes   map[uint32]bool
	types   map[*ir.Type]bool
	comdats map[string]bool
	// Work lists, as chains of symbols, metadata and typed pointers can be very long.
	newSymbols []string
	newNodes   []*ir.Node
	newTypes   []*ir.Type
}

func newReachable(m *ir.Module) *reachable {
	return &reachable{m: m, symbols: map[string]bool{}, nodes: map[uint32]bool{}, types: map[*ir.Type]bool{}, comdats: map[string]bool{}}
}

func findReachable(m *ir.Module, kept map[string]bool) *reachable {
	r := newReachable(m)
	for s := range m.Symbols() {
		if f := m.Func(s.Name()); kept[s.Name()] || f != nil && !f.IsDecl() {
			r.value(s.Ref())
		}
	}
	for _, named := range m.Header().Named {
		r.metas(named.Nodes)
	}
	for len(r.newSymbols)+len(r.newNodes)+len(r.newTypes) > 0 {
		symbols, nodes, types := r.newSymbols, r.newNodes, r.newTypes
		r.newSymbols, r.newNodes, r.newTypes = nil, nil, nil
		for _, name := range symbols {
			r.symbol(name)
		}
		for _, n := range nodes {
			r.metas(n.Fields())
		}
		for _, t := range types {
			r.typ(t.Elem())
			for _, field := range t.Fields() {
				r.typ(field)
			}
		}
	}
	return r
}

func (r *reachable) symbol(name string) {
	s := r.m.Symbol(name)
	if s == nil {
		return
	}
	r.typ(s.ValueType())
	r.metas(s.Attachments())
	r.attrs(s.CallAttrs())
	if comdat, ok := s.Options().Get("comdat"); ok {
		r.comdats[comdat.Value] = true
	}
	if g := r.m.Global(name); g != nil {
		if g.Init() != nil {
			r.value(g.Init())
		}
		return
	}
	f := r.m.Func(name)
	for _, data := range f.Data() {
		r.value(data.Value)
	}
	for v := range f.Instrs() {
		r.value(v)
		r.metas(v.Attachments())
		r.attrs(v.CallAttrs())
	}
}

func (r *reachable) value(v *ir.Value) {
	r.typ(v.Type())
	r.typ(v.ElemType())
	if v.Op() == ir.OpGlobal && !r.symbols[v.Name()] {
		r.symbols[v.Name()], r.newSymbols = true, append(r.newSymbols, v.Name())
	}
	if v.Op() == ir.OpMeta {
		r.metas(ir.Metas{v.Meta()})
	}
	for _, arg := range v.Args() {
		if !arg.IsLocal() {
			r.value(arg)
		}
	}
}

func (r *reachable) attrs(attrs ir.CallAttrs) {
	for _, list := range attrs.Params {
		for _, a := range list {
			r.typ(a.Type)
		}
	}
}

func (r *reachable) typ(t *ir.Type) {
	if t == nil || t.Elem() == nil && t.Fields() == nil && !t.IsNamed() || r.types[t] {
		return
	}
	r.types[t], r.newTypes = true, append(r.newTypes, t)
}

func (r *reachable) metas(list ir.Metas) {
	for _, m := range list {
		switch {
		case m.Const() != nil:
			r.value(m.Const())
		case m.Inline() != nil:
			r.newNodes = append(r.newNodes, m.Inline())
		case m.Kind() == ir.MetaRef && !r.nodes[m.Ref()] && r.m.Node(m) != nil:
			r.nodes[m.Ref()], r.newNodes = true, append(r.newNodes, r.m.Node(m))
		}
	}
}

func keepIf[T any](list []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(list), func(item T) bool { return !keep(item) })
}

// collectGarbage also drops use-list orders and summaries, which edits outdate.
func (e *edit) collectGarbage() {
	r := findReachable(e.m, e.kept)
	e.m.SetGlobals(keepIf(e.m.Globals(), func(g *ir.Global) bool { return r.symbols[g.Name()] }))
	e.m.SetFuncs(keepIf(e.m.Funcs(), func(f *ir.Func) bool { return r.symbols[f.Name()] }))
	for _, f := range e.m.Funcs() {
		if f.UseOrders() != nil {
			e.m.Edit(f.Name())
		}
	}
	e.m.SetNodes(func(yield func(uint32, *ir.Node) bool) {
		for id, n := range e.m.Nodes() {
			if r.nodes[id] && !yield(id, n) {
				return
			}
		}
	})
	e.header(func(h *ir.Header) {
		h.Types = keepIf(h.Types, func(t *ir.Type) bool { return r.types[t] })
		h.Comdats = keepIf(h.Comdats, func(c ir.Comdat) bool { return r.comdats[c.Name] })
		h.Verbatim = nil
	})
}
