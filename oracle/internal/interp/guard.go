package interp

import (
	"slices"

	"github.com/irsift/irsift/compiler/ir"
)

// A guard watches the memory accesses of one call. Each pointer argument that the
// contract speaks of gets an origin of its own, a view, which everything derived
// from the argument inherits. So an access can tell which argument of each active
// call it is based on, by walking from its origin up the views' parents. A view
// outlives its call, and then holds only the limit on what may be captured (see capture.go).

// guard is a contract in force.
type guard struct {
	*contract
	serial      int // of the last object that is older than the call
	callerStart int // and of the last that is older than its caller
	views       []*view
	returned    []cell
	written     byteSet // during the call, if some memory is write-only
}

// view is a pointer argument, and all that is derived from it during the call.
type view struct {
	*paramTerms
	guard     *guard // nil once the call has returned
	parent    uint32
	object    *object
	start     uint64  // the argument's address
	exclusive bool    // it is held to noalias
	uses      []uses  // by offset divided by 64, as far as the object has been used
	pending   byteSet // the bytes that it has yet to initialise
	doomed    byteSet // what an output has written through it, if that may die with the call
}

// uses has a bit for each of 64 bytes.
type uses struct{ own, other, written uint64 }

// enter starts to guard a call, whose arguments are at these places in regs.
func (m *machine) enter(in *instr, terms *contract, args []slot, regs []cell) *guard {
	g := &m.guarded.take(1, pooledCalls)[0]
	*g = guard{contract: terms, serial: m.serial, callerStart: m.frameStart}
	writeOnly := terms.deniedArgs == reads || terms.deniedOther == reads
	for i := range terms.params {
		param := &terms.params[i]
		if param.index >= len(args) {
			break
		}
		at := args[param.index]
		cells := regs[at.first : at.first+at.n]
		if param.returned {
			g.returned = slices.Clone(cells)
		}
		if param.byValue {
			cells[0] = m.copyArgument(in, &cells[0], param)
		}
		writeOnly = writeOnly || param.denied == reads
		for lane := range cells {
			if param.isPointer {
				m.addView(g, param, &cells[lane])
			}
		}
	}
	if writeOnly {
		g.written = byteSet{}
	}
	m.guards = append(m.guards, g)
	for _, v := range g.views {
		m.openView(v)
	}
	return g
}

func (m *machine) copyArgument(in *instr, p *cell, param *paramTerms) cell {
	if m.mode == One && param.denied&reads != 0 { // LLVM infers that a copy which nothing reads is no read of the original
		return m.allocate(stackObject, param.size, param.align, param.pointerWidth)
	}
	from, at := m.touch(in, p, param.size, 1, reads)
	copied := m.allocate(stackObject, param.size, param.align, param.pointerWidth)
	m.object(copied.origin).copyFrom(0, &from.contents, at, param.size)
	return copied
}

func (m *machine) addView(g *guard, param *paramTerms, p *cell) {
	if p.origin == 0 && p.plain() && m.mode == Every { // such as one that was loaded from the input
		p.origin = m.originAt(p.bits)
	}
	if p.origin == 0 {
		return
	}
	v := &m.views.take(1, pooledCalls)[0]
	*v = view{paramTerms: param, guard: g, parent: p.origin, object: m.object(p.origin), start: p.bits}
	if param.deadOnUnwind && m.mode == One {
		v.doomed = byteSet{}
	}
	v.exclusive = param.noAlias && m.enforcesNoAlias(param.index)
	p.origin = m.newOrigin()
	m.table[p.origin] = origin{object: v.object, view: v}
	m.stack, g.views = append(m.stack, p.origin), append(g.views, v)
}

// enforcesNoAlias is asked as a call starts. LLVM is known to swap equal pointers and to
// speculate loads, so an output answers only for a noalias that it gave the function under test.
func (m *machine) enforcesNoAlias(param int) bool {
	if m.mode == Every {
		return true
	}
	return m.source != nil && len(m.calls) == 0 && !m.starting && !m.source.machine.entry.CallAttrs().Param(param).Has("noalias")
}

// openView does what a parameter's attributes say happens on entry.
func (m *machine) openView(v *view) {
	o := v.object
	if at := v.start - o.base; v.writable > 0 && at < o.size {
		size := min(v.writable, o.size-at)
		if o.readOnly {
			breaks("a constant is passed as writable", "writable")
		}
		if v.exclusive && m.mode == Every {
			m.use(v, at, size, writes, true)
		}
		// These bytes are loaded and stored back, and LLVM counts on reading them afterwards.
		for _, g := range m.guards {
			if g.written != nil && m.mode == One {
				g.written.add(v.start, size)
			}
		}
	}
	if v.initializes == "" {
		return
	}
	bounds := integersIn(v.initializes)
	for i := 0; i+1 < len(bounds); i += 2 {
		from, size := v.start+uint64(bounds[i]), uint64(bounds[i+1]-bounds[i])
		if from-o.base > o.size || size > o.size-(from-o.base) {
			continue // the call fails if it writes there, and may never get that far
		}
		if v.pending == nil {
			v.pending = byteSet{}
		}
		m.spend(size / 64)
		v.pending.add(from, size)
	}
}

// leave ends a guard as its call returns.
func (m *machine) leave(g *guard, result []cell) []cell {
	result = slices.Clone(result)
	for i := range result {
		c := &result[i]
		if v := m.table[c.origin].view; v != nil && v.guard == g {
			m.handBack(c, v)
		}
		if len(g.returned) == len(result) {
			arg := g.returned[i]
			settled := c.state|arg.state == 0 && !c.isFree() && !arg.isFree()
			if settled && !c.value().equal(arg.value()) || !settled && m.mode == Every {
				breaks("the result is not the argument marked returned, or may not be", "returned")
			}
		}
	}
	for _, v := range g.views {
		m.forgetPending(v)
	}
	m.dropGuard(g, false)
	return result
}

// forgetPending makes undef of the bytes that a call should have initialised and did not.
func (m *machine) forgetPending(v *view) {
	o := v.object
	if len(v.pending) == 0 || o.freed {
		return
	}
	if o.readOnly {
		breaks("a constant is passed to be initialised", "initializes")
	}
	if o.kind == globalObject {
		m.materialise(o)
	}
	m.setEach(o, v.pending, unknown(8, undef))
}

// setEach gives some bytes of an object one value.
func (m *machine) setEach(o *object, addresses byteSet, value cell) {
	m.changes++
	for word, bits := range addresses {
		for i := range uint64(64) {
			if bits>>i&1 != 0 {
				o.set(word*64+i-o.base, 1, value)
			}
		}
	}
}

func (m *machine) dropGuard(g *guard, unwinding bool) {
	for _, v := range g.views {
		o := v.object
		if v.uses != nil && len(v.uses) <= pooledUses {
			m.spareUses = append(m.spareUses, v.uses[:0])
		}
		v.guard, v.uses, v.pending = nil, nil, nil
		o.watched = o.watched || v.kept.denied != 0
		dead := v.deadOnReturn || v.deadOnUnwind && unwinding
		switch {
		case !dead || o.data == nil || o.readOnly:
		case m.mode == One:
			m.setEach(o, v.doomed, poisonCell)
		default: // more than LangRef says, which is safe in a source
			o.set(0, o.size, poisonCell)
			m.changes++
		}
		v.doomed = nil
	}
	m.guards = m.guards[:len(m.guards)-1]
}

// liveView returns the argument of the innermost active call that an origin is based on, or nil.
func (m *machine) liveView(id uint32) *view {
	v := m.table[id].view
	for ; v != nil && v.guard == nil; v = m.table[v.parent].view {
		m.spend(1)
	}
	return v
}

// viewOf returns next if that is a view of g, or else nil, and the view to ask the guard around g about.
// A view's parent belongs to an outer call, so one walk from [machine.liveView] serves all guards.
func (m *machine) viewOf(g *guard, next *view) (through, outer *view) {
	if next == nil || next.guard != g {
		return nil, next
	}
	return next, m.liveView(next.parent)
}

// denied returns what the call may not do to an object.
func (g *guard) denied(o *object, through *view, mode Mode) (denied access) {
	switch {
	case through != nil && through.byValue && mode == One: // LLVM infers attributes that speak only of the original
		return 0
	case o.serial > g.serial:
	case g.tail && o.kind == stackObject && o.serial > g.callerStart:
		return reads | writes
	case through != nil:
		denied = g.deniedArgs
	default:
		denied = g.deniedOther
	}
	if through != nil {
		denied |= through.denied
	}
	return denied
}

// checkGuards holds an access to the active contracts. It returns the addresses of the
// bytes that read as poison: those that are write-only or to be initialised, and not yet written.
func (m *machine) checkGuards(in *instr, p *cell, o *object, at, size uint64, how access) (unreadable []uint64) {
	if p.origin == 0 && m.mode == One || o.readOnly && (o.kind == globalObject || m.mode == One || slices.Contains(m.records, p.origin)) {
		m.noteWrite(p.bits, size, how)
		return nil
	}
	m.spend(uint64(len(m.guards)) / 4)
	next := m.liveView(p.origin)
	for _, g := range slices.Backward(m.guards) {
		var through *view
		through, next = m.viewOf(g, next)
		for _, v := range g.views {
			if v.exclusive && v.object == o {
				m.use(v, at, size, how, v == through)
			}
		}
		denied := g.denied(o, through, m.mode)
		if denied != reads && denied&how != 0 {
			breaks("the access breaks the memory attributes of a function or parameter, or a call's tail marker", "tail "+memoryKeywords)
		}
		for i := uint64(0); denied == reads && how&reads != 0 && i < size; i++ {
			if !g.written.has(p.bits + i) {
				unreadable = append(unreadable, p.bits+i)
			}
		}
		if through != nil && through.doomed != nil && how&writes != 0 {
			through.doomed.add(p.bits, size)
		}
		if through != nil && len(through.pending) > 0 {
			unreadable = through.initialise(unreadable, in, span{p.bits, size}, how)
		}
	}
	m.noteWrite(p.bits, size, how)
	return unreadable
}

// initialise notes an access to what a view may have yet to initialise, and appends the bytes that it reads too early.
func (v *view) initialise(early []uint64, in *instr, s span, how access) []uint64 {
	for at := s.at; how&reads != 0 && at < s.at+s.size; at++ {
		if v.pending.has(at) {
			early = append(early, at)
		}
	}
	if how&writes == 0 {
		return early
	}
	if v.pending.has(s.at) && in.flags.Has(ir.Volatile|ir.Atomic) {
		breaks("memory is initialised by a volatile or atomic store", "initializes")
	}
	v.pending.remove(s.at, s.size)
	return early
}

func (m *machine) noteWrite(address, size uint64, how access) {
	for _, g := range m.guards {
		if g.written != nil && how&writes != 0 {
			g.written.add(address, size)
		}
	}
}

// use records an access to the object of a noalias view, through it or not.
func (m *machine) use(v *view, at, size uint64, how access, through bool) {
	if last := len(m.spareUses) - 1; v.uses == nil && last >= 0 {
		v.uses, m.spareUses = m.spareUses[last], m.spareUses[:last]
	}
	if missing := int((at+size+63)/64) - len(v.uses); missing > 0 {
		m.spend(uint64(missing))
		v.uses = append(v.uses, make([]uses, missing)...)
	}
	m.spend(size / 8)
	eachWord(at, size, func(word, bytes uint64) {
		u := &v.uses[word]
		if through {
			u.own |= bytes
		} else {
			u.other |= bytes
		}
		if how&writes != 0 {
			u.written |= bytes
		}
		if u.own&u.other&u.written != 0 {
			breaks("memory behind a noalias pointer is also reached through another", "noalias")
		}
	})
}
