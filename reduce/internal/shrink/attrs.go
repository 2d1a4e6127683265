package shrink

import (
	"slices"
	"strings"

	"github.com/irsift/irsift/compiler/ir"
)

// eachCallAttrs visits the attributes of each symbol and call.
func eachCallAttrs(m *ir.Module, visit func(ir.CallAttrs)) {
	for s := range m.Symbols() {
		visit(s.CallAttrs())
	}
	for _, f := range m.Funcs() {
		for v := range f.Instrs() {
			visit(v.CallAttrs())
		}
	}
}

func (e *edit) mapCallAttrs(change func(ir.CallAttrs) ir.CallAttrs) {
	for _, s := range slices.Collect(e.m.Symbols()) {
		e.symbol(s.Name()).SetCallAttrs(change(s.CallAttrs()))
	}
	for _, f := range e.m.Funcs() {
		for v := range f.Instrs() {
			if v.Op().IsCall() {
				v.SetCallAttrs(change(v.CallAttrs()))
			}
		}
	}
}

// isRequired names the attributes that the verifier, ours or LLVM's, relies on.
func isRequired(a ir.Attr) bool { return a.Name == "elementtype" || a.Name == "immarg" }

// attributes drops an attribute, or a calling convention, wherever it stands.
var attributes = perName(func(s *State) (names []string) {
	eachCallAttrs(s.module(), func(attrs ir.CallAttrs) {
		if attrs.Conv != "" {
			names = append(names, attrs.Conv)
		}
		for _, a := range slices.Concat(attrs.Func, attrs.Result, slices.Concat(attrs.Params...)) {
			if !isRequired(a) {
				names = append(names, a.Name)
			}
		}
	})
	return names
}, func(e *edit, names map[string]bool) {
	keep := func(list ir.Attrs) ir.Attrs {
		return keepIf(list, func(a ir.Attr) bool { return !names[a.Name] && (a.Name != "optnone" || !names["noinline"]) })
	}
	e.mapCallAttrs(func(attrs ir.CallAttrs) ir.CallAttrs {
		kept := ir.CallAttrs{Func: keep(attrs.Func), Result: keep(attrs.Result)}
		if !names[attrs.Conv] {
			kept.Conv = attrs.Conv
		}
		for _, list := range attrs.Params {
			kept.Params = append(kept.Params, keep(list))
		}
		return kept
	})
}).named("attributes")

const featuresKey = "target-features"

var targetFeatures = perName(func(s *State) (features []string) {
	eachCallAttrs(s.module(), func(attrs ir.CallAttrs) {
		if a, ok := attrs.Func.Pair(featuresKey); ok {
			features = append(features, strings.Split(a.Value, ",")...)
		}
	})
	return features
}, func(e *edit, doomed map[string]bool) {
	e.mapCallAttrs(func(attrs ir.CallAttrs) ir.CallAttrs {
		attrs.Func = slices.Clone(attrs.Func)
		for i, a := range attrs.Func {
			if a.Name == featuresKey {
				attrs.Func[i].Value = strings.Join(keepIf(strings.Split(a.Value, ","), func(f string) bool { return !doomed[f] }), ",")
			}
		}
		return attrs
	})
}).named("target-features-attr")
