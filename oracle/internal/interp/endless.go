package interp

import (
	"math/rand/v2"
	"slices"
)

// Running out of steps proves nothing, but coming back to the same state does. Now and
// then a long run remembers its state at the start of a block, and for a while compares
// it whenever the same call is at that block again. Of memory, it copies each small object
// just before the first write to it; any other change of memory spoils the attempt.

const (
	firstProbe   = 1 << 14 // steps; few runs of a generated program are longer
	probeBlocks  = 1 << 10 // enough for an i8 counter to wrap in a loop of two blocks
	probeBytes   = 1 << 12 // of one object that is copied
	probeObjects = 16
)

type probe struct {
	gap   int64 // in steps, which doubles
	left  int   // blocks
	depth int
	block *block
	regs  []cell
	state progress
	saved map[*object]*contents
}

// progress is the state of a run outside its registers, as far as a loop can change it.
type progress struct {
	call, changes   int64
	objects, events int
	printed         int
	forks           uint
	choices         rand.PCG
}

func (m *machine) progress() progress {
	return progress{m.innermost().number, m.changes, m.serial, m.position, len(m.stdout), m.forks, m.choices}
}

func (m *machine) scheduleProbe() {
	m.probe.gap = max(2*m.probe.gap, firstProbe)
	m.nextProbe = 0
	if m.events {
		m.nextProbe = max(m.steps-m.probe.gap, 0)
	}
}

// checkProgress runs before each block once the steps are below nextProbe.
func (m *machine) checkProgress(b *block, regs []cell) {
	m.spend(0)
	p := &m.probe
	starts := p.left == 0
	if starts {
		p.left = probeBlocks
	}
	switch {
	case starts || len(m.calls) < p.depth || p.left == probeBlocks/2: // the first block may lie before the loop
		p.depth, p.block, p.regs, p.state = len(m.calls), b, append(p.regs[:0], regs...), m.progress()
		p.saved = map[*object]*contents{}
	case b == p.block && m.progress() == p.state && slices.Equal(regs, p.regs) && p.memoryIsUnchanged():
		m.at = &b.exit
		m.neverEnd("a loop")
	}
	p.left--
	if p.left == 0 {
		p.saved = nil
		m.scheduleProbe()
	}
}

// saveForProbe runs before a write, while a probe is open.
func (m *machine) saveForProbe(o *object) {
	saved := m.probe.saved
	switch {
	case saved[o] != nil:
	case o.size > probeBytes || len(saved) == probeObjects:
		m.changes++
	default:
		saved[o] = o.clone()
	}
}

func (p *probe) memoryIsUnchanged() bool {
	for o, before := range p.saved {
		if !before.equal(&o.contents) {
			return false
		}
	}
	return true
}

// recursion is a deep call. If a deeper one is just like it, and nothing has happened in between, so is the next.
type recursion struct {
	fn     *function
	depth  int
	args   []cell
	state  progress
	writes int64
}

// leastRecursion is the depth of the first call that is remembered.
const leastRecursion = 64

// checkRecursionEnds runs as a deep call starts, with its arguments first in regs.
func (m *machine) checkRecursionEnds(fn *function, regs []cell) {
	now := recursion{fn: fn, depth: len(m.calls), state: m.progress(), writes: m.writes}
	now.state.call = 0
	for _, at := range fn.params {
		now.args = append(now.args, regs[at.first:at.first+at.n]...)
	}
	// Each call gives a pointer a new view, so origins differ.
	alike := func(a, b cell) bool {
		return a.bits == b.bits && a.state|b.state == 0 && a.free|b.free == 0 && a.wide == b.wide
	}
	switch old := &m.recursion; {
	case old.fn == nil || now.depth <= old.depth || now.depth == 2*old.depth:
		*old = now
	case fn == old.fn && now.state == old.state && now.writes == old.writes && slices.EqualFunc(now.args, old.args, alike):
		m.neverEnd("a recursion")
	}
}

func (m *machine) neverEnd(what string) {
	call := m.innermost()
	// A source is held to the promise of any loop or function around this one.
	bound := m.conduct&mustProgress != 0 || slices.ContainsFunc(m.calls, func(a activation) bool { return hasLoopProperty(m.module, a.fn.source, "llvm.loop.mustprogress") })
	if m.conduct&willReturn != 0 || bound && m.mode == Every {
		breaks(what+" that must make progress never ends", "willreturn mustprogress llvm.loop")
	}
	panic(&stop{end: Endless, why: what + " in @" + call.fn.source.Name() + " comes back to the same state"})
}
