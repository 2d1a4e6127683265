package amdgpu

import (
	"slices"

	"github.com/irsift/irsift/compiler/internal/fault"
)

// Structure replaces the branches of each divergent region by masks.
//
// Each block has a mask of the lanes that wait to run it. The wave sweeps through
// the region; at each block it takes those lanes into EXEC, and a branch adds them
// to the masks of its targets. If that leaves lanes waiting at an earlier block,
// the sweep goes back there. This works for any control flow, irreducible too.
func Structure(f *Func) {
	s := structurer{Func: f, masks: make([]operand, len(f.blocks)), cleared: make([][]int, len(f.blocks)), at: -1}
	f.rewrite(func(in instr) {
		switch {
		case in.name == "":
			s.finishBlock()
			f.keep(in)
			s.startBlock(in.label.block())
		case in.label == 0:
			f.keep(in)
		case f.blocks[s.at].masked:
			s.branch(in.name == branchIfVCC, in.label.block())
		case in.name != jump || in.label.block() != s.at+1:
			f.keep(in)
		}
	})
	s.finishBlock()
}

type structurer struct {
	*Func
	masks   []operand // by block; the zero operand for one that needs none
	cleared [][]int   // by block, those whose masks start out empty there
	at      int       // the current block

	// Of the current region.
	end   int
	loops bool
	whole operand // EXEC as the wave entered
}

func (s *structurer) startBlock(at int) {
	if s.at = at; !s.blocks[at].masked {
		return
	}
	if !s.blocks[at].joined {
		s.startRegion()
	}
	for _, b := range s.cleared[at] {
		s.assign("s_mov_b64", s.masks[b], zero)
	}
	if mask := s.masks[at]; mask.count > 0 {
		s.keep(instr{label: headOf(at)})
		if s.assign("s_mov_b64", exec, mask); s.loops {
			s.assign("s_mov_b64", mask, zero)
		}
		s.emit("s_cbranch_execz").label = tailOf(at)
	}
}

func (s *structurer) startRegion() {
	s.note(maskedRegion)
	first := s.at
	var backEdges [][2]int
	for s.end = first; s.end == first || s.end < len(s.blocks) && s.blocks[s.end].joined; s.end++ {
		for _, succ := range s.blocks[s.end].succs {
			if succ <= s.end {
				backEdges = append(backEdges, [2]int{s.end, succ})
			}
		}
	}
	s.whole, s.loops = s.compute("s_mov_b64", sgpr, 2, exec), backEdges != nil
	if slices.ContainsFunc(backEdges, func(edge [2]int) bool { return edge[1] == first }) {
		s.masks[first] = s.compute("s_mov_b64", sgpr, 2, exec)
	}
	for b := first + 1; b < s.end; b++ {
		at := s.clearingPlace(b, backEdges)
		s.masks[b], s.cleared[at] = s.newRegister(sgpr, 2), append(s.cleared[at], b)
	}
}

// clearingPlace returns the last block before which a mask can be cleared, so that
// it takes registers only briefly. No sweep may pass there while lanes wait in it.
func (s *structurer) clearingPlace(b int, backEdges [][2]int) int {
	at := slices.Min(s.blocks[b].preds)
	for before := -1; at != before; {
		before = at
		for _, edge := range backEdges {
			if from, to := edge[0], edge[1]; to < at && at <= from && (from < b || slices.Contains(s.blocks[from].succs, b)) {
				at = to
			}
		}
	}
	return at
}

// branch sends on the lanes in VCC, or else all that are left. Those that leave
// the region need no mask, as all lanes do in the end.
func (s *structurer) branch(conditional bool, to int) {
	lanes := exec
	if conditional {
		lanes = vcc
	}
	switch {
	case to == s.end:
	case conditional && s.faults.Has(fault.MaskOverwritten):
		s.assign("s_mov_b64", s.masks[to], lanes)
	default:
		s.assign("s_or_b64", s.masks[to], s.masks[to], lanes)
	}
	if conditional {
		s.assign("s_andn2_b64", exec, exec, vcc)
	}
}

func (s *structurer) finishBlock() {
	if s.at < 0 || !s.blocks[s.at].masked {
		return
	}
	s.keep(instr{label: tailOf(s.at)})
	for _, to := range slices.Compact(slices.Sorted(slices.Values(s.blocks[s.at].succs))) {
		if to <= s.at {
			s.emit("s_cmp_lg_u64", s.masks[to], zero)
			s.emit(branchIfSCC).label = headOf(to)
		}
	}
	if s.at+1 == s.end {
		s.assign("s_mov_b64", exec, s.whole)
	}
}
