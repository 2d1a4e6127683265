package interp

import (
	"math/big"
	"strconv"
	"strings"

	"github.com/irsift/irsift/compiler/ir"
)

// promise is what attributes or metadata say about a value.
type promise struct {
	noUndef, nonNull bool
	align            uint64
	bytes            uint64       // dereferenceable
	bytesOrNull      uint64       // dereferenceable_or_null
	ranges           [][]*big.Int // the value is within a pair of bounds of each
	excluded         uint64       // float classes
}

// promiseOf returns nil if nothing is promised.
func (p *Program) promiseOf(attrs ir.Attrs, attached ir.Metas) *promise {
	if len(attrs)+len(attached) == 0 {
		return nil
	}
	var promised promise
	made := false
	for _, a := range attrs {
		if a.Form != ir.AttrPair {
			made = promised.add(a.Name, attributeNumbers(a)) || made
		}
		// These promise memory for their type. LLVM has not always kept that, so
		// only a source is held to it.
		if a.Type != nil && a.Type.IsSized() && p.mode == Every && (a.Name == "sret" || a.Name == "byref" || a.Name == "byval") {
			made, promised.noUndef, promised.bytes = true, true, max(promised.bytes, p.layout.Size(a.Type))
			if a.Name == "sret" && !attrs.Has("align") {
				promised.align = max(promised.align, p.layout.Align(a.Type))
			}
		}
	}
	for _, m := range attached {
		if m.Key() == "dbg" || m.Key() == "tbaa" {
			continue // common, and no promise of this kind
		}
		var numbers []*big.Int
		for _, field := range p.module.Node(m).Fields() {
			if c := field.Const(); c != nil {
				numbers = append(numbers, c.Big())
			}
		}
		made = promised.add(m.Key(), numbers) || made
	}
	if !made {
		return nil
	}
	return new(promised)
}

func attributeNumbers(a ir.Attr) (numbers []*big.Int) {
	if a.Value == "" {
		return nil
	}
	if a.Name == "nofpclass" {
		var classes uint64
		for name := range strings.FieldsSeq(a.Value) {
			n, _ := strconv.ParseUint(name, 10, 64)
			classes |= n | floatClasses[name]
		}
		return []*big.Int{small(classes).big()}
	}
	for field := range strings.SplitSeq(a.Value, ",") {
		if n, ok := new(big.Int).SetString(strings.TrimSpace(field), 10); ok {
			numbers = append(numbers, n)
		}
	}
	return numbers
}

func (p *promise) add(name string, numbers []*big.Int) bool {
	var n uint64
	if len(numbers) > 0 {
		n = numbers[0].Uint64()
	}
	switch name {
	case "noundef":
		p.noUndef = true
	case "nonnull":
		p.nonNull = true
	case "align":
		p.align = max(p.align, n)
	case "dereferenceable":
		p.noUndef, p.bytes = true, max(p.bytes, n)
	case "dereferenceable_or_null":
		p.noUndef, p.bytesOrNull = true, max(p.bytesOrNull, n)
	case "range":
		p.ranges = append(p.ranges, numbers)
	case "nofpclass":
		p.excluded |= n
	default:
		return false
	}
	return true
}

// promise enforces p on the result of v, in place.
func (t *translator) promise(v *ir.Value, at slot, p *promise) {
	if p != nil {
		t.enforce(v, result, v.Type(), at, at, p)
	}
}

// promisedCopy enforces p on one use of a value, which is that argument if the user is a call.
func (t *translator) promisedCopy(user *ir.Value, index int, typ *ir.Type, at slot, p *promise) slot {
	if p == nil {
		return at
	}
	to := t.reserve(int(at.n))
	t.enforce(user, index, typ, at, to, p)
	return to
}

func (t *translator) enforce(v *ir.Value, index int, typ *ir.Type, from, to slot, p *promise) {
	in := instr{v: v, fn: t.fn, a: from.first, b: from.first, c: from.first, dst: to.first, n: to.n, width: t.laneWidth(typ)}
	if t.mender != nil && !t.mender.excused(v) {
		t.takeCensus(in, typ, index)
		return
	}
	var ranges [][]word
	for _, numbers := range p.ranges {
		bounds := make([]word, len(numbers))
		for i, n := range numbers {
			bounds[i] = wrap(n, in.width)
		}
		ranges = append(ranges, bounds)
	}
	var f *format
	if p.excluded != 0 {
		f = formatOf(typ)
	}
	t.emitLanes(in, func(m *machine, in *instr, x, _, _ *cell) cell {
		c := *x
		if !m.keeps(p, &c) || !m.inRanges(c, in.width, ranges) || f != nil && f.classes(m.settle(c, f.width))&p.excluded != 0 {
			c = poisonCell
		}
		if p.noUndef && c.state != 0 {
			undefined("a value marked noundef is undef or poison, or breaks its other attributes")
		}
		if size := max(p.bytes, p.bytesOrNull); p.bytes > 0 || size > 0 && c != (cell{}) {
			m.bounds(in, &c, size)
		}
		return c
	})
}

// keeps reports whether a pointer is sure to be as non-null and aligned as promised.
func (m *machine) keeps(p *promise, c *cell) bool {
	if !p.nonNull && p.align <= 1 {
		return true
	}
	if c.isFree() && m.mode == One {
		return true // undef can be chosen to comply
	}
	mayBeNull := c.bits == 0
	if c.origin != 0 {
		o := m.object(c.origin)
		mayBeNull = mayBeNull || m.hasFreeAddress(o) && c.bits-o.base > o.size
	}
	return !c.isPoison() && (!p.nonNull || !mayBeNull) && m.aligned(c, max(p.align, 1))
}

func (m *machine) inRanges(c cell, width int, ranges [][]word) bool {
	if len(ranges) == 0 || c.isFree() && m.mode == One {
		return true
	}
	c = m.number(c, width)
	for _, bounds := range ranges {
		inside := false
		for i := 0; i+1 < len(bounds); i += 2 {
			least, _ := arith(ir.OpSub, width, c.value(), bounds[i])
			most, _ := arith(ir.OpSub, width, c.most(), bounds[i])
			size, _ := arith(ir.OpSub, width, bounds[i+1], bounds[i])
			inside = inside || !most.less(least) && most.less(size)
		}
		if !inside {
			return false
		}
	}
	return true
}
