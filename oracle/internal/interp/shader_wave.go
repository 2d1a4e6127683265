package interp

import (
	"math/bits"
	"strings"

	"github.com/irsift/irsift/compiler/ir"
)

// This file runs the wave operations of HLSL and DXIL, under the front end's names. Floats are summed in the order of the lanes.

// shaderFolds gives the step of each reduction, for integers and for floats.
var shaderFolds = map[string][2]string{
	"reduce.sum": {"add", "fadd"}, "reduce.usum": {"add", "fadd"}, "reduce.product": {"mul", "fmul"}, "reduce.uproduct": {"mul", "fmul"},
	"reduce.min": {"smin", "fmin"}, "reduce.umin": {"umin", "fmin"}, "reduce.max": {"smax", "fmax"}, "reduce.umax": {"umax", "fmax"},
	"any": {"or"}, "all": {"and"},
}

var shaderWaveOperations = map[string]struct {
	operands  int
	operation waveOperation
}{
	"readlane": {2, readAnyLane}, "readfirstlane": {1, readFirstLane}, "ballot": {1, ballotInWords}, "active.countbits": {1, countVotes},
	"is.first.lane": {0, func(_ *machine, in *instr, _ []slot, wave []*thread) {
		for i, t := range present(wave) {
			t.regs[in.dst] = truth(i == 0)
		}
	}},
}

var dxilWaveNames = map[uint64]string{
	110: "is.first.lane", 111: "getlaneindex", 112: "get.lane.count", 113: "any", 114: "all", 116: "ballot",
	117: "readlane", 118: "readfirstlane", 135: "active.countbits",
}

// dxilWaveName reads WaveActiveOp's operands too, which say what it does and whether to unsigned numbers.
func dxilWaveName(opcode uint64, args []*ir.Value) string {
	const activeOp = 119
	if steps := []string{"sum", "product", "min", "max"}; opcode == activeOp && len(args) == 3 && constantOperand(args[1]) < uint64(len(steps)) {
		return "wave.reduce." + strings.Repeat("u", int(constantOperand(args[2])&1)) + steps[args[1].Uint()]
	}
	return "wave." + dxilWaveNames[opcode]
}

// shaderWave reports whether name is an operation on waves, and translates it if so.
func (t *translator) shaderWave(in instr, name string, at []slot) bool {
	name, isWave := strings.CutPrefix(name, "wave.")
	step := shaderFolds[name][truth(in.v.Type().Scalar().IsFloat()).bits]
	switch row, isListed := shaderWaveOperations[name]; {
	case !isWave:
		return false
	case name == "getlaneindex" || name == "get.lane.count":
		t.emit(in, func(m *machine, in *instr, regs []cell) {
			if regs[in.dst] = (cell{bits: uint64(m.lanes())}); name == "getlaneindex" {
				regs[in.dst].bits = uint64(m.item % m.lanes())
			}
		})
	case isListed && len(at) == row.operands:
		t.meet(in, func(m *machine, wave []*thread) { row.operation(m, &in, at, wave) })
	case step != "" && len(at) > 0 && at[0].n == in.n:
		in.flags = 0 // which only let a compiler change the order
		reductionStep(&in, step)
		t.meet(in, func(m *machine, wave []*thread) { foldLanes(m, &in, at[0], wave) })
	default:
		return false
	}
	return true
}

func foldLanes(m *machine, in *instr, operand slot, wave []*thread) {
	lanes := present(wave)
	all := append([]cell(nil), lanes[0].operand(operand)...)
	for _, t := range lanes[1:] {
		for i, x := range t.operand(operand) {
			all[i] = in.lane(m, in, &all[i], &x, &x)
		}
	}
	broadcast(in, wave, all...)
}

// readAnyLane lets each lane name another.
func readAnyLane(m *machine, in *instr, at []slot, wave []*thread) {
	for _, t := range present(wave) {
		from := m.certain(&t.operand(at[1])[0], 32, "the lane to read").low
		copy(t.regs[in.dst:], laneAt(wave, int(min(from, uint64(len(wave))))).operand(at[0]))
	}
}

func ballotInWords(m *machine, in *instr, at []slot, wave []*thread) {
	if in.n != components {
		unsupported("a ballot of type " + in.v.Type().String())
	}
	mask := votes(m, at[0], wave)
	broadcast(in, wave, cell{bits: mask & lowBits(32)}, cell{bits: mask >> 32}, cell{}, cell{})
}

func countVotes(m *machine, in *instr, at []slot, wave []*thread) {
	broadcast(in, wave, cell{bits: uint64(bits.OnesCount64(votes(m, at[0], wave)))})
}
