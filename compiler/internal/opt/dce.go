package opt

import (
	"github.com/irsift/irsift/compiler/internal/fault"
	"github.com/irsift/irsift/compiler/ir"
)

// DCE deletes the instructions that no effect depends on, dead cycles included.
func DCE(c *Context, f *ir.Func) bool {
	live := make([]bool, f.NumValues())
	var work []*ir.Value
	mark := func(v *ir.Value) {
		if v.IsLocal() && !live[v.ID()] {
			live[v.ID()], work = true, append(work, v)
		}
	}
	for v := range f.Instrs() {
		if v.HasEffects() && !isPure(v) && !c.onlyReads(v) {
			mark(v)
		}
	}
	for len(work) > 0 {
		v := work[len(work)-1]
		work = work[:len(work)-1]
		for _, arg := range v.Args() {
			mark(arg)
		}
	}
	e := edits{}
	for v := range f.Instrs() {
		if !live[v.ID()] {
			e.remove(v)
		}
	}
	return e.apply(f)
}

func (c *Context) onlyReads(v *ir.Value) bool {
	name := v.Intrinsic()
	return name == "masked.load" || name == "masked.store" && c.has(fault.DCEMaskedStore)
}
