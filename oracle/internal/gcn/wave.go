package gcn

import (
	"fmt"
	"math"
	"math/bits"
)

// The AGPRs are numbered as VGPRs from firstAGPR.
const firstAGPR, numVectors, mostLanes = 256, 512, 64

type wave struct {
	*dispatch
	sgpr    [numScalars]uint32
	vgpr    [][mostLanes]uint32 // made as they are first used
	scc     bool
	mode    uint32
	pc      int
	done    bool
	waiting bool   // at a barrier
	scratch region // the lanes' private memory, interleaved by dwords

	indexed string // the operands that s_set_gpr_idx_on moves
	alu     alu

	issued, finished [numQueues]int
	scalarLoads      [numScalars]ticket
	vectorLoads      [numVectors]ticket
}

// The fields of the MODE register.
const (
	modeRounding    = 0xf
	modeDenormShift = 4 // two bits for f32, then two for f16 and f64
	modeDX10Clamp   = 1 << 8
	modeIEEE        = 1 << 9
)

// run goes on to the end, or to the next barrier.
func (w *wave) run() {
	for w.waiting = false; !w.done && !w.waiting; {
		if w.steps--; w.steps < 0 {
			refuse("a wave that runs for so long")
		}
		w.at = w.pc
		if w.decoded[w.pc] == nil {
			w.decoded[w.pc] = w.decode(w.pc)
		}
		in := w.decoded[w.pc]
		w.pc++
		in.run(w, in)
	}
}

func (w *wave) ready(t ticket, prefix string, register int) {
	if t.number > w.finished[t.queue] {
		fault(MissingWait, fmt.Sprintf("%s%d is used before its load is waited for", prefix, register))
	}
}

func (w *wave) scalar(i int) *uint32 {
	if i <= lastSGPR && i >= w.declared.scalars || i < 0 || i >= numScalars {
		fault(Undeclared, fmt.Sprintf("s%d is used, but %d SGPRs are declared", i, w.declared.scalars))
	}
	w.ready(w.scalarLoads[i], "s", i)
	w.sgpr[null] = 0
	return &w.sgpr[i]
}

// storage returns a vector register, even if a load into it is under way.
func (w *wave) storage(i int) *[mostLanes]uint32 {
	if problem := w.declared.lacks(i); problem != "" {
		fault(Undeclared, problem)
	}
	if i >= firstAGPR {
		i += w.declared.vectors - firstAGPR
	}
	return w.unchecked(i)
}

// registers counts those that a function declares.
type registers struct{ scalars, vectors, accumulators int }

// kernelRegisters reads a kernel's directives. Its AGPRs lie behind its VGPRs, from accum_offset.
func kernelRegisters(setting func(name string, otherwise int) int) registers {
	all := setting("next_free_vgpr", numVectors)
	vectors := min(all, setting("accum_offset", firstAGPR), firstAGPR)
	return registers{setting("next_free_sgpr", lastSGPR+1), vectors, min(all-vectors, numVectors-firstAGPR)}
}

// lacks says why a vector register may not be used, or returns "".
func (r registers) lacks(i int) string {
	switch {
	case i >= firstAGPR+r.accumulators:
		return fmt.Sprintf("a%d is used, but %d AGPRs are declared", i-firstAGPR, r.accumulators)
	case i < 0 || i < firstAGPR && i >= r.vectors:
		return fmt.Sprintf("v%d is used, but %d VGPRs are declared", i, r.vectors)
	}
	return ""
}

func (w *wave) unchecked(i int) *[mostLanes]uint32 {
	for len(w.vgpr) <= i {
		w.vgpr = w.vgpr[:len(w.vgpr)+1]
		for lane := range w.arch.WaveSize {
			w.vgpr[len(w.vgpr)-1][lane] = uint32(w.garbage.Uint64())
		}
	}
	return &w.vgpr[i]
}

func (w *wave) vector(i int) *[mostLanes]uint32 {
	r := w.storage(i)
	w.ready(w.vectorLoads[i], "v", i)
	return r
}

// uniform returns a scalar operand as an integer or as a float of this width.
func (w *wave) uniform(o operand, width int) uint64 {
	switch o.kind {
	case scalarReg:
		value := uint64(*w.scalar(o.first))
		if o.count > 1 {
			value |= uint64(*w.scalar(o.first + 1)) << 32
		}
		return value
	case decimal:
		return encode(width, math.Float64frombits(o.value))
	case condition:
		return bit(w.scc)
	case vectorReg:
		refuse("a VGPR where a scalar belongs")
	}
	if width < 64 {
		return o.value & math.MaxUint32
	}
	return o.value
}

func (w *wave) setScalar(o operand, value uint64) {
	if o.kind != scalarReg {
		refuse("a scalar result that is not in an SGPR")
	}
	if *w.scalar(o.first) = uint32(value); o.count > 1 {
		*w.scalar(o.first + 1) = uint32(value >> 32)
	}
}

func (w *wave) maskIn(first int) operand {
	return operand{kind: scalarReg, first: first, count: w.arch.WaveSize / 32}
}

func (w *wave) exec() uint64 {
	return (uint64(w.sgpr[exec]) | uint64(w.sgpr[exec+1])<<32) & lowBits(uint64(w.arch.WaveSize))
}

// lanes yields the active lanes.
func (w *wave) lanes(yield func(int) bool) {
	for mask := w.exec(); mask != 0 && yield(bits.TrailingZeros64(mask)); {
		mask &= mask - 1
	}
}

func bit(b bool) uint64 {
	if b {
		return 1
	}
	return 0
}

func lowBits(n uint64) uint64 { return 1<<n - 1 }

func signExtend(value, width uint64) uint64 { return uint64(int64(value<<(64-width)) >> (64 - width)) }
