package interp

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"github.com/irsift/irsift/compiler/ir"
)

// machine is the state of one run.
type machine struct {
	*Program
	memory
	history
	dispatch
	*storage     // nil for the machine that folds constants
	steps        int64
	frames       int // the cells of the active calls
	at           *instr
	entry        *ir.Func   // the function under test
	batch        *ir.Module // see [Options]
	calls        []activation
	callCount    int64
	conduct      conduct // that the active calls have promised
	guards       []*guard
	notes        []activeNote
	starting     bool // the constructors are running
	choices      rand.PCG
	drew         bool
	onBreach     func(*ir.Value, ir.Flags) bool
	onMisaligned func(*ir.Value)
	onFloats     func(*ir.Value, FloatKinds)
	trace        map[*ir.Value][]cell
	watch        *Watch
	blocks       int // that a watched run has entered
	scratch      []cell
	stdout       []byte
	path, forks  uint  // a bit for each branch on a free choice, and how many there were
	loaded       state // of all that was loaded
	status       int
	stream       string // that was last printed to; empty for the standard output

	divided        bool // the run has divided floats, or taken a root
	reassociations int
	givenUndef     bool // as an argument

	exceptions []exception // that have been thrown
	landing    *landing
	caught     [2]cell
	probe      probe
	recursion  recursion
	writes     int64 // to memory, so far
	nextProbe  int64 // in steps left
}

// start readies a machine that is new or released.
func (m *machine) start(p *Program, options Options) *machine {
	m.Program, m.steps, m.onBreach, m.onMisaligned, m.path = p, options.Steps, options.Breach, options.Misaligned, options.path
	m.choices.Seed(options.Seed, 0)
	m.table, m.top = slices.Grow(m.table, len(p.symbols))[:len(p.symbols)], p.end
	m.events = options.Events || options.source != nil
	m.source, m.batch = options.source, options.Batch
	m.watch, m.onFloats = options.Watch, options.Floats
	m.waveSize = options.WaveSize
	m.scheduleProbe()
	if options.Trace || options.Floats != nil {
		m.trace = map[*ir.Value][]cell{}
	}
	return m
}

func (m *machine) random() uint64 {
	m.drew = true
	return m.choices.Uint64()
}

func (m *machine) spend(steps uint64) {
	if m.steps -= int64(min(steps, 1<<40)); m.steps < 0 {
		panic(&stop{end: OutOfSteps, why: "the step limit"})
	}
}

// breached reports whether the instruction gives poison, if these flags fail.
func (m *machine) breached(in *instr, flags ir.Flags) bool {
	flags &= in.flags
	return flags != 0 && (m.onBreach == nil || !m.onBreach(in.v, flags))
}

// execute runs a function whose parameters are in regs, and returns the cells
// of its result, which are among regs.
func (m *machine) execute(fn *function, regs []cell) []cell {
	for b := fn.entry; ; {
		m.steps -= int64(b.cost)
		if m.steps < m.nextProbe {
			m.checkProgress(b, regs)
		}
		if m.watch != nil {
			m.watchBlock(b)
		}
		for i := range b.code {
			in := &b.code[i]
			m.at = in
			in.run(m, in, regs)
		}
		if m.trace != nil {
			m.record(fn, b, regs)
		}
		if m.thread != nil {
			m.thread.path = m.thread.path*1_000_003 + uint64(b.source.ID()) + 1
		}
		exit := &b.exit
		m.at = exit
		var taken *edge
		switch exit.op {
		case ir.OpRet:
			return regs[exit.a : exit.a+exit.n]
		case ir.OpBr:
			if taken = &b.edges[0]; len(b.edges) > 1 && !m.condition(&regs[exit.a]) {
				taken = &b.edges[1]
			}
		case ir.OpSwitch:
			taken = &b.edges[slices.IndexFunc(b.cases, m.certain(&regs[exit.a], exit.width, "the switch's value").equal)+1]
		case ir.OpInvoke:
			taken = &b.edges[0]
			if !m.try(b.call, regs) {
				taken = &b.edges[1]
			}
		case ir.OpIndirectBr:
			taken = m.indirectEdge(fn, b, &regs[exit.a])
		case ir.OpResume:
			m.resume(exit, regs[exit.a:exit.a+exit.n])
		default:
			undefined("unreachable is reached")
		}
		m.follow(taken, regs)
		b = taken.to
	}
}

// mostForks bounds the free branches of one run.
const mostForks = 8

// condition takes a branch on a frozen value the way that the run's path says.
func (m *machine) condition(c *cell) bool {
	if c.free == 0 || c.state != 0 || m.forks == mostForks {
		return !m.certain(c, 1, "the branch's condition").isZero()
	}
	m.forks++
	return m.path>>(m.forks-1)&1 != 0
}

// follow assigns the phis of an edge, all at once.
func (m *machine) follow(e *edge, regs []cell) {
	if !e.tangled {
		for _, mv := range e.moves {
			if mv.n == 1 {
				regs[mv.to] = regs[mv.from]
			} else {
				copy(regs[mv.to:mv.to+mv.n], regs[mv.from:])
			}
		}
		return
	}
	held := m.scratch[:0]
	for _, mv := range e.moves {
		held = append(held, regs[mv.from:mv.from+mv.n]...)
	}
	m.scratch = held
	for _, mv := range e.moves {
		held = held[copy(regs[mv.to:mv.to+mv.n], held):]
	}
}

func (m *machine) record(fn *function, b *block, regs []cell) {
	for _, list := range [][]*ir.Value{b.source.Instrs(), b.params} {
		for _, v := range list {
			if at := fn.slots[v.ID()]; at.n > 0 {
				m.trace[v] = append(m.trace[v][:0], regs[at.first:at.first+at.n]...)
			}
		}
	}
	if m.onFloats != nil {
		m.reportFloats(b.source)
	}
}

// isAnothers says whether a function of an output came from another source in its batch.
func (m *machine) isAnothers(name string) bool {
	return m.source != nil && m.batch != nil && m.batch.Func(name) != nil && m.source.machine.module.Func(name) == nil
}

func (m *machine) runConstructors() {
	list := m.module.Global("llvm.global_ctors")
	if list == nil || list.Init() == nil {
		return
	}
	m.starting = true
	byPriority := func(a, b *ir.Value) int { return cmp.Compare(a.Member(0).Uint(), b.Member(0).Uint()) }
	for _, entry := range slices.SortedStableFunc(slices.Values(list.Init().Args()), byPriority) {
		name := entry.Member(1).Name()
		if m.isAnothers(name) {
			continue
		}
		f := m.module.Func(name)
		if f == nil || f.IsDecl() || len(f.Params()) > 0 {
			unsupported("a constructor that is not defined here")
		}
		fn := m.function(f)
		m.invoke(fn, fn.contract, fn.frame())
	}
	m.starting, m.startup = false, m.position
}
