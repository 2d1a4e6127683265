package ir

import (
	"cmp"
	"iter"
	"maps"
	"slices"
)

// Header holds the parts of a module that nothing else refers to by pointer.
// Its slices are replaced, never changed.
type Header struct {
	SourceFile *string
	Triple     string
	Layout     *Layout // nil if the module states none
	Asm        []string
	Types      []*Type // the named structs
	Comdats    []Comdat
	Named      []NamedMeta
	// Verbatim holds uselistorder directives and summary entries, as written.
	Verbatim []string
	// TypedPointers says that pointers name their pointee, as up to LLVM 14.
	TypedPointers bool
}

// Module is a translation unit. The zero Module is empty and ready for use.
type Module struct {
	header   Header
	globals  []*Global
	funcs    []*Func
	nodes    []numberedNode // sorted by number, and shared between forks
	globalAt map[string]int
	funcAt   map[string]int
	owned    map[*Func]bool // nil unless the module is a fork
}

type numberedNode struct {
	id   uint32
	node *Node
}

// Header returns the module-level declarations.
func (m *Module) Header() Header { return m.header }

// SetHeader replaces the module-level declarations.
func (m *Module) SetHeader(h Header) { m.header = h }

// Layout returns the stated data layout, or else LLVM's default.
func (m *Module) Layout() *Layout { return cmp.Or(m.header.Layout, defaultLayout) }

// PointerTo returns the type that a pointer to t has in this module.
func (m *Module) PointerTo(t *Type, addrSpace int) *Type {
	if !m.header.TypedPointers {
		t = nil
	}
	return PointerType(t, addrSpace)
}

// Globals returns the variables, aliases and ifuncs.
func (m *Module) Globals() []*Global { return m.globals }

// Funcs returns the functions.
func (m *Module) Funcs() []*Func { return m.funcs }

// Global returns the variable, alias or ifunc with this name, or nil.
func (m *Module) Global(name string) *Global {
	if i, ok := m.globalAt[name]; ok {
		return m.globals[i]
	}
	return nil
}

// Func returns the function with this name, or nil.
func (m *Module) Func(name string) *Func {
	if i, ok := m.funcAt[name]; ok {
		return m.funcs[i]
	}
	return nil
}

// Symbol returns the global of any kind with this name, or nil.
func (m *Module) Symbol(name string) *Symbol {
	if f := m.Func(name); f != nil {
		return &f.Symbol
	}
	if g := m.Global(name); g != nil {
		return &g.Symbol
	}
	return nil
}

// Symbols yields the globals, then the functions.
func (m *Module) Symbols() iter.Seq[*Symbol] {
	return func(yield func(*Symbol) bool) {
		for _, g := range m.globals {
			if !yield(&g.Symbol) {
				return
			}
		}
		for _, f := range m.funcs {
			if !yield(&f.Symbol) {
				return
			}
		}
	}
}

// PutGlobal adds a global, or replaces the one with its name.
func (m *Module) PutGlobal(g *Global) { put(&m.globals, &m.globalAt, g) }

// PutFunc adds a function, or replaces the one with its name.
func (m *Module) PutFunc(f *Func) { put(&m.funcs, &m.funcAt, f) }

// SetGlobals chooses and orders the globals.
func (m *Module) SetGlobals(globals []*Global) {
	m.globals, m.globalAt = nil, nil
	for _, g := range globals {
		m.PutGlobal(g)
	}
}

// SetFuncs chooses and orders the functions.
func (m *Module) SetFuncs(funcs []*Func) {
	m.funcs, m.funcAt = nil, nil
	for _, f := range funcs {
		m.PutFunc(f)
	}
}

func put[S interface{ Name() string }](list *[]S, at *map[string]int, s S) {
	if i, ok := (*at)[s.Name()]; ok {
		(*list)[i] = s
		return
	}
	if *at == nil {
		*at = map[string]int{}
	}
	(*at)[s.Name()] = len(*list)
	*list = append(*list, s)
}

// Nodes yields the numbered metadata nodes in order.
func (m *Module) Nodes() iter.Seq2[uint32, *Node] {
	return func(yield func(uint32, *Node) bool) {
		for _, n := range m.nodes {
			if !yield(n.id, n.node) {
				return
			}
		}
	}
}

// SetNodes replaces the numbered metadata nodes.
func (m *Module) SetNodes(nodes iter.Seq2[uint32, *Node]) {
	var list []numberedNode
	for id, node := range nodes {
		list = append(list, numberedNode{id, node})
	}
	slices.SortFunc(list, func(a, b numberedNode) int { return cmp.Compare(a.id, b.id) })
	m.nodes = list
}

// Node returns the node that an operand names or holds, or nil.
func (m *Module) Node(meta Meta) *Node {
	if meta.kind != MetaRef {
		return meta.node
	}
	if int(meta.ref) < len(m.nodes) && m.nodes[meta.ref].id == meta.ref {
		return m.nodes[meta.ref].node
	}
	i, ok := slices.BinarySearchFunc(m.nodes, meta.ref, func(n numberedNode, id uint32) int { return cmp.Compare(n.id, id) })
	if !ok {
		return nil
	}
	return m.nodes[i].node
}

// NumInstrs counts the instructions, without debug records.
func (m *Module) NumInstrs() int {
	n := 0
	for _, f := range m.funcs {
		for v := range f.Instrs() {
			if v.op != OpDebug {
				n++
			}
		}
	}
	return n
}

// Fork returns a module that shares m's functions and globals, at a cost that
// does not depend on their size. Change a function of the fork only through
// [Module.Edit], and a global by putting a copy; do not change m's any more.
func (m *Module) Fork() *Module {
	return &Module{
		header: m.header, nodes: m.nodes,
		globals: slices.Clone(m.globals), globalAt: maps.Clone(m.globalAt),
		funcs: slices.Clone(m.funcs), funcAt: maps.Clone(m.funcAt),
		owned: map[*Func]bool{},
	}
}

// Edit returns the named function, or nil, after cloning it if it is shared.
func (m *Module) Edit(name string) *Func {
	f := m.Func(name)
	if f != nil && m.owned != nil && !m.owned[f] {
		f = f.Clone()
		m.owned[f] = true
		m.PutFunc(f)
	}
	return f
}

// Clone returns a module whose functions may all be changed.
func (m *Module) Clone() *Module {
	c := m.Fork()
	c.owned = nil
	for i, f := range c.funcs {
		c.funcs[i] = f.Clone()
	}
	return c
}
