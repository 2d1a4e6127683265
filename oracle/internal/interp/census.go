package interp

import (
	"fmt"
	"math"
	"math/bits"
	"slices"
	"strings"

	"github.com/irsift/irsift/compiler/ir"
)

// This file is how [Mend] treats promises about values. Where one would be enforced, a census
// sums up the values that come. Afterwards the promise is cut down to what its census allows.

// census sums up the values that have come to a place.
type census struct {
	undefined, null, wide bool
	align, bytes          uint64 // the least of any pointer; bytes leaves out null
	classes               uint64
	// bounds has the least and the greatest integer, and the same with their sign bits flipped.
	bounds [2][2]uint64
}

// sitesOf returns where the promises about an operand or the result of v may be stated.
func (t *translator) sitesOf(v *ir.Value, index int) []site {
	f := t.fn.source
	switch callee := t.module.Func(v.Callee()); {
	case v.Op() == ir.OpParam:
		return []site{{f: f, index: slices.Index(f.Params(), v)}}
	case v.Op() == ir.OpRet:
		return []site{{f: f, index: result}}
	case callee != nil:
		return []site{{v: v, index: index}, {f: callee, index: index}}
	}
	return []site{{v: v, index: index}}
}

// takeCensus stands in for the enforcement of a promise.
func (t *translator) takeCensus(in instr, typ *ir.Type, index int) {
	var counts []*census
	for _, p := range t.sitesOf(in.v, index) {
		if t.mender.seen[p] == nil {
			t.mender.seen[p] = &census{align: math.MaxUint64, bytes: math.MaxUint64, bounds: [2][2]uint64{{math.MaxUint64, 0}, {math.MaxUint64, 0}}}
		}
		counts = append(counts, t.mender.seen[p])
	}
	t.emitLanes(in, func(m *machine, _ *instr, x, _, _ *cell) cell {
		for _, count := range counts {
			m.countValue(count, *x, typ.Scalar())
		}
		return *x
	})
}

func (m *machine) countValue(s *census, c cell, t *ir.Type) {
	s.undefined = s.undefined || c.state != 0
	switch width := t.Bits(); {
	case c.isPoison():
	case t.IsPointer():
		s.null = s.null || !m.keeps(&promise{nonNull: true}, &c)
		s.align = min(s.align, m.alignmentOf(&c))
		if c != (cell{}) {
			s.bytes = min(s.bytes, m.roomAt(&c))
		}
	case t.IsFloat():
		s.classes |= formatOf(t).classes(m.settle(c, width))
	case !t.IsInt() || width > 64:
		s.wide = true
	default:
		c = m.number(c, width)
		for i, flip := range [...]uint64{0, 1 << (width - 1)} {
			least := (c.bits ^ flip) &^ c.free
			s.bounds[i] = [2]uint64{min(s.bounds[i][0], least), max(s.bounds[i][1], least|c.free)}
		}
	}
}

// alignmentOf returns the greatest alignment that a pointer is sure to have.
func (m *machine) alignmentOf(p *cell) uint64 {
	align := uint64(1) << min(bits.TrailingZeros64(p.bits|p.free), 32)
	if p.origin != 0 && m.hasFreeAddress(m.object(p.origin)) {
		return min(align, m.object(p.origin).align)
	}
	return align
}

func (m *machine) roomAt(p *cell) uint64 {
	if p.isFree() {
		return 0
	}
	o := m.locate(p)
	if o == nil || o.freed || o.kind == funcObject || p.bits-o.base > o.size {
		return 0
	}
	return o.size - (p.bits - o.base)
}

// allows returns the most that a promise with one number may state, and whether it may be made at all.
func (s *census) allows(name string, n uint64) (uint64, bool) {
	switch name {
	case "noundef":
		return n, !s.undefined
	case "nonnull":
		return n, !s.null
	case "align":
		return min(n, s.align), true
	case "dereferenceable":
		return min(n, s.bytes), !s.undefined && !s.null && s.bytes > 0
	case "dereferenceable_or_null":
		return min(n, s.bytes), !s.undefined && s.bytes > 0
	case "nofpclass":
		return n &^ s.classes, n&^s.classes != 0
	}
	return n, true
}

// widened returns a range from least up to limit that holds all integers seen: the given one if it does, else the narrowest.
func (s *census) widened(least, limit uint64, width int) (uint64, uint64, bool) {
	if s.wide || s.bounds[0][0] > s.bounds[0][1] {
		return least, limit, !s.wide
	}
	mask, i := lowBits(width), 0
	if s.bounds[1][1]-s.bounds[1][0] < s.bounds[0][1]-s.bounds[0][0] {
		i = 1
	}
	first, size := s.bounds[i][0]^uint64(i)<<(width-1), s.bounds[i][1]-s.bounds[i][0]
	if start, room := (first-least)&mask, (limit-least)&mask; start < room && size < room-start {
		return least, limit, true
	}
	return first, (first + size + 1) & mask, size < mask
}

func (s *census) weakened(list ir.Attrs) (kept ir.Attrs) {
	for _, a := range list {
		numbers, holds := attributeNumbers(a), true
		switch {
		case a.Form == ir.AttrPair:
		case a.Name == "range" && len(numbers) == 2:
			var least, limit uint64
			width := min(a.Type.Bits(), 64)
			least, limit, holds = s.widened(wrap(numbers[0], width).low, wrap(numbers[1], width).low, width)
			if a.Type.Bits() <= 64 {
				a.Value = fmt.Sprintf("%d, %d", signExtend(least, width), signExtend(limit, width))
			}
		case len(numbers) == 1:
			var n uint64
			if n, holds = s.allows(a.Name, numbers[0].Uint64()); n != numbers[0].Uint64() {
				a.Value = fmt.Sprint(n)
			}
		default:
			_, holds = s.allows(a.Name, 0)
		}
		if holds {
			kept = append(kept, a)
		}
	}
	return kept
}

var valueMetadata = strings.Fields("noundef nonnull align dereferenceable dereferenceable_or_null nofpclass range")

// weakenedMetadata drops a numbered node where it would change one that is written in place.
func (s *census) weakenedMetadata(v *ir.Value) (kept ir.Metas) {
	for _, m := range v.Attachments() {
		if !slices.Contains(valueMetadata, m.Key()) {
			kept = append(kept, m)
			continue
		}
		var fields ir.Metas
		if m.Inline() != nil {
			fields = m.Inline().Fields()
		}
		var holds bool
		var numbers []uint64
		switch {
		case m.Key() == "noundef" || m.Key() == "nonnull":
			_, holds = s.allows(m.Key(), 0)
		case len(fields) == 2 && fields[0].Const().Type().Bits() <= 64:
			numbers = make([]uint64, 2)
			numbers[0], numbers[1], holds = s.widened(fields[0].Const().Uint(), fields[1].Const().Uint(), fields[0].Const().Type().Bits())
		case len(fields) == 1:
			numbers = make([]uint64, 1)
			numbers[0], holds = s.allows(m.Key(), fields[0].Const().Uint())
		}
		var now ir.Metas
		for _, n := range numbers {
			now = append(now, ir.ConstMeta(ir.ConstBits(fields[0].Const().Type(), n)))
		}
		if holds {
			kept = append(kept, ir.InlineMeta(ir.NewNode(ir.NodeSpec{Fields: now})).WithKey(m.Key()))
		}
	}
	return kept
}

// bearsOut reports whether the bundles of an assumption hold.
func (s *census) bearsOut(assume *ir.Value) bool {
	rest := assume.Args()[2:]
	for _, bundle := range assume.Bundles() {
		var n uint64
		if bundle.Len > 1 {
			n = rest[1].Uint()
		}
		if most, holds := s.allows(bundle.Tag, n); !holds || most < n || s.undefined {
			return false
		}
		rest = rest[bundle.Len:]
	}
	return true
}
