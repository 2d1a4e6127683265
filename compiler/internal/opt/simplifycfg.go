package opt

import (
	"slices"

	"github.com/irsift/irsift/compiler/internal/fault"
	"github.com/irsift/irsift/compiler/ir"
)

// SimplifyCFG folds constant branches, joins straight lines of blocks, and turns
// short conditional blocks into selects.
func SimplifyCFG(c *Context, f *ir.Func) bool {
	return c.untilStable(func() bool {
		if len(f.Blocks()) == 1 { // whose exit leads nowhere, as nothing can branch to the entry
			return false
		}
		changed := foldBranches(f)
		changed = f.RemoveUnreachable() || changed
		changed = mergeBlocks(f) || changed
		return c.speculate(f) || changed
	})
}

func foldBranches(f *ir.Func) (changed bool) {
	for _, b := range f.Blocks() {
		exit := b.Terminator()
		if len(exit.Blocks()) == 0 || len(exit.Args()) == 0 {
			continue
		}
		targets, value := exit.Blocks(), exit.Arg(0)
		taken := 0
		switch {
		case !slices.ContainsFunc(targets, func(t *ir.Block) bool { return t != targets[0] }):
		case value.Op() != ir.OpInt:
			continue
		case exit.Op() == ir.OpBr:
			taken = 1 - int(value.Uint())
		default:
			taken = 1 + slices.IndexFunc(exit.Args()[1:], func(c *ir.Value) bool { return ir.Same(c, value) })
		}
		b.SetTerminator(ir.Jump(targets[taken]))
		changed = true
	}
	return changed
}

func isJump(b *ir.Block) bool { return b.Terminator().Op() == ir.OpBr && len(b.Succs()) == 1 }

func mergeBlocks(f *ir.Func) bool {
	cfg, e, merged := ir.NewCFG(f), edits{}, map[*ir.Block]bool{}
	for _, b := range cfg.Order() {
		for !merged[b] && isJump(b) && len(cfg.Preds(b.Succs()[0])) == 1 {
			next := b.Succs()[0]
			for _, phi := range next.Phis() {
				e[phi] = phi.Arg(0)
			}
			for _, succ := range next.Succs() {
				succ.RenamePred(next, b)
			}
			e.remove(b.Terminator())
			for _, v := range next.Instrs() {
				b.Append(v)
			}
			merged[next] = true
		}
	}
	f.SetBlocks(slices.DeleteFunc(f.Blocks(), func(b *ir.Block) bool { return merged[b] }))
	return e.apply(f)
}

// mostSpeculated is how many instructions of an arm may become unconditional.
const mostSpeculated = 6

// speculate flattens triangles and diamonds.
func (c *Context) speculate(f *ir.Func) (changed bool) {
	cfg := ir.NewCFG(f)
	costly := func(v *ir.Value) bool {
		return !v.Op().IsTerminator() && !canSpeculate(v) && (v.Op() != ir.OpStore || !c.has(fault.SpeculateStore))
	}
	for _, head := range cfg.Order() {
		branch := head.Terminator()
		if branch.Op() != ir.OpBr || len(branch.Blocks()) != 2 || branch.Blocks()[0] == branch.Blocks()[1] {
			continue
		}
		from, to := [2]*ir.Block{head, head}, [2]*ir.Block(branch.Blocks())
		for i, arm := range to {
			if len(cfg.Preds(arm)) == 1 && isJump(arm) && len(arm.Instrs()) <= mostSpeculated+1 && !slices.ContainsFunc(arm.Instrs(), costly) {
				from[i], to[i] = arm, arm.Succs()[0]
			}
		}
		if to[0] == to[1] {
			flatten(head, from, to[0])
			changed = true
		}
	}
	return changed
}

// flatten makes head jump to join, which the two sides of its branch reached
// from these blocks. The arms are left empty and unreachable.
func flatten(head *ir.Block, from [2]*ir.Block, join *ir.Block) {
	for _, arm := range from {
		if last := len(arm.Instrs()) - 1; arm != head {
			insertBeforeExit(head, arm.Instrs()[:last]...)
			arm.SetInstrs(arm.Instrs()[last:])
		}
	}
	cond := head.Terminator().Arg(0)
	chosen := make([]*ir.Value, len(join.Phis()))
	for i, phi := range join.Phis() {
		chosen[i] = ir.Select(cond, phi.Incoming(from[0]), phi.Incoming(from[1]))
	}
	insertBeforeExit(head, chosen...)
	head.SetTerminator(ir.NewValue(ir.OpUnreachable, ir.Void))
	head.SetTerminator(ir.Jump(join))
	for i, phi := range join.Phis() {
		phi.AddIncoming(chosen[i], head)
	}
}
