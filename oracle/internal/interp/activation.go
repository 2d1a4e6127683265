package interp

import (
	"math/bits"
	"slices"
)

// activation is a call that has not ended.
type activation struct {
	fn       *function // nil for a function that the module does not define
	site     *instr    // nil for the outermost
	guard    *guard
	own      conduct // of its contract
	outer    conduct // that was in force before it
	number   int64   // tells it from all others of the run
	stack    int     // the length of the machine's stack before it
	start    int     // the machine's frameStart before it
	varargs  []vararg
	aliasing *aliasing
}

// tooDeep uses up the steps, so that callers give up on an endless recursion as soon as on an endless loop.
func (m *machine) tooDeep() {
	m.steps = 0
	unsupported("calls nested too deeply")
}

// invoke runs a function under a contract, and frees its allocas.
func (m *machine) invoke(fn *function, terms *contract, regs []cell, varargs ...vararg) []cell {
	m.push(fn, terms, fn.params, regs)
	m.innermost().varargs = varargs
	if m.events && len(m.calls) >= leastRecursion && varargs == nil {
		m.checkRecursionEnds(fn, regs)
	}
	if terms == nil || terms.conduct&(noNewPoison|freshResult) == 0 && terms.allocSize == nil {
		return m.pop(m.execute(fn, regs))
	}
	result := m.execute(fn, regs)
	return m.pop(m.checkResult(fn, terms, regs, result))
}

func (m *machine) innermost() *activation { return &m.calls[len(m.calls)-1] }

// push starts a call whose arguments are at these places in regs, and may replace them by views.
func (m *machine) push(fn *function, terms *contract, args []slot, regs []cell) {
	if len(m.calls) == maxDepth {
		m.tooDeep()
	}
	m.callCount++
	call := activation{fn: fn, site: m.at, outer: m.conduct, number: m.callCount, stack: len(m.stack), start: m.frameStart}
	start := m.serial
	if terms != nil {
		call.own = terms.conduct
		if terms.needsGuard() {
			call.guard = m.enter(m.siteOf(fn), terms, args, regs)
		}
	}
	m.conduct |= call.own & inherited
	if m.conduct&noRecurse != 0 && fn != nil {
		m.checkRecursion(fn, call.own)
	}
	m.calls, m.frameStart = append(m.calls, call), start
}

// siteOf returns the instruction on whose behalf a call's arguments are read.
func (m *machine) siteOf(fn *function) *instr {
	if m.at != nil {
		return m.at
	}
	return &fn.entry.exit
}

// checkRecursion stops a cycle of calls that has a norecurse function in it. An
// output answers only for such a function's own return to itself.
func (m *machine) checkRecursion(fn *function, own conduct) {
	m.spend(uint64(len(m.calls)) / 8)
	for i := len(m.calls) - 1; i >= 0; i-- {
		if m.mode == Every {
			own |= m.calls[i].own
		}
		if m.calls[i].fn == fn && own&noRecurse != 0 {
			breaks("a norecurse function recurses", "norecurse")
		}
	}
}

// pop ends the innermost call, which returns.
func (m *machine) pop(result []cell) []cell {
	call := m.innermost()
	if call.own&noReturn != 0 {
		breaks("a noreturn function returns", "noreturn")
	}
	if call.guard != nil {
		result = m.leave(call.guard, result)
	}
	for i := range result {
		m.escape(result[i].origin)
	}
	m.discard(call)
	return result
}

func (m *machine) discard(call *activation) {
	m.popStack(call.stack)
	m.at, m.frameStart, m.conduct = call.site, call.start, call.outer
	m.calls = m.calls[:len(m.calls)-1]
}

// checkResult enforces the promises that tie a defined function's result to its call.
func (m *machine) checkResult(fn *function, terms *contract, regs, result []cell) []cell {
	doubtful := func(c cell) bool { return c.state != 0 }
	if terms.conduct&noNewPoison != 0 && slices.ContainsFunc(result, doubtful) {
		given := slices.ContainsFunc(fn.params, func(at slot) bool { return slices.ContainsFunc(regs[at.first:at.first+at.n], doubtful) })
		if !given {
			breaks("a nocreateundeforpoison function gives undef or poison", "nocreateundeforpoison")
		}
	}
	if m.mode == One || len(result) != 1 || result[0] == (cell{}) || result[0].isPoison() {
		return result
	}
	p := result[0]
	if terms.allocSize != nil {
		size := m.allocatedSize(terms.allocSize, fn.params, regs)
		o, at := m.bounds(m.at, &p, size)
		if o.size-at != size { // LLVM takes it for the exact size
			unsupported("allocsize on a function that gives more memory")
		}
	}
	if terms.conduct&freshResult != 0 {
		p.origin = m.soleOrigin(&p)
	}
	return []cell{p}
}

func (m *machine) allocatedSize(factors []int, args []slot, regs []cell) uint64 {
	size := uint64(1)
	for _, i := range factors {
		if i >= len(args) {
			unsupported("allocsize of a parameter that does not exist")
		}
		over, product := bits.Mul64(size, m.certain(&regs[args[i].first], 64, "the size to allocate").low)
		if over != 0 {
			unsupported("more memory than the limit")
		}
		size = product
	}
	return size
}

// soleOrigin gives the object behind a noalias result a new origin. To any other
// pointer that the function kept, the object then looks freed.
func (m *machine) soleOrigin(p *cell) uint32 {
	o := m.locate(p)
	if o == nil || o.kind != heapObject || o.serial <= m.frameStart {
		breaks("a noalias result is not new memory", "noalias")
	}
	moved := new(*o)
	o.freed, o.contents = true, contents{}
	id := m.newOrigin()
	m.table[id] = origin{object: moved}
	return id
}

// mayStop reports whether the active calls' attributes let the program stop here for good.
func (m *machine) mayStop() bool { return m.conduct&(willReturn|noHiddenWrites) == 0 }

// stopProgram ends the run by exit, abort or a trap.
func (m *machine) stopProgram(end End, why string) {
	// Passes add traps, as checks, without regard to attributes.
	if !m.mayStop() && (m.mode == Every || end == Exited) {
		breaks("the program ends inside a function that promises to return, or to have no such effect", "willreturn "+memoryKeywords)
	}
	panic(&stop{end: end, why: why})
}
