package oracle

import (
	"maps"
	"slices"

	"github.com/irsift/irsift/compiler/ir"
)

// merge returns one module with all that the cases define.
func merge(cases []*Case) *ir.Module {
	m, header := new(ir.Module), cases[0].Module.Header()
	header.Types = nil
	nodes := map[uint32]*ir.Node{}
	for _, c := range cases {
		for _, t := range c.Module.Header().Types {
			if !slices.Contains(header.Types, t) {
				header.Types = append(header.Types, t)
			}
		}
		own := withNodesIn(nodes, c.Module)
		for _, g := range own.Globals() {
			m.PutGlobal(appended(m.Global(g.Name()), g))
		}
		for _, f := range own.Funcs() {
			m.PutFunc(f)
		}
	}
	m.SetHeader(header)
	m.SetNodes(maps.All(nodes))
	return m
}

// appended joins two lists of one name, such as those of constructors, as a linker does. Otherwise it returns the second global.
func appended(first, second *ir.Global) *ir.Global {
	if first == nil || first.Linkage() != "appending" || first.Init() == nil || second.Init() == nil || first.ValueType().Elem() != second.ValueType().Elem() {
		return second
	}
	entries := slices.Concat(first.Init().Args(), second.Init().Args())
	t := ir.ArrayType(uint64(len(entries)), first.ValueType().Elem())
	pointer := first.Ref().Type()
	if pointer.Elem() != nil {
		pointer = ir.PointerType(t, pointer.AddrSpace())
	}
	joined := ir.NewGlobal(first.Kind(), ir.GlobalRef(first.Name(), pointer), t, ir.NewConst(ir.OpAggregate, t, entries...))
	joined.SetKeywords(first.Keywords())
	return joined
}

// withNodesIn adds the numbered metadata of a module to that of others, and returns the module with the new numbers.
func withNodesIn(all map[uint32]*ir.Node, m *ir.Module) *ir.Module {
	numbers := map[uint32]uint32{}
	for id := range m.Nodes() {
		numbers[id] = uint32(len(all) + len(numbers))
	}
	if len(numbers) == 0 {
		return m
	}
	renumber := func(meta ir.Meta) ir.Meta {
		if meta.Kind() != ir.MetaRef {
			return meta
		}
		return ir.RefMeta(numbers[meta.Ref()]).WithKey(meta.Key())
	}
	for id, node := range m.Nodes() {
		all[numbers[id]] = node.Map(renumber)
	}
	m = m.Clone()
	for _, g := range m.Globals() {
		copied := g.WithInit(g.Init())
		copied.SetAttachments(g.Attachments().Map(renumber))
		m.PutGlobal(copied)
	}
	for _, f := range m.Funcs() {
		f.SetAttachments(f.Attachments().Map(renumber))
		for v := range f.Instrs() {
			v.SetAttachments(v.Attachments().Map(renumber))
			for i, arg := range v.Args() {
				if arg.Op() == ir.OpMeta {
					v.SetArg(i, ir.MetaOperand(arg.Meta().Map(renumber)))
				}
			}
		}
	}
	return m
}
