package interp

import (
	"slices"

	"github.com/irsift/irsift/compiler/ir"
)

// Scoped alias metadata and parallel loops both promise that certain accesses of one
// call do not overlap, if either writes. The call keeps a record of them by address,
// as no two objects of a run ever have the same.

// aliasing is that record.
type aliasing struct {
	clock    int              // counts declarations of scopes
	declared map[*ir.Node]int // when each scope last began anew
	accesses map[uint64][]scopedAccess
	loops    map[*ir.Block]*loopRun // by header
}

type scopedAccess struct {
	*note
	wrote bool
	time  int
}

// loopRun is a parallel loop since it was last entered.
type loopRun struct {
	groups    []*ir.Node
	iteration int
	first     map[uint64]firstUse
}

// firstUse holds the iterations, counted from one, that first touched and first wrote a byte.
type firstUse struct{ touched, written int }

func (call *activation) record() *aliasing {
	if call.aliasing == nil {
		call.aliasing = &aliasing{declared: map[*ir.Node]int{}, accesses: map[uint64][]scopedAccess{}, loops: map[*ir.Block]*loopRun{}}
	}
	return call.aliasing
}

func (t *translator) declareScope(in instr, _ []slot) {
	list := t.module.Node(in.v.CallArgs()[0].Meta())
	if t.mode != Every || list == nil {
		return
	}
	scopes := t.members(list)
	t.emit(in, func(m *machine, _ *instr, _ []cell) {
		a := m.innermost().record()
		a.clock++
		for _, scope := range scopes {
			a.declared[scope] = a.clock
		}
	})
}

func (m *machine) checkAliasing(n activeNote, address, size uint64, how access) {
	const stepsPerByte = 2 // for the maps, which also bounds their size
	m.spend(stepsPerByte * size)
	a, wrote := m.calls[n.depth].record(), how&writes != 0
	for at := address; at < address+size && (n.scopes != nil || n.noAlias != nil); at++ {
		m.checkScopes(a, at, scopedAccess{n.note, wrote, a.clock})
	}
	for _, loop := range a.loops {
		if slices.ContainsFunc(n.groups, func(group *ir.Node) bool { return slices.Contains(loop.groups, group) }) {
			loop.use(address, size, wrote)
		}
	}
}

func (m *machine) checkScopes(a *aliasing, address uint64, now scopedAccess) {
	earlier := a.accesses[address]
	m.spend(uint64(len(earlier)))
	for _, then := range earlier {
		if (now.wrote || then.wrote) && (m.excludes(a, now.note, then.note, then.time) || m.excludes(a, then.note, now.note, then.time)) {
			breaks("!noalias and !alias.scope call two accesses unrelated that overlap", "noalias alias.scope")
		}
	}
	earlier = slices.DeleteFunc(earlier, func(then scopedAccess) bool { return then.note == now.note && then.wrote == now.wrote })
	a.accesses[address] = append(earlier, now)
}

// excludes reports whether, in some domain, x's !noalias has all of y's scopes, and
// none of them has been declared anew since a time.
func (p *Program) excludes(a *aliasing, x, y *note, since int) bool {
	return slices.ContainsFunc(y.scopes, func(scope *ir.Node) bool {
		domain := p.operandNode(scope, 1)
		return !slices.ContainsFunc(y.scopes, func(s *ir.Node) bool {
			return p.operandNode(s, 1) == domain && (!slices.Contains(x.noAlias, s) || a.declared[s] > since)
		})
	})
}

func (loop *loopRun) use(address, size uint64, wrote bool) {
	for at := address; at < address+size; at++ {
		first := loop.first[at]
		if first.touched == 0 {
			first.touched = loop.iteration
		}
		if wrote && first.written == 0 {
			first.written = loop.iteration
		}
		loop.first[at] = first
		if first.written != 0 && first.touched != loop.iteration {
			breaks("one iteration of a parallel loop depends on another", "llvm.access.group")
		}
	}
}

// loopProperties returns the properties with this name of the loop whose latch is b.
func loopProperties(m *ir.Module, b *ir.Block, name string) (found []*ir.Node) {
	attached := b.Terminator().Attachments()
	if len(attached) == 0 {
		return nil
	}
	loop := m.Node(attached.Get("llvm.loop"))
	if loop == nil {
		return nil
	}
	for _, field := range loop.Fields() {
		property := m.Node(field)
		if property != nil && len(property.Fields()) > 0 && property.Fields()[0].Text() == name {
			found = append(found, property)
		}
	}
	return found
}

func hasLoopProperty(m *ir.Module, f *ir.Func, name string) bool {
	return slices.ContainsFunc(f.Blocks(), func(b *ir.Block) bool { return loopProperties(m, b, name) != nil })
}

// parallelLoops holds the access groups of a function's parallel loops, by header.
type parallelLoops struct {
	cfg    *ir.CFG
	groups map[*ir.Block][]*ir.Node
}

// studyLoops reads what a source's loop metadata lets a compiler do.
func (t *translator) studyLoops(order []*ir.Block) {
	for _, latch := range order {
		if len(latch.Terminator().Attachments()) == 0 {
			continue
		}
		// A request to vectorise is also leave to reorder the loop's sums of floats.
		enables := slices.ContainsFunc(loopProperties(t.module, latch, "llvm.loop.vectorize.enable"), func(n *ir.Node) bool { return numberAt(n, 1) != 0 })
		widens := slices.ContainsFunc(loopProperties(t.module, latch, "llvm.loop.vectorize.width"), func(n *ir.Node) bool { return numberAt(n, 1) > 1 })
		t.reordersSums = t.reordersSums || enables || widens
		for _, property := range loopProperties(t.module, latch, "llvm.loop.parallel_accesses") {
			if t.parallel == nil {
				t.parallel = &parallelLoops{ir.NewCFG(t.fn.source), map[*ir.Block][]*ir.Node{}}
			}
			for _, header := range latch.Succs() {
				if t.parallel.cfg.Dominates(header, latch) {
					t.parallel.groups[header] = append(t.parallel.groups[header], t.members(property)...)
				}
			}
		}
	}
}

// countIteration starts a block that may be the header of a parallel loop.
func (t *translator) countIteration(b *ir.Block) {
	if t.parallel == nil || t.parallel.groups[b] == nil {
		return
	}
	t.emit(instr{v: b.Terminator()}, func(m *machine, _ *instr, _ []cell) { m.innermost().record().loops[b].iteration++ })
}

// enterLoops ends a block that may lead into parallel loops.
func (t *translator) enterLoops(b *ir.Block) {
	if t.parallel == nil {
		return
	}
	for _, header := range b.Succs() {
		groups := t.parallel.groups[header]
		if groups == nil || t.parallel.cfg.Dominates(header, b) {
			continue
		}
		t.emit(instr{v: b.Terminator()}, func(m *machine, _ *instr, _ []cell) {
			m.innermost().record().loops[header] = &loopRun{groups: groups, first: map[uint64]firstUse{}}
		})
	}
}
