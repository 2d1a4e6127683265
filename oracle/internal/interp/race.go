package interp

import (
	"math"
	"slices"

	"github.com/irsift/irsift/compiler/ir"
)

// Two accesses of one byte by two work-items race, unless both only read, or both are atomic updates whose
// order does not matter, or a barrier lies between them. A barrier counts only with a fence that releases before
// it and one that acquires after. Time is told in phases, which end at each barrier and with each workgroup.

type ordering struct {
	phase, groupStart uint16
	sync              syncState // of the current work-item
	// update, if not empty, is the operation of the atomic access under way, whose result is not used.
	update updateKind
}

// spaces is a set of the LDS and of all other memory, which a fence may order apart.
type spaces uint8

const onlyLDS, bothSpaces spaces = 1, 3

// syncState has, for each of those, the phase before which a work-item sees all that its group did.
type syncState struct {
	released       spaces // in which it has touched nothing since a fence
	offered, known [2]uint16
}

func (s *syncState) offer(released spaces, phase uint16) {
	for i := range s.offered {
		if released>>i&1 != 0 {
			s.offered[i] = phase
		}
	}
}

func (m *machine) nextPhase() {
	if m.phase++; m.phase == math.MaxUint16 {
		unsupported("more barriers than the limit")
	}
}

// groupFence follows a fence that the other work-items of a group can see.
func (t *translator) groupFence(in instr) {
	keywords, ordered := in.v.Keywords(), bothSpaces
	scope, _ := keywords.Get("syncscope")
	if slices.Contains([]string{`"singlethread"`, `"wavefront"`, `"singlethread-one-as"`, `"wavefront-one-as"`}, scope.Value) {
		return
	}
	if t.module.Node(in.v.Attachments().Get("mmra")) != nil { // as for OpenCL's local fence
		ordered = onlyLDS
	}
	t.order(in, ordered, keywords.Has("release", "acq_rel", "seq_cst"), keywords.Has("acquire", "acq_rel", "seq_cst"))
}

func (t *translator) order(in instr, ordered spaces, releases, acquires bool) {
	t.emit(in, func(m *machine, _ *instr, _ []cell) {
		if releases {
			m.sync.released |= ordered
		}
		for i := range m.sync.known {
			if acquires && ordered>>i&1 != 0 {
				m.sync.known[i] = m.sync.offered[i]
			}
		}
	})
}

// updateKind stands for atomic updates that commute with each other.
type updateKind uint8

var updateKinds = map[string]updateKind{"add": 1, "sub": 1, "and": 2, "or": 3, "xor": 4, "min": 5, "max": 6, "umin": 7, "umax": 8}

// kindOfUpdate tells updates of different sizes apart too, as those do not commute.
func kindOfUpdate(v *ir.Value, size uint64) updateKind {
	kind := updateKinds[v.Text()]
	if kind == 0 || v.Op() != ir.OpAtomicRMW || size > 8 {
		return 0
	}
	for user := range v.Block().Func().Instrs() {
		if slices.Contains(user.Args(), v) {
			return 0
		}
	}
	return kind<<4 | updateKind(size)
}

// sharers holds one more than the item that last wrote a byte, and than the one that read it, with their phases.
type sharers struct {
	writer, reader    uint16
	writtenIn, readIn uint16
	update            updateKind // of all the writes that are in no order
}

const manyItems = math.MaxUint16

func (m *machine) share(o *object, at, size uint64, how access) {
	if o.sharers == nil {
		o.sharers = m.sharers.take(int(o.size), pooledSharers)
	}
	self, space := uint16(m.group*m.items+m.item+1), 1
	if o.isLDS() {
		space = 0
	}
	m.sync.released &^= 1 << space
	rivals := func(item, phase uint16) bool {
		return item != 0 && item != self && (phase < m.groupStart || phase >= m.sync.known[space])
	}
	// joined returns the phase of several accesses. One from an earlier group stays unordered for good.
	joined := func(phase uint16) uint16 {
		if phase < m.groupStart {
			return phase
		}
		return m.phase
	}
	for i := range size {
		s := &o.sharers[at+i]
		written, read := rivals(s.writer, s.writtenIn), rivals(s.reader, s.readIn)
		switch {
		case written && (m.update == 0 || m.update != s.update), how&writes != 0 && read:
			undefined("two work-items race")
		case written:
			s.writer, s.writtenIn = manyItems, joined(s.writtenIn)
		case how&writes != 0:
			if s.writer == self && s.writtenIn == m.phase && s.update != m.update {
				s.update = 0
			} else {
				s.update = m.update
			}
			s.writer, s.writtenIn = self, m.phase
		case read:
			s.reader, s.readIn = manyItems, joined(s.readIn)
		default:
			s.reader, s.readIn = self, m.phase
		}
	}
}

// mayBeWritten is exact where work-items share an object.
func (o *object) mayBeWritten(at, size uint64) bool {
	if o.sharers == nil {
		return o.written
	}
	return slices.ContainsFunc(o.sharers[at:at+size], func(s sharers) bool { return s.writer != 0 })
}
