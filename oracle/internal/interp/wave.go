package interp

import (
	"math/bits"
	"slices"

	"github.com/irsift/irsift/compiler/ir"
)

// waveOperation sets the result of each lane of a wave. Its operands are at the same places in all their frames.
type waveOperation func(m *machine, in *instr, at []slot, wave []*thread)

var waveOperations map[string]waveOperation

// init breaks the cycle between the table and the translator.
func init() {
	waveOperations = map[string]waveOperation{
		"ballot": ballot, "readfirstlane": readFirstLane, "readlane": readLane, "ds.bpermute": gatherLanes,
		"update.dpp": updateDPP, "mov.dpp": moveDPP, "mov.dpp8": moveDPP8, "ds.swizzle": swizzle, "writelane": writeLane,
		"permlane16": permuteRows(0), "permlanex16": permuteRows(rowLanes), "permlane64": swapHalves,
		"permlane16.swap": swapRows(rowLanes), "permlane32.swap": swapRows(2 * rowLanes),
	}
	for name, op := range map[string]func(x, y int64) int64{
		"add": func(x, y int64) int64 { return x + y }, "and": func(x, y int64) int64 { return x & y },
		"or": func(x, y int64) int64 { return x | y }, "xor": func(x, y int64) int64 { return x ^ y },
		"min": func(x, y int64) int64 { return min(x, y) }, "max": func(x, y int64) int64 { return max(x, y) },
		"umin": func(x, y int64) int64 { return int64(min(uint64(x), uint64(y))) }, "umax": func(x, y int64) int64 { return int64(max(uint64(x), uint64(y))) },
	} {
		waveOperations["wave.reduce."+name] = waveReduction(op)
	}
}

// gpuMeaning returns what translates an intrinsic of AMDGPU, or nil.
func gpuMeaning(name string) intrinsicFunc {
	switch operation := waveOperations[name]; {
	case name == "s.barrier":
		return func(t *translator, in instr, _ []slot) { t.meet(in, nil) }
	case name == "mbcnt.lo" || name == "mbcnt.hi":
		return func(t *translator, in instr, at []slot) { t.countBelow(in, at, name == "mbcnt.hi") }
	case gpuFloats[name] != nil:
		return gpuFloats[name]
	case dotProducts[name].bits != 0:
		return dotProducts[name].translate
	case operation != nil:
		return func(t *translator, in instr, at []slot) {
			if len(at) == 0 {
				unsupported("an operation across lanes with too few operands")
			}
			t.meet(in, func(m *machine, wave []*thread) { operation(m, &in, at, wave) })
		}
	}
	return nil
}

// countBelow adds to a number the bits of a mask's half that belong to lower lanes.
func (t *translator) countBelow(in instr, at []slot, high bool) {
	t.emit(in, func(m *machine, in *instr, regs []cell) {
		m.needDispatch()
		mask, sum := m.certain(&regs[at[0].first], 32, "the mask").low, m.certain(&regs[at[1].first], 32, "the count").low
		if high {
			mask <<= 32
		}
		regs[in.dst] = cell{bits: uint64(uint32(sum) + uint32(bits.OnesCount64(mask&lowBits(m.item%m.lanes()))))}
	})
}

func present(wave []*thread) []*thread {
	return slices.DeleteFunc(slices.Clone(wave), func(t *thread) bool { return t == nil })
}

func (t *thread) operand(at slot) []cell { return t.regs[at.first : at.first+at.n] }

func broadcast(in *instr, wave []*thread, value ...cell) {
	value = slices.Clone(value)
	for _, t := range present(wave) {
		copy(t.regs[in.dst:], value)
	}
}

func ballot(m *machine, in *instr, at []slot, wave []*thread) {
	if in.v.Type().Bits() < len(wave) {
		unsupported("a ballot with fewer bits than lanes")
	}
	broadcast(in, wave, cell{bits: votes(m, at[0], wave)})
}

func votes(m *machine, vote slot, wave []*thread) (mask uint64) {
	for lane, t := range wave {
		if t != nil {
			mask |= m.certain(&t.operand(vote)[0], 1, "a lane's vote").low << lane
		}
	}
	return mask
}

// laneAt gives up on a lane that is not active, as its registers hold anything.
func laneAt(wave []*thread, lane int) *thread {
	if lane >= len(wave) || wave[lane] == nil {
		unsupported("a read of a lane that is not active")
	}
	return wave[lane]
}

func readFirstLane(_ *machine, in *instr, at []slot, wave []*thread) {
	broadcast(in, wave, present(wave)[0].operand(at[0])...)
}

func readLane(m *machine, in *instr, at []slot, wave []*thread) {
	laneOf := func(t *thread) uint64 { return m.certain(&t.operand(at[1])[0], 32, "the lane to read").low }
	lane := laneOf(present(wave)[0])
	if lane >= uint64(len(wave)) || wave[lane] == nil || slices.ContainsFunc(present(wave), func(t *thread) bool { return laneOf(t) != lane }) {
		unsupported("a readlane of a lane that is not active, or not the same for all")
	}
	broadcast(in, wave, wave[lane].operand(at[0])...)
}

// gatherLanes stays within 32 lanes, as GPUs differ in what an address beyond those means.
func gatherLanes(m *machine, in *instr, at []slot, wave []*thread) {
	const row = 32
	for lane, t := range wave {
		if t == nil {
			continue
		}
		from := m.certain(&t.operand(at[0])[0], 32, "the lane to read").low / 4
		if from/row != uint64(lane/row) || wave[from] == nil {
			unsupported("a bpermute of a lane that is not active, or in the other half of its wave")
		}
		t.regs[in.dst] = wave[from].operand(at[1])[0]
	}
}

func waveReduction(op func(x, y int64) int64) waveOperation {
	return func(m *machine, in *instr, at []slot, wave []*thread) {
		t := in.v.Type()
		if t != ir.I32 && t != ir.I64 {
			unsupported("a wave's reduction of " + t.String())
		}
		var all int64
		for i, lane := range present(wave) {
			spare := 64 - t.Bits()
			x := int64(m.certain(&lane.operand(at[0])[0], t.Bits(), "a lane's value").low) << spare >> spare
			if i > 0 {
				x = op(all, x)
			}
			all = x
		}
		broadcast(in, wave, cell{bits: uint64(all) & lowBits(t.Bits())})
	}
}
