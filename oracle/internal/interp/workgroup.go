package interp

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"github.com/irsift/irsift/compiler/ir"
)

// A dispatch runs its workgroups one after another, and in each its work-items. That is one of the orders in
// which a GPU may run them, and gives the same result as all others unless they race; see race.go.
//
// If the module has barriers or operations across lanes, each work-item is a coroutine, which runs until it
// meets one. When all have stopped, the waves that can do their operation do it, or else all pass their barrier.

// dispatch is the state of a run that has work-items.
type dispatch struct {
	item, items int
	group       int
	grid        Grid
	waveSize    int
	records     []uint32 // the origins of the implicit arguments and of the packet
	ordering
	// thread is the current work-item, if those are coroutines.
	thread *thread
}

// thread is a work-item that can wait.
type thread struct {
	resume func() (struct{}, bool)
	wait   func(struct{}) bool
	done   bool
	result []cell
	// meets is the instruction at which it waits, with its frame. path sums up the blocks since it last met its wave.
	meets *meeting
	regs  []cell
	path  uint64
	callStack
	sync syncState
}

// callStack is what of a machine belongs to one work-item.
type callStack struct {
	stack      []uint32
	calls      []activation
	guards     []*guard
	notes      []activeNote
	conduct    conduct
	frameStart int
}

// swap exchanges the machine's call stack with the thread's.
func (m *machine) swap(t *thread) {
	own := callStack{m.stack, m.calls, m.guards, m.notes, m.conduct, m.frameStart}
	m.stack, m.calls, m.guards, m.notes, m.conduct, m.frameStart = t.stack, t.calls, t.guards, t.notes, t.conduct, t.frameStart
	t.callStack = own
	m.sync, t.sync = t.sync, m.sync
}

func (m *machine) lanes() int { return cmp.Or(m.waveSize, 64) }

// runItems returns the results of the work-items, or of the one call.
func (m *machine) runItems(fn *function, input Input) (results []cell) {
	m.grid = input.FullGrid()
	meets := m.items > 0 && (mayCall(fn.source, m.module, isMeeting) || mayCall(fn.source, m.module, isShaderMeeting) && !hasThreadVariables(m.module))
	for m.group = range m.grid.NumGroups() {
		if m.startGroup(); meets {
			results = append(results, m.runTogether(fn, input)...)
			continue
		}
		regs := fn.frame()
		for m.item = range max(input.Items, 1) {
			m.startThread()
			m.bind(fn, input, regs)
			results = append(results, m.invoke(fn, fn.contract, regs)...)
		}
		fn.release(regs)
	}
	return results
}

const ldsSpace = 3

// startGroup gives a workgroup its own LDS.
func (m *machine) startGroup() {
	if m.group == 0 {
		return
	}
	m.nextPhase()
	m.groupStart = m.phase
	for _, entry := range m.table[:len(m.symbols)] {
		if o := entry.object; o != nil && o.data != nil && o.isLDS() {
			m.used -= o.size
			o.contents, o.sharers, o.tags = contents{}, nil, nil
		}
	}
}

func (o *object) isLDS() bool {
	return o.kind == globalObject && o.symbol.Ref().Type().AddrSpace() == ldsSpace
}

// abandoned ends the coroutines of a run that has stopped.
var abandoned = &stop{end: Unsupported}

func (m *machine) runTogether(fn *function, input Input) (results []cell) {
	threads := make([]*thread, m.items)
	for i := range threads {
		t := new(thread)
		var stop func()
		t.resume, stop = iter.Pull(func(wait func(struct{}) bool) {
			t.wait = wait
			regs := fn.frame()
			m.bind(fn, input, regs)
			t.result = slices.Clone(m.invoke(fn, fn.contract, regs))
			fn.release(regs)
		})
		defer attempt(stop)
		threads[i] = t
	}
	for slices.ContainsFunc(threads, func(t *thread) bool { return !t.done }) {
		for m.item, m.thread = range threads {
			if t := m.thread; !t.done && t.meets == nil {
				m.swap(t)
				_, waits := t.resume()
				m.swap(t)
				t.done = !waits
			}
		}
		if !m.meetInWaves(threads) {
			m.passBarrier(threads)
		}
	}
	m.thread = nil
	for _, t := range threads {
		results = append(results, t.result...)
	}
	return results
}

// meeting is an instruction at which work-items wait for each other.
type meeting struct {
	instr
	// across, if it is no barrier, gives each lane its result. Lanes that are not there are nil.
	across func(m *machine, wave []*thread)
	// repeats says that a work-item may come to it more than once.
	repeats bool
}

// mayCall looks among a module's functions, and in an entry for intrinsics that are called with no declaration.
func mayCall(entry *ir.Func, m *ir.Module, is func(callee string) bool) bool {
	if slices.ContainsFunc(m.Funcs(), func(f *ir.Func) bool { return is(f.Name()) }) {
		return true
	}
	for v := range entry.Instrs() {
		if v.Op() == ir.OpCall && is(v.Callee()) {
			return true
		}
	}
	return false
}

func isMeeting(callee string) bool {
	name, isOwn := strings.CutPrefix(ir.IntrinsicBase(callee), "amdgcn.")
	return isOwn && (name == "s.barrier" || waveOperations[name] != nil)
}

func (t *translator) meet(in instr, across func(m *machine, wave []*thread)) {
	place := &meeting{instr: in, across: across, repeats: t.isCalled() || isInCycle(in.v.Block())}
	t.emit(in, func(m *machine, _ *instr, regs []cell) {
		own := m.thread
		if own == nil && across == nil && m.items <= 1 { // there is nobody to wait for
			return
		}
		if m.needDispatch(); own == nil {
			unsupported("a barrier or a wave's operation among threads that have static variables")
		}
		if own.meets, own.regs = place, regs; !own.wait(struct{}{}) {
			panic(abandoned)
		}
	})
}

// isCalled reports whether the module may call the function that is being translated.
func (t *translator) isCalled() bool {
	if t.fn.source.CallAttrs().Conv == "amdgpu_kernel" {
		return false
	}
	for _, f := range t.module.Funcs() {
		for v := range f.Instrs() {
			if v.Op().IsCall() && (v.Callee() == "" || v.Callee() == t.fn.source.Name()) {
				return true
			}
		}
	}
	return false
}

func isInCycle(start *ir.Block) bool {
	seen := map[*ir.Block]bool{}
	for open := slices.Clone(start.Succs()); len(open) > 0; open = open[1:] {
		if b := open[0]; !seen[b] {
			seen[b], open = true, append(open, b.Succs()...)
		}
	}
	return seen[start]
}

// meetInWaves reports whether any wave has done an operation. Which lanes are together is certain only if
// all that have not ended are there, and in a loop only if they came the same way.
func (m *machine) meetInWaves(threads []*thread) (met bool) {
	isAcross := func(t *thread) bool { return t.meets != nil && t.meets.across != nil }
	if !slices.ContainsFunc(threads, isAcross) {
		return false
	}
	for all := range slices.Chunk(threads, m.lanes()) {
		first := slices.IndexFunc(all, isAcross)
		if first < 0 {
			continue
		}
		wave, place := make([]*thread, m.lanes()), all[first].meets
		for lane, t := range all {
			if !t.done && (t.meets != place || place.repeats && t.path != all[first].path) {
				unsupported("an operation across lanes that have taken different ways")
			}
			if !t.done {
				wave[lane] = t
			}
		}
		m.at = &place.instr
		place.across(m, wave)
		for _, t := range all {
			t.meets, t.path = nil, 0
		}
	}
	return true
}

func (m *machine) passBarrier(threads []*thread) {
	if !slices.ContainsFunc(threads, func(t *thread) bool { return !t.done }) {
		return
	}
	place := threads[0].meets
	released := bothSpaces
	for _, t := range threads {
		if t.done || t.meets != place {
			undefined("not all work-items come to one barrier")
		}
		released &= t.sync.released
	}
	m.nextPhase()
	for _, t := range threads {
		t.meets, t.path = nil, 0
		t.sync.offer(released, m.phase)
	}
}
