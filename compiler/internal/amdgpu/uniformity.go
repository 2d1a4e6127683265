package amdgpu

import (
	"slices"

	"github.com/irsift/irsift/compiler/internal/fault"
	"github.com/irsift/irsift/compiler/ir"
)

// block is a block of IR in its place in the code.
//
// A divergent region is a run of blocks that a whole wave enters at the first, and
// leaves to the block after the last. Outside regions, all lanes go together.
type block struct {
	*ir.Block
	preds, succs []int
	masked       bool // it is in a region
	joined       bool // and so is the block before it, in the same one
}

// Uniformity orders the blocks, and finds the divergent values and regions. Each
// causes the other, so it goes round until neither grows.
func Uniformity(f *Func) {
	f.orderBlocks()
	f.divergent = make([]bool, f.fn.NumValues())
	attrs := f.fn.CallAttrs()
	for i, param := range f.fn.Params() {
		f.divergent[param.ID()] = !f.isKernel() && !attrs.Param(i).Has("inreg")
	}
	for changed := true; changed; {
		changed = false
		for at, b := range f.blocks {
			for _, v := range b.Instrs() {
				if f.divergent[v.ID()] || !differsByLane(v) && !slices.ContainsFunc(v.Args(), f.isDivergent) {
					continue
				}
				f.divergent[v.ID()], changed = true, true
				if len(v.Blocks()) > 1 && v.Op().IsTerminator() && !f.blocks[at].masked {
					f.markRegion(f.regionAround(at))
				}
			}
		}
	}
}

func (f *Func) isDivergent(v *ir.Value) bool { return v.IsLocal() && f.divergent[v.ID()] }

// differsByLane counts every load of memory that can change: lanes may load it at different times.
func differsByLane(v *ir.Value) bool {
	if v.Op() == ir.OpLoad {
		space := v.Arg(0).Type().AddrSpace()
		return space != constantSpace && space != constant32Space
	}
	return v.Op() == ir.OpCall && gpuIntrinsics[v.Intrinsic()].divergent
}

// orderBlocks takes reverse postorder, with the return last so that it is in no region.
func (f *Func) orderBlocks() {
	order := f.fn.ReversePostorder()
	slices.SortStableFunc(order, func(a, b *ir.Block) int { return min(len(b.Succs()), 1) - min(len(a.Succs()), 1) })
	f.blocks, f.position = make([]block, len(order)), make([]int, f.fn.NumBlocks())
	for at, b := range order {
		f.blocks[at].Block, f.position[b.ID()] = b, at
	}
	for at, b := range order {
		for _, succ := range b.Succs() {
			to := f.position[succ.ID()]
			f.blocks[at].succs, f.blocks[to].preds = append(f.blocks[at].succs, to), append(f.blocks[to].preds, at)
		}
	}
}

// regionAround returns the shortest region that holds a block.
func (f *Func) regionAround(at int) (first, end int) {
	first, end = at, at+1
	for size := 0; size < end-first; {
		size = end - first
		for i := first; i < end; i++ {
			for _, succ := range f.blocks[i].succs {
				first, end = min(first, succ), max(end, succ)
			}
			for _, pred := range f.blocks[i].preds {
				if i > first {
					first, end = min(first, pred), max(end, pred+1)
				}
			}
		}
	}
	return first, end
}

// markRegion makes divergent each phi that lanes may reach by different edges.
func (f *Func) markRegion(first, end int) {
	for at := first; at < end; at++ {
		f.blocks[at].masked, f.blocks[at].joined = true, f.blocks[at].joined || at > first
		for _, succ := range f.blocks[at].succs {
			for _, phi := range f.blocks[succ].Phis() {
				f.divergent[phi.ID()] = f.divergent[phi.ID()] || succ < end || !f.faults.Has(fault.UniformJoin)
			}
		}
	}
}
