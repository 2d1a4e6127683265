package interp

import (
	"bytes"
	"slices"

	"github.com/irsift/irsift/compiler/ir"
)

// Yield says how much a finished run in mode Every gives to hold another run to.
type Yield uint8

// The yields, from the least.
const (
	Nothing    Yield = iota // it has no result, and changes nothing
	OnlyFree                // all that it gives is poison, is left to a choice, or is out of view
	Determined              // some bit that it gives must be the same in every right run
)

// View says what an observer of a run misses. The zero View sees all.
type View struct {
	NoGlobals bool
	// Hides, if not nil, says which members of the result are not seen.
	Hides func(member int) bool
}

// Yield looks at the run's result, its output, and the bytes that it has changed. Those
// that it has left alone do not count, or code that stores only free bits would seem to
// have been compared.
func (o *Outcome) Yield(input Input, view View) (y Yield) {
	m := o.machine
	if o.End != Returned || len(o.Stdout) > 0 || m.hasEffects() {
		return Determined
	}
	y = o.resultYield(view)
	for i, id := range m.buffers {
		if y != Determined {
			y = max(y, m.changeYield(m.object(id), input.Buffers[i].Data, nil))
		}
	}
	for _, id := range m.pages {
		if page := m.object(id); y != Determined && page.written {
			y = max(y, m.pageYield(page))
		}
	}
	for _, id := range m.touched {
		global := m.object(id)
		if y == Determined || global.data == nil || global.readOnly || !isVisible(global) {
			continue
		}
		changes := m.globalYield(global)
		if view.NoGlobals {
			changes = min(changes, OnlyFree)
		}
		y = max(y, changes)
	}
	return y
}

// isVisible reports whether both runs have an object, and a caller can tell it.
func isVisible(o *object) bool {
	return o.kind == bufferObject || o.symbol != nil && !o.symbol.IsInternal() && !ir.IsUnnamed(o.symbol.Name())
}

func (o *Outcome) resultYield(view View) Yield {
	if len(o.result) == 0 {
		return Nothing
	}
	if view.Hides == nil && o.result[0].plain() {
		return Determined
	}
	m, leaves := o.machine, appendLeaves(nil, o.resultType)
	for i, c := range o.result {
		member := i % len(leaves) // a dispatch has the results of all its work-items
		hidden := view.Hides != nil && view.Hides(member) || c.origin != 0 && !isVisible(m.object(c.origin))
		if m.events && c.origin != 0 && holdsResults(m.object(c.origin)) {
			return Determined
		}
		if !hidden && !c.isPoison() && (c.span() != nil || !c.mask().equal(ones(m.layout.Bits(leaves[member])))) {
			return Determined
		}
	}
	return OnlyFree
}

// hasEffects reports whether the function under test made an event that its output must make too.
func (m *machine) hasEffects() bool {
	if e, _ := m.nextEvent(m.startup); e != nil {
		return true
	}
	for _, queries := range m.queries {
		if slices.ContainsFunc(queries, func(e *event) bool { return e.required }) {
			return true
		}
	}
	return false
}

// holdsResults reports whether a returned pointer leads to determined bytes on the heap.
func holdsResults(o *object) bool { return o.kind == heapObject && slices.Contains(o.marks, 0) }

func (m *machine) pageYield(page *object) Yield {
	first := &object{size: pageBytes}
	first.resize(pageBytes, nil)
	m.steps = 1 << 62
	m.fillForeign(first, m.pageSeed(page.base))
	return m.changeYield(page, first.data, nil)
}

func (m *machine) globalYield(global *object) Yield {
	first := &object{symbol: global.symbol, size: global.size}
	m.steps = 1 << 62
	if attempt(func() { m.materialise(first) }) != nil {
		return OnlyFree
	}
	return m.changeYield(global, first.data, first.marks)
}

// changeYield compares an object with the bytes that it began with, which may have no marks.
func (m *machine) changeYield(o *object, data, marks []byte) (y Yield) {
	if marks == nil && bytes.Equal(o.data, data) && bytes.Count(o.marks, []byte{0}) == len(o.marks) {
		return Nothing
	}
	for at, mark := range o.marks {
		var firstMark byte
		if marks != nil {
			firstMark = marks[at]
		}
		switch b := m.byteAt(&o.contents, uint64(at)); {
		case mark == firstMark && o.data[at] == data[at]:
		case mark&markAddress != 0 && isVisible(m.object(o.origins[at])), !b.isPoison() && b.free != 0xff:
			return Determined
		default:
			y = OnlyFree
		}
	}
	return y
}
