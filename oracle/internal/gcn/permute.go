package gcn

import (
	"encoding/binary"
	"math/bits"
	"strings"
)

// This file has the instructions that move values between lanes in a fixed pattern. Lanes lie in rows of 16, each of four banks.

// outside is where a lane reads when a shift leaves its row or its wave.
const outside = mostLanes

func inRow(lane, place int) int {
	if place < 0 || place > 15 {
		return outside
	}
	return lane&^15 + place
}

// dppPatterns gives the lane that each lane reads, by the modifier's name and number.
var dppPatterns = map[string]func(lane, n int) int{
	"row_shl":  func(lane, n int) int { return inRow(lane, lane&15+n) },
	"row_shr":  func(lane, n int) int { return inRow(lane, lane&15-n) },
	"row_ror":  func(lane, n int) int { return inRow(lane, (lane-n)&15) },
	"wave_shl": func(lane, _ int) int { return lane + 1 }, "wave_rol": func(lane, _ int) int { return (lane + 1) & 63 },
	"wave_shr": func(lane, _ int) int { return int(min(uint(lane-1), outside)) }, "wave_ror": func(lane, _ int) int { return (lane - 1) & 63 },
	"row_mirror":      func(lane, _ int) int { return inRow(lane, 15-lane&15) },
	"row_half_mirror": func(lane, _ int) int { return lane&^7 + 7 - lane&7 },
	"row_bcast":       func(lane, n int) int { return int(min(uint(lane&^n-1), outside)) },
	"row_share":       inRow, "row_newbcast": inRow,
	"row_xmask": func(lane, n int) int { return inRow(lane, lane&15^n) },
}

// listed reads a pattern such as "1,0,3,2", which repeats through the wave.
func listed(list string) func(lane int) int {
	places := strings.Split(list, ",")
	return func(lane int) int {
		place, _ := parseInt(strings.TrimSpace(places[lane%len(places)]))
		return min(lane-lane%len(places)+int(place&63), outside)
	}
}

func (in *instr) pattern() func(lane int) int {
	for _, m := range in.mods {
		if m.name == "quad_perm" || m.name == "dpp8" {
			return listed(m.value)
		}
		if pattern, n := dppPatterns[m.name], int(in.number(m.name)&63); pattern != nil {
			return func(lane int) int { return pattern(lane, n) }
		}
	}
	refuse("DPP with no pattern")
	return nil
}

// fetchLanes reads a register through a pattern, with zero from a lane that is outside or not active. It returns those that read another.
func (w *wave) fetchLanes(into *[mostLanes]uint32, register int, pattern func(lane int) int, readsInactive bool) (valid uint64) {
	from, readable := *w.vector(register), w.exec()
	if readsInactive {
		readable = lowBits(uint64(w.arch.WaveSize))
	}
	for lane := range w.lanes {
		into[lane] = 0
		if source := pattern(lane); readable>>source&1 != 0 {
			into[lane], valid = from[source], valid|1<<lane
		}
	}
	return valid
}

// withDPP makes an instruction take its first source from other lanes. A lane is left alone if its row or bank is
// masked out, or if its source is not valid and there is no bound_ctrl.
func withDPP(in *instr) func(*wave, *instr) {
	r := rows[in.name]
	if r == nil || r.has(setsExec) {
		refuse(in.name + " with DPP")
	}
	at := int(bit(!r.has(onlyMask)))
	if r.has(masksOut) && len(in.operands) > at+len(r.sources) {
		at++
	}
	source, pattern, takesPart := in.operands.at(at), in.pattern(), uint64(0)
	if in.operands[at].shared = true; source.kind != vectorReg {
		refuse("DPP on what is not a VGPR")
	}
	for lane := range mostLanes {
		takesPart |= (in.number("row_mask")>>(lane/16)&(in.number("bank_mask")>>(lane/4%4))&1 | bit(in.has("dpp8"))) << lane
	}
	return func(w *wave, in *instr) {
		all := w.exec()
		w.fetchLanes(&w.alu.shared[1], source.first+source.count-1, pattern, in.number("fi") != 0)
		writes := w.fetchLanes(&w.alu.shared[0], source.first, pattern, in.number("fi") != 0)
		if in.has("bound_ctrl") || in.has("dpp8") { // old releases write bound_ctrl:0 for the same
			writes = all
		}
		w.setScalar(w.maskIn(exec), writes&takesPart)
		r.run(w, in)
		w.setScalar(w.maskIn(exec), all)
	}
}

func init() {
	for name, across := range map[string]int{"v_permlane16_b32": 0, "v_permlanex16_b32": 16} {
		define(name, func(w *wave, in *instr) {
			selectors := w.uniform(in.operands.at(2), 32) | w.uniform(in.operands.at(3), 32)<<32
			pattern := func(lane int) int { return inRow(lane^across, int(selectors>>(lane&15*4)&15)) }
			writes := w.fetchLanes(&w.alu.shared[0], in.operands.at(1).first, pattern, in.flag("op_sel", 0, false))
			if in.flag("op_sel", 1, false) {
				writes = w.exec()
			}
			w.putLanes(in.operands.at(0), writes)
		})
	}
	define("v_permlane64_b32", func(w *wave, in *instr) {
		if w.arch.WaveSize == mostLanes {
			w.fetchLanes(&w.alu.shared[0], in.operands.at(1).first, func(lane int) int { return lane ^ 32 }, true)
			w.putLanes(in.operands.at(0), w.exec())
		}
	})
	for name, distance := range map[string]int{"v_permlane16_swap_b32": 16, "v_permlane32_swap_b32": 32} {
		define(name, func(w *wave, in *instr) {
			x, y := w.vector(in.operands.at(0).first), w.vector(in.operands.at(1).first)
			for lane := range w.lanes {
				if lane&distance != 0 {
					x[lane], y[lane-distance] = y[lane-distance], x[lane]
				}
			}
		})
	}
	define("ds_swizzle_b32", func(w *wave, in *instr) {
		var moved [mostLanes]uint32
		w.fetchLanes(&moved, in.operands.at(1).first, swizzlePattern(in.text("offset")), false)
		w.load(in.operands.at(0), shape{size: 4}, localMemory, func(lane int, result []byte, _ bool) queue {
			binary.LittleEndian.PutUint32(result, moved[lane])
			return localMemory
		})
	})
}

func (w *wave) putLanes(dst operand, writes uint64) {
	for into := w.vector(dst.first); writes != 0; writes &= writes - 1 {
		lane := bits.TrailingZeros64(writes)
		into[lane] = w.alu.shared[0][lane]
	}
}

// swizzlePattern reads an offset such as "swizzle(SWAP,4". With none, each lane reads the first of its 32.
func swizzlePattern(offset string) func(lane int) int {
	mode, rest, _ := strings.Cut(strings.TrimPrefix(offset, "swizzle("), ",")
	first, second, _ := strings.Cut(rest, ",")
	size, _ := parseInt(first)
	place, _ := parseInt(second)
	keeps, flips := uint64(31), uint64(0)
	switch mode {
	case "QUAD_PERM":
		return listed(rest)
	case "":
		keeps = 0
	case "SWAP":
		flips = size
	case "REVERSE":
		flips = size - 1
	case "BROADCAST":
		keeps, flips = -size, place
	case "BITMASK_PERM": // each bit is 0, 1, preserved or inverted
		keeps = 0
		for _, c := range strings.Trim(rest, `"`) {
			keeps, flips = keeps<<1|bit(c == 'p' || c == 'i'), flips<<1|bit(c == '1' || c == 'i')
		}
	default:
		refuse("this pattern of ds_swizzle_b32")
	}
	return func(lane int) int { return lane&^31 | int((uint64(lane)&keeps^flips)&31) }
}
