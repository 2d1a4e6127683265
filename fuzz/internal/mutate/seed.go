// Package mutate changes programs that it did not write, and splices them.
package mutate

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/irsift/irsift/compiler/ir"
	"github.com/irsift/irsift/compiler/ir/text"
	"github.com/irsift/irsift/compiler/ir/verify"
)

// Mark starts each name that a seed defines, so that to replace it gives a copy
// that shares no names with the next. The seed's function is Mark+"f".
const Mark = "seed$."

// mostInstrs keeps a seed about the size of a generated program.
const mostInstrs = 400

// Extract returns a function of a module, with all that it needs, as the text of a
// module with no debug information, layout or triple. It is "" if the function cannot stand alone.
func Extract(from *ir.Module, f *ir.Func) string {
	e := extraction{from: from, to: new(ir.Module), names: map[string]string{}, nodes: map[uint32]*ir.Node{}, sound: true}
	e.to.SetHeader(ir.Header{TypedPointers: from.Header().TypedPointers})
	if e.add(f.Name()); !e.sound || e.to.NumInstrs() > mostInstrs {
		return ""
	}
	e.to.Func(f.Name()).SetLinkage("")
	e.to.SetNodes(maps.All(e.nodes))
	seed := e.rename(text.Print(e.to))
	for ; len(e.types) > 0; e.types = e.types[1:] { // their bodies may name others
		seed = e.rename(fmt.Sprintf("%s = type %s\n", e.types[0], e.types[0].AppendBody(nil))) + seed
	}
	if m, err := (text.Source{Text: seed}).Parse(); err != nil || verify.Module(m) != nil {
		return ""
	}
	return seed
}

type extraction struct {
	from, to *ir.Module
	names    map[string]string // new ones, by the old with their sigils
	types    []*ir.Type        // that are yet to be defined
	nodes    map[uint32]*ir.Node
	sound    bool
}

func spell(name string) string { return string(ir.AppendName([]byte("@"), name)) }

func (e *extraction) add(name string) {
	spelled := spell(name)
	if _, seen := e.names[spelled]; seen || !e.sound {
		return
	}
	f, g := e.from.Func(name), e.from.Global(name)
	switch e.names[spelled] = spelled; {
	case len(e.names) > mostInstrs || f == nil && (g == nil || g.Kind() > ir.GlobalConstant) || ir.IsUnnamed(name):
		e.sound = false
		return
	case len(e.names) == 1:
		e.names[spelled] = "@" + Mark + "f"
	case f == nil || !f.IsDecl():
		e.names[spelled] = fmt.Sprint("@", Mark, "s", len(e.names))
	}
	if f != nil {
		e.addFunc(f.Clone())
		return
	}
	g = g.WithInit(g.Init())
	strip(&g.Symbol)
	if e.to.PutGlobal(g); g.Init() != nil {
		e.follow(g.Init())
	}
}

// strip removes what ties a symbol to its module or its machine.
func strip(s *ir.Symbol) {
	s.SetAttachments(nil)
	s.SetOptions(slices.DeleteFunc(slices.Clone(s.Options()), func(a ir.Attr) bool { return a.Name != "align" }))
	attrs := s.CallAttrs()
	attrs.Func = slices.DeleteFunc(slices.Clone(attrs.Func), func(a ir.Attr) bool {
		return slices.Contains([]string{"target-cpu", "target-features", "tune-cpu", "optnone"}, a.Name)
	})
	s.SetCallAttrs(attrs)
}

func (e *extraction) addFunc(f *ir.Func) {
	strip(&f.Symbol)
	e.to.PutFunc(f)
	for _, b := range f.Blocks() {
		b.RemoveIf(func(v *ir.Value) bool { return v.Op() == ir.OpDebug || strings.HasPrefix(v.Intrinsic(), "dbg.") })
	}
	for _, data := range f.Data() {
		e.follow(data.Value)
	}
	for v := range f.Instrs() {
		v.SetAttachments(e.keptAttachments(v.Attachments()))
		if v.Intrinsic() != "" && e.from.Func(v.Callee()) == nil { // as LLVM 21 allows, and older ones do not
			e.names[spell(v.Callee())] = spell(v.Callee())
			e.to.PutFunc(ir.NewFunc(v.Arg(0), v.ElemType()))
		}
		for _, arg := range v.Args() {
			e.follow(arg)
		}
	}
}

func (e *extraction) follow(v *ir.Value) {
	switch {
	case v.Op() == ir.OpGlobal:
		e.add(v.Name())
	case v.Op() == ir.OpMeta:
		e.keptMeta(v.Meta())
	case v.Op() == ir.OpAsm || v.Op() == ir.OpBlockAddress:
		e.sound = false
	case v.IsConst():
		for _, arg := range v.Args() {
			e.follow(arg)
		}
	}
}

// rename also notes each named type that it meets. A value that shares a type's
// name is renamed with it, which does no harm.
func (e *extraction) rename(module string) string {
	var renamed strings.Builder
	renamed.Grow(len(module))
	for module != "" {
		before, token, after := cutToken(module)
		renamed.WriteString(before)
		renamed.WriteString(e.newName(token))
		module = after
	}
	return renamed.String()
}

func (e *extraction) newName(token string) string {
	if now, known := e.names[token]; known {
		return now
	}
	if !strings.HasPrefix(token, "%") {
		return token
	}
	e.names[token] = token
	if i := slices.IndexFunc(e.from.Header().Types, func(t *ir.Type) bool { return t.String() == token }); i >= 0 {
		e.types = append(e.types, e.from.Header().Types[i])
		e.names[token] = fmt.Sprint("%", Mark, "t", i)
	}
	return e.names[token]
}

// cutToken cuts printed IR around its first name, with the sigil, or its first string, in which nothing is a name.
func cutToken(s string) (before, token, after string) {
	start := strings.IndexAny(s, `%@"`)
	if start < 0 {
		return s, "", ""
	}
	rest := s[start:]
	if rest[0] != '"' {
		rest = rest[1:]
	}
	if quoted, ok := strings.CutPrefix(rest, `"`); ok {
		_, after, _ = strings.Cut(quoted, `"`)
	} else {
		after = strings.TrimLeftFunc(rest, isInName)
	}
	return s[:start], s[start : len(s)-len(after)], after
}

func isInName(r rune) bool {
	return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' || strings.ContainsRune("-_$.", r)
}
