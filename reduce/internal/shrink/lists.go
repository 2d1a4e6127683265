package shrink

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/irsift/irsift/compiler/ir"
	"github.com/irsift/irsift/compiler/ir/text"
)

// This file cuts members out of lists, wherever in them they stand. An item names a member by what it is, since its place changes.

// memberKeys tells equal members apart by counting them from the end.
func memberKeys(n int, describe func(i int) string) []string {
	keys, seen := make([]string, n), map[string]int{}
	for i := n - 1; i >= 0; i-- {
		key := describe(i)
		seen[key]++
		keys[i] = key + "#" + strconv.Itoa(seen[key])
	}
	return keys
}

func metaKeys(fields ir.Metas) []string {
	return memberKeys(len(fields), func(i int) string {
		if c := fields[i].Const(); c != nil {
			return text.Constant(c)
		}
		return strconv.Itoa(int(fields[i].Ref())) + fields[i].Text()
	})
}

func without[T any](list []T, keys []string, doomed map[string]bool) (kept []T) {
	for i, member := range list {
		if !doomed[keys[i]] {
			kept = append(kept, member)
		}
	}
	return kept
}

func textsBy[K comparable](items []item, key func(item) K) map[K]map[string]bool {
	texts := map[K]map[string]bool{}
	for _, it := range items {
		if texts[key(it)] == nil {
			texts[key(it)] = map[string]bool{}
		}
		texts[key(it)][it.Text] = true
	}
	return texts
}

// freeTuples returns those whose members LLVM gives no fixed places: all but what the metadata of its own kinds leads to.
func freeTuples(m *ir.Module) map[uint32]*ir.Node {
	fixed := newReachable(m)
	note := func(list ir.Metas) {
		fixed.metas(keepIf(list, func(attached ir.Meta) bool { return slices.Contains(shapedKinds, attached.Key()) }))
	}
	for s := range m.Symbols() {
		note(s.Attachments())
	}
	for _, f := range m.Funcs() {
		for v := range f.Instrs() {
			note(v.Attachments())
			if v.Intrinsic() != "" && !isDebugRecord(v) {
				for _, arg := range v.Args() {
					fixed.value(arg)
				}
			}
		}
	}
	for _, list := range m.Header().Named {
		if list.Name != "llvm.dbg.cu" && slices.ContainsFunc([]string{"llvm.", "dx.", "hlsl."}, func(prefix string) bool { return strings.HasPrefix(list.Name, prefix) }) {
			fixed.metas(list.Nodes)
		}
	}
	for ; len(fixed.newNodes) > 0; fixed.newNodes = fixed.newNodes[1:] {
		if n := fixed.newNodes[0]; n.Name() == "" {
			fixed.metas(n.Fields())
		}
	}
	free := map[uint32]*ir.Node{}
	for id, n := range m.Nodes() {
		if n.Name() == "" && !fixed.nodes[id] {
			free[id] = n
		}
	}
	return free
}

// shapedKinds are the attachments whose nodes LLVM's verifier looks into.
var shapedKinds = strings.Fields(`tbaa tbaa.struct prof range fpmath align dereferenceable dereferenceable_or_null nofpclass noalias.addrspace
	alias.scope noalias llvm.access.group annotation type associated absolute_symbol callback callees callee_type memprof callsite mmra kcfi_type
	captures alloc_token func_sanitize pcsections implicit.ref`)

// tupleMembers drops any member of a tuple, such as one of a subprogram's retained nodes.
var tupleMembers = reduction{
	names: []string{"distinct-metadata", "di-metadata"},
	list: func(s *State) (offers []offer) {
		free := freeTuples(s.module())
		for id, n := range s.module().Nodes() {
			for i, key := range metaKeys(n.Fields()) {
				// A loop's node starts with itself, and a subroutine's types with its result.
				if free[id] != nil && (i > 0 || len(n.Fields()) > 1 || n.Fields()[0].Kind() != ir.MetaNull) {
					offers = append(offers, offer{Item: item{A: int(id), Text: key}})
				}
			}
		}
		return offers
	},
	apply: func(e *edit, items []item) {
		doomed := textsBy(items, func(it item) uint32 { return uint32(it.A) })
		e.m.SetNodes(func(yield func(uint32, *ir.Node) bool) {
			for id, n := range e.m.Nodes() {
				if doomed[id] != nil {
					n = n.WithFields(without(n.Fields(), metaKeys(n.Fields()), doomed[id]))
				}
				if !yield(id, n) {
					return
				}
			}
		})
	},
}

// tupleLinks lets a tuple take the members of the one tuple that it holds.
var tupleLinks = reduction{
	names: []string{"distinct-metadata"},
	list: func(s *State) (offers []offer) {
		free := freeTuples(s.module())
		for id, n := range s.module().Nodes() {
			if fields := n.Fields(); free[id] != nil && len(fields) == 1 && fields[0].Kind() == ir.MetaRef && free[fields[0].Ref()] != nil {
				offers = append(offers, offer{Item: item{A: int(id)}})
			}
		}
		return offers
	},
	apply: func(e *edit, items []item) {
		inner := map[*ir.Node]*ir.Node{}
		for _, it := range items {
			if n := e.m.Node(ir.RefMeta(uint32(it.A))); len(n.Fields()) == 1 {
				inner[n] = e.m.Node(n.Fields()[0])
			}
		}
		e.mapNodes(func(n *ir.Node) *ir.Node {
			for range len(inner) {
				n = cmp.Or(inner[n], n)
			}
			return n
		})
	},
}

// tableOf returns a variable's members, if it is an array or a struct whose type may change.
func tableOf(s *State, g *ir.Global) []*ir.Value {
	if g == nil || s.executed && !ir.IsIntrinsic(g.Name()) || g.Kind() >= ir.GlobalAlias || g.Init() == nil || g.ValueType().IsVector() ||
		g.Init().Op() != ir.OpAggregate && g.Init().Op() != ir.OpString {
		return nil
	}
	members := make([]*ir.Value, g.ValueType().Len())
	for i := range members {
		members[i] = g.Init().Member(i)
	}
	return members
}

func tableKeys(members []*ir.Value) []string {
	return memberKeys(len(members), func(i int) string { return text.Constant(members[i]) })
}

// putTable gives a variable a first value of another type.
func (e *edit) putTable(g *ir.Global, init *ir.Value) {
	now := ir.NewGlobal(g.Kind(), ir.GlobalRef(g.Name(), e.m.PointerTo(init.Type(), g.Ref().Type().AddrSpace())), init.Type(), init)
	now.SetKeywords(g.Keywords())
	now.SetOptions(g.Options())
	now.SetAttachments(g.Attachments())
	e.m.PutGlobal(now)
	if e.m.Header().TypedPointers {
		e.replaceSymbols(map[string]*ir.Value{g.Name(): now.Ref()})
	}
}

// tableMembers drops any row of a table, such as a member of @llvm.used.
var tableMembers = reduction{
	names: []string{"global-initializers", "special-globals"},
	list: func(s *State) (offers []offer) {
		for _, g := range s.module().Globals() {
			if members := tableOf(s, g); len(members) > 1 {
				for _, key := range tableKeys(members) {
					offers = append(offers, offer{Item: item{Name: g.Name(), Text: key}})
				}
			}
		}
		return offers
	},
	apply: func(e *edit, items []item) {
		doomed := textsBy(items, func(it item) string { return it.Name })
		for _, g := range e.m.Globals() {
			members := tableOf(e.from, g)
			if doomed[g.Name()] == nil || members == nil {
				continue
			}
			members = without(members, tableKeys(members), doomed[g.Name()])
			fields := make([]*ir.Type, len(members))
			for i, member := range members {
				fields[i] = member.Type()
			}
			t := ir.StructType(fields, g.ValueType().IsPacked())
			if g.ValueType().Kind() == ir.KindArray {
				t = ir.ArrayType(uint64(len(members)), g.ValueType().Elem())
			}
			e.putTable(g, ir.NewConst(ir.OpAggregate, t, members...))
		}
	},
}

// onlyMembers makes a table of one row that row.
var onlyMembers = perSymbol(func(s *State, symbol *ir.Symbol) []string {
	return ifSo(len(tableOf(s, s.module().Global(symbol.Name()))) == 1 && !ir.IsIntrinsic(symbol.Name()))
}, func(e *edit, name, _ string) {
	if g := e.m.Global(name); len(tableOf(e.from, g)) == 1 {
		e.putTable(g, g.Init().Member(0))
	}
}).named("global-initializers")
