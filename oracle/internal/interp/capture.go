package interp

import (
	"slices"

	"github.com/irsift/irsift/compiler/ir"
)

// This file holds a program to its promises not to capture a pointer. To return one of which
// nothing may be captured fails at once. Otherwise the pointer that is kept has a view (see guard.go)
// which denies the accesses that were promised away, and it is such an access that fails.
// A source also fails as soon as it may capture an address that it must not.

const mayCapture = "a pointer that must not be captured may be"

func (m *machine) handBack(c *cell, v *view) {
	c.origin = v.parent
	switch limit := v.handedBack; {
	case v.byValue:
	case limit == noCapture || limit.address && m.mode == Every:
		breaks("a pointer that must not be captured is returned", captureKeywords)
	case limit.denied != 0:
		c.origin = m.limitedOrigin(c.origin, limit)
	}
}

// limitedOrigin returns an origin like parent, through which less may be done.
func (m *machine) limitedOrigin(parent uint32, limit captureLimit) uint32 {
	id, o := m.newOrigin(), m.object(parent)
	m.table[id] = origin{object: o, view: &view{paramTerms: &paramTerms{kept: limit}, parent: parent, object: o}}
	m.escape(id)
	o.watched = true
	return id
}

// uncaptured returns what may not be done through an origin, because a call that
// has returned promised not to keep it.
func (m *machine) uncaptured(id uint32) (denied access) {
	for v := m.table[id].view; v != nil; v = m.table[v.parent].view {
		if v.guard == nil {
			denied |= v.kept.denied
		}
	}
	return denied
}

// capture stops a source that may break a promise not to capture a pointer's address.
func (m *machine) capture(id uint32) {
	for v := m.table[id].view; v != nil && m.mode == Every; v = m.table[v.parent].view {
		if v.kept.address && !v.byValue {
			breaks(mayCapture, captureKeywords)
		}
	}
}

// refuseCapture covers a parameter that is null or poison, and so has no view.
func (t *translator) refuseCapture(v *ir.Value) {
	if op := v.Op(); t.mode != Every || op != ir.OpPtrToInt && op != ir.OpPtrToAddr && op != ir.OpRet || len(v.Args()) == 0 {
		return
	}
	p, f := v.Arg(0), t.fn.source
	for p.Op() == ir.OpGEP {
		p = p.Arg(0)
	}
	if p.Op() != ir.OpParam {
		return
	}
	terms := t.termsOf(f.CallAttrs().Param(slices.Index(f.Params(), p)), p.Type())
	if terms.handedBack.address || terms.kept.address && v.Op() != ir.OpRet {
		breaks(mayCapture, captureKeywords)
	}
}

// limitCapture returns the place of the value that a store writes, under its !captures.
func (t *translator) limitCapture(in instr) int32 {
	components := t.module.Node(in.v.Attachments().Get("captures"))
	if components == nil || !in.v.Arg(0).Type().IsPointer() {
		return in.a
	}
	limit := noCapture
	for _, component := range components.Fields() {
		limit = limit.allowing(component.Text())
	}
	in.dst = t.reserve(1).first
	t.emit(in, func(m *machine, in *instr, regs []cell) {
		p := regs[in.a]
		if p.origin != 0 {
			p.origin = m.limitedOrigin(p.origin, limit)
		}
		regs[in.dst] = p
	})
	return in.dst
}
