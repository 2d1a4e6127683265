package interp

import (
	"cmp"
	"math/bits"
	"strings"

	"github.com/irsift/irsift/compiler/ir"
)

// This file has allocas and their lifetime markers. An alloca that some marker starts is dormant
// until then, and again once its lifetime ends: it reads as poison, and must not be written.

func (t *translator) alloca(in instr) {
	typ := in.v.ElemType()
	if typ.HoldsScalable() {
		unsupported("the type " + typ.String())
	}
	size, align, dormant := t.layout.Size(typ), cmp.Or(in.v.Align(), t.layout.PreferredAlign(typ)), t.dormant[in.v]
	t.emit(in, func(m *machine, in *instr, regs []cell) {
		total := size
		if len(in.v.Args()) > 0 {
			count := m.certain(&regs[in.a], in.width, "the alloca's count")
			var over uint64
			if over, total = bits.Mul64(size, count.low); over != 0 || !count.isSmall() {
				unsupported("more memory than the limit")
			}
		}
		regs[in.dst] = m.allocate(stackObject, total, align, in.toWidth)
		if o := m.object(regs[in.dst].origin); dormant {
			o.dormant = true
			o.set(0, total, poisonCell)
		}
	})
}

// studyStack notes whether a function has a stack of its own, and which allocas are dead until their lifetime starts.
func (t *translator) studyStack(f *ir.Func) {
	t.dormant, t.hasStack = map[*ir.Value]bool{}, paramWith(f.CallAttrs(), "byval") >= 0
	for v := range f.Instrs() {
		t.hasStack = t.hasStack || v.Op() == ir.OpAlloca
		if v.Op() == ir.OpCall && strings.HasPrefix(v.Callee(), "llvm.lifetime.start") && len(v.Args()) > 1 {
			p := v.Arg(len(v.CallArgs()))
			if p.Op() == ir.OpBitCast {
				p = p.Arg(0)
			}
			t.dormant[p] = true
		}
	}
}

func (m *machine) markLifetime(in *instr, p *cell, starts bool) {
	if p.origin == 0 || p.isFree() {
		return
	}
	o := m.object(p.origin)
	m.spend(o.size / 64)
	o.life++
	m.changes++
	switch whole := o.kind == stackObject && p.bits == o.base; {
	case o.freed || !whole && m.mode == One:
	case !whole: // up to LLVM 21, this fills the object with poison
		m.touch(in, new(address(o.base, p.origin)), o.size, 1, writes)
		o.set(0, o.size, poisonCell)
	case starts:
		o.dormant, o.tags = false, nil
		o.set(0, o.size, unknown(8, undef))
	default:
		o.dormant = true
		o.set(0, o.size, poisonCell)
	}
}
