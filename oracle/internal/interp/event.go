package interp

import (
	"fmt"
	"slices"

	"github.com/irsift/irsift/compiler/ir"
)

// A call of a function that the module does not define is an event, and so is a volatile
// access. With Options.Events, a source's run records its events, and an output's run
// replays that record:
//
//   - The source notes a call's arguments and the memory that the callee can see (visible.go).
//     It makes up the callee's answer from the input's seed (world.go): a result, writes to
//     that memory, or an exception.
//   - The output must come to the same call with arguments and memory that refine those.
//     It then gets the same answer, in terms of its own objects (replay.go).
//
// So the callee is one that the source's attributes allow, whatever the output's say. It need
// not do all that they allow: a callee that sees less or does less can hide a bug, but never
// invents one. Every doubt below is settled that way.
//
// A call that may both read and write memory of its own is ordered. Any other is a query: its
// answer is a function of what it can see, so the output may drop, merge, repeat and move it.
//
// If the source goes wrong after a call that need not return, the call is taken never to
// return. The run up to there is then whole and defined.

// Limits on the record of one run.
const (
	maxCalls     = 1 << 10
	maxVolatiles = 1 << 12 // past them, a run's volatile accesses are not compared
	eventSteps   = 32      // about what an event costs beside the memory that it looks at
)

type event struct {
	callee  string // as it is shown
	args    []cell
	types   []*ir.Type // of args
	regions []region   // those of args first, one for each
	*answer            // shared by the queries that must give the same

	volatile bool
	mayHalt  bool // the callee need not return
	halts    bool
	library  bool // LLVM knows more of the callee than its attributes say
	printed  int  // the length of the output before it
	forks    uint

	epoch    int  // of a query that reads the callees' own memory: the ordered calls before it; otherwise -1
	required bool // the query has an effect, so the output must make it at least once
}

// history is a machine's share of the events.
type history struct {
	events   bool
	sequence []*event            // the ordered calls, and the volatile accesses
	queries  map[string][]*event // by callee
	counts   map[string]uint64   // of the calls of each callee
	made     int                 // calls
	position int                 // in the sequence
	startup  int                 // the position once the constructors had run
	epoch    int                 // the ordered calls so far
	kept     []keptPointer
	// looseVolatiles says that LLVM may rightly change the run's volatile accesses, or that they are too many.
	looseVolatiles bool

	source     *Outcome // that is replayed
	consulted  bool     // the run depends on which source it is
	answered   map[*answer]bool
	difference *Difference
}

// unknownCall is what is known of such a call before it runs.
type unknownCall struct {
	callee       *ir.Func // nil for a pointer to no function of the module
	name         string   // as it is shown
	terms        *contract
	args         []slot // copies, which the call may replace by views
	types        []*ir.Type
	results      []*ir.Type
	promised     *promise // of the result
	alignArg     int      // the argument marked allocalign, or -1
	library      *opaqueFunction
	isAsm        bool
	speculatable bool
	marker       bool // llvm.sideeffect, which has an effect but may be repeated or merged
}

func paramWith(attrs ir.CallAttrs, name string) int {
	return slices.IndexFunc(attrs.Params, func(list ir.Attrs) bool { return list.Has(name) })
}

func (t *translator) newUnknownCall(v *ir.Value, at []slot, attrs ir.CallAttrs) *unknownCall {
	c := &unknownCall{
		terms: t.callContract(v, attrs), results: appendLeaves(nil, v.Type()),
		promised: t.promiseOf(attrs.Result, v.Attachments()), speculatable: attrs.Func.Has("speculatable"),
		alignArg: paramWith(attrs, "allocalign"),
	}
	if holdsHandle(v.Type()) {
		unsupported("a resource from an unknown function")
	}
	for i, arg := range v.CallArgs() {
		c.args = append(c.args, slot{int32(len(c.types)), at[i].n})
		if at[i].n > 0 {
			c.types = appendLeaves(c.types, arg.Type())
		}
	}
	return c
}

// declaredCall translates a direct call of a function that is only declared.
func (t *translator) declaredCall(in instr, at []slot, callee *ir.Func, attrs ir.CallAttrs) {
	if t.libraryCall(in, at, attrs) {
		return
	}
	c := t.describeDeclared(in.v, at, callee, attrs)
	t.emit(in, func(m *machine, in *instr, regs []cell) { m.callUnknown(in, c, c.name, at, regs) })
	t.fastMathResult(in.v)
}

func (t *translator) describeDeclared(v *ir.Value, at []slot, callee *ir.Func, attrs ir.CallAttrs) *unknownCall {
	name := callee.Name()
	opaque, isOpaque := opaqueFunctions[name]
	switch {
	case !isOpaque && t.isReserved(name, attrs), ir.IsUnnamed(name), attrs.Func.Has("allockind"):
		unsupported("a call of @" + name)
	case callee.ValueType().Erased() != v.ElemType().Erased():
		unsupported("a call whose type differs from its callee's")
	}
	t.screenMetadata(callee.Attachments())
	if opaque.isQuery {
		attrs.Func = slices.Concat(attrs.Func, ir.Attrs{{Name: "readonly"}, {Name: "willreturn"}})
	}
	c := t.newUnknownCall(v, at, attrs)
	c.callee, c.name = callee, string(ir.AppendName([]byte("@"), name))
	if isOpaque {
		c.library = &opaque
	}
	return c
}

// assembly treats inline assembly as an unknown function that returns, named by its text.
func (t *translator) assembly(in instr, at []slot, attrs ir.CallAttrs) {
	c := t.newUnknownCall(in.v, at, attrs)
	c.name, c.isAsm = fmt.Sprintf("the inline assembly %q", in.v.Arg(0).Text()), true
	t.emit(in, func(m *machine, in *instr, regs []cell) { m.callUnknown(in, c, c.name, at, regs) })
}

func (t *translator) sideEffect(in instr, _ []slot) {
	c := &unknownCall{name: "@llvm.sideeffect", marker: true, terms: &contract{conduct: noHiddenReads}}
	t.emit(in, func(m *machine, in *instr, regs []cell) {
		if m.events && !m.answered[markerAnswer] {
			m.callUnknown(in, c, c.name, nil, regs)
		}
	})
}

// markerAnswer is shared by all calls of llvm.sideeffect, of which only a run's first counts.
var markerAnswer = new(answer)

func (m *machine) callUnknown(in *instr, c *unknownCall, callee string, at []slot, regs []cell) {
	if !m.events {
		unsupported("a call of " + callee)
	}
	m.spend(eventSteps)
	e := &event{callee: callee, types: c.types, library: c.library != nil, printed: len(m.stdout), forks: m.forks, epoch: -1}
	for _, place := range at {
		e.args = append(e.args, regs[place.first:place.first+place.n]...)
	}
	m.push(nil, c.terms, c.args, e.args)
	for i := range e.args {
		m.escape(e.args[i].origin)
	}
	var roots []cell
	if m.source == nil {
		roots = m.recordCall(c, e)
	} else {
		e, roots = m.replayCall(c, e)
	}
	if e.halts {
		panic(&stop{end: Halted, why: "the call of " + callee + " never returns"})
	}
	copy(regs[in.dst:in.dst+in.n], m.pop(m.apply(in, c, e, roots)))
}

// isQuery is asked once the call has been pushed.
func (m *machine) isQuery(c *unknownCall) bool {
	return m.conduct&(noHiddenReads|noHiddenWrites) != 0 || c.speculatable
}

// recordCall completes a source's event, and returns the pointer of each of its regions.
func (m *machine) recordCall(c *unknownCall, e *event) (roots []cell) {
	m.made++
	if m.made > maxCalls {
		unsupported("more calls of unknown functions than the limit")
	}
	if c.library != nil { // LLVM marks these noundef
		for i := range e.args {
			if e.args[i].state != 0 {
				undefined("an argument of " + e.callee + " is undef or poison")
			}
		}
	}
	e.regions = m.survey(c, e)
	if m.isQuery(c) {
		m.recordQuery(c, e)
	} else {
		// Nothing may cut a constructor short, or the function under test would never run.
		e.mayHalt = m.mayStop() && c.library == nil && !c.isAsm && !m.starting
		e.answer = m.invent(c, e)
		e.halts = m.innermost().own&noReturn != 0 && e.thrown == nil && e.mayHalt
		m.sequence = append(m.sequence, e)
		m.position++
		m.epoch++
	}
	for _, r := range e.regions {
		roots = append(roots, r.pointer)
	}
	return roots
}

func (m *machine) recordQuery(c *unknownCall, e *event) {
	if c.library != nil && !c.library.isQuery {
		unsupported("a call of " + e.callee + " that promises to have no effect")
	}
	if m.conduct&noHiddenReads == 0 && !c.speculatable && c.library == nil {
		e.epoch = m.epoch
	}
	hasEffect := m.conduct&(willReturn|mustProgress) == 0 || m.conduct&noHiddenWrites == 0
	e.required = hasEffect && !c.speculatable && !c.isAsm && !m.starting
	switch {
	case c.marker:
		e.answer, e.required = markerAnswer, !m.starting && m.conduct&noHiddenWrites == 0
		m.noteAnswered(markerAnswer)
	case m.hasFreeArgument(e):
		e.answer, e.required = m.freeAnswer(c, e), false
	default:
		e.answer = m.earlierAnswer(e)
	}
	if e.answer == nil {
		e.answer = m.invent(c, e)
	}
	if m.queries == nil {
		m.queries = map[string][]*event{}
	}
	m.queries[e.callee] = append(m.queries[e.callee], e)
}

func (m *machine) noteAnswered(a *answer) {
	if m.answered == nil {
		m.answered = map[*answer]bool{}
	}
	m.answered[a] = true
}

func (m *machine) hasFreeArgument(e *event) bool {
	for i, arg := range e.args {
		if !e.types[i].IsPointer() {
			arg = m.number(arg, m.layout.Bits(e.types[i]))
		}
		if arg.isPoison() || arg.isFree() {
			return true
		}
	}
	return false
}

// freeAnswer covers every answer that a query may get once its arguments are chosen.
func (m *machine) freeAnswer(c *unknownCall, e *event) *answer {
	if slices.ContainsFunc(e.regions[:len(e.args)], func(r region) bool { return r.writable }) {
		chose("an argument of " + e.callee)
	}
	a := &answer{free: true}
	for _, t := range c.results {
		a.results = append(a.results, resultCell{value: unknown(m.layout.Bits(t), 0)})
	}
	return a
}

// earlierAnswer returns the answer of the queries that an output could not tell from e, or nil.
func (m *machine) earlierAnswer(e *event) (found *answer) {
	earlier := m.queries[e.callee]
	m.spend(uint64(len(earlier)))
	for _, other := range earlier {
		if other.free || other.answer == found || !m.mayBeSame(e, other) {
			continue
		}
		if found != nil {
			chose("the memory that " + e.callee + " reads")
		}
		found = other.answer
	}
	return found
}

// mayBeSame reports whether two queries differ in nothing that is determined and that an output must keep.
func (m *machine) mayBeSame(a, b *event) bool {
	if a.epoch != b.epoch && a.epoch >= 0 && b.epoch >= 0 || !slices.Equal(a.types, b.types) {
		return false
	}
	for i := range a.args {
		x, y := &a.args[i], &b.args[i]
		if m.hasFixedValue(x) && m.hasFixedValue(y) && !x.value().equal(y.value()) {
			return false
		}
	}
	for i := range a.regions {
		for j := range b.regions {
			x, y := &a.regions[i], &b.regions[j]
			if x.route == y.route && x.from != storedRoute && m.differ(x, y) {
				return false
			}
		}
	}
	return true
}

// hasFixedValue reports whether c is a number, or an address that an output cannot replace by another.
func (m *machine) hasFixedValue(c *cell) bool {
	if c.origin == 0 {
		return true
	}
	o := m.object(c.origin)
	return o.kind == bufferObject || isPublic(o.symbol) && hasIdentity(o.symbol) && !mayBecomeJump(o.symbol) && c.bits-o.base <= o.size
}

// volatileAccess follows a volatile load or store of size bytes, whose pointer is at a place.
func (t *translator) volatileAccess(in instr, pointer int32, size uint64) {
	callee := fmt.Sprintf("a volatile %s of %d bytes", in.op, size)
	types := []*ir.Type{ir.Ptr}
	if in.op == ir.OpStore {
		types = append(types, slices.Repeat([]*ir.Type{ir.I8}, int(size))...)
	}
	t.emit(in, func(m *machine, in *instr, regs []cell) {
		if !m.events || m.looseVolatiles {
			return
		}
		e := &event{callee: callee, types: types, volatile: true, args: append(make([]cell, 0, len(types)), regs[pointer])}
		o, at := m.bounds(in, &regs[pointer], size)
		for i := range uint64(len(types) - 1) {
			e.args = append(e.args, m.byteAt(&o.contents, at+i))
		}
		if m.source != nil {
			m.replayVolatile(e, o)
			return
		}
		m.escape(e.args[0].origin)
		m.sequence = append(m.sequence, e)
		m.position++
		// Releases before 16 let a function with such an access say that it has no effect of its own.
		m.looseVolatiles = m.position > maxVolatiles || m.conduct&(noHiddenReads|noHiddenWrites) != 0
	})
}

// looseVolatile stands before a volatile operation that LLVM may split or expand into others.
func (t *translator) looseVolatile(in instr) {
	t.emit(in, func(m *machine, _ *instr, _ []cell) { m.looseVolatiles = m.looseVolatiles || m.source == nil })
}

// haltEarlier makes the last call that need not return the end of a source's run that went wrong.
func (m *machine) haltEarlier(o *Outcome) {
	for i, e := range slices.Backward(m.sequence) {
		if e.mayHalt {
			o.Beyond = o.Result()
			o.End, o.Why, o.At = Halted, "the call of "+e.callee+" never returns", nil
			e.halts, m.sequence, m.stdout, m.forks = true, m.sequence[:i+1], m.stdout[:e.printed], e.forks
			return
		}
	}
}
