package shrink

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/irsift/irsift/compiler/ir"
)

const debugVersionFlag, definitionFlag = "Debug Info Version", "DISPFlagDefinition"

var debugKinds = []string{"dbg", "DIAssignID", "heapallocsite"}

func isDebugRecord(v *ir.Value) bool {
	return v.Op() == ir.OpDebug || v.Op() == ir.OpCall && strings.HasPrefix(v.Callee(), "llvm.dbg.")
}

func hasDebugInfo(m *ir.Module) bool {
	return slices.ContainsFunc(m.Header().Named, func(n ir.NamedMeta) bool { return n.Name == "llvm.dbg.cu" }) ||
		slices.ContainsFunc(m.Funcs(), func(f *ir.Func) bool { return anyInstr(f, isDebugRecord) })
}

func (e *edit) dropAttachments(kinds ...string) {
	for _, s := range slices.Collect(e.m.Symbols()) {
		e.symbol(s.Name()).SetAttachments(s.Attachments().Without(kinds...))
	}
	for _, f := range e.m.Funcs() {
		for v := range f.Instrs() {
			v.SetAttachments(v.Attachments().Without(kinds...))
		}
	}
}

var debugInfo = perName(func(s *State) []string { return ifSo(hasDebugInfo(s.module())) }, func(e *edit, _ map[string]bool) {
	e.dropAttachments(debugKinds...)
	for _, f := range e.m.Funcs() {
		for _, block := range f.Blocks() {
			block.RemoveIf(isDebugRecord)
		}
	}
	e.mapNodes(func(n *ir.Node) *ir.Node { // loops carry locations
		if n.Name() != "" {
			return n
		}
		return n.WithFields(keepIf(n.Fields(), func(m ir.Meta) bool { return e.m.Node(m) == nil || e.m.Node(m).Name() != "DILocation" }))
	})
	e.header(func(h *ir.Header) {
		h.Named = keepIf(h.Named, func(n ir.NamedMeta) bool { return n.Name != "llvm.dbg.cu" })
	})
}).named("strip-debug-info")

// attachments drops a kind of metadata wherever it is attached.
var attachments = perName(func(s *State) (kinds []string) {
	add := func(list ir.Metas) {
		for _, m := range list {
			if m.Key() != "dbg" {
				kinds = append(kinds, m.Key())
			}
		}
	}
	for symbol := range s.module().Symbols() {
		add(symbol.Attachments())
	}
	for _, f := range s.module().Funcs() {
		for v := range f.Instrs() {
			add(v.Attachments())
		}
	}
	return kinds
}, func(e *edit, kinds map[string]bool) {
	e.dropAttachments(slices.Collect(maps.Keys(kinds))...)
}).named("metadata")

var locations = perInstr(func(v *ir.Value) bool { return len(location(v)) > 0 && !isDebugRecord(v) }, func(_ *body, v *ir.Value) {
	v.SetAttachments(v.Attachments().Without("dbg"))
}).named("metadata")

// entryKey names an entry of named metadata by its number, or else by its place.
func entryKey(list ir.NamedMeta, i int) string {
	if m := list.Nodes[i]; m.Kind() == ir.MetaRef {
		return list.Name + " !" + strconv.Itoa(int(m.Ref()))
	}
	return list.Name + " " + strconv.Itoa(i)
}

var namedMetadata = perName(func(s *State) (keys []string) {
	debug := hasDebugInfo(s.module())
	for _, list := range s.module().Header().Named {
		for i, m := range list.Nodes {
			fields := s.module().Node(m).Fields()
			isVersion := len(fields) > 1 && fields[1].Text() == debugVersionFlag
			if !debug || !isVersion && (list.Name != "llvm.dbg.cu" || len(list.Nodes) > 1) {
				keys = append(keys, entryKey(list, i))
			}
		}
		if len(list.Nodes) == 0 {
			keys = append(keys, list.Name)
		}
	}
	return keys
}, func(e *edit, doomed map[string]bool) {
	e.header(func(h *ir.Header) {
		var lists []ir.NamedMeta
		for _, list := range h.Named {
			var nodes ir.Metas
			for i, m := range list.Nodes {
				if !doomed[entryKey(list, i)] {
					nodes = append(nodes, m)
				}
			}
			if list.Nodes = nodes; nodes != nil {
				lists = append(lists, list)
			}
		}
		h.Named = lists
	})
}).named("named-metadata")

// essentialFields are what LLVM needs to take debug info for valid and to use it.
var essentialFields = map[string][]string{
	"DICompileUnit":  {"language", "sourceLanguageName", "file", "emissionKind"},
	"DISubprogram":   {"unit", "spFlags", "isDefinition"},
	"DIFile":         {"filename", "directory"},
	"DILocation":     {"scope", "inlinedAt"},
	"DILexicalBlock": {"scope"}, "DILexicalBlockFile": {"scope", "discriminator"}, "DILocalVariable": {"scope"},
	"DILabel": {"scope", "name", "file", "line"}, "DINamespace": {"scope"}, "DISubroutineType": {"types"},
	"DIDerivedType": {"tag", "baseType"}, "DICompositeType": {"tag"}, "DIEnumerator": {"name", "value"},
	"DIGlobalVariableExpression": {"var", "expr"}, "DIGlobalVariable": {"name", "type"}, "DIImportedEntity": {"tag", "scope"},
	"DITemplateTypeParameter": {"type"}, "DITemplateValueParameter": {"value"}, "DISubrange": {"count"},
}

// debugFields drops a field from all nodes of a kind, or empties it if it must stay.
var debugFields = perName(func(s *State) (keys []string) {
	for _, n := range s.module().Nodes() {
		for _, field := range n.Fields() {
			canEmpty := field.Kind() == ir.MetaQuoted && len(field.Text()) > 1 || field.Key() == "types" && field.Kind() != ir.MetaNull ||
				field.Key() == "spFlags" && field.Text() != definitionFlag && n.IsDistinct()
			if field.Key() != "" && (canEmpty || !slices.Contains(essentialFields[n.Name()], field.Key())) {
				keys = append(keys, field.Key()+" "+n.Name())
			}
		}
	}
	slices.Sort(keys)
	return keys
}, func(e *edit, doomed map[string]bool) {
	e.mapNodes(func(n *ir.Node) *ir.Node {
		var fields ir.Metas
		for _, field := range n.Fields() {
			key := field.Key()
			switch lostFile := key == "line" && doomed["file "+n.Name()] && n.Name() == "DISubprogram"; {
			case key == "column" && doomed["line "+n.Name()]:
			case !doomed[key+" "+n.Name()] && !lostFile, key == "spFlags" && !strings.Contains(field.Text(), definitionFlag):
				fields = append(fields, field)
			case key == "spFlags":
				fields = append(fields, ir.TextMeta(field.Kind(), definitionFlag).WithKey(key))
			case key == "types":
				fields = append(fields, ir.Meta{}.WithKey(key))
			case slices.Contains(essentialFields[n.Name()], key):
				fields = append(fields, ir.TextMeta(ir.MetaQuoted, key[:1]).WithKey(key))
			}
		}
		return n.WithFields(fields)
	})
}).named("di-metadata")

// debugScopes puts every location and variable straight in its function's subprogram.
var debugScopes = perName(func(s *State) []string { return ifSo(hasDebugInfo(s.module())) }, func(e *edit, _ map[string]bool) {
	scopes := map[*ir.Node]ir.Meta{}
	for _, f := range e.m.Funcs() {
		sub := f.Attachments().Get("dbg")
		claim := func(m ir.Meta) {
			if n := e.m.Node(m); n != nil && sub.Kind() == ir.MetaRef && n.Fields().Get("scope").Kind() == ir.MetaRef {
				scopes[n] = sub
			}
		}
		for v := range f.Instrs() {
			claim(v.Attachments().Get("dbg"))
			for _, arg := range v.Args() {
				claim(arg.Meta())
			}
		}
	}
	e.mapNodes(func(n *ir.Node) *ir.Node {
		if sub, ok := scopes[n]; ok {
			return n.WithFields(append(n.Fields().Without("scope", "inlinedAt", "arg"), sub.WithKey("scope")))
		}
		return n
	})
}).named("di-metadata")

// expressions makes a debug record describe its value as it is.
var expressions = perChoice(func(_ *State, v *ir.Value) (ways []int) {
	for i, arg := range v.Args() {
		if n := arg.Meta().Inline(); isDebugRecord(v) && n != nil && n.Name() == "DIExpression" && len(n.Fields()) > 0 {
			ways = append(ways, i)
		}
	}
	return ways
}, func(_ *body, v *ir.Value, i int) {
	v.SetArg(i, ir.MetaOperand(ir.InlineMeta(v.Arg(i).Meta().Inline().WithFields(nil))))
}).named("di-metadata")
