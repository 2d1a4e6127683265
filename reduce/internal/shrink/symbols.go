package shrink

import (
	"maps"
	"slices"

	"github.com/irsift/irsift/compiler/ir"
)

var functionBodies = reduction{
	names: []string{"function-bodies", "functions"},
	list: func(s *State) (offers []offer) {
		for _, f := range s.module().Funcs() {
			if !f.IsDecl() && (!s.executed || f.Name() != s.Case.Entry) {
				offers = append(offers, offer{Item: item{Name: f.Name()}, Weight: f.NumValues()})
			}
		}
		return offers
	},
	apply: func(e *edit, items []item) { e.dropBodies(nameSet(items)) },
}

// globalsAlone tries the module with no code, as its data or metadata may be what fails.
var globalsAlone = perName(func(s *State) []string {
	h := s.module().Header()
	return ifSo(len(s.module().Globals())+len(h.Asm) > 0 || h.Named != nil && !hasDebugInfo(s.module()) || s.module().NumInstrs() <= 1)
}, func(e *edit, _ map[string]bool) {
	all := map[string]bool{}
	for s := range e.m.Symbols() {
		all[s.Name()], e.kept[s.Name()] = s.Kind() == ir.GlobalFunc, s.Kind() != ir.GlobalFunc
	}
	e.dropBodies(all)
}).named("function-bodies").only(false)

// otherFunctions leaves only the function that the failure named.
func otherFunctions(suspect string) reduction {
	r := functionBodies
	r.list = func(s *State) []offer {
		if s.module().Func(suspect) == nil {
			return nil
		}
		return keepIf(functionBodies.list(s), func(o offer) bool { return o.Name != suspect })
	}
	return r.whole()
}

func (e *edit) dropBodies(names map[string]bool) {
	for _, f := range e.m.Funcs() {
		if !names[f.Name()] || f.IsDecl() {
			continue
		}
		decl, attrs := ir.NewFunc(f.Ref(), f.ValueType()), f.CallAttrs()
		attrs.Func = attrs.Func.Without("jumptable")
		decl.SetCallAttrs(attrs)
		e.m.PutFunc(decl)
	}
	e.dropAliases(func(g *ir.Global) bool { return names[baseOf(g.Init()).Name()] })
	e.mapConstants(func(c *ir.Value) *ir.Value {
		if c.Op() == ir.OpBlockAddress && names[c.Arg(0).Name()] {
			return ir.Zero(c.Type())
		}
		return c
	})
	if e.from.executed { // a call of a declaration cannot be run
		calls := perInstr(func(v *ir.Value) bool { return v.Op() == ir.OpCall && names[v.Callee()] }, (*body).remove)
		calls.whole().apply(e, nil)
	}
}

func baseOf(c *ir.Value) *ir.Value {
	for len(c.Args()) > 0 {
		c = c.Arg(0)
	}
	return c
}

// dropAliases makes declarations of the aliases and ifuncs that are doomed.
func (e *edit) dropAliases(doomed func(*ir.Global) bool) {
	e.m.SetGlobals(keepIf(e.m.Globals(), func(g *ir.Global) bool {
		if g.Kind() < ir.GlobalAlias || g.ValueType().Kind() != ir.KindFunc || !doomed(g) {
			return true
		}
		e.m.PutFunc(ir.NewFunc(g.Ref(), g.ValueType()))
		return false
	}))
	for _, g := range e.m.Globals() {
		if g.Kind() >= ir.GlobalAlias && doomed(g) {
			e.m.PutGlobal(ir.NewGlobal(ir.GlobalVariable, g.Ref(), g.ValueType(), nil))
		}
	}
}

var aliases = perName(func(s *State) (names []string) {
	for _, g := range s.module().Globals() {
		if g.Kind() >= ir.GlobalAlias {
			names = append(names, g.Name())
		}
	}
	return names
}, func(e *edit, names map[string]bool) {
	targets := map[string]*ir.Value{}
	for _, g := range e.m.Globals() {
		if names[g.Name()] && g.Kind() == ir.GlobalAlias {
			targets[g.Name()] = g.Init()
		}
	}
	e.replaceSymbols(targets)
	e.dropAliases(func(g *ir.Global) bool { return names[g.Name()] })
}).named("aliases", "ifuncs")

var unusedSymbols = perName(func(s *State) []string {
	return keepIf(slices.Sorted(maps.Keys(s.kept)), func(name string) bool { return s.kept[name] })
}, func(e *edit, names map[string]bool) {
	maps.DeleteFunc(e.kept, func(name string, _ bool) bool { return names[name] })
}).named("global-variables", "special-globals", "functions")

// linkages makes definitions external, so that no pass deletes them as unused.
var linkages = perSymbol(func(_ *State, s *ir.Symbol) []string {
	return ifSo(!ir.IsIntrinsic(s.Name()) && len(s.Keywords().Without("external"))+len(s.Options().Without("align")) > 0)
}, func(e *edit, name, _ string) {
	s := e.symbol(name)
	s.SetKeywords(nil)
	s.SetOptions(keepIf(s.Options(), func(a ir.Attr) bool { return a.Name == "align" }))
}).named("global-values", "global-objects")

var symbolKeywords = perSymbol(func(_ *State, s *ir.Symbol) (parts []string) {
	for _, a := range slices.Concat(s.Keywords().Without("external"), s.Options()) {
		parts = append(parts, a.Name)
	}
	return parts
}, func(e *edit, name, part string) {
	s := e.symbol(name)
	s.SetKeywords(s.Keywords().Without(part))
	s.SetOptions(s.Options().Without(part))
}).named("global-values", "global-objects")

var initialisers = perSymbol(func(s *State, symbol *ir.Symbol) []string {
	g := s.module().Global(symbol.Name())
	return ifSo(g != nil && g.Kind() < ir.GlobalAlias && g.Init() != nil && !ir.IsIntrinsic(g.Name()))
}, func(e *edit, name, _ string) {
	g := e.m.Global(name)
	if e.from.executed {
		e.m.PutGlobal(g.WithInit(ir.Zero(g.ValueType())))
		return
	}
	e.m.PutGlobal(ir.NewGlobal(ir.GlobalVariable, g.Ref(), g.ValueType(), nil))
}).named("global-initializers")

// globalsToNull replaces the uses of variables and declarations.
var globalsToNull = perName(func(s *State) (names []string) {
	for symbol := range s.module().Symbols() {
		if f := s.module().Func(symbol.Name()); !ir.IsIntrinsic(symbol.Name()) && (f == nil || f.IsDecl()) {
			names = append(names, symbol.Name())
		}
	}
	return names
}, func(e *edit, names map[string]bool) {
	nulls := map[string]*ir.Value{}
	for s := range e.m.Symbols() {
		if names[s.Name()] {
			nulls[s.Name()] = ir.Zero(s.Ref().Type())
		}
	}
	e.replaceSymbols(nulls)
}).named("global-variables", "functions").only(false)

var functionData = perSymbol(func(s *State, symbol *ir.Symbol) (parts []string) {
	if f := s.module().Func(symbol.Name()); f != nil {
		for _, data := range f.Data() {
			if data.Keyword != "personality" || !anyInstr(f, func(v *ir.Value) bool { return v.Op().IsPad() || v.Op() == ir.OpResume }) {
				parts = append(parts, data.Keyword)
			}
		}
	}
	return parts
}, func(e *edit, name, part string) {
	f := e.m.Edit(name)
	f.SetData(keepIf(f.Data(), func(data ir.FuncData) bool { return data.Keyword != part }))
}).named("function-data")

// noMachine is the step between a triple and none. A backend that needed the triple refuses
// it, where with none it would take its default, and might fail there in another way.
const noMachine = "unknown"

var moduleData = perName(func(s *State) (parts []string) {
	h := s.module().Header()
	for part, present := range map[string]bool{"source": h.SourceFile != nil, "asm": h.Asm != nil, "triple": h.Triple != "", "layout": h.Layout != nil} {
		if present {
			parts = append(parts, part)
		}
	}
	slices.Sort(parts)
	return parts
}, func(e *edit, parts map[string]bool) {
	e.header(func(h *ir.Header) {
		if parts["source"] {
			h.SourceFile = nil
		}
		if parts["asm"] {
			h.Asm = nil
		}
		if parts["triple"] && h.Triple == noMachine {
			h.Triple = ""
		} else if parts["triple"] {
			h.Triple = noMachine
		}
		if parts["layout"] {
			h.Layout = nil
		}
	})
}).named("module-data")
