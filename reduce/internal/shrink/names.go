package shrink

import (
	"slices"
	"strconv"

	"github.com/irsift/irsift/compiler/ir"
)

// counter hands out a stem, then the stem with numbers.
type counter map[string]int

func (c counter) next(stem string) string {
	if c[stem]++; c[stem] == 1 {
		return stem
	}
	return stem + strconv.Itoa(c[stem]-1)
}

// letter hands out single letters, then the first of them with numbers.
func (c counter) letter(letters string) string {
	if c[letters]++; c[letters] <= len(letters) {
		return letters[c[letters]-1 : c[letters]]
	}
	return letters[:1] + strconv.Itoa(c[letters]-len(letters))
}

var localNames = perName(func(s *State) []string { return ifSo(s.module().NumInstrs() > 0) }, func(e *edit, _ map[string]bool) {
	before, labels := e.c.With(e.m.Clone()), map[[2]string]string{}
	for _, f := range e.m.Funcs() {
		f = e.m.Edit(f.Name())
		names := counter{}
		for _, param := range f.Params() {
			if param.SetName(""); !f.IsDecl() {
				param.SetName(names.letter("abcdefgh"))
			}
		}
		for _, block := range f.Blocks() {
			old := block.Name()
			block.SetName(names.next("bb"))
			labels[[2]string{f.Name(), old}] = block.Name()
			for _, v := range block.Instrs() {
				if v.Type() != ir.Void {
					v.SetName(names.letter("ijklmnopqrstuvwxyz"))
				}
			}
		}
		if !f.IsDecl() && !anyInstr(f, func(v *ir.Value) bool { return v.Op() == ir.OpPhi }) {
			f.Entry().SetName("")
		}
	}
	e.mapConstants(func(c *ir.Value) *ir.Value {
		if c.Op() != ir.OpBlockAddress {
			return c
		}
		now := ir.NewConst(c.Op(), c.Type(), c.Args()...)
		now.SetText(labels[[2]string{c.Arg(0).Name(), c.Text()}])
		return now
	})
	e.c = before.Renamed(e.m, e.c.Entry)
}).named("names")

var symbolNames = perName(func(s *State) (names []string) {
	for symbol := range s.module().Symbols() {
		f := s.module().Func(symbol.Name())
		// A run needs the names of the C library, and of main unless it has an entry.
		needed := s.executed && f != nil && (f.IsDecl() || f.Name() == "main" && s.Case.Entry == "")
		if name := symbol.Name(); !ir.IsIntrinsic(name) && !needed && (len(name) > 1 || ir.IsUnnamed(name)) {
			names = append(names, name)
		}
	}
	return names
}, (*edit).rename).named("names")

// mainName finds out whether the test needs a program, or only its code.
var mainName = perName(func(s *State) []string {
	if s.IsProgram() && !s.executed {
		return []string{"main"}
	}
	return nil
}, (*edit).rename).named("names")

func (e *edit) rename(doomed map[string]bool) {
	names, refs := counter{}, map[string]*ir.Value{}
	for _, s := range slices.Collect(e.m.Symbols()) {
		stem, name := "g", s.Name()
		if s.Kind() == ir.GlobalFunc {
			stem = "f"
		}
		for doomed[s.Name()] && e.m.Symbol(name) != nil {
			name = names.next(stem)
		}
		refs[s.Name()] = ir.GlobalRef(name, s.Ref().Type())
	}
	e.replaceSymbols(refs)
	kept := map[string]bool{}
	for old, ref := range refs {
		e.symbol(old)
		kept[ref.Name()] = e.kept[old]
	}
	for s := range e.m.Symbols() {
		s.SetRef(refs[s.Name()])
	}
	e.m.SetGlobals(e.m.Globals())
	e.m.SetFuncs(e.m.Funcs())
	if e.kept = kept; refs[e.c.Entry] != nil {
		e.c = e.c.With(e.m)
		e.c.Entry = refs[e.c.Entry].Name()
	}
}

// nodeNumbers counts the metadata from zero again.
var nodeNumbers = perName(func(s *State) []string {
	next := uint32(0)
	for id := range s.module().Nodes() {
		if next++; id >= next {
			return ifSo(true)
		}
	}
	return nil
}, func(e *edit, _ map[string]bool) {
	numbers := map[uint32]uint32{}
	for id := range e.m.Nodes() {
		numbers[id] = uint32(len(numbers))
	}
	renumber := func(m ir.Meta) ir.Meta {
		if m.Kind() == ir.MetaRef {
			return ir.RefMeta(numbers[m.Ref()])
		}
		return m
	}
	e.m.SetNodes(func(yield func(uint32, *ir.Node) bool) {
		for id, n := range e.m.Nodes() {
			if !yield(numbers[id], n.Map(renumber)) {
				return
			}
		}
	})
	e.header(func(h *ir.Header) {
		h.Named = slices.Clone(h.Named)
		for i := range h.Named {
			h.Named[i].Nodes = h.Named[i].Nodes.Map(renumber)
		}
	})
	for _, s := range slices.Collect(e.m.Symbols()) {
		e.symbol(s.Name()).SetAttachments(s.Attachments().Map(renumber))
	}
	for _, f := range e.m.Funcs() {
		for v := range f.Instrs() {
			v.SetAttachments(v.Attachments().Map(renumber))
			for i, arg := range v.Args() {
				if arg.Op() == ir.OpMeta {
					v.SetArg(i, ir.MetaOperand(arg.Meta().Map(renumber)))
				}
			}
		}
	}
}).named("names")
