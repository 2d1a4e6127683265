package interp

import (
	"slices"

	"github.com/irsift/irsift/compiler/ir"
)

// span is a range of an object's bytes.
type span struct{ at, size uint64 }

func (s span) overlaps(other span) bool { return s.at < other.at+other.size && other.at < s.at+s.size }

// invariants are the bytes of an object that may not be written.
type invariants struct {
	always byteSet // by offset
	spans  []span  // that llvm.invariant.end can free again
}

func (o *object) needInvariants() *invariants {
	if o.invariants == nil {
		o.invariants, o.watched = &invariants{always: byteSet{}}, true
	}
	return o.invariants
}

func (inv *invariants) forbid(written span) bool {
	forbidden := slices.ContainsFunc(inv.spans, written.overlaps)
	eachWord(written.at, written.size, func(word, bits uint64) { forbidden = forbidden || inv.always[word]&bits != 0 })
	return forbidden
}

// assumeUnchanging enforces !invariant.load, which speaks of the past as well as the future.
func (m *machine) assumeUnchanging(o *object, at, size uint64, how access) {
	if o.written || how&writes != 0 {
		unsupported("an invariant load from an object that has been written")
	}
	m.spend(size / 64)
	o.needInvariants().always.add(at, size)
}

// invariantSpan returns the memory that llvm.invariant.start or end names. A size of -1 means all.
func (m *machine) invariantSpan(in *instr, size, p *cell) (*object, span) {
	o, at := m.bounds(in, p, 0)
	if size.bits > o.size-at {
		return o, span{0, o.size}
	}
	return o, span{at, size.bits}
}

// invariantStart gives a token, whose value is a free choice. Only a source is held to it.
func (t *translator) invariantStart(in instr, _ []slot) {
	t.emit(in, func(m *machine, in *instr, regs []cell) {
		regs[in.dst] = cell{}
		if m.mode == One {
			return
		}
		o, s := m.invariantSpan(in, &regs[in.a], &regs[in.b])
		inv := o.needInvariants()
		m.spend(uint64(len(inv.spans)))
		inv.spans = append(inv.spans, s)
		regs[in.dst] = unknown(in.toWidth, 0)
	})
}

func (t *translator) invariantEnd(in instr, _ []slot) {
	if t.mode == One {
		return
	}
	t.emit(in, func(m *machine, in *instr, regs []cell) {
		o, s := m.invariantSpan(in, &regs[in.b], &regs[in.c])
		inv := o.needInvariants()
		if i := slices.Index(inv.spans, s); i >= 0 {
			inv.spans = slices.Delete(inv.spans, i, i+1)
		}
	})
}

// invariantGroup follows a load or store with !invariant.group, all of which must see one value
// at one address. That is stricter than LangRef, where a laundered pointer starts afresh.
func (t *translator) invariantGroup(v *ir.Value) {
	value, pointer := t.operand(v), t.operand(v.Arg(len(v.Args())-1))
	if v.Op() == ir.OpStore {
		value = t.operand(v.Arg(0))
	}
	t.emit(instr{v: v}, func(m *machine, _ *instr, regs []cell) {
		address, cells := regs[pointer.first].bits, regs[value.first:value.first+value.n]
		if m.invariantValues == nil {
			m.invariantValues = map[uint64][]cell{}
		}
		earlier, seen := m.invariantValues[address]
		if !seen {
			m.invariantValues[address] = slices.Clone(cells)
		} else if !slices.Equal(earlier, cells) {
			unsupported("!invariant.group on memory that changes")
		}
	})
}
