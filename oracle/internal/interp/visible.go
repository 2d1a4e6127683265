package interp

import (
	"bytes"
	"maps"
	"slices"

	"github.com/irsift/irsift/compiler/ir"
)

// An unknown function can see the input's buffers, foreign memory and the variables that other
// modules can name; what its arguments lead to, and what earlier calls were allowed to keep; and
// whatever the pointers in all that lead to. The active contracts, its own among them, take some away.
//
// The output has other objects than the source, at other addresses. So each region that a
// callee sees is named by the route to it, which the output can follow in its own memory.

type routeKind uint8

const (
	argumentRoute routeKind = iota // index is that of a cell of the arguments
	keptRoute                      // index is in the machine's kept pointers
	addressRoute                   // offset is the address of a buffer, or of foreign memory
	globalRoute                    // index is the source's origin
	storedRoute                    // index is an earlier region, and offset is from its pointer
)

type route struct {
	from   routeKind
	index  int
	offset uint64
}

// region is an object as one call sees it.
type region struct {
	route
	pointer  cell
	object   *object   // nil for an argument that leads to nothing
	seen     *contents // nil unless the callee reads it
	writable bool
}

// start returns the pointer's offset in the object.
func (r *region) start() uint64 { return r.pointer.bits - r.object.base }

// keptPointer is an argument that a callee may use in later calls.
type keptPointer struct {
	pointer cell
	life    int // of its alloca
}

// Limits on what one call sees, which bound its cost.
const (
	maxRegions    = 64
	maxRegionSize = 1 << 16
	maxKept       = 32
)

// isPublic reports whether other modules can name a symbol, which may be nil.
func isPublic(s *ir.Symbol) bool {
	return s != nil && !s.IsInternal() && s.Linkage() != "available_externally" && !ir.IsIntrinsic(s.Name()) && !ir.IsUnnamed(s.Name())
}

// hasIdentity reports whether LLVM must keep a symbol's address apart from those of others.
func hasIdentity(s *ir.Symbol) bool { return !s.Keywords().Has("unnamed_addr", "local_unnamed_addr") }

// surveyor gathers the regions of one call.
type surveyor struct {
	*machine
	regions []region
}

// survey returns what the innermost call can see.
func (m *machine) survey(c *unknownCall, e *event) []region {
	s := surveyor{m, make([]region, len(e.args))}
	// Metadata may have told LLVM that the call leaves any memory alone, and GlobalOpt reorders constructors.
	blind := len(m.notes) > 0 || m.starting || c.marker
	var denied access
	if c.terms != nil {
		denied = c.terms.deniedArgs
	}
	if c.speculatable {
		denied |= writes
	}
	for i, arg := range e.args {
		s.regions[i] = region{route: route{index: i}, pointer: arg}
		switch {
		case blind || !e.types[i].IsPointer():
		case c.library != nil && !c.library.writes(i):
			s.open(&s.regions[i], denied|writes)
		case c.library != nil: // LLVM may mark it writeonly
			s.open(&s.regions[i], denied|reads)
		default:
			s.open(&s.regions[i], denied)
		}
	}
	if !blind && c.library == nil && (c.terms == nil || c.terms.deniedOther != reads|writes) {
		s.addPublic()
		s.addStored()
	}
	return s.regions
}

// open decides what the callee may do with the object behind a region's pointer.
func (s *surveyor) open(r *region, denied access) {
	p := &r.pointer
	if p.state != 0 || p.isFree() {
		return
	}
	o := s.locate(p)
	if o == nil || o.kind == funcObject || o.freed || o.dormant || p.bits-o.base > o.size || o.size > maxRegionSize {
		return
	}
	allowed := s.permitted(p, o) &^ denied
	if o.readOnly || o.invariants != nil {
		allowed &^= writes
	}
	if allowed == 0 {
		return
	}
	// A global may hold what cannot be interpreted, such as the address of a block.
	if o.kind == globalObject && !s.tryMaterialise(o) {
		return
	}
	r.object, r.writable = o, allowed&writes != 0
	if allowed&reads != 0 {
		r.seen = s.snapshot(o)
		s.eachExclusive(o, func(v *view) { s.use(v, 0, o.size, reads, true) })
	}
}

func (m *machine) tryMaterialise(o *object) bool {
	stopped := attempt(func() { m.materialise(o) })
	if stopped != nil {
		o.contents = contents{}
	}
	return stopped == nil
}

// eachExclusive calls do for each active noalias view of an object.
func (m *machine) eachExclusive(o *object, do func(*view)) {
	for _, g := range m.guards {
		for _, v := range g.views {
			if v.exclusive && v.object == o {
				do(v)
			}
		}
	}
}

// permitted returns what can be done to all of an object through p, with no promise broken.
func (m *machine) permitted(p *cell, o *object) access {
	denied, exclusive := m.uncaptured(p.origin), 0
	m.eachExclusive(o, func(*view) { exclusive++ })
	m.spend(uint64(len(m.guards)) / 4)
	next := m.liveView(p.origin)
	for _, g := range slices.Backward(m.guards) {
		var through *view
		through, next = m.viewOf(g, next)
		denied |= g.denied(o, through, m.mode)
		if through != nil && len(through.pending) > 0 {
			denied |= reads
		}
		if through != nil && through.exclusive && !through.isShared() {
			exclusive--
		}
	}
	if exclusive > 0 {
		return 0
	}
	return (reads | writes) &^ denied
}

// isShared reports whether a noalias view's object has been reached in another way.
func (v *view) isShared() bool {
	return slices.ContainsFunc(v.uses, func(u uses) bool { return u.other != 0 })
}

// snapshot returns a copy of an object's contents. Calls share one until the object changes.
func (m *machine) snapshot(o *object) *contents {
	m.spend(o.size / 256)
	if o.snapshot == nil || !o.snapshot.equal(&o.contents) {
		m.claim(o.size)
		o.snapshot = o.clone()
	}
	return o.snapshot
}

func (c *contents) clone() *contents {
	copied, size := new(contents), uint64(len(c.data))
	copied.resize(size, nil)
	copied.copyFrom(0, c, 0, size)
	return copied
}

func (c *contents) equal(other *contents) bool {
	return bytes.Equal(c.data, other.data) && bytes.Equal(c.marks, other.marks) && bytes.Equal(c.free, other.free) &&
		slices.Equal(c.origins, other.origins) && maps.Equal(c.spans, other.spans)
}

// add appends the region behind a pointer, unless the callee has it already or cannot use it.
func (s *surveyor) add(by route, pointer cell) {
	o := s.locate(&pointer)
	if o == nil || o.readOnly || len(s.regions) >= maxRegions {
		return
	}
	if slices.ContainsFunc(s.regions, func(r region) bool { return r.object == o && r.seen != nil }) {
		return
	}
	r := region{route: by, pointer: pointer}
	s.open(&r, 0)
	if r.object != nil {
		s.regions = append(s.regions, r)
	}
}

func (s *surveyor) addPublic() {
	for i, k := range s.kept {
		if s.object(k.pointer.origin).life == k.life {
			s.add(route{from: keptRoute, index: i}, k.pointer)
		}
	}
	for _, id := range s.buffers {
		base := s.object(id).base
		s.add(route{from: addressRoute, offset: base}, address(base, id))
	}
	// The variables that the caller has yet to touch count too, or a load that is hoisted over the call would pass.
	for _, call := range slices.Backward(s.calls) {
		if call.fn != nil {
			s.addVariables(s.variablesOf(call.fn))
			break
		}
	}
	s.addVariables(s.touched)
	for _, id := range slices.Backward(s.pages) {
		start := s.object(id).base + pageLead
		s.add(route{from: addressRoute, offset: start}, address(start, id))
	}
}

func (s *surveyor) addVariables(ids []uint32) {
	s.spend(uint64(len(ids)) / 4)
	for _, id := range ids {
		if o := s.object(id); o.symbol.Kind() == ir.GlobalVariable && isPublic(o.symbol) {
			s.add(route{from: globalRoute, index: int(id)}, address(o.base, id))
		}
	}
}

// variablesOf returns the origins of the global variables that a function names.
func (p *Program) variablesOf(fn *function) []uint32 {
	if fn.variables != nil {
		return fn.variables
	}
	fn.variables = []uint32{}
	eachGlobalIn(fn.source, func(name string) {
		id := p.origins[name]
		if id != 0 && p.symbols[id].Kind() == ir.GlobalVariable && len(fn.variables) < maxRegions && !slices.Contains(fn.variables, id) {
			fn.variables = append(fn.variables, id)
		}
	})
	return fn.variables
}

// addStored follows the pointers in the regions that are read, and in those that they lead to.
func (s *surveyor) addStored() {
	size := s.layout.StoreSize(ir.Ptr)
	for i := 0; i < len(s.regions); i++ { //nolint:intrange // the list grows
		r := s.regions[i]
		if r.seen == nil || r.seen.origins == nil || r.object.readOnly {
			continue
		}
		s.spend(r.object.size / 32)
		for at := uint64(0); at+size <= r.object.size; at++ {
			if r.seen.marks[at] == addressMark(0, size) && s.holdsAddress(r.seen, at, size) {
				s.add(route{storedRoute, i, at - r.start()}, s.readScalar(r.seen, at, size, true))
			}
		}
	}
}

// differ reports whether two regions have different numbers at the same distance from their pointers.
func (m *machine) differ(a, b *region) bool {
	if a.seen == nil || b.seen == nil || a.seen == b.seen && a.start() == b.start() {
		return false
	}
	m.spend(a.object.size / 16)
	for at := range a.object.size {
		other := at - a.start() + b.start()
		if other < b.object.size && a.seen.marks[at]|b.seen.marks[other] == 0 && a.seen.data[at] != b.seen.data[other] {
			return true
		}
	}
	return false
}

// mayKeep reports whether a callee can hold on to an argument, and has not got it already.
func (m *machine) mayKeep(r *region) bool {
	if r.object == nil || r.object.readOnly || r.pointer.origin == 0 || len(m.kept) >= maxKept {
		return false
	}
	for v := m.table[r.pointer.origin].view; v != nil; v = m.table[v.parent].view {
		if v.kept != (captureLimit{}) || v.byValue || v.denied != 0 {
			return false
		}
	}
	return !slices.ContainsFunc(m.kept, func(k keptPointer) bool {
		return m.object(k.pointer.origin) == r.object && k.life == r.object.life
	})
}

// eachGlobalIn calls do with each global that a function's instructions name.
func eachGlobalIn(f *ir.Func, do func(name string)) {
	for v := range f.Instrs() {
		for _, arg := range v.Args() {
			eachGlobalOf(arg, do)
		}
	}
}

func eachGlobalOf(v *ir.Value, do func(name string)) {
	if !v.IsConst() {
		return
	}
	ir.MapConst(v, func(c *ir.Value) *ir.Value {
		if c.Op() == ir.OpGlobal {
			do(c.Name())
		}
		return c
	})
}
