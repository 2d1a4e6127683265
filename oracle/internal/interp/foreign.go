package interp

import (
	"slices"

	"github.com/irsift/irsift/compiler/ir"
)

// Foreign memory is what lies at the addresses that are no object's of the module or the input.
// LangRef lets a plain number lead there. With events on it comes in pages, each made when the
// source first asks for it, with contents that depend only on its address and the input's seed.
// An output has the pages that its source had and no others, so a speculated load is still caught.

const (
	pageSize = 1 << 11
	// The rest of a page is a gap. Without one, a source could walk on into the next, and an output that does the same in one access would fail.
	pageBytes = pageSize - 2*gap
	pageLead  = 272 // where pointers into a page start: aligned to 16, and no better
	maxPages  = 128

	// The input's buffers and the module's objects lie between these.
	ownStart = 1 << 16
	ownEnd   = 1 << 31

	// Pointers are handed out to so many pages, from an address that a program is unlikely to compute.
	handedOutPages = 1 << 16
	handedOutStart = 0xc4a0_0000
)

func (m *machine) handedOutBase() uint64 {
	if m.layout.Bits(ir.Ptr) >= 48 {
		return handedOutStart << 12
	}
	return handedOutStart
}

func (m *machine) isHandedOut(address uint64) bool {
	return address-m.handedOutBase() < handedOutPages*pageSize
}

// foreignPointer returns the pointer into foreign memory that a seed chooses.
func (m *machine) foreignPointer(seed, align uint64) cell {
	if m.layout.Bits(ir.Ptr) < 32 || align > pageSize {
		unsupported("such a pointer from outside the module")
	}
	return cell{bits: m.handedOutBase() + (mix(seed)%handedOutPages*pageSize+pageLead)&^(align-1)}
}

// fillForeign gives an object words that real code can make sense of: pointers, small numbers and zeros.
func (m *machine) fillForeign(o *object, seed uint64) {
	step := min(m.layout.StoreSize(ir.Ptr), 8)
	clear(o.data)
	clear(o.marks)
	m.spend(o.size / 64)
	for at := uint64(0); at+step <= o.size && step >= 4; at += step {
		var word uint64
		switch dice := mix(seed + at); dice % 8 {
		case 0, 1, 2:
			word = m.foreignPointer(dice, 16).bits
		case 3:
			word = dice >> 8 & 7
		case 4:
			word = dice >> 8 & 0x3_0000_0001
		}
		storeBytes(o.data[at:at+step], m.ordered(word&lowBits(int(8*step)), step))
	}
}

// pageIndex returns the place in m.pages of the page at an address, or -1.
func (m *machine) pageIndex(address uint64) int {
	return slices.IndexFunc(m.pages, func(id uint32) bool { return address-m.table[id].base < pageSize })
}

// page returns the origin of the foreign memory at an address, or zero. Only what may use null
// can use the first page. Any address may be an offset from null once the run has made one, and
// then only those that were handed out will do.
func (m *machine) page(address uint64, mayUseNull bool) uint32 {
	width := m.layout.Bits(ir.Ptr)
	switch {
	case !m.events || width < 32 || address >= ownStart && address < ownEnd || address >= lowBits(width)-pageSize:
		return 0
	case mayUseNull || m.isHandedOut(address):
	case address < pageSize, m.source == nil && (m.offsetsNull || m.folder != nil && m.folder.offsetsNull):
		return 0
	}
	if i := m.pageIndex(address); i >= 0 {
		return m.pages[i]
	}
	if m.source != nil {
		m.consulted = true
		if m.source.machine.pageIndex(address) < 0 {
			return 0
		}
	}
	if len(m.pages) == maxPages || m.top >= ownEnd {
		unsupported("more foreign memory than the limit")
	}
	return m.newPage(address &^ (pageSize - 1))
}

func (m *machine) pageSeed(base uint64) uint64 { return mix(m.worldSeed) ^ base }

func (m *machine) newPage(base uint64) uint32 {
	m.claim(pageBytes)
	o := m.newObject()
	*o = object{kind: bufferObject, base: base, size: pageBytes, align: 1}
	o.resize(pageBytes, m.storage)
	m.fillForeign(o, m.pageSeed(base))
	id := m.newOrigin()
	m.table[id] = origin{object: o, escaped: true}
	m.pages = append(m.pages, id)
	return id
}

// foreignObject returns the page that an access through a pointer with no provenance goes to, or nil.
func (m *machine) foreignObject(in *instr, address uint64) *object {
	if usesOtherSpace(in.v) && !m.isHandedOut(address) { // the same number may mean other memory there
		return nil
	}
	id := m.page(address, in.fn.nullIsValid || in.flags.Has(ir.Volatile))
	return m.table[id].object
}

// originAt returns the origin of the buffer or foreign memory at an address, or zero.
func (m *machine) originAt(address uint64) uint32 {
	for _, id := range m.buffers {
		if o := m.object(id); address-o.base <= o.size && !m.hasFreeAddress(o) {
			return id
		}
	}
	if m.mode == Every && m.isHandedOut(address) {
		return m.page(address, false)
	}
	return 0
}
