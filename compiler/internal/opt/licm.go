package opt

import (
	"slices"

	"github.com/irsift/irsift/compiler/internal/fault"
	"github.com/irsift/irsift/compiler/ir"
)

// LICM hoists what a loop does not change into the block that enters the loop.
func LICM(c *Context, f *ir.Func) (changed bool) {
	changed = f.RemoveUnreachable()
	cfg := ir.NewCFG(f)
	rank := make([]int, f.NumBlocks())
	for i, b := range cfg.Order() {
		rank[b.ID()] = i
	}
	for _, header := range slices.Backward(cfg.Order()) { // inner loops first
		if inLoop := naturalLoop(cfg, header); inLoop != nil {
			var blocks []*ir.Block
			for b := range inLoop {
				blocks = append(blocks, b)
			}
			slices.SortFunc(blocks, func(a, b *ir.Block) int { return rank[a.ID()] - rank[b.ID()] })
			changed = c.hoist(cfg.Idom(header), blocks, inLoop) || changed
		}
	}
	return changed
}

// naturalLoop returns the blocks of the loop with this header, or nil.
func naturalLoop(cfg *ir.CFG, header *ir.Block) (inLoop map[*ir.Block]bool) {
	work := slices.DeleteFunc(slices.Clone(cfg.Preds(header)), func(pred *ir.Block) bool { return !cfg.Dominates(header, pred) })
	if len(work) == 0 {
		return nil
	}
	for inLoop = map[*ir.Block]bool{header: true}; len(work) > 0; {
		b := work[len(work)-1]
		if work = work[:len(work)-1]; !inLoop[b] {
			inLoop[b], work = true, append(work, cfg.Preds(b)...)
		}
	}
	return inLoop
}

func (c *Context) hoist(before *ir.Block, blocks []*ir.Block, inLoop map[*ir.Block]bool) (changed bool) {
	header := blocks[0]
	varies := func(v *ir.Value) bool { return inLoop[v.Block()] }
	var effects []*ir.Value
	for _, b := range blocks {
		for _, v := range b.Instrs() {
			if touchesMemory(v) && (v.Op() != ir.OpLoad || !isPlainAccess(v)) {
				effects = append(effects, v)
			}
		}
	}
	// A load may move only if it was sure to run, and to read the same.
	steadyLoad := func(v *ir.Value) bool {
		return v.Op() == ir.OpLoad && isPlainAccess(v) && v.Block() == header && len(effects) <= mostRemembered &&
			isJump(before) && before.Succs()[0] == header &&
			!slices.ContainsFunc(effects, func(effect *ir.Value) bool { return c.mayWrite(effect, c.placeOf(v)) })
	}
	for _, b := range blocks {
		b.RemoveIf(func(v *ir.Value) bool {
			movable := canSpeculate(v) || v.Op().IsDivision() && c.has(fault.HoistDivision) || steadyLoad(v)
			if !movable || slices.ContainsFunc(v.Args(), varies) {
				return false
			}
			insertBeforeExit(before, v)
			changed = true
			return true
		})
	}
	return changed
}
