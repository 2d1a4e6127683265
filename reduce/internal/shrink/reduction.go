package shrink

import (
	"maps"
	"slices"

	"github.com/irsift/irsift/compiler/ir"
	"github.com/irsift/irsift/reduce/internal/search"
)

type (
	item  = search.Item
	offer = search.Offer
)

// reduction lists what it could remove from a state, and removes any of it.
type reduction struct {
	names []string // its own, then those of the llvm-reduce passes whose work it does
	list  func(*State) []offer
	apply func(*edit, []item)
}

func (r reduction) named(names ...string) reduction {
	r.names = names
	return r
}

// whole makes all of a reduction's items into one.
func (r reduction) whole() reduction {
	return reduction{r.names, func(s *State) []offer {
		return make([]offer, min(len(r.list(s)), 1))
	}, func(e *edit, _ []item) {
		var items []item
		for _, o := range r.list(&State{Case: e.c, settings: e.from.settings, kept: e.kept, observed: e.from.observed}) {
			items = append(items, o.Item)
		}
		r.apply(e, items)
	}}
}

// only limits a reduction to cases that are executed, or to those that are not.
func (r reduction) only(executed bool) reduction {
	list := r.list
	r.list = func(s *State) []offer {
		if s.executed != executed {
			return nil
		}
		return list(s)
	}
	return r
}

// inBodies builds a reduction of function bodies. Its items name their function.
func inBodies(list func(s *State, f *ir.Func, add func(a, b int)), apply func(*body, []item)) reduction {
	return reduction{list: func(s *State) (offers []offer) {
		for _, f := range s.module().Funcs() {
			if !f.IsDecl() {
				list(s, f, func(a, b int) { offers = append(offers, offer{Item: item{Name: f.Name(), A: a, B: b}}) })
			}
		}
		return offers
	}, apply: func(e *edit, items []item) {
		byFunc := map[string][]item{}
		for _, it := range items {
			byFunc[it.Name] = append(byFunc[it.Name], it)
		}
		for _, name := range slices.Sorted(maps.Keys(byFunc)) {
			if f := e.m.Func(name); f != nil && !f.IsDecl() {
				b := e.body(name)
				apply(b, byFunc[name])
				b.finish()
			}
		}
	}}
}

// perChoice builds a reduction with an item for each way to change each instruction.
func perChoice(ways func(*State, *ir.Value) []int, change func(b *body, v *ir.Value, way int)) reduction {
	return inBodies(func(s *State, f *ir.Func, add func(a, b int)) {
		for v := range f.Instrs() {
			for _, way := range ways(s, v) {
				add(v.ID(), way)
			}
		}
	}, func(b *body, items []item) {
		for _, it := range items {
			if v := b.values[it.A]; v != nil && !b.isGone(v) {
				change(b, v, it.B)
			}
		}
	})
}

var oneWay = []int{0}

// perInstr builds a reduction with an item for each instruction that fits.
func perInstr(fits func(*ir.Value) bool, change func(*body, *ir.Value)) reduction {
	return perChoice(func(_ *State, v *ir.Value) []int {
		if fits(v) {
			return oneWay
		}
		return nil
	}, func(b *body, v *ir.Value, _ int) { change(b, v) })
}

// perSymbol builds a reduction with an item for each part of each global and function.
func perSymbol(parts func(*State, *ir.Symbol) []string, change func(e *edit, name, part string)) reduction {
	return reduction{list: func(s *State) (offers []offer) {
		for symbol := range s.module().Symbols() {
			for _, part := range parts(s, symbol) {
				offers = append(offers, offer{Item: item{Name: symbol.Name(), Text: part}})
			}
		}
		return offers
	}, apply: func(e *edit, items []item) {
		for _, it := range items {
			if e.m.Symbol(it.Name) != nil {
				change(e, it.Name, it.Text)
			}
		}
	}}
}

// perName builds a reduction whose items are texts.
func perName(list func(*State) []string, apply func(*edit, map[string]bool)) reduction {
	return reduction{list: func(s *State) (offers []offer) {
		seen := map[string]bool{}
		for _, name := range list(s) {
			if !seen[name] {
				seen[name], offers = true, append(offers, offer{Item: item{Name: name}})
			}
		}
		return offers
	}, apply: func(e *edit, items []item) { apply(e, nameSet(items)) }}
}

func nameSet(items []item) map[string]bool {
	names := map[string]bool{}
	for _, it := range items {
		names[it.Name] = true
	}
	return names
}

// ifSo returns one unnamed part, or none.
func ifSo(holds bool) []string {
	if holds {
		return []string{""}
	}
	return nil
}
