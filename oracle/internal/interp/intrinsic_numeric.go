package interp

import (
	"strings"
)

// numericMeaning returns what translates an intrinsic on numbers or vectors that is not one lane function, or nil.
func numericMeaning(name string) intrinsicFunc {
	for _, family := range [...]struct {
		prefix    string
		translate intrinsicFunc
	}{
		{"experimental.constrained.", (*translator).constrained},
		{"vector.interleave", (*translator).interleave},
		{"vector.deinterleave", (*translator).deinterleave},
		{"vector.splice", (*translator).splice},
		{"vector.partial.reduce.", (*translator).partialReduction},
		{"experimental.vector.histogram.", (*translator).histogram},
		{"loop.dependence.", (*translator).dependenceMask},
		{"matrix.column.major.", (*translator).matrixAccess},
	} {
		if strings.HasPrefix(name, family.prefix) {
			return family.translate
		}
	}
	if operation, isPredicated := strings.CutPrefix(strings.TrimPrefix(name, "experimental."), "vp."); isPredicated {
		return predicatedMeaning(operation)
	}
	switch name {
	case "sincos", "sincospi", "modf", "frexp":
		return (*translator).pair
	case "fptrunc.round":
		return (*translator).roundedTruncation
	case "arithmetic.fence":
		return (*translator).fence
	case "objectsize":
		return (*translator).objectSize
	case "vscale":
		return (*translator).vscaleValue
	case "experimental.get.vector.length":
		return (*translator).vectorLength
	case "vector.reverse":
		return (*translator).reverse
	case "vector.extract", "vector.insert":
		return (*translator).subvector
	case "experimental.vector.compress":
		return (*translator).compress
	case "experimental.vector.match":
		return (*translator).match
	case "matrix.transpose":
		return (*translator).transpose
	case "matrix.multiply":
		return (*translator).matrixProduct
	case "experimental.memset.pattern":
		return (*translator).memoryPattern
	case "memcpy.element.unordered.atomic", "memmove.element.unordered.atomic", "memset.element.unordered.atomic":
		return (*translator).elementwiseMemory
	}
	return nil
}

func (t *translator) fence(in instr, at []slot) {
	t.identity(in, at)
	t.fastMathResult(in.v)
}

// objectSize may give any size on one side of the true one. The answer that always may come is the far end.
func (t *translator) objectSize(in instr, _ []slot) {
	wantsLeast := !in.v.Arg(2).IsZero()
	t.emit(in, func(m *machine, in *instr, regs []cell) {
		p, most := &regs[in.a], lowBits(in.toWidth)
		switch {
		case m.mode == One && wantsLeast:
			regs[in.dst] = cell{}
		case m.mode == One:
			regs[in.dst] = known(ones(in.toWidth))
		case p.isPoison():
			regs[in.dst] = poisonCell
		default:
			regs[in.dst] = unknown(in.toWidth, p.state)
			if lo, hi, bounded := m.sizeBounds(p, wantsLeast, most); bounded && in.toWidth <= 64 {
				regs[in.dst] = between(lo, hi).within(&valueSpan{lo: lo, hi: hi})
			}
		}
	})
}

// sizeBounds keeps to the objects whose size both the interpreter and a compiler are sure of. It gives an
// alloca no least size, as a compiler may put a larger object with the same contents in its place.
func (m *machine) sizeBounds(p *cell, wantsLeast bool, most uint64) (lo, hi uint64, bounded bool) {
	if p.origin == 0 || p.isFree() {
		return 0, 0, false
	}
	o := m.object(p.origin)
	defined := o.kind == globalObject && (o.symbol.IsInternal() || o.symbol.Linkage() == "external") && m.module.Global(o.symbol.Name()).Init() != nil
	offset := p.bits - o.base
	switch {
	case o.freed || offset > o.size || o.size > most:
		return 0, 0, false
	case wantsLeast:
		return 0, o.size - offset, defined
	}
	return o.size - offset, most, defined || o.kind == stackObject
}

func (t *translator) memoryPattern(in instr, at []slot) {
	typ := in.v.Arg(2).Type()
	if typ.HoldsScalable() || !typ.IsSized() {
		unsupported("a pattern of the type " + typ.String())
	}
	size, stride := t.layout.StoreSize(typ), t.layout.Size(typ)
	t.emit(in, func(m *machine, in *instr, regs []cell) {
		p := regs[in.a]
		for range m.length(in, regs) {
			m.spend(1 + size/16)
			o, offset := m.touch(in, &p, size, 1, writes)
			m.write(o, offset, typ, regs[in.b:in.b+at[1].n])
			p.bits += stride
		}
	})
}

// elementwiseMemory is memcpy, memmove or memset of whole elements, which one thread cannot tell from bytes.
func (t *translator) elementwiseMemory(in instr, _ []slot) {
	operation, _, _ := strings.Cut(baseName(in.v), ".")
	element := max(in.v.Arg(4).Uint(), 1)
	t.emit(in, func(m *machine, in *instr, regs []cell) {
		switch n := m.length(in, regs); {
		case n%element != 0:
			undefined("the length is not a multiple of the element's size")
		case operation == "memset":
			m.setMemory(in, &regs[in.a], regs[in.b], n)
		default:
			m.copyMemory(in, &regs[in.a], &regs[in.b], n, operation == "memmove")
		}
	})
}
