package gcn

import "strings"

func init() {
	for name, taken := range map[string]func(*wave) bool{
		"s_branch":         func(*wave) bool { return true },
		"s_cbranch_scc0":   func(w *wave) bool { return !w.scc },
		"s_cbranch_scc1":   func(w *wave) bool { return w.scc },
		"s_cbranch_vccz":   func(w *wave) bool { return w.uniform(w.maskIn(vcc), 64) == 0 },
		"s_cbranch_vccnz":  func(w *wave) bool { return w.uniform(w.maskIn(vcc), 64) != 0 },
		"s_cbranch_execz":  func(w *wave) bool { return w.exec() == 0 },
		"s_cbranch_execnz": func(w *wave) bool { return w.exec() != 0 },
	} {
		define(name, func(w *wave, in *instr) {
			if in.target < 0 {
				refuse("a branch to no label")
			}
			if taken(w) {
				w.pc = in.target
			}
		})
	}
	define("s_getpc_b64", func(w *wave, in *instr) { w.setScalar(in.operands.at(0), w.nextAddress()) })
	define("s_setpc_b64", func(w *wave, in *instr) { w.jump(w.uniform(in.operands.at(0), 64)) })
	define("s_swappc_b64", func(w *wave, in *instr) {
		to := w.uniform(in.operands.at(1), 64)
		w.setScalar(in.operands.at(0), w.nextAddress())
		w.jump(to)
	})
	define("s_barrier s_barrier_wait", func(w *wave, _ *instr) { w.waiting = true })
	define("s_endpgm", func(w *wave, _ *instr) { w.done = true })
	define(endOfFunction, func(w *wave, _ *instr) {
		if w.done = true; w.ScalarResults+w.VectorResults == 0 {
			fault(BadJump, "control runs off the end of a function")
		}
	})

	define("s_set_gpr_idx_on", func(w *wave, in *instr) {
		*w.scalar(m0), w.indexed = uint32(w.uniform(in.operands.at(0), 32))&0xff, in.text("gpr_idx")
	})
	define("s_set_gpr_idx_off", func(w *wave, _ *instr) { w.indexed = "" })
	define("s_setreg_b32 s_setreg_imm32_b32", (*wave).setHardwareRegister)
	define("s_denorm_mode", func(w *wave, in *instr) { w.setMode(modeDenormShift, 4, in.operands.at(0).value) })
	define("s_round_mode", func(w *wave, in *instr) { w.setMode(0, 4, in.operands.at(0).value) })
}

func (w *wave) nextAddress() uint64 { return codeStart + instrSize*uint64(w.pc) }

func (w *wave) jump(address uint64) {
	if address%instrSize != 0 || (address-codeStart)/instrSize >= uint64(len(w.lines)) {
		fault(BadJump, "the target is not an instruction")
	}
	w.pc = int((address - codeStart) / instrSize)
}

func (w *wave) setHardwareRegister(in *instr) {
	switch fields := strings.Split(in.text("hwreg"), ", "); {
	case strings.HasPrefix(fields[0], "HW_REG_FLAT_SCR"): // flat accesses find the wave's scratch without it
	case strings.HasSuffix(fields[0], "_MODE") && len(fields) == 3:
		offset, _ := parseInt(fields[1])
		width, _ := parseInt(fields[2])
		w.setMode(offset, width, w.uniform(in.operands.at(0), 32))
	default:
		refuse("setting " + fields[0])
	}
}

func (w *wave) setMode(offset, width, value uint64) {
	field := uint32(lowBits(width) << offset)
	w.mode = w.mode&^field | uint32(value<<offset)&field
}
