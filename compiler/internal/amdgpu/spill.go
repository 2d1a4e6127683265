package amdgpu

import (
	"slices"

	"github.com/irsift/irsift/compiler/internal/fault"
)

// spiller moves spilled registers through temporaries, which lie above all others.
type spiller struct {
	*Func
	temporaries [numFiles]int // the first of each file
	lanes       int           // the first VGPR whose lanes hold SGPRs
	area        uint32        // the address of the slots in scratch
	virtual     []operand     // those of the current instruction, as they were
}

// mostTemporaries is what one instruction can need: three doubles.
const mostTemporaries = 6

// applyAllocation gives each operand its real registers.
func (f *Func) applyAllocation(slots [numFiles]int) {
	s := spiller{Func: f, lanes: f.used[vgpr]}
	f.used[vgpr] += (slots[sgpr] + waveSize - 1) / waveSize
	f.noteIf(slots != [numFiles]int{}, spilledRegister)
	if slots[sgpr] > 0 {
		s.temporaries[sgpr] = int(alignUp(uint64(f.used[sgpr]), 4))
		f.used[sgpr] = s.temporaries[sgpr] + mostTemporaries
	}
	if slots[vgpr] > 0 {
		s.temporaries[vgpr], s.area = f.used[vgpr], f.reserveScratch(4*uint64(slots[vgpr]), 4)
		f.used[vgpr] += mostTemporaries + 1 // and one for a far address
	}
	f.rewrite(s.instruction)
}

func (s *spiller) instruction(in instr) {
	s.virtual = append(s.virtual[:0], in.operands...)
	virtual, next := s.virtual, s.temporaries
	for i, o := range virtual {
		if !o.isRegister() {
			continue
		}
		r, now := s.registers[o.virtual], &in.operands[i]
		now.virtual, now.first = 0, r.place+o.first
		if !r.spilled {
			continue
		}
		// One source is reloaded once: a second SGPR would not fit the constant bus.
		earlier := slices.IndexFunc(virtual[:i], func(p operand) bool { return p.neg() == o.neg() })
		switch {
		case i == 0 && in.defines:
			now.first = s.temporaries[o.kind]
		case earlier > 0 || earlier == 0 && !in.defines:
			now.first = in.operands[earlier].first
		default:
			if o.kind == sgpr && o.count > 1 {
				next[sgpr] = int(alignUp(uint64(next[sgpr]), uint64(o.count)))
			}
			now.first = next[o.kind]
			if s.transfer(o, *now, true); o.kind == sgpr || !s.faults.Has(fault.SpillOneTemporary) {
				next[o.kind] += o.count
			}
		}
	}
	if !isCopy(in) || in.operands[0] != in.operands[1] {
		s.keep(in)
	}
	if in.defines && virtual[0].isRegister() && s.registers[virtual[0].virtual].spilled {
		s.transfer(virtual[0], in.operands[0], false)
	}
}

// transfer reloads a spilled operand into a temporary, or saves it from there.
func (s *spiller) transfer(spilled, temporary operand, reloads bool) {
	temporary.negated = false
	for i, dword := range temporary.dwords() {
		slot := s.registers[spilled.virtual].place + spilled.first + i
		if spilled.kind == vgpr {
			s.transferVector(dword, number(s.area+4*uint32(slot)), reloads)
			continue
		}
		holder, lane := operand{kind: vgpr, count: 1, first: s.lanes + slot/waveSize}, number(uint32(slot%waveSize))
		if reloads {
			s.assign("v_readlane_b32", dword, holder, lane)
		} else {
			s.assign("v_writelane_b32", holder, dword, lane)
		}
	}
}

func (s *spiller) transferVector(dword, address operand, reloads bool) {
	if address.bits > mostBufferOffset {
		far := operand{kind: vgpr, count: 1, first: s.temporaries[vgpr] + mostTemporaries}
		s.move(far, address)
		address = far
	}
	name := accessNames[4].store
	if reloads {
		name = accessNames[4].load
	}
	s.scratchAccess("buffer"+name, reloads, dword, address, 0)
}
