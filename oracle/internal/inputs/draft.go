package inputs

import (
	"slices"

	"github.com/irsift/irsift/compiler/ir"
	"github.com/irsift/irsift/oracle/internal/interp"
)

// draft is an input whose memory is decided while it runs. Bytes that nothing reads stay zero.
type draft struct {
	input interp.Input
	// decisions are the reads that have been given bytes, in order.
	decisions []span
	// fixed has the bytes that are decided, or that the run has written: they are given nothing.
	fixed map[byteAt]bool
	// shared says which buffers' bytes are still those of the draft that this one varies.
	shared [interp.MaxBuffers]bool
}

type byteAt struct{ buffer, offset int }

type span struct {
	byteAt
	size int
}

const (
	// An object has room for a large struct, and a pointer leads some way into it, as code steps back to a header.
	objectSize, objectLead = 1024, 64
	// mostDecisions bounds the cost of a run over long arrays. What it reads later is zero, which ends strings and lists.
	mostDecisions = 512
)

func (e *explorer) freshDraft() *draft {
	e.startInput()
	d := &draft{input: interp.Input{World: e.newWorld()}, fixed: map[byteAt]bool{}}
	for _, p := range e.params {
		lanes := make([]interp.Lane, len(p.leaves))
		for k, leaf := range p.leaves {
			lanes[k] = e.argument(d, p, leaf)
		}
		d.input.Args = append(d.input.Args, interp.Arg{Name: p.name, Lanes: lanes})
	}
	return d
}

func (e *explorer) newWorld() uint64 { return e.Uint64N(worlds) }

func (e *explorer) argument(d *draft, p param, leaf *ir.Type) interp.Lane {
	buffers := len(d.input.Buffers)
	switch {
	case !leaf.IsPointer():
		return e.plausible(leaf, nil)
	case buffers == interp.MaxBuffers || p.size == 0 && e.oneIn(16):
		return interp.Lane{}
	}
	lead := max(objectLead, p.align)
	size := min(lead+max(p.size, objectSize), interp.MaxBufferSize)
	d.input.Buffers = append(d.input.Buffers, interp.Buffer{Data: make([]byte, size)})
	return interp.Lane{Kind: interp.Pointer, Buffer: buffers, Bits: lead}
}

// plausible returns a number as real data has them: mostly a flag, a count or a tag, and now and then anything.
func (e *explorer) plausible(t *ir.Type, hints []uint64) interp.Lane {
	var bits uint64
	switch choice := e.IntN(16); {
	case !t.IsInt() || t.Bits() > 64 || choice < 3:
		e.startInput()
		return e.number(t)
	case choice < 9 && len(hints) > 0:
		bits = pick(e.Rand, hints) + e.nearby()*e.Uint64N(2)
	case choice < 9 && t == ir.I8: // text
		bits = ' ' + e.Uint64N('~'-' ')
	case choice < 6:
		bits = e.Uint64N(16)
	case choice < 12:
		bits = e.Uint64N(4)
	case choice < 13:
		bits = -e.Uint64N(4)
	}
	return interp.Lane{Bits: bits & (1<<t.Bits() - 1)}
}

// vary returns a draft that is like another but for one or two choices.
func (e *explorer) vary(parent *draft) *draft {
	d := &draft{input: parent.input, decisions: slices.Clone(parent.decisions), fixed: map[byteAt]bool{}}
	d.input.Buffers = slices.Clone(d.input.Buffers)
	for i := range d.input.Buffers {
		d.shared[i] = true
	}
	for range 1 + e.IntN(2) {
		n := len(d.decisions)
		switch choice := e.IntN(8); {
		case choice < 1 && n > 0: // new contents for an array whose length stays
			d.decisions = d.decisions[:e.IntN(n)]
		case choice < 5 && n > 0:
			// A late read is more likely to have turned the run from the blocks that are left.
			undone := n - 1 - e.IntN(min(n, pick(e.Rand, []int{2, 8, n})))
			d.decisions = slices.Delete(d.decisions, undone, undone+1)
		case choice < 7 && len(e.params) > 0:
			e.varyArgument(d)
		default:
			d.input.World = e.newWorld()
		}
	}
	for _, decided := range d.decisions {
		d.fix(decided)
	}
	return d
}

func (e *explorer) varyArgument(d *draft) {
	i := e.IntN(len(e.params))
	p := e.params[i]
	if len(p.leaves) == 0 {
		return
	}
	k, lanes := e.IntN(len(p.leaves)), slices.Clone(d.input.Args[i].Lanes)
	if lanes[k].Kind != interp.Pointer { // which would lose all that it leads to
		lanes[k] = e.argument(d, p, p.leaves[k])
	}
	d.input.Args = slices.Clone(d.input.Args)
	d.input.Args[i].Lanes = lanes
}

func (d *draft) fix(s span) {
	for i := range s.size {
		d.fixed[byteAt{s.buffer, s.offset + i}] = true
	}
}

func (d *draft) isOpen(s span) bool {
	for i := range s.size {
		if d.fixed[byteAt{s.buffer, s.offset + i}] {
			return false
		}
	}
	return true
}

// supply decides the bytes of a read that is the first to touch them.
func (e *explorer) supply(d *draft, a interp.Access) (data []byte, added *interp.Buffer) {
	const longest = 64 // a longer copy moves zeros
	s := span{byteAt{a.Buffer, a.Offset}, a.Size}
	if len(d.decisions) >= mostDecisions || a.Reads && (a.Size > longest || !d.isOpen(s)) {
		return nil, nil
	}
	if data = e.expectedText(d, a); data != nil {
		s.size = len(data)
	}
	if d.fix(s); !a.Reads {
		return nil, nil
	}
	if data == nil {
		data, added = e.plausibleBytes(d, a)
	}
	buffer := &d.input.Buffers[a.Buffer]
	if d.shared[a.Buffer] {
		buffer.Data, d.shared[a.Buffer] = slices.Clone(buffer.Data), false
	}
	copy(buffer.Data[a.Offset:], data)
	d.decisions = append(d.decisions, s)
	return data, added
}

// expectedText now and then gives a function of the library one of the module's strings, and most often
// the one that it was passed, as no random bytes would equal a keyword.
func (e *explorer) expectedText(d *draft, a interp.Access) (text []byte) {
	if !a.Reads || a.By == nil || !callsFunction(a.By) || e.oneIn(3) {
		return nil
	}
	calls := []*ir.Value{a.By}
	for v := range a.By.Block().Func().Instrs() { // a chain of comparisons reads the same bytes
		if v.Op().IsCall() && v.Callee() == a.By.Callee() {
			calls = append(calls, v)
		}
	}
	for _, arg := range pick(e.Rand, calls).CallArgs() {
		if arg.Op() != ir.OpGlobal {
			continue
		}
		if g := e.program.Module().Global(arg.Name()); g != nil && g.Init() != nil && g.ValueType().Kind() == ir.KindArray && g.ValueType().Elem() == ir.I8 {
			for i := range min(g.ValueType().Len(), objectLead) {
				text = append(text, byte(g.Init().Member(i).Uint()))
			}
		}
	}
	if len(text) < a.Size || a.Offset+len(text) > len(d.input.Buffers[a.Buffer].Data) || !d.isOpen(span{byteAt{a.Buffer, a.Offset}, len(text)}) {
		return nil
	}
	return text
}

func (e *explorer) plausibleBytes(d *draft, a interp.Access) (data []byte, added *interp.Buffer) {
	t := ir.I8 // as the C library reads
	if a.By != nil && a.By.Op() == ir.OpLoad && !a.By.Type().IsAggregate() {
		t = a.By.Type().Scalar()
	}
	data = make([]byte, a.Size)
	size := int(min(e.layout.StoreSize(t), 8))
	for at := 0; at < len(data); at += size {
		switch {
		case !t.IsPointer():
			e.put(data[at:], e.plausible(t, e.hintsFor(a.By)).Bits, size)
		case at == 0:
			var address uint64
			address, added = e.storedPointer(d, a.Buffer)
			e.put(data, address, size)
		}
	}
	return data, added
}

// storedPointer mostly leads to a new object. It is null more often as the input grows, so that lists
// and trees end. Or it leads back into an old one, as a ring's does, or the end of an array beside its start.
func (e *explorer) storedPointer(d *draft, holder int) (address uint64, added *interp.Buffer) {
	buffers := len(d.input.Buffers)
	switch {
	case buffers == interp.MaxBuffers || e.IntN(2*interp.MaxBuffers) < 16+buffers:
		return 0, nil
	case e.oneIn(6):
		old := pick(e.Rand, []int{holder, buffers - 1, buffers - 1, e.IntN(buffers)})
		return interp.BufferAddress(old) + objectLead + pick(e.Rand, []uint64{0, 0, 0, 8, 16, 24, 32, 48}), nil
	}
	d.input.Buffers = append(d.input.Buffers, interp.Buffer{Data: make([]byte, objectLead+objectSize)})
	return interp.BufferAddress(buffers) + objectLead, &d.input.Buffers[buffers]
}
