package gcn

import (
	"fmt"
	"math"
	"math/bits"
)

const numVectors, mostLanes = 256, 64

// queue is a kind of memory operation whose results come back in order.
type queue uint8

const (
	vectorMemory queue = iota
	localMemory
	scalarMemory // in any order, so only a wait for all of them helps
	numQueues
)

// ticket is an operation that has been issued. The zero ticket is done.
type ticket struct {
	queue  queue
	number int
}

type wave struct {
	*dispatch
	sgpr    [numScalars]uint32
	vgpr    [][mostLanes]uint32 // made as they are first used
	scc     bool
	mode    uint32
	pc      int
	done    bool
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

func (w *wave) run() {
	for !w.done {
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
	if i >= min(w.declared.vectors, numVectors) || i < 0 {
		fault(Undeclared, fmt.Sprintf("v%d is used, but %d VGPRs are declared", i, w.declared.vectors))
	}
	return w.unchecked(i)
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

func (w *wave) issue(q queue) ticket {
	w.issued[q]++
	return ticket{q, w.issued[q]}
}

func (w *wave) wait(in *instr) {
	if len(in.operands) > 0 {
		refuse("s_waitcnt with a number")
	}
	allow := func(q queue, counter string) {
		if left := int(in.number(counter)); in.has(counter) && (left == 0 || q != scalarMemory) {
			w.finished[q] = max(w.finished[q], w.issued[q]-left)
		}
	}
	allow(vectorMemory, "vmcnt")
	allow(localMemory, "lgkmcnt")
	allow(scalarMemory, "lgkmcnt")
}

func bit(b bool) uint64 {
	if b {
		return 1
	}
	return 0
}

func lowBits(n uint64) uint64 { return 1<<n - 1 }

func signExtend(value, width uint64) uint64 { return uint64(int64(value<<(64-width)) >> (64 - width)) }
