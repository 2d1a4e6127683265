package interp

import (
	"hash/fnv"
	"math/rand/v2"
	"slices"

	"github.com/irsift/irsift/compiler/ir"
)

// This file is the memory model. Memory is a set of objects, and a pointer is an address and an
// origin: its provenance, as an index into a table. The origin, if it has one, decides which object it may reach.
//
// Each object has a concrete address, but in mode Every most stand for any address of that
// alignment (see [machine.hasFreeAddress]). A global gets its object and its contents when they are
// first needed. The origin of an alloca is used again after its function returns, unless it has escaped.

type objectKind uint8

const (
	globalObject objectKind = iota
	funcObject
	bufferObject // of the input, or foreign; the only kind whose address can be determined
	stackObject
	heapObject
)

type object struct {
	kind              objectKind
	base, size, align uint64
	serial            int // counts allocas and heap objects from one
	symbol            *ir.Symbol
	readOnly          bool
	dormant           bool      // outside its lifetime markers
	reach             uint64    // the end of the furthest access
	sharers           []sharers // by byte, in a dispatch
	freed             bool
	written           bool
	watched           bool // an access must be checked even when no call is guarded
	life              int  // counts its lifetime markers
	invariants        *invariants
	snapshot          *contents // that an unknown function last saw
	contents
}

// origin is a provenance: an object, or a view of one through a parameter.
type origin struct {
	*object
	view    *view
	escaped bool // so its number cannot be used again
}

type memory struct {
	table      []origin
	touched    []uint32 // the symbols that have an object, as a run may need few of very many
	unused     []uint32
	stack      []uint32 // the allocas and views of the active calls
	buffers    []uint32
	pages      []uint32 // of foreign memory
	changes    int64    // counts those of memory that a probe for an endless loop cannot see
	top, used  uint64
	peak       uint64 // of used
	serial     int
	frameStart int    // the serial when the current function was entered
	worldSeed  uint64 // of the contents of globals that are only declared

	invariantValues map[uint64][]cell // that !invariant.group has seen, by address
	offsetsNull     bool              // a pointer has been made by adding to null
	mixesOrigins    bool              // equal pointers of different provenance have been compared, or may have been
	movesAddresses  bool              // as integers, after which an origin is only a guess
	usesHeap        bool
}

type symbol struct {
	*ir.Symbol
	base, size, align uint64
	initial           *contents
}

const (
	symbolsStart = 1 << 24
	gap          = 64  // between objects, so that an address names at most one
	unknownSize  = 256 // for a declared global whose type does not tell
)

// place returns an address that is aligned as asked and no better, so that a
// compiler which assumes more is caught.
func place(top *uint64, size, align uint64) uint64 {
	base := (*top+gap+2*align-1)&^(2*align-1) + align
	*top = base + min(size, maxMemory)
	return base
}

func (p *Program) placeSymbols() {
	n := len(p.module.Globals()) + len(p.module.Funcs())
	p.symbols, p.origins, p.end = make([]symbol, 1, 1+n), make(map[string]uint32, n), symbolsStart
	if p.layout.Bits(ir.Ptr) < 32 {
		p.end = gap
	}
	p.cbufferMembers = p.constantMembers()
	for s := range p.module.Symbols() {
		placed := symbol{Symbol: s, size: 1, align: max(s.Align(), 1)}
		if s.Kind() <= ir.GlobalConstant {
			placed.size, placed.align = p.extent(p.module.Global(s.Name()))
			if member, isMember := p.cbufferMembers[s.Name()]; isMember {
				placed.align = max(placed.align, member.align())
			}
		} else if p.mode == One {
			placed.align = max(placed.align, 16)
		}
		placed.base = place(&p.end, placed.size, placed.align)
		p.origins[s.Name()] = uint32(len(p.symbols))
		p.symbols = append(p.symbols, placed)
	}
}

// extent gives a global with no stated alignment the least that it is sure to
// have in mode Every, and the most that LLVM may assume in mode One.
func (p *Program) extent(g *ir.Global) (size, align uint64) {
	t := g.ValueType()
	if !t.IsSized() {
		return unknownSize, max(g.Align(), 1)
	}
	if size = p.layout.Size(t); size == 0 && g.Init() == nil {
		size = unknownSize
	}
	switch {
	case g.Align() != 0:
		return size, g.Align()
	case p.mode == Every || g.Init() == nil:
		return size, p.layout.Align(t)
	case size > 16: // DataLayout::getPreferredAlign raises these
		return size, max(p.layout.PreferredAlign(t), 16)
	}
	return size, p.layout.PreferredAlign(t)
}

func (p *Program) addressOf(ref *ir.Value) (c cell) {
	id := p.origins[ref.Name()]
	switch s := p.symbols[id]; {
	case id == 0, s.Kind() == ir.GlobalIFunc, s.Linkage() == "extern_weak":
		unsupported("the address of @" + ref.Name())
	case s.Kind() == ir.GlobalAlias:
		var target [1]cell
		p.constant(p.module.Global(ref.Name()).Init(), target[:])
		return target[0]
	}
	p.screenMetadata(p.symbols[id].Attachments())
	return pointerTo(id, p.symbols[id].base, p.symbols[id].size, p.layout.Bits(ref.Type()))
}

func pointerTo(id uint32, base, size uint64, width int) cell {
	if width < 64 && base+size > lowBits(width) {
		unsupported("more memory than the pointers can address")
	}
	return address(base, id)
}

func (m *machine) object(id uint32) *object {
	if o := m.table[id].object; o != nil {
		return o
	}
	return m.symbolObject(id)
}

func (m *machine) symbolObject(id uint32) *object {
	s, o := &m.symbols[id], m.newObject()
	*o = object{base: s.base, size: s.size, align: s.align, symbol: s.Symbol, readOnly: s.Kind() == ir.GlobalConstant}
	if s.Kind() == ir.GlobalFunc {
		o.kind = funcObject
	}
	m.table[id].object, m.touched = o, append(m.touched, id)
	return o
}

// hasFreeAddress reports whether the object's address is a free choice that is still open.
func (m *machine) hasFreeAddress(o *object) bool {
	return m.mode == Every && (o.kind != bufferObject || o.align > 1)
}

// materialise gives a global its contents, when it is first touched.
func (m *machine) materialise(o *object) {
	if o.data != nil {
		return
	}
	m.claim(o.size)
	s := &m.symbols[m.origins[o.symbol.Name()]]
	init := m.module.Global(s.Name()).Init()
	if init == nil && m.source != nil {
		m.screenDeclaredVariable(s.Name())
	}
	o.reset(o.size, m.storage)
	switch member, isMember := m.cbufferMembers[s.Name()]; {
	case isMember:
		m.fillMember(o, member)
	case m.inventsContents(s.Name()):
		m.inventVariable(o)
	case init == nil:
		name := fnv.New64a()
		name.Write([]byte(s.Name()))
		bytes := rand.NewPCG(name.Sum64(), m.worldSeed)
		for i := range o.data {
			o.data[i] = byte(bytes.Uint64())
		}
		clear(o.marks)
	case s.initial != nil:
		o.copyFrom(0, s.initial, 0, o.size)
	default:
		m.initialise(o, 0, init)
		s.initial = new(contents)
		s.initial.resize(o.size, nil)
		s.initial.copyFrom(0, &o.contents, 0, o.size)
	}
}

// initialise zeroes padding, as LLVM does when it folds a load of a constant.
func (m *machine) initialise(o *object, at uint64, c *ir.Value) {
	t := c.Type()
	size := m.layout.Size(t)
	switch {
	case c.Op() == ir.OpUndef:
	case c.Op() == ir.OpPoison:
		o.set(at, size, poisonCell)
	case c.Op() == ir.OpZero:
		o.set(at, size, cell{})
	case t.IsAggregate() && (t.Len() == 0 || c.Member(0) != nil):
		if m.mode == One {
			o.set(at, size, cell{})
		}
		for i := range t.Len() {
			m.initialise(o, at+m.layout.Offset(t, i), c.Member(i))
		}
	default:
		cells := make([]cell, m.count(t))
		m.constant(c, cells)
		m.write(o, at, t, cells)
	}
}

func (m *machine) claim(size uint64) {
	if size > maxMemory-m.used {
		unsupported("more memory than the limit")
	}
	m.used += size
	m.peak = max(m.peak, m.used)
	m.spend(size / 64)
}

// newOrigin returns an unused number. The entry may still hold a freed object,
// for its storage to be used again.
func (m *machine) newOrigin() uint32 {
	if n := len(m.unused); n > 0 {
		id := m.unused[n-1]
		m.unused = m.unused[:n-1]
		return id
	}
	if len(m.table) > maxObjects {
		unsupported("more objects than the limit")
	}
	m.table = append(m.table, origin{})
	return uint32(len(m.table) - 1)
}

// allocate returns a new object full of undef.
func (m *machine) allocate(kind objectKind, size, align uint64, pointerWidth int) cell {
	m.claim(size)
	id := m.newOrigin()
	o := m.table[id].object
	if o == nil {
		o = m.newObject()
	}
	m.serial++
	*o = object{kind: kind, base: place(&m.top, size, align), size: size, align: align, serial: m.serial, contents: o.contents}
	o.reset(size, m.storage)
	m.table[id] = origin{object: o}
	if kind == stackObject {
		m.stack = append(m.stack, id)
	}
	m.usesHeap = m.usesHeap || kind == heapObject
	return pointerTo(id, o.base, size, pointerWidth)
}

func (m *machine) escape(id uint32) {
	for int(id) >= len(m.symbols) && !m.table[id].escaped {
		m.table[id].escaped = true
		if m.table[id].view == nil {
			return
		}
		id = m.table[id].view.parent
	}
}

func (m *machine) release(o *object) {
	m.used -= o.size
	o.freed = true
}

func (m *machine) popStack(mark int) {
	for _, id := range slices.Backward(m.stack[mark:]) {
		entry := &m.table[id]
		if entry.view == nil {
			m.release(entry.object)
		}
		switch {
		case entry.escaped && entry.view == nil:
			entry.contents = contents{}
		case entry.escaped:
		case entry.view != nil:
			*entry = origin{}
			fallthrough
		default:
			m.unused = append(m.unused, id)
		}
	}
	m.stack = m.stack[:mark]
}

// locate returns a pointer's object, or nil. One with no provenance belongs to
// the object at its address; in mode Every only an input or foreign memory can be found so.
func (m *machine) locate(p *cell) *object {
	if p.origin != 0 {
		return m.object(p.origin)
	}
	for _, id := range m.buffers {
		if o := m.object(id); p.bits-o.base <= o.size && !m.hasFreeAddress(o) {
			return o
		}
	}
	if m.mode == Every {
		return m.table[m.page(p.bits, false)].object
	}
	if p.bits == 0 || p.bits < ownStart && len(m.pages) > 0 || p.bits > m.top+gap { // an output finds foreign memory only as it uses it
		return nil
	}
	m.spend(uint64(len(m.table)) / 16)
	for id := 1; id < len(m.table); id++ {
		if id < len(m.symbols) && p.bits-m.symbols[id].base <= m.symbols[id].size {
			return m.object(uint32(id))
		}
		if o := m.table[id].object; o != nil && p.bits-o.base <= o.size {
			return o
		}
	}
	return nil
}
