package interp

import (
	"slices"

	"github.com/irsift/irsift/compiler/ir"
)

// blockSpacing keeps the addresses of a function's blocks apart from its own, and as well aligned.
const blockSpacing = 1 << 8

// blockAddress lies outside its function's object, so that nothing but indirectbr can make sense of it.
func (p *Program) blockAddress(c *ir.Value) cell {
	f := p.module.Func(c.Arg(0).Name())
	i := -1
	if f != nil {
		i = slices.IndexFunc(f.Blocks(), func(b *ir.Block) bool { return b.Name() == c.Text() })
	}
	if i < 0 || p.layout.Bits(c.Type()) < 32 {
		unsupported("blockaddress")
	}
	start := p.addressOf(c.Arg(0))
	start.bits += uint64(f.Blocks()[i].ID()+1) * blockSpacing
	return start
}

// indirectEdge returns the edge of an indirectbr that leads to an address.
func (m *machine) indirectEdge(fn *function, b *block, to *cell) *edge {
	if to.state != 0 || to.isFree() {
		m.certain(to, 64, "the branch's address")
	}
	start := m.symbols[m.origins[fn.source.Name()]].base
	for i := range b.edges {
		if to.bits == start+uint64(b.edges[i].to.source.ID()+1)*blockSpacing {
			return &b.edges[i]
		}
	}
	undefined("indirectbr goes to no block that it lists")
	return nil
}

func (t *translator) guardCondition(in instr, _ []slot) {
	t.emit(in, func(m *machine, in *instr, regs []cell) {
		if m.certain(&regs[in.a], 1, "the guard's condition").isZero() {
			m.deoptimise()
		}
	})
}

func (t *translator) deoptimisation(in instr, _ []slot) {
	t.emit(in, func(m *machine, _ *instr, _ []cell) { m.deoptimise() })
}

// deoptimise ends a run as a trap does. A pass may widen a guard, so an output
// that gives up sooner than its source is not wrong.
func (m *machine) deoptimise() {
	const why = "deoptimisation"
	if !m.events || m.mode == Every && !m.mayStop() {
		unsupported(why)
	}
	if source := m.source; source != nil {
		m.consulted = true
		next, _ := source.machine.nextEvent(m.position)
		if source.Why != why || next != nil || len(source.Stdout) != len(m.stdout) {
			unsupported("a deoptimisation that the source does not come to")
		}
	}
	panic(&stop{end: Trapped, why: why})
}

// freeCondition translates the intrinsics that give true or false as the compiler pleases.
func (t *translator) freeCondition(in instr, _ []slot) {
	t.emit(in, func(m *machine, in *instr, regs []cell) { regs[in.dst] = m.settle(unknown(1, 0), 1) })
}
