package interp

import "slices"

// This file has AMDGPU's fixed permutations of a wave's lanes. Those lie in rows of 16, each of four banks.

const rowLanes, bankLanes = 16, 4

// literals returns operands from the first on, which must be the same in all lanes.
func literals(m *machine, at []slot, wave []*thread, count int) []int {
	if len(at) < count {
		unsupported("an operation across lanes with too few operands")
	}
	numbers := make([]int, count)
	for i := range numbers {
		for n, t := range present(wave) {
			number := int(m.certain(&t.operand(at[i])[0], 32, "a control of lanes").low)
			if n > 0 && number != numbers[i] {
				unsupported("a control of lanes that is not the same for all")
			}
			numbers[i] = number
		}
	}
	return numbers
}

// nowhere is the source of a lane that a shift leaves empty.
const nowhere = -1

// dppSource returns the lane that a control of DPP makes a lane read.
func dppSource(control, lane int) int {
	row, place, by := lane&^(rowLanes-1), lane%rowLanes, control&0xf
	within := func(first, place, size int) int {
		if place < 0 || place >= size {
			return nowhere
		}
		return first + place
	}
	switch kind := control &^ 0xf; {
	case control < 0x100:
		return lane&^3 | control>>(2*(lane&3))&3
	case kind == 0x100 && by != 0:
		return within(row, place+by, rowLanes)
	case kind == 0x110 && by != 0:
		return within(row, place-by, rowLanes)
	case kind == 0x120 && by != 0:
		return row + (place-by+rowLanes)%rowLanes
	case control == 0x130:
		return within(0, lane+1, 64)
	case control == 0x134:
		return (lane + 1) % 64
	case control == 0x138:
		return within(0, lane-1, 64)
	case control == 0x13c:
		return (lane + 63) % 64
	case control == 0x140:
		return lane ^ 15
	case control == 0x141:
		return lane ^ 7
	case control == 0x142 && row > 0:
		return row - 1
	case control == 0x143 && lane > 31:
		return 31
	case kind == 0x150:
		return row + by
	case kind == 0x160:
		return lane ^ by
	}
	unsupported("this control of DPP")
	return nowhere
}

// takeFrom gives a lane the operand of another. If that is not active it gets zero, or else what it had.
func takeFrom(in *instr, t *thread, wave []*thread, from int, operand slot, zeroes bool) {
	if from != nowhere && from < len(wave) && wave[from] != nil {
		copy(t.regs[in.dst:], wave[from].operand(operand))
	} else if zeroes {
		clear(t.regs[in.dst : in.dst+in.n])
	}
}

// shareByDPP takes a source, a control, masks of the rows and banks that take part, and whether to read zero from nowhere.
func shareByDPP(m *machine, in *instr, at []slot, wave []*thread) {
	n := literals(m, at[1:], wave, 4)
	for lane, t := range wave {
		if t != nil && n[1]>>(lane/rowLanes)&(n[2]>>(lane%rowLanes/bankLanes))&1 != 0 {
			takeFrom(in, t, wave, dppSource(n[0], lane), at[0], n[3] != 0)
		}
	}
}

func keepOld(in *instr, old slot, wave []*thread) {
	for _, t := range present(wave) {
		copy(t.regs[in.dst:], t.operand(old))
	}
}

func updateDPP(m *machine, in *instr, at []slot, wave []*thread) {
	keepOld(in, at[0], wave)
	shareByDPP(m, in, at[1:], wave)
}

// moveDPP has no old value, so a lane that takes no part may get anything.
func moveDPP(m *machine, in *instr, at []slot, wave []*thread) {
	for _, t := range present(wave) {
		fill(t.regs[in.dst:in.dst+in.n], poisonCell)
	}
	shareByDPP(m, in, at, wave)
}

func moveDPP8(m *machine, in *instr, at []slot, wave []*thread) {
	selects := literals(m, at[1:], wave, 1)[0]
	for lane, t := range wave {
		if t != nil {
			takeFrom(in, t, wave, lane&^7|selects>>(3*(lane&7))&7, at[0], true)
		}
	}
}

// permuteRows reads the lane's own row, or the one across. It takes an old value, a source, 16 selectors in two
// dwords, whether to read lanes that are not active, and whether to read zero from those otherwise.
func permuteRows(across int) waveOperation {
	return func(m *machine, in *instr, at []slot, wave []*thread) {
		n := literals(m, at[2:], wave, 4)
		keepOld(in, at[0], wave)
		for lane, t := range wave {
			from := (lane&^(rowLanes-1) ^ across) | n[lane%rowLanes/8]>>(4*(lane%8))&0xf
			if t != nil && n[2] != 0 {
				laneAt(wave, from)
			}
			if t != nil {
				takeFrom(in, t, wave, from, at[1], n[3] != 0)
			}
		}
	}
}

// swapHalves does nothing in a wave of 32 lanes.
func swapHalves(_ *machine, in *instr, at []slot, wave []*thread) {
	for lane, t := range wave {
		if t != nil {
			copy(t.regs[in.dst:], laneAt(wave, (lane^32)%len(wave)).operand(at[0]))
		}
	}
}

// swapRows exchanges the upper lanes of its first operand with the lower ones of its second.
func swapRows(distance int) waveOperation {
	return func(m *machine, in *instr, at []slot, wave []*thread) {
		if literals(m, at[2:], wave, 2); in.n != 2 {
			unsupported("a swap of rows of type " + in.v.Type().String())
		}
		for lane, t := range wave {
			if t == nil {
				continue
			}
			other, results := laneAt(wave, lane^distance), t.regs[in.dst:]
			if results[0], results[1] = t.operand(at[0])[0], other.operand(at[0])[0]; lane&distance != 0 {
				results[0], results[1] = other.operand(at[1])[0], t.operand(at[1])[0]
			}
		}
	}
}

// swizzle knows the patterns that permute four lanes, and those that mask a lane's number.
func swizzle(m *machine, in *instr, at []slot, wave []*thread) {
	pattern := literals(m, at[1:], wave, 1)[0]
	if pattern >= 0x8100 {
		unsupported("this pattern of ds.swizzle")
	}
	for lane, t := range wave {
		from := lane&^31 | ((lane&pattern|pattern>>5)^pattern>>10)&31
		if pattern >= 0x8000 {
			from = dppSource(pattern&0xff, lane)
		}
		if t != nil {
			takeFrom(in, t, wave, from, at[0], true)
		}
	}
}

// writeLane takes a value and a lane, both the same for all, and what the other lanes get.
func writeLane(m *machine, in *instr, at []slot, wave []*thread) {
	lane, first := literals(m, at[1:], wave, 1)[0], present(wave)[0]
	for _, t := range present(wave) {
		if lane >= len(wave) || len(at) < 3 || !slices.Equal(t.operand(at[0]), first.operand(at[0])) {
			unsupported("a writelane outside the wave, or of what is not the same for all")
		}
	}
	if keepOld(in, at[2], wave); wave[lane] != nil {
		copy(wave[lane].regs[in.dst:], first.operand(at[0]))
	}
}
