package interp

import "github.com/irsift/irsift/compiler/ir"

// gepStep adds an index times a scale, or just the scale for a field.
type gepStep struct {
	index slot // empty for a field
	width int
	scale uint64
}

func (t *translator) gep(in instr, at []slot) {
	v, typ := in.v, in.v.ElemType()
	if typ.HoldsScalable() {
		unsupported("the type " + typ.String())
	}
	if v.IsConst() && t.mode == Every && v.Keywords().Has("inrange") && t.module.Func("llvm.type.test") != nil {
		unsupported("inrange, where GlobalSplit can use it")
	}
	steps := make([]gepStep, 0, len(at)-1)
	for i, index := range v.Args()[1:] {
		step := gepStep{index: at[i+1], width: index.Type().Scalar().Bits()}
		switch {
		case i == 0:
			step.scale = t.layout.Size(typ)
		case typ.Kind() == ir.KindStruct:
			field := int(index.SplatLane().Uint())
			step, typ = gepStep{scale: t.layout.Offset(typ, field)}, typ.Member(field)
		case typ.IsVector() && t.layout.Size(typ.Elem())*8 != uint64(t.layout.Bits(typ.Elem())):
			unsupported("getelementptr into a vector whose lanes are padded")
		default:
			typ = typ.Elem()
			step.scale = t.layout.Size(typ)
		}
		if !index.IsZero() {
			steps = append(steps, step)
		}
	}
	width, base := t.layout.IndexBits(v.Type().Scalar()), at[0]
	t.emit(in, func(m *machine, in *instr, regs []cell) {
		for lane := range in.n {
			regs[in.dst+lane] = m.offsetPointer(in, regs[base.lane(lane)], width, steps, regs, lane)
		}
	})
}

// lane returns the place of a lane, or of the scalar that stands for all lanes.
func (s slot) lane(i int32) int32 { return s.first + min(i, s.n-1) }

const gepFlags = ir.InBounds | ir.NUSW | ir.NUW

// wrapped translates the flags that an addition or product broke to a GEP's.
func wrapped(broken ir.Flags) ir.Flags {
	return broken&ir.NUW | flagIf(broken.Has(ir.NSW), ir.InBounds|ir.NUSW)
}

func (m *machine) offsetPointer(in *instr, p cell, width int, steps []gepStep, regs []cell, lane int32) cell {
	if p.isFree() {
		p = m.settle(p, in.width)
	}
	var o *object
	if in.flags != 0 && !p.isFree() {
		o = m.locate(&p)
	}
	mask := lowBits(width)
	total, free, wavers := uint64(0), p.free, false
	var broken ir.Flags
	moved, open, inside, s := false, p.isFree(), o != nil && p.bits-o.base <= o.size, p.state
	for _, step := range steps {
		offset := step.scale & mask
		if step.index.n > 0 {
			c := regs[step.index.lane(lane)]
			if !c.plain() {
				// The index's choices move the address by multiples of this.
				stride := offset << c.mask().trailingZeros(64) & mask
				wavers = wavers || stride != 0 && c.state&undef != 0
				c = m.settle(c, step.width)
				open, s = open || c.isFree(), s|c.state
				free |= offset << c.mask().trailingZeros(64)
			}
			index, lost := fitIndex(c.value(), step.width, width)
			var overflow ir.Flags
			offset, overflow = narrowArith(ir.OpMul, width, index, offset)
			broken, moved = broken|wrapped(lost|overflow), moved || !c.value().isZero()
		} else {
			moved = true
		}
		var overflow ir.Flags
		total, overflow = narrowArith(ir.OpAdd, width, total, offset)
		address, carry := narrowArith(ir.OpAdd, width, p.bits&mask, offset)
		p.bits = p.bits&^mask | address
		broken |= wrapped(overflow|carry&ir.NUW) | flagIf(carry.Has(ir.NUW) != (signExtend(offset, width) < 0), ir.InBounds|ir.NUSW)
		inside = inside && p.bits-o.base <= o.size
	}
	m.offsetsNull = m.offsetsNull || moved && p.origin == 0 && p.bits == total
	switch {
	case open || moved && !inside && o != nil && m.hasFreeAddress(o):
		broken = gepFlags
	case moved && !inside && (o != nil || m.mode == Every || p.bits == total && !in.fn.nullIsValid && !usesOtherSpace(in.v)):
		broken |= ir.InBounds
	}
	switch {
	case s&poison != 0 || m.breached(in, broken):
		return poisonCell
	case open:
		p = m.number(address(p.bits, p.origin), in.width)
		return partial(small(p.bits), small((p.free|free|-free)&lowBits(in.width)), s)
	case wavers: // one choice is made, but to use the pointer is undefined all the same
		p.state |= undef
	}
	return p
}

// fitIndex gives an index the width of offsets, and says what truncating lost.
func fitIndex(index word, from, to int) (uint64, ir.Flags) {
	if from <= to {
		return uint64(signExtend(index.low, from)) & lowBits(to), 0
	}
	kept := index.and(ones(to))
	return kept.low, flagIf(!kept.equal(index), ir.NUW) | flagIf(!kept.extend(to, from).equal(index), ir.NSW)
}

// compareAddresses decides what it can without knowing where objects lie.
func (m *machine) compareAddresses(in *instr, x, y *cell) (result, decided bool) {
	if x.isFree() || y.isFree() {
		return false, false
	}
	a, b := m.locate(x), m.locate(y)
	// To compare the address of an input captures it too, but no pass makes use of that promise.
	if a != nil && b != nil && (m.hasFreeAddress(a) || m.hasFreeAddress(b)) {
		m.capture(x.origin)
		m.capture(y.origin)
	}
	within := func(p *cell, o *object) bool { return o != nil && p.bits-o.base <= o.size }
	// Objects that are alive, and cannot be merged, do not overlap.
	apart := func(p *cell, o *object) bool {
		return o != nil && p.bits-o.base < o.size && !o.freed && !o.dormant &&
			(o.symbol == nil || !o.symbol.Keywords().Has("unnamed_addr") && (!o.readOnly || !o.symbol.Keywords().Has("local_unnamed_addr")))
	}
	switch equality := in.pred == ir.EQ || in.pred == ir.NE; {
	case a == b && a != nil && a.kind == funcObject: // blocks may be merged
		decided = x.bits == y.bits
	case a == b:
		decided = equality || !in.pred.IsSigned() && within(x, a) && within(y, b)
	case *x == cell{} || *y == cell{}:
		decided = !in.pred.IsSigned() && (within(x, a) || within(y, b)) && !in.fn.nullIsValid && !usesOtherSpace(in.v)
	default:
		decided = equality && apart(x, a) && apart(y, b)
	}
	m.mixesOrigins = m.mixesOrigins || a != nil && b != nil && x.origin != y.origin && (x.bits == y.bits || !decided)
	return holds(in.pred, in.width, x.value(), y.value()), decided
}

func ptrmaskLane(m *machine, in *instr, p, mask, _ *cell) cell {
	if p.isPoison() || mask.isPoison() {
		return poisonCell
	}
	width := in.v.CallArgs()[1].Type().Scalar().Bits()
	keep, r := m.settle(*mask, width), *p
	cleared := ^keep.bits & lowBits(width)
	if keep.isFree() || r.isFree() || r.origin != 0 && m.hasFreeAddress(m.object(r.origin)) && cleared >= m.object(r.origin).align {
		if m.mode == Every {
			return unknown(in.width, r.state|keep.state)
		}
		r = m.settle(r, in.width)
	}
	r.bits &^= cleared
	return r
}
