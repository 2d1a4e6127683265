package dxil

import (
	"slices"

	"github.com/irsift/irsift/compiler/ir"
)

func (c *checker) controlFlow(f *ir.Func) {
	cfg, place := ir.NewCFG(f), make([]int, f.NumBlocks())
	var open []*ir.Block
	for i, b := range cfg.Order() {
		if place[b.ID()] = i; len(b.Succs()) == 0 {
			open = append(open, b)
		}
	}
	// In reducible flow, every edge that goes back in reverse postorder goes to a dominator.
	for _, b := range cfg.Order() {
		if slices.ContainsFunc(b.Succs(), func(to *ir.Block) bool { return place[to.ID()] <= place[b.ID()] && !cfg.Dominates(to, b) }) {
			c.pos = b.Terminator().Pos()
			c.report(irreducible)
			return
		}
	}
	ends := make([]bool, f.NumBlocks())
	for ; len(open) > 0; open = open[1:] {
		if b := open[0]; !ends[b.ID()] {
			ends[b.ID()], open = true, append(open, cfg.Preds(b)...)
		}
	}
	for _, b := range slices.Backward(cfg.Order()) {
		if !ends[b.ID()] {
			c.pos = b.Terminator().Pos()
			c.report(deadLoop)
			return
		}
	}
}

func (c *checker) recursion() {
	active := map[*ir.Func]bool{} // false once its callees have been visited
	var visit func(f *ir.Func)
	visit = func(f *ir.Func) {
		if _, visited := active[f]; visited {
			return
		}
		active[f] = true
		for v := range f.Instrs() {
			if v.Op() != ir.OpCall {
				continue
			}
			if callee := c.module.Func(v.Callee()); active[callee] {
				c.pos = v.Pos()
				c.report(recursive)
			} else if callee != nil {
				visit(callee)
			}
		}
		active[f] = false
	}
	for _, f := range c.module.Funcs() {
		visit(f)
	}
}
