package interp

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/irsift/irsift/compiler/ir"
)

// This file runs an output against the events of its source; event.go has the whole picture.
// The first event that the source does not allow ends the run as Diverged.

func (m *machine) diverge(d *Difference) {
	m.difference = d
	panic(&stop{end: Diverged, why: d.Kind + " at " + d.Where})
}

// nextEvent returns the first of a source's ordered events from a position that counts, or nil, and its position.
func (m *machine) nextEvent(position int) (*event, int) {
	for ; position < len(m.sequence); position++ {
		if e := m.sequence[position]; !e.volatile || !m.looseVolatiles {
			return e, position
		}
	}
	return nil, position
}

// describe shows one of the machine's own events.
func (m *machine) describe(e *event) string {
	if e == nil {
		return "no further call"
	}
	shown := make([]string, len(e.args))
	for i, arg := range e.args {
		shown[i] = m.show(arg, e.types[i])
	}
	if e.volatile {
		return strings.TrimSpace(e.callee + " at " + shown[0] + " " + strings.Join(shown[1:], " "))
	}
	return "a call of " + e.callee + "(" + strings.Join(shown, ", ") + ")"
}

func (m *machine) wrongEvent(want, got *event) *Difference {
	return &Difference{Kind: WrongCall, Where: "event " + strconv.Itoa(m.position+1), Want: m.source.machine.describe(want), Got: m.describe(got)}
}

func (m *machine) replayVolatile(got *event, o *object) {
	m.consulted = true
	source := m.source.machine
	if source.looseVolatiles {
		return
	}
	want, at := source.nextEvent(m.position)
	var d *Difference
	if want != nil && want.callee == got.callee {
		_, d = m.match(want, got)
	} else {
		d = m.wrongEvent(want, got)
	}
	switch {
	case d == nil:
		m.position = at + 1
	case d.Kind != WrongCall || o.kind != stackObject: // passes guard and spill with volatile slots of their own
		m.diverge(d)
	}
}

// replayCall returns the source's event that answers the output's, and the output's pointer for each of its regions.
func (m *machine) replayCall(c *unknownCall, got *event) (*event, []cell) {
	m.consulted = true
	source := m.source.machine
	if c.marker {
		m.noteAnswered(markerAnswer)
		return &event{answer: markerAnswer}, nil
	}
	next, at := source.nextEvent(m.position)
	isNext := next != nil && next.callee == got.callee
	query, roots := m.findQuery(got)
	switch {
	case query != nil && isNext && !m.isQuery(c):
		unsupported("calls of " + got.callee + " of which only some have an effect")
	case query != nil:
		m.noteAnswered(query.answer)
		return query, roots
	case isNext && (!m.isQuery(c) || source.queries[got.callee] == nil):
		m.position, m.epoch = at+1, m.epoch+1
		return next, m.replayOrdered(c, next, got)
	}
	m.screenNewCall(c, got)
	if !m.isQuery(c) && source.queries[got.callee] == nil {
		m.diverge(m.wrongEvent(next, got))
	}
	return m.answerNewQuery(c, got), got.args
}

func (m *machine) replayOrdered(c *unknownCall, want, got *event) []cell {
	roots, d := m.match(want, got)
	switch {
	case d != nil:
		m.diverge(d)
	case want.printed != len(m.stdout):
		m.diverge(outputDifference(m.source.Stdout[:want.printed], m.stdout))
	case want.library:
	case m.isQuery(c):
		undefined("the call of " + got.callee + " has an effect that the memory attributes deny")
	case want.mayHalt && m.conduct&willReturn != 0:
		undefined("the call of " + got.callee + " never returns, against a promise of willreturn")
	}
	return roots
}

// screenNewCall gives up on a call that a pass may rightly have brought in, such as one of its runtime.
func (m *machine) screenNewCall(c *unknownCall, got *event) {
	source := m.source.machine
	if c.isAsm && source.counts[got.callee] == 0 {
		unsupported("new inline assembly")
	}
	if c.callee == nil {
		return
	}
	own := source.module.Func(c.callee.Name())
	switch {
	case own == nil || !source.isCalled(own.Name()):
		unsupported("a call of " + got.callee + ", which the source does not use")
	case !own.IsDecl():
		unsupported("a call of " + got.callee + ", whose body has been dropped")
	}
}

// screenDeclaredVariable gives up on an output that uses a variable whose contents its source knows nothing of, or knows better.
func (m *machine) screenDeclaredVariable(name string) {
	switch own := m.source.machine.module.Global(name); {
	case own == nil:
		unsupported("@" + name + ", a variable that only a runtime can provide")
	case own.Init() != nil:
		unsupported("@" + name + ", whose contents have been dropped")
	}
}

// isCalled reports whether the module can call a function that it has: whether code or a variable names it.
// A pass may start to call one that is declared for just that purpose, such as a vector form of another.
func (p *Program) isCalled(name string) bool {
	if p.named == nil {
		p.named = map[string]bool{}
		note := func(name string) { p.named[name] = true }
		for _, f := range p.module.Funcs() {
			if f.Name() != "gc.safepoint_poll" { // which a pass inlines everywhere
				eachGlobalIn(f, note)
			}
		}
		for _, g := range p.module.Globals() {
			if g.Init() != nil && !ir.IsIntrinsic(g.Name()) {
				eachGlobalOf(g.Init(), note)
			}
		}
	}
	return p.named[name]
}

// findQuery returns a query of the source that the output's call refines, or nil.
func (m *machine) findQuery(got *event) (found *event, roots []cell) {
	queries := m.source.machine.queries[got.callee]
	m.spend(uint64(len(queries)) / 4)
	for _, want := range queries {
		if want.epoch >= 0 && want.epoch != m.epoch || want.free && found != nil || m.firstWrongArgument(want, got) >= 0 {
			continue
		}
		own, d := m.match(want, got)
		if d == nil && !want.free {
			return want, own
		}
		if d == nil {
			found, roots = want, own
		}
	}
	return found, roots
}

// answerNewQuery answers a query that the source did not make. Unless it is speculatable it
// might have undefined behaviour; but only a source that ran to its end shows that it is new.
func (m *machine) answerNewQuery(c *unknownCall, got *event) *event {
	source := m.source.machine
	made := source.queries[got.callee]
	isNew := !slices.ContainsFunc(made, func(want *event) bool { return m.firstWrongArgument(want, got) < 0 })
	if isNew && m.source.End == Returned && !c.speculatable && !c.isAsm {
		d := &Difference{Kind: WrongCall, Where: "the run", Want: "no such call", Got: m.describe(got)}
		if len(made) > 0 {
			d.Want = source.describe(made[0])
		}
		m.diverge(d)
	}
	got.regions = make([]region, len(got.args))
	got.answer = &answer{results: m.newInventor(c, got.callee).results(got)}
	return got
}

// firstWrongArgument returns -1 if all of the output's arguments refine the source's.
func (m *machine) firstWrongArgument(want, got *event) int {
	c := comparison{m.source.machine, m}
	sameShape := func(a, b *ir.Type) bool { return m.layout.Bits(a) == m.layout.Bits(b) }
	if !slices.EqualFunc(want.types, got.types, sameShape) {
		unsupported("a call of " + got.callee + " whose type has changed")
	}
	for i := range want.args {
		if c.cell(want.args[i], got.args[i]) != "" {
			return i
		}
	}
	return -1
}

// match compares two events with one callee. If the output's refines the source's, it
// returns the output's pointer for each region, which is null for a variable that it lacks.
func (m *machine) match(want, got *event) ([]cell, *Difference) {
	c := comparison{m.source.machine, m}
	if i := m.firstWrongArgument(want, got); i >= 0 {
		where := fmt.Sprintf("argument %d of %s", i+1, got.callee)
		if got.volatile {
			where = got.callee
		}
		return nil, &Difference{Kind: c.cell(want.args[i], got.args[i]), Where: where, Want: c.want.describe(want), Got: m.describe(got)}
	}
	roots, d := c.regions(want.regions, got.args)
	if d != nil {
		d.Where += ", at the call of " + got.callee
	}
	return roots, d
}

// regions follows the route of each of the source's regions in the output, and compares what it finds.
func (c comparison) regions(regions []region, args []cell) ([]cell, *Difference) {
	roots := make([]cell, len(regions))
	for i := range regions {
		r := &regions[i]
		p, found := c.follow(r, roots, args)
		roots[i] = p
		if !found || r.seen == nil || p == (cell{}) && c.mayHaveFailed(r.object) {
			continue
		}
		c.got.spend(r.object.size / 256)
		// Where the pointer leads to nothing, any byte that the source determines is a difference.
		o := c.got.reach(&p)
		if o == nil {
			o = &object{}
		}
		if d := c.contents(r.seen, o, p.bits-o.base-r.start(), func() string { return c.regionName(regions, i) }); d != nil {
			return nil, d
		}
	}
	return roots, nil
}

func (c comparison) follow(r *region, roots, args []cell) (p cell, found bool) {
	switch r.from {
	case argumentRoute:
		return args[r.index], true
	case keptRoute:
		return c.got.kept[r.index].pointer, true
	case addressRoute:
		id := c.got.originAt(r.offset)
		if id == 0 {
			id = c.got.page(r.offset, true)
		}
		return address(r.offset, id), true
	case globalRoute:
		twin := c.twin(r.object)
		if twin == nil || twin.symbol.IsInternal() {
			return cell{}, false
		}
		return address(twin.base, c.got.origins[twin.symbol.Name()]), true
	}
	holder, size := roots[r.index], c.got.layout.StoreSize(ir.Ptr)
	o := c.got.reach(&holder)
	if o == nil {
		return cell{}, false
	}
	// The holder has been compared, so it has the bytes.
	return c.got.readScalar(&o.contents, holder.bits-o.base+r.offset, size, true), true
}

// reach returns the live object behind one of an output's pointers, with its contents, or nil.
func (m *machine) reach(p *cell) *object {
	if p.state != 0 || p.isFree() {
		return nil
	}
	o := m.locate(p)
	if o == nil && p.origin == 0 {
		o = m.table[m.page(p.bits, true)].object
	}
	if o == nil || o.freed || o.kind == funcObject {
		return nil
	}
	if o.kind == globalObject {
		m.materialise(o)
	}
	return o
}

func (c comparison) regionName(regions []region, i int) string {
	r := &regions[i]
	switch {
	case r.object.kind == bufferObject || r.object.symbol != nil:
		return c.want.objectName(r.object)
	case r.from == argumentRoute:
		return fmt.Sprintf("(the object behind argument %d)", r.index+1)
	case r.from == keptRoute:
		return "(an object that was passed earlier)"
	}
	return "(an object that " + c.regionName(regions, r.index) + " leads to)"
}

// missingEvent returns the difference of an output that has ended before it made all its source's events, or nil.
func (c comparison) missingEvent(end End) *Difference {
	missing, _ := c.want.nextEvent(c.got.position)
	if missing == nil && end == Returned {
		missing = c.missingQuery()
	}
	if missing == nil {
		return nil
	}
	return &Difference{Kind: WrongCall, Where: "the run", Want: c.want.describe(missing), Got: "none"}
}

func (c comparison) missingQuery() (missing *event) {
	for _, queries := range c.want.queries {
		// The output's call may have matched one with free arguments instead.
		if slices.ContainsFunc(queries, func(e *event) bool { return e.free }) {
			continue
		}
		for _, e := range queries {
			if e.required && !c.got.answered[e.answer] && (missing == nil || e.callee < missing.callee) {
				missing = e
			}
		}
	}
	return missing
}

// heap compares the objects of the source's own that its caller can reach once it has returned.
func (c comparison) heap(want, got []cell, types []*ir.Type) *Difference {
	s := surveyor{c.want, make([]region, len(want))}
	for i := range want {
		s.regions[i] = region{route: route{index: i}, pointer: want[i]}
		if types[i].IsPointer() {
			s.open(&s.regions[i], 0)
		}
	}
	s.addPublic()
	s.addStored()
	_, d := c.regions(s.regions, got)
	if d != nil {
		d.Where = strings.Replace(d.Where, "argument 1", "the result", 1)
	}
	return d
}
