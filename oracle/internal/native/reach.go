package native

import (
	"errors"
	"slices"

	"github.com/irsift/irsift/compiler/ir"
)

// variablesOf returns the variables that a function can reach, or an error if it needs more than a bare process has.
func variablesOf(m *ir.Module, f *ir.Func) (variables []*ir.Global, err error) {
	if m.Global("llvm.global_ctors") != nil {
		return nil, errors.New("unsupported: constructors")
	}
	seen, open := map[string]bool{f.Name(): true}, []string{f.Name()}
	see := func(c *ir.Value) *ir.Value {
		if c.Op() == ir.OpGlobal && !seen[c.Name()] {
			seen[c.Name()], open = true, append(open, c.Name())
		}
		return c
	}
	for ; len(open) > 0; open = open[1:] {
		switch g, callee := m.Global(open[0]), m.Func(open[0]); {
		case callee != nil:
			for v := range callee.Instrs() {
				if v.Op().IsCall() && !extendsAsItsCallees(m, v) {
					return nil, errors.New("unsupported: a call and its callee disagree on signext or zeroext")
				}
				for _, arg := range v.Args() {
					if arg.IsConst() {
						ir.MapConst(arg, see)
					}
				}
			}
		case g == nil && ir.IsIntrinsic(open[0]): // which needs no declaration
		case g == nil || g.Init() == nil:
			return nil, errors.New("unsupported: variables of other modules")
		default:
			ir.MapConst(g.Init(), see)
		}
	}
	return slices.DeleteFunc(slices.Clone(m.Globals()), func(g *ir.Global) bool { return g.Kind() != ir.GlobalVariable || !seen[g.Name()] }), nil
}

// extendsAsItsCallees reports whether a call passes narrow integers as each function expects that it may call.
// The interpreter has no registers, and would not notice.
func extendsAsItsCallees(m *ir.Module, call *ir.Value) bool {
	agrees := func(f *ir.Func) bool {
		same := func(own, theirs ir.Attrs) bool {
			inherits := call.Callee() != "" && !own.Has("signext", "zeroext")
			return inherits || own.Has("signext") == theirs.Has("signext") && own.Has("zeroext") == theirs.Has("zeroext")
		}
		for i := range f.Params() {
			if !same(call.CallAttrs().Param(i), f.CallAttrs().Param(i)) {
				return false
			}
		}
		return same(call.CallAttrs().Result, f.CallAttrs().Result)
	}
	if f := m.Func(call.Callee()); f != nil {
		return f.IsDecl() || agrees(f)
	}
	return !slices.ContainsFunc(m.Funcs(), func(f *ir.Func) bool {
		return f.Result() == call.Type() && slices.EqualFunc(f.Params(), call.CallArgs(), sameType) && !agrees(f)
	})
}

func sameType(a, b *ir.Value) bool { return a.Type() == b.Type() }
