package shrink

import (
	"slices"

	"github.com/irsift/irsift/compiler/ir"
)

// This file has the reductions of control flow. Each only rewires terminators and drops blocks. One
// that sets body.reshaped has its phis, and the uses that have lost dominance, repaired by body.finish.

func listBlocks(_ *State, f *ir.Func, add func(a, b int)) {
	live := reachableBlocks(f)
	for _, block := range slices.Concat(f.ReversePostorder()[1:], keepIf(f.Blocks(), func(b *ir.Block) bool { return !live[b] })) {
		add(block.ID(), 0)
	}
}

func (b *body) blockSet(items []item) map[*ir.Block]bool {
	set := map[*ir.Block]bool{}
	for _, it := range items {
		if block := b.blocks[it.A]; block != nil {
			set[block] = true
		}
	}
	return set
}

var basicBlocks = inBodies(listBlocks, func(b *body, items []item) { b.bypass(b.blockSet(items)) }).
	named("basic-blocks", "unreachable-basic-blocks")

// hoistBlocks removes blocks but keeps their instructions, in the block above.
var hoistBlocks = inBodies(listBlocks, func(b *body, items []item) {
	doomed, cfg, home := b.blockSet(items), ir.NewCFG(b.f), map[*ir.Block]*ir.Block{}
	for _, block := range cfg.Order() {
		if home[block] = block; !doomed[block] {
			continue
		}
		home[block] = home[cfg.Idom(block)]
		stays := func(v *ir.Value) bool { return v.Op() == ir.OpPhi || v.Op().IsPad() || v.Op().IsTerminator() }
		home[block].Insert(len(home[block].Instrs())-1, slices.DeleteFunc(slices.Clone(block.Instrs()), stays)...)
		block.SetInstrs(keepIf(block.Instrs(), stays))
		for _, phi := range block.Phis() {
			earlier := func(v *ir.Value) bool { return v.Block() != nil && v.Op() != ir.OpPhi && v.Block() == home[block] }
			if i := slices.IndexFunc(phi.Args(), earlier); i >= 0 {
				b.replace(phi, phi.Arg(i))
			}
		}
	}
	b.bypass(doomed)
}).named("sink-defs-to-uses", "simplify-cfg")

// edge leads to a block that stays, from the block that its phis know.
type edge struct{ from, to *ir.Block }

// bypass removes blocks, and leads each edge into them on to a block that stays:
// the first one ahead, as that is the likeliest to reach the rest.
func (b *body) bypass(doomed map[*ir.Block]bool) {
	order := b.f.ReversePostorder()
	rank, onward := map[*ir.Block]int{}, map[*ir.Block]edge{}
	for i, block := range order {
		rank[block] = i
	}
	follow := func(from, to *ir.Block) edge {
		if doomed[to] {
			return onward[to]
		}
		return edge{from, to}
	}
	for range 2 { // the second time, through the edges that lead back
		for i, block := range slices.Backward(order) {
			distance := func(e edge) int { return (rank[e.to] - i + len(order)) % len(order) }
			for _, succ := range block.Succs() {
				e, best := follow(block, succ), onward[block]
				if doomed[block] && e.to != nil && !startsWithPad(e.to) && (best.to == nil || distance(e) < distance(best)) {
					onward[block] = e
				}
			}
		}
	}
	for _, block := range b.f.Blocks() {
		if doomed[block] || !slices.ContainsFunc(block.Succs(), func(succ *ir.Block) bool { return doomed[succ] }) {
			continue
		}
		targets := make([]*ir.Block, len(block.Succs()))
		for i, succ := range block.Succs() {
			if e := follow(block, succ); e.to != nil && (!doomed[succ] || !startsWithPad(succ)) {
				targets[i], b.via[[2]*ir.Block{block, e.to}] = e.to, e.from
			}
		}
		b.retarget(block, targets)
	}
	b.dropBlocks(func(block *ir.Block) bool { return doomed[block] })
}

func startsWithPad(block *ir.Block) bool { return block.Instrs()[len(block.Phis())].Op().IsPad() }

// retarget gives a block new successors, of which the nil ones are dropped.
func (b *body) retarget(block *ir.Block, targets []*ir.Block) {
	exit := block.Terminator()
	left := keepIf(targets, func(t *ir.Block) bool { return t != nil && !startsWithPad(t) })
	switch b.reshaped = true; {
	case !slices.Contains(targets, nil) && len(slices.Compact(slices.Clone(targets))) > 1:
		exit.SetBlocks(targets...)
	case len(left) == 0:
		b.leave(block, nil)
	case exit.Op() != ir.OpSwitch || len(slices.Compact(slices.Clone(left))) == 1:
		b.leave(block, left[0])
	default:
		fewer := ir.NewValue(ir.OpSwitch, ir.Void)
		fewer.AddIncoming(exit.Arg(0), left[0])
		for i := 1; i < len(targets); i++ {
			if targets[i] != nil {
				fewer.AddIncoming(exit.Arg(i), targets[i])
			}
		}
		b.setTerminator(block, fewer)
	}
}

// branches sends a block one way only: in an executed case, the way it last went.
var branches = perChoice(func(s *State, v *ir.Value) (ways []int) {
	if !v.Op().IsTerminator() || len(v.Blocks()) < 2 {
		return nil
	}
	if s.executed && v.Op() == ir.OpBr {
		if cond := s.valueOf(v.Arg(0)); cond != nil {
			return []int{1 - int(cond.Uint())}
		}
	}
	for i, to := range v.Blocks() {
		if !startsWithPad(to) && slices.Index(v.Blocks(), to) == i {
			ways = append(ways, i)
		}
	}
	return ways
}, func(b *body, v *ir.Value, way int) {
	if b.prunes = true; way < len(v.Blocks()) {
		b.leave(v.Block(), v.Blocks()[way])
	}
}).named("simplify-conditionals-true", "simplify-conditionals-false", "invokes")

// switchCases names a case by its value, as its position changes.
var switchCases = perChoice(func(_ *State, v *ir.Value) (ways []int) {
	if v.Op() == ir.OpSwitch {
		for _, value := range v.Args()[1:] {
			ways = append(ways, int(value.Uint()))
		}
	}
	return ways
}, func(b *body, v *ir.Value, way int) {
	if i := 1 + slices.IndexFunc(v.Args()[1:], func(value *ir.Value) bool { return int(value.Uint()) == way }); i > 0 {
		v.SetArgs(slices.Delete(v.Args(), i, i+1)...)
		v.SetBlocks(slices.Delete(v.Blocks(), i, i+1)...)
		v.SetAttachments(location(v))
		b.reshaped = true
	}
}).named("simplify-cfg")

// mergeBlocks joins a block to its only predecessor.
var mergeBlocks = inBodies(func(_ *State, f *ir.Func, add func(a, b int)) {
	cfg := ir.NewCFG(f)
	for _, block := range cfg.Order() {
		if preds := cfg.Preds(block); len(preds) == 1 && len(preds[0].Succs()) == 1 && preds[0].Terminator().Op() == ir.OpBr {
			add(block.ID(), 0)
		}
	}
}, func(b *body, items []item) {
	doomed := b.blockSet(items)
	for _, block := range b.f.ReversePostorder() {
		for !doomed[block] && len(block.Succs()) == 1 && doomed[block.Succs()[0]] {
			next := block.Succs()[0]
			for _, phi := range next.Phis() {
				b.replace(phi, phi.Arg(0))
			}
			for _, succ := range next.Succs() {
				succ.RenamePred(next, block)
			}
			b.remove(block.Terminator())
			block.Insert(len(block.Instrs()), next.Instrs()...)
		}
	}
	b.f.SetBlocks(keepIf(b.f.Blocks(), func(block *ir.Block) bool { return !doomed[block] }))
}).named("simplify-unconditional-branch", "simplify-cfg")

// entryBlocks starts a function at a later block.
var entryBlocks = inBodies(func(_ *State, f *ir.Func, add func(a, b int)) {
	cfg := ir.NewCFG(f)
	for _, succ := range f.Entry().Succs() {
		if len(cfg.Preds(succ)) == 1 && len(f.Entry().Succs()) > 1 && !startsWithPad(succ) {
			add(succ.ID(), 0)
		}
	}
}, func(b *body, items []item) {
	first := b.blocks[items[0].A]
	b.f.SetBlocks(append([]*ir.Block{first}, keepIf(b.f.Blocks(), func(block *ir.Block) bool { return block != first })...))
	b.reshaped = true
}).named("basic-blocks")
