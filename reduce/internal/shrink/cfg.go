package shrink

import (
	"cmp"
	"slices"

	"github.com/irsift/irsift/compiler/ir"
)

// setTerminator replaces a block's terminator, and leaves the phis for repairEdges.
func (b *body) setTerminator(block *ir.Block, exit *ir.Value) {
	old := block.Terminator()
	exit.SetAttachments(location(old))
	instrs := slices.Clone(block.Instrs())
	instrs[len(instrs)-1] = exit
	block.SetInstrs(instrs)
	b.remove(old)
	b.reshaped = true
}

func location(v *ir.Value) ir.Metas {
	return keepIf(v.Attachments(), func(m ir.Meta) bool { return m.Key() == "dbg" })
}

// leave ends a block with a jump, or with a return if to is nil. The call of an
// invoke stays.
func (b *body) leave(block, to *ir.Block) {
	old := block.Terminator()
	exit := ir.NewValue(ir.OpRet, ir.Void)
	if to != nil {
		exit = ir.Jump(to)
	} else if b.result != ir.Void {
		exit.SetArgs(ir.Zero(b.result))
	}
	b.setTerminator(block, exit)
	if old.Op() == ir.OpInvoke {
		delete(b.gone, old)
		old.SetOp(ir.OpCall)
		old.SetBlocks()
		old.SetAttachments(old.Attachments().Without("prof"))
		block.Insert(len(block.Instrs())-1, old)
	}
}

// dropBlocks takes blocks out, with all their instructions.
func (b *body) dropBlocks(dead func(*ir.Block) bool) {
	b.f.SetBlocks(keepIf(b.f.Blocks(), func(block *ir.Block) bool {
		if dead(block) {
			for _, v := range block.Instrs() {
				if !b.isGone(v) {
					b.remove(v)
				}
			}
		}
		return !dead(block)
	}))
	for _, block := range b.f.Blocks() {
		if slices.ContainsFunc(block.Succs(), dead) {
			b.setTerminator(block, ir.NewValue(ir.OpUnreachable, ir.Void))
		}
	}
	b.reshaped = true
}

// repairEdges drops the blocks that can no longer be reached, and gives each phi
// one entry for each edge. Blocks that never could be reached may be the cause
// of a failure, and stay.
func (b *body) repairEdges() {
	live := reachableBlocks(b.f)
	b.dropBlocks(func(block *ir.Block) bool { return b.wasReachable[block] && !live[block] })
	cfg := ir.NewCFG(b.f)
	for _, block := range b.f.Blocks() {
		for _, phi := range block.Phis() {
			old := make(map[*ir.Block]*ir.Value, len(phi.Args()))
			for i, pred := range phi.Blocks() {
				old[pred] = phi.Arg(i)
			}
			phi.SetArgs()
			phi.SetBlocks()
			for _, pred := range cfg.Preds(block) {
				phi.AddIncoming(cmp.Or(old[pred], old[b.via[[2]*ir.Block{pred, block}]], ir.Zero(phi.Type())), pred)
			}
			if len(phi.Args()) == 0 {
				b.remove(phi)
			}
		}
	}
}

// repairDominance gives a stand-in to each use that its value no longer dominates.
func (b *body) repairDominance() {
	cfg, passed := ir.NewCFG(b.f), make([]bool, b.f.NumValues())
	for _, block := range cfg.Order() {
		for _, v := range block.Instrs() {
			for i, arg := range v.Args() {
				switch home := arg.Block(); {
				case home == nil:
				case v.Op() == ir.OpPhi && cfg.Dominates(home, v.Blocks()[i]):
				case v.Op() != ir.OpPhi && passed[arg.ID()] && cfg.Dominates(home, block):
				default:
					v.SetArg(i, b.standIn(arg))
				}
			}
			passed[v.ID()] = true
		}
	}
}
