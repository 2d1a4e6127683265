package mir

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// This file keeps the successors and the phis of blocks in step with their branches. Whether an
// instruction ends its block is learnt from the original: it does if the next block is no successor.

var (
	blockName = regexp.MustCompile(`%bb\.(\d+)(?:\.[\w.$-]+)?`)
	// endingOpcode is a guess, for a block whose successors are not listed.
	endingOpcode = regexp.MustCompile(`(?i)ret|trap|^(G_BR|B|BLR8?|JMP_\d|S_BRANCH|S_ENDPGM|J|PseudoBR|t2?B)$`)
)

func blocksIn(text string) (numbers []int) {
	for _, m := range blockName.FindAllStringSubmatch(text, -1) {
		if n, _ := strconv.Atoi(m[1]); !slices.Contains(numbers, n) {
			numbers = append(numbers, n)
		}
	}
	return numbers
}

func nameOf(number int) string { return "%bb." + strconv.Itoa(number) }

func mapBlocks(text string, change func(int) int) string {
	return blockName.ReplaceAllStringFunc(text, func(name string) string { return nameOf(change(blocksIn(name)[0])) })
}

// named returns the blocks that a block's branches name.
func (b block) named() []int {
	var branches strings.Builder
	for _, in := range b.instrs {
		if !in.isPhi() {
			branches.WriteString(in.text + "\n")
		}
	}
	return blocksIn(branches.String())
}

// next returns the number of the block after the one at a place, or -1.
func (f *function) next(place int) int {
	if place+1 == len(f.blocks) {
		return -1
	}
	return f.blocks[place+1].number
}

func (f *function) noteEdges() {
	for i := range f.blocks {
		b, next := &f.blocks[i], f.next(i)
		last := &instr{}
		if n := len(b.instrs); n > 0 {
			last = &b.instrs[n-1]
		}
		looksFinal := endingOpcode.MatchString(last.parts().opcode)
		if b.succs = blocksIn(b.listed); b.listed == "" {
			if b.succs = b.named(); !looksFinal && next >= 0 && !slices.Contains(b.succs, next) {
				b.succs = append(b.succs, next)
			}
		}
		last.ends = slices.Contains(blocksIn(last.text), next) && !last.isPhi() || !slices.Contains(b.succs, next) && (looksFinal || len(b.succs) > 0)
		b.unnamed = slices.DeleteFunc(slices.Clone(b.succs), func(n int) bool { return slices.Contains(b.named(), n) || n == next && !last.ends })
	}
}

// repairFlow works the successors out anew, drops the blocks that are no longer reached, and gives each phi an entry for each edge.
func (f *function) repairFlow(wasReached []int) {
	for i := range f.blocks {
		b := &f.blocks[i]
		succs, ends := slices.Concat(b.named(), b.unnamed), len(b.instrs) > 0 && b.instrs[len(b.instrs)-1].ends
		if next := f.next(i); !ends && next >= 0 && len(b.succs) > 0 {
			succs = append(succs, next)
		}
		slices.Sort(succs)
		if succs = slices.Compact(succs); !slices.Equal(succs, slices.Sorted(slices.Values(b.succs))) {
			b.succs = succs
			b.list()
		}
	}
	reached, dead := f.reversePostorder(), map[int]bool{}
	for _, n := range wasReached {
		dead[n] = true
	}
	for _, n := range reached {
		dead[n] = false
	}
	f.dropBlocks(dead)
	f.repairPhis()
}

func (b *block) list() {
	names := make([]string, len(b.succs))
	for i, n := range b.succs {
		names[i] = nameOf(n)
	}
	b.listed = "successors: " + strings.Join(names, ", ")
}

// dropBlocks moves what stands in for their instructions to the entry.
func (f *function) dropBlocks(doomed map[int]bool) {
	gone := map[int]bool{}
	for i, b := range f.blocks {
		if doomed[b.number] {
			for j, in := range b.instrs {
				gone[in.id], f.blocks[i].instrs[j].isLost = true, true
			}
		}
	}
	f.remove(func(in instr) bool { return gone[in.id] })
	var standIns []instr
	f.blocks = slices.DeleteFunc(f.blocks, func(b block) bool {
		if doomed[b.number] {
			standIns = append(standIns, slices.DeleteFunc(b.instrs, func(in instr) bool { return in.text[0] != '%' })...)
		}
		return doomed[b.number]
	})
	f.blocks[0].instrs = append(standIns, f.blocks[0].instrs...)
}

func (f *function) repairPhis() {
	preds := map[int][]int{}
	for _, b := range f.blocks {
		for _, succ := range b.succs {
			preds[succ] = append(preds[succ], b.number)
		}
	}
	for _, b := range f.blocks {
		for i, in := range b.instrs {
			p := in.parts()
			if !in.isPhi() || len(p.operands) < 2 {
				continue
			}
			old := p.operands
			p.operands = nil
			for _, pred := range preds[b.number] {
				value := old[0]
				if at := slices.IndexFunc(old, func(o string) bool { return slices.Equal(blocksIn(o), []int{pred}) }); at > 0 {
					value = old[at-1]
				} else if !strings.HasPrefix(value, "undef") && p.opcode == "PHI" {
					value = "undef " + strings.TrimPrefix(value, "killed ")
				}
				p.operands = append(p.operands, value, nameOf(pred))
			}
			b.instrs[i].text = p.String()
		}
	}
}

func (f *function) reversePostorder() (order []int) {
	succs, seen := map[int][]int{}, map[int]bool{}
	for _, b := range f.blocks {
		succs[b.number] = b.succs
	}
	var visit func(int)
	visit = func(n int) {
		if _, exists := succs[n]; exists && !seen[n] {
			seen[n] = true
			for _, succ := range succs[n] {
				visit(succ)
			}
			order = append(order, n)
		}
	}
	if len(f.blocks) > 0 {
		visit(f.blocks[0].number)
	}
	slices.Reverse(order)
	return order
}

// bypass removes blocks, and leads the edges into them on to the next block that stays. With none, those branches go.
func (f *function) bypass(doomed map[int]bool) {
	wasReached, onward, to := f.reversePostorder(), map[int]int{}, -1
	for _, b := range slices.Backward(f.blocks) {
		if !doomed[b.number] {
			to = b.number
		}
		onward[b.number] = to
	}
	f.remove(func(in instr) bool {
		return !in.isPhi() && slices.ContainsFunc(blocksIn(in.text), func(n int) bool { return onward[n] < 0 })
	})
	f.dropBlocks(doomed)
	for i := range f.blocks {
		b := &f.blocks[i]
		b.unnamed = slices.DeleteFunc(slices.Clone(b.unnamed), func(n int) bool { return doomed[n] })
		for j, in := range b.instrs {
			if !in.isPhi() {
				b.instrs[j].text = mapBlocks(in.text, func(n int) int { return onward[n] })
			}
		}
	}
	for i, field := range f.fields {
		f.fields[i].members = slices.Clone(field.members)
		for j, member := range field.members {
			f.fields[i].members[j] = mapBlocks(member, func(n int) int { return max(onward[n], f.blocks[0].number) })
		}
	}
	f.repairFlow(wasReached)
}

// flatten puts all instructions in one block, each after those that it depends on.
func (f *function) flatten() {
	f.remove(func(in instr) bool { return in.isControl() || in.isPhi() })
	all, byNumber := block{}, map[int]block{}
	for _, b := range f.blocks {
		byNumber[b.number] = b
	}
	for _, n := range f.reversePostorder() {
		all.instrs, all.liveIns = append(all.instrs, byNumber[n].instrs...), append(all.liveIns, byNumber[n].liveIns...)
	}
	slices.Sort(all.liveIns)
	all.liveIns = slices.Compact(all.liveIns)
	f.blocks = []block{all}
	f.fields = slices.DeleteFunc(f.fields, func(field field) bool { return field.key() == "jumpTable" })
	f.dropMembers(func(_, member string) bool { return strings.Contains(member, "%bb.") })
}
