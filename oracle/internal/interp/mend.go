package interp

import (
	"fmt"
	"math"
	"math/bits"
	"slices"
	"strings"

	"github.com/irsift/irsift/compiler/ir"
)

// To prove that a promise holds would allow few. So a generator or a mutator states promises at
// a guess, and Mend weakens them until they hold on the program's inputs. A promise that no input
// reaches stays as it is, however wild.
//
//   - A promise about a value (a flag, a range, nonnull) is not enforced during these runs. What
//     values come to its place is noted, and afterwards it is widened to cover them, or dropped.
//   - A promise about effects (memory, nounwind, !tbaa) ends the run that breaks it. Its keyword is
//     dropped from the instruction and from the calls around it, and the input is run again.
//
// Nothing rests on Mend being right: a judge enforces all promises anew.

// mostMendings bounds the runs that are started again.
const mostMendings = 12

// mender is what the runs have shown.
type mender struct {
	excused func(*ir.Value) bool
	flags   map[*ir.Value]ir.Flags // that have failed
	seen    map[site]*census
	aligns  map[*ir.Value]uint64 // of accesses that claim more
	wrong   map[*ir.Value]bool   // assumptions
}

// site is where values are promised: an argument or the result of an instruction or a function.
type site struct {
	v     *ir.Value
	f     *ir.Func
	index int // of the argument, or result
}

const result = -1

// census sums up the values that have come to a place.
type census struct {
	undefined, null, wide bool
	align, bytes          uint64 // the least of any pointer; bytes leaves out null
	classes               uint64
	// bounds has the least and the greatest integer, and the same with their sign bits flipped.
	bounds [2][2]uint64
}

// Mend edits m. The instructions that excused accepts keep their promises about values, and give poison as usual.
func Mend(m *ir.Module, f *ir.Func, inputs []Input, options Options, excused func(*ir.Value) bool) {
	d := &mender{excused, map[*ir.Value]ir.Flags{}, map[site]*census{}, map[*ir.Value]uint64{}, map[*ir.Value]bool{}}
	options.Breach = func(v *ir.Value, flags ir.Flags) bool {
		if !excused(v) {
			d.flags[v] |= flags
		}
		return !excused(v)
	}
	var p *Program
	for left := mostMendings; len(inputs) > 0; {
		if p == nil {
			p = Load(m, Every)
			p.ideal, p.mender = options.Events, d
		}
		o := p.Run(f, inputs[0], options)
		if left < mostMendings/2 { // there are too many to take one by one
			o.culprits = nil
		}
		if o.broken != nil && left > 0 && withdraw(m, o.broken, o.culprits) {
			p, left = nil, left-1
		} else {
			inputs = inputs[1:]
		}
		o.Release()
	}
	d.weaken()
}

// culprits returns the instruction that is running, and the calls around it.
func (m *machine) culprits() (list []site) {
	if m.at != nil {
		list = append(list, site{v: m.at.v})
	}
	for _, call := range m.calls {
		if call.site != nil {
			list = append(list, site{v: call.site.v})
		}
		if call.fn != nil {
			list = append(list, site{f: call.fn.source})
		}
	}
	return list
}

// withdraw drops keywords from the culprits, or if they have none, from the whole module. It reports whether there were any.
func withdraw(m *ir.Module, keywords []string, culprits []site) (found bool) {
	for _, culprit := range culprits {
		found = culprit.drop(keywords) || found
	}
	if found {
		return true
	}
	for _, f := range m.Funcs() {
		found = !f.IsDecl() && site{f: f}.drop(keywords) || found
		for v := range f.Instrs() {
			found = site{v: v}.drop(keywords) || found
		}
	}
	return found
}

func (p site) attrs() ir.CallAttrs {
	if p.f != nil {
		return p.f.CallAttrs()
	}
	return p.v.CallAttrs()
}

// editAttrs replaces each list of attributes, and tells edit whose it is: an argument's, the result's, or else the function's.
func (p site) editAttrs(edit func(index int, list ir.Attrs) ir.Attrs) {
	attrs := p.attrs()
	attrs.Result, attrs.Func, attrs.Params = edit(result, attrs.Result), edit(result-1, attrs.Func), slices.Clone(attrs.Params)
	for i, list := range attrs.Params {
		attrs.Params[i] = edit(i, list)
	}
	if p.f != nil {
		p.f.SetCallAttrs(attrs)
	} else if p.v.Op().IsCall() {
		p.v.SetCallAttrs(attrs)
	}
}

func (p site) drop(keywords []string) (found bool) {
	if p.v == nil && p.f == nil {
		return false
	}
	p.editAttrs(func(_ int, list ir.Attrs) ir.Attrs {
		found = found || list.Has(keywords...)
		return list.Without(keywords...)
	})
	if p.v == nil {
		return found
	}
	attached := p.v.Attachments().Without(keywords...)
	found = found || len(attached) < len(p.v.Attachments())
	p.v.SetAttachments(attached)
	if slices.Contains(keywords, "tail") && p.v.Flags().Has(ir.Tail) {
		p.v.SetFlags(p.v.Flags() &^ ir.Tail)
		return true
	}
	return found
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
	if p.origin != 0 && m.floats(m.object(p.origin)) {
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

// lowersAlignment reports whether a mender is at work, and has noted that a load or a store claims too much.
func (m *machine) lowersAlignment(in *instr, p *cell) bool {
	if m.mender == nil || in.op != ir.OpLoad && in.op != ir.OpStore || in.flags.Has(ir.Atomic) {
		return false
	}
	if old, lowered := m.mender.aligns[in.v]; !lowered || old > m.alignmentOf(p) {
		m.mender.aligns[in.v] = m.alignmentOf(p)
	}
	return true
}

func (d *mender) weaken() {
	for v, broken := range d.flags {
		v.SetFlags(v.Flags() &^ broken)
	}
	for v, align := range d.aligns {
		v.SetAlign(align)
	}
	for p, seen := range d.seen {
		p.editAttrs(func(index int, list ir.Attrs) ir.Attrs {
			if index != p.index {
				return list
			}
			return seen.weakened(list)
		})
		if p.v != nil && p.index == result {
			p.v.SetAttachments(seen.weakenedMetadata(p.v))
		}
		if p.v != nil && p.v.Intrinsic() == "assume" && !seen.bearsOut(p.v) {
			d.wrong[p.v] = true
		}
	}
	for v := range d.wrong {
		v.Block().RemoveIf(func(other *ir.Value) bool { return other == v })
	}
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
