package interp

import (
	"slices"

	"github.com/irsift/irsift/compiler/ir"
)

// Watch follows a run for those who choose its input, or wait for it. Each field may be nil.
type Watch struct {
	// Done ends the run as if it were out of steps.
	Done <-chan struct{}
	// Entered is told of each block when the run first enters it.
	Entered func(*ir.Block)
	// Accessing is told of each access to a buffer of the input, before it happens. It may
	// return bytes to put there first, and a further buffer that they point to.
	Accessing func(Access) (data []byte, added *Buffer)
}

// Access is a read or a write of bytes in a buffer of the input.
type Access struct {
	Buffer, Offset, Size int
	Reads                bool
	By                   *ir.Value
}

// OutOfTime is why a run ended that [Watch.Done] has stopped.
const OutOfTime = "the time limit"

func (m *machine) watchBlock(b *block) {
	const blocksPerPoll = 1 << 10
	if b.lastRun != m.runs && m.watch.Entered != nil {
		b.lastRun = m.runs
		m.watch.Entered(b.source)
	}
	m.blocks++
	if m.blocks%blocksPerPoll != 0 {
		return
	}
	select {
	case <-m.watch.Done:
		panic(&stop{end: OutOfSteps, why: OutOfTime})
	default:
	}
}

func (m *machine) watchAccess(in *instr, o *object, at, size uint64, how access) {
	if m.watch.Accessing == nil || o.kind != bufferObject {
		return
	}
	buffer := slices.IndexFunc(m.buffers, func(id uint32) bool { return m.table[id].object == o })
	if buffer < 0 { // foreign memory
		return
	}
	data, added := m.watch.Accessing(Access{Buffer: buffer, Offset: int(at), Size: int(size), Reads: how&reads != 0, By: in.v})
	copy(o.data[at:], data)
	if added != nil {
		m.placeBuffer(*added)
	}
}
