package interp

import (
	"slices"

	"github.com/irsift/irsift/compiler/ir"
)

// LLVM ends a pipeline by dropping the bodies of available_externally functions, such as most of
// std::string. The source runs those bodies, so the output must too: a linker would find ones that
// do the same. They are copied back from the source, with all that they use and the output lacks.

// restoredPrefix keeps the copy of an internal symbol apart from what the compiler has made of it.
const restoredPrefix = "restored."

type restorer struct {
	source, output *ir.Module
	copied         map[string]bool
	open           []string
}

// RestoreBodies returns the output with the available_externally definitions that its source had.
func RestoreBodies(source, output *ir.Module) *ir.Module {
	r := restorer{source: source, output: output, copied: map[string]bool{}}
	for s := range source.Symbols() {
		if s.Linkage() == "available_externally" && output.Symbol(s.Name()) != nil {
			r.need(s.Name())
		}
	}
	if r.open == nil || source.Header().TypedPointers != output.Header().TypedPointers {
		return output
	}
	r.output = output.Fork()
	for ; len(r.open) > 0; r.open = r.open[1:] {
		if f := source.Func(r.open[0]); f != nil {
			r.copyFunc(f)
		} else {
			r.copyGlobal(source.Global(r.open[0]))
		}
	}
	return r.output
}

// need returns the name in the output of one of the source's symbols, and has it copied if it must be.
func (r *restorer) need(name string) string {
	s, own := r.source.Symbol(name), r.output.Symbol(name)
	dropped := own == nil || isDeclared(r.output, own) && !isDeclared(r.source, s)
	if !r.copied[name] && (dropped || s.IsInternal()) {
		r.copied[name], r.open = true, append(r.open, name)
	}
	if s.IsInternal() {
		return restoredPrefix + name
	}
	return name
}

func (r *restorer) rename(v *ir.Value) *ir.Value {
	if !v.IsConst() {
		return v
	}
	return ir.MapConst(v, func(c *ir.Value) *ir.Value {
		if c.Op() != ir.OpGlobal {
			return c
		}
		return ir.GlobalRef(r.need(c.Name()), c.Type())
	})
}

// copyFunc leaves out all metadata, whose numbers mean something else in the output.
func (r *restorer) copyFunc(f *ir.Func) {
	f = f.Clone()
	f.SetRef(r.rename(f.Ref()))
	f.SetAttachments(nil)
	for _, b := range f.Blocks() {
		b.RemoveIf(func(v *ir.Value) bool {
			return v.Op() == ir.OpDebug || v.Type() == ir.Void && slices.ContainsFunc(v.Args(), func(arg *ir.Value) bool { return arg.Type() == ir.Metadata })
		})
	}
	for v := range f.Instrs() {
		v.SetAttachments(nil)
	}
	f.MapOperands(r.rename)
	r.output.PutFunc(f)
}

// copyGlobal only declares a variable of the source's own, as a copy would not share its
// state. A run that uses it is then inconclusive.
func (r *restorer) copyGlobal(g *ir.Global) {
	init := g.Init()
	switch {
	case init == nil:
	case g.Kind() == ir.GlobalVariable && g.IsInternal():
		init = nil
	default:
		init = r.rename(init)
	}
	g = g.WithInit(init)
	g.SetRef(r.rename(g.Ref()))
	g.SetAttachments(nil)
	r.output.PutGlobal(g)
}

func isDeclared(m *ir.Module, s *ir.Symbol) bool {
	if s.Kind() == ir.GlobalFunc {
		return m.Func(s.Name()).IsDecl()
	}
	return m.Global(s.Name()).Init() == nil
}
