package amdgpu

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"github.com/irsift/irsift/compiler/internal/lower"
)

// files describes the register files.
var files = [numFiles]struct {
	name, limitAttr string
	size            int
	// reserved is for the temporaries of spill code, and for the SGPRs of the frame.
	reserved int
	slots    int // for spills
}{
	sgpr: {"SGPRs", "amdgpu-num-sgpr", 102, 18, 64 * waveSize},
	vgpr: {"VGPRs", "amdgpu-num-vgpr", 256, 7, mostScratch / 8},
}

const waveSize = 64

// Allocate is a linear scan. A register lives from its first mention to its last,
// and through each loop that it enters or leaves. If there is no room, the one that
// ends last is spilled for all its life: a VGPR to scratch, an SGPR to a VGPR's lane.
func Allocate(f *Func) {
	f.measureLives()
	var slots [numFiles]int
	for file := range kind(numFiles) { // SGPRs first, as their spills take VGPRs
		var live []*register
		least := max(f.inputs[file]+1, 8) // with the scratch wave offset
		for i := range f.registers {
			if r := &f.registers[i]; r.file == file && r.end > 0 {
				if live = append(live, r); r.pinned {
					least = max(least, r.place+1)
				}
			}
		}
		reserved := files[file].reserved + (slots[sgpr]+waveSize-1)/waveSize
		budget := max(f.limit(file)-reserved, least)
		if budget+reserved > files[file].size {
			lower.Refuse("arguments or results in more than ", strconv.Itoa(files[file].size-reserved), " ", files[file].name)
		}
		spilled, used := scan(live, budget)
		// The spilled ones share slots in the same way.
		if spilled, slots[file] = scan(spilled, files[file].slots); len(spilled) > 0 {
			lower.Refuse("a function that spills so many ", files[file].name)
		}
		f.used[file] = max(used, f.inputs[file])
	}
	f.applyAllocation(slots)
}

func (f *Func) limit(file kind) int {
	attr, _ := f.fn.CallAttrs().Func.Pair(files[file].limitAttr)
	return int(min(cmp.Or(attr.Uint(), math.MaxInt32), uint64(files[file].size)))
}

// measureLives counts two steps for each instruction, so that a result may take the
// register of a source. Not so for tuples and loads, which are written piecemeal.
func (f *Func) measureLives() {
	for at, in := range f.code {
		for i, o := range in.operands {
			if !o.isRegister() {
				continue
			}
			r, step, written := &f.registers[o.virtual], 2*at+1, i == 0 && in.defines
			if written && o.count == 1 && in.queue == noMemory {
				step++
			}
			if r.end == 0 && written { // otherwise it is an input, live from step 0
				r.start = step
			}
			r.end = max(r.end, step)
		}
		if isCopy(in) && in.operands[0].first == 0 && in.operands[1].first == 0 {
			f.registers[in.operands[0].virtual].hint = &f.registers[in.operands[1].virtual]
		}
	}
	innermost, backward := f.findLoops(), f.backwardBranches()
	for i := range f.registers {
		r := &f.registers[i]
		if r.end == 0 || r.pinned {
			continue
		}
		// Lanes may wait with a value while the wave goes round again for the others.
		last, _ := slices.BinarySearchFunc(backward, r.end, func(b loop, step int) int { return b.end - step })
		for _, b := range slices.Backward(backward[:last]) {
			if b.end <= r.start {
				break
			}
			r.start = min(r.start, b.start)
		}
		for l := innermost[(r.end-1)/2]; l != nil && l.start > r.start; l = l.outer {
			r.end = l.end
		}
	}
}

func isCopy(in instr) bool {
	return (in.name == scalarMove || in.name == vectorMove) && in.operands[0].isRegister() && in.operands[0].kind == in.operands[1].kind
}

// loop holds the steps from a label to a branch back to it.
type loop struct {
	start, end int
	outer      *loop
}

// backwardBranches returns a loop for each, in their order.
func (f *Func) backwardBranches() (loops []loop) {
	starts := make([]int, entryOf(len(f.blocks)))
	for at, in := range f.code {
		if in.name == "" {
			starts[in.label] = 2*at + 1
		} else if starts[in.label] != 0 {
			loops = append(loops, loop{start: starts[in.label], end: 2*at + 2})
		}
	}
	return loops
}

// findLoops returns the innermost loop of each instruction. Of two that overlap,
// the first is stretched to hold the second.
func (f *Func) findLoops() []*loop {
	ends := make([]int, entryOf(len(f.blocks)))
	for at, in := range f.code {
		ends[in.label] = 2*at + 2 // its last mention
	}
	innermost := make([]*loop, len(f.code))
	var open *loop
	for at, in := range f.code {
		for open != nil && open.end <= 2*at {
			open = open.outer
		}
		if in.name == "" && ends[in.label] > 2*at+2 {
			open = &loop{2*at + 1, ends[in.label], open}
			for l := open.outer; l != nil; l = l.outer {
				l.end = max(l.end, open.end)
			}
		}
		innermost[at] = open
	}
	return innermost
}

// scanner holds the state of some real registers, or spill slots.
type scanner struct {
	holders []*register // the last that each was given to
	claimed []int       // the step from which a result is pinned to each
}

// scan places registers among so many. It returns those that it spills, and how many it uses.
func scan(registers []*register, budget int) (spilled []*register, used int) {
	slices.SortStableFunc(registers, func(a, b *register) int { return a.start - b.start })
	need := 0
	for _, r := range registers {
		if need += r.size + r.alignment(); r.pinned {
			need += r.place
		}
	}
	budget = min(budget, need)
	s := scanner{make([]*register, budget), slices.Repeat([]int{math.MaxInt}, budget)}
	for _, r := range registers {
		if r.pinned && r.start > 0 {
			s.claimed[r.place] = r.start
		}
	}
	for _, r := range registers {
		if !r.pinned && !s.choose(r) {
			r.spilled, spilled = true, append(spilled, r)
			continue
		}
		for _, victim := range s.holders[r.place : r.place+r.size] {
			if victim != nil && victim.end >= r.start {
				clear(s.holders[victim.place : victim.place+victim.size])
				victim.spilled, spilled = true, append(spilled, victim)
			}
		}
		for i := range r.size {
			s.holders[r.place+i] = r
		}
		used = max(used, r.place+r.size)
	}
	return spilled, used
}

// alignment is what SGPR tuples need.
func (r *register) alignment() int {
	if r.file == vgpr || r.size == 1 {
		return 1
	}
	return (r.size + 1) &^ 1
}

// choose sets a register's place to one that is free, or else to one whose holders
// outlive it the most. It reports whether there is either.
func (s *scanner) choose(r *register) bool {
	if h := r.hint; h != nil && h.start < r.start && h.spilled == r.spilled && s.freeUntil(r, h.place) == math.MaxInt {
		r.place = h.place
		return true
	}
	best := r.end
	for place := 0; place < len(s.holders) && best < math.MaxInt; place += r.alignment() {
		if until := s.freeUntil(r, place); until > best {
			r.place, best = place, until
		}
	}
	return best > r.end
}

// freeUntil returns MaxInt if r can go to a place, zero if it never can, and else
// the first end among the registers that it would drive out.
func (s *scanner) freeUntil(r *register, place int) int {
	if place+r.size > len(s.holders) || place%r.alignment() != 0 {
		return 0
	}
	until := math.MaxInt
	for at := place; at < place+r.size; at++ {
		holder := s.holders[at]
		switch live := holder != nil && holder.end >= r.start; {
		case s.claimed[at] <= r.end || live && holder.pinned:
			return 0
		case live:
			until = min(until, holder.end)
		}
	}
	return until
}
