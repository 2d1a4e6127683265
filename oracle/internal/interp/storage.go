package interp

import (
	"slices"
	"sync"
)

// storage is what a short run allocates from. A campaign makes some forty runs of
// each program, which would otherwise spend most of their time in the allocator.
// A run that needs more takes the rest from the heap.
type storage struct {
	objects          [32]object
	bytes            [24 << 10]byte
	nObjects, nBytes int

	sharers   arena[sharers]
	tags      arena[*tagHistory]
	views     arena[view]
	guarded   arena[guard]
	spareUses [][]uses // of views whose calls have ended
}

// arena cuts zeroed slices from one array, which grows to what runs need.
type arena[T any] struct{ used []T }

// take allocates as usual once the array has come to its limit.
func (a *arena[T]) take(n, limit int) []T {
	if n > cap(a.used)-len(a.used) {
		if n > limit || cap(a.used) == limit {
			return make([]T, n)
		}
		a.used = make([]T, 0, min(max(2*cap(a.used), n), limit))
	}
	first := len(a.used)
	a.used = a.used[:first+n]
	return slices.Clip(a.used[first:])
}

func (a *arena[T]) reset() {
	clear(a.used)
	a.used = a.used[:0]
}

// The limits of what is kept, in elements. Generated programs seldom need more.
const (
	pooledSharers = 64 << 10
	pooledTags    = 4 << 10
	pooledUses    = MaxBufferSize / 64
	pooledCalls   = 256
)

var spareMachines = sync.Pool{New: func() any { return &machine{storage: new(storage)} }}

func (s *storage) newObject() *object {
	if s == nil || s.nObjects == len(s.objects) {
		return new(object)
	}
	s.nObjects++
	return &s.objects[s.nObjects-1]
}

// newBytes returns n bytes that need not be zero.
func (s *storage) newBytes(n uint64) []byte {
	if s == nil || n > uint64(len(s.bytes)-s.nBytes) {
		return make([]byte, n)
	}
	s.nBytes += int(n)
	return s.bytes[s.nBytes-int(n) : s.nBytes : s.nBytes]
}

// Release lets later runs have the outcome's memory. It may not be used afterwards.
func (o *Outcome) Release() {
	m := o.machine
	clear(m.objects[:m.nObjects])
	clear(m.table[len(m.symbols):])
	for _, id := range m.touched {
		m.table[id] = origin{}
	}
	m.nObjects, m.nBytes = 0, 0
	m.sharers.reset()
	m.tags.reset()
	m.views.reset()
	m.guarded.reset()
	*m = machine{
		storage: m.storage, scratch: m.scratch, guards: m.guards[:0], calls: m.calls[:0],
		memory: memory{table: m.table[:0], touched: m.touched[:0], unused: m.unused[:0], stack: m.stack[:0], buffers: m.buffers[:0]},
	}
	o.machine = nil
	spareMachines.Put(m)
}
