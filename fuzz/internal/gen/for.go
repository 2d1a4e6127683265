package gen

import "github.com/irsift/irsift/compiler/ir"

// This file writes loops as front ends do, for the passes that must understand a loop whole.
//
// A loop is up to three levels of counting around a few parts (see part.go). Each part is first
// asked for what it needs before the loop, arrays and carried values, and returns its share of the
// body. So nothing but the parts stands in the loop, and a nest is perfect.

// level is one counter, which stays below most.
type level struct {
	most       int
	first, end *ir.Value
	step       int // -1 counts from end down to first
	testsFirst bool
	counter    *ir.Value // in the body
}

// carried is a value that goes from round to round.
type carried struct {
	now, next *ir.Value
	private   bool // it is of no use after the loop
}

type forLoop struct {
	*builder
	t       *ir.Type // of the counters
	levels  []*level
	carried []*carried
	arrays  []*array
	bodies  []func()
	exit    *join // of the innermost level
	// walks says that arrays are walked by pointers, and until has the one whose address ends the loop.
	walks bool
	until *array
}

// mostRounds lets the widest vector loops run once.
const mostRounds = 72

func (b *builder) newLevel(t *ir.Type, most int) *level {
	lv := &level{most: most, first: ir.Zero(t), end: ir.ConstInt(t, int64(most)), step: 1, testsFirst: b.oneIn(5)}
	switch way := b.below(8); {
	case way < 4:
		lv.end = b.within(t, b.below(2), most)
	case way == 4 && b.mayCall("umin"):
		lv.end = b.intrinsic("umin", t, b.variable(t), lv.end)
	case way == 5 && t != ir.I8:
		by := b.between(2, 4)
		lv.end = b.binaryInt(oneOf(b.Choices, ir.OpLShr, ir.OpAShr), b.within(t, 0, most<<by), by)
	}
	switch b.below(10) {
	case 0:
		lv.first = oneOf(b.Choices, ir.ConstInt(t, 1), b.within(t, 0, 3))
	case 1:
		lv.step = b.between(2, 3)
	case 2, 3:
		lv.step = -1
	}
	return lv
}

func (b *builder) newForLoop(counts ...int) *forLoop {
	l := &forLoop{builder: b, t: oneOf(b.Choices, ir.I64, ir.I64, ir.I32, ir.I32, oneOf(b.Choices, ir.I32, ir.I16, ir.I8))}
	for _, most := range counts {
		l.levels = append(l.levels, b.newLevel(l.t, most))
	}
	return l
}

func (l *forLoop) addParts(list []*part, n int) {
	for range n {
		if p := pick(l.Choices, list); l.uses(p.name) {
			l.bodies = append(l.bodies, p.prepare(l))
		}
	}
}

// loopOf returns the statement of a loop whose first part is one of some.
func loopOf(names string) statement {
	return func(b *builder) {
		most := min(oneOf(b.Choices, 4, 8, 9, 16, 19, 35, mostRounds), mostRounds/b.repeats)
		if most < 2 || b.depth >= deepest-1 {
			return
		}
		l := b.newForLoop(most)
		l.walks = b.oneIn(4)
		l.addParts(partsNamed(names), 1)
		l.addParts(parts, b.below(2)*b.below(3))
		l.run()
	}
}

func (b *builder) loopNest() {
	if b.repeats > 1 || b.depth > 0 {
		return
	}
	l := b.newForLoop(oneOf(b.Choices, []int{4, 4}, []int{3, 8}, []int{8, 5}, []int{2, 16}, []int{2, 3, 4})...)
	for _, lv := range l.levels {
		if !b.oneIn(4) { // as most passes over nests need
			lv.first, lv.step, lv.testsFirst = ir.Zero(l.t), 1, false
			lv.end = oneOf(b.Choices, ir.ConstInt(l.t, int64(lv.most)), lv.end)
		}
	}
	l.addParts(partsNamed("map map fill copy dependence dependence fold"), b.between(1, 2))
	l.run()
}

// adjacentLoops go over the same arrays with the same count.
func (b *builder) adjacentLoops() {
	if b.rounds(8) < 8 {
		return
	}
	first := b.newForLoop(oneOf(b.Choices, 8, 5))
	simple := partsNamed("map fill copy dependence fold")
	first.addParts(simple, 1)
	second := &forLoop{builder: b, t: first.t, levels: []*level{new(*first.levels[0])}, arrays: first.arrays}
	if b.oneIn(4) {
		second.levels[0].first = ir.ConstInt(first.t, 1)
	}
	second.addParts(simple, 1)
	first.nest(0)
	second.run()
	first.conclude()
}

func (l *forLoop) carry(start *ir.Value) *carried {
	c := &carried{now: start}
	l.carried = append(l.carried, c)
	return c
}

func (l *forLoop) current() []*ir.Value {
	values := make([]*ir.Value, len(l.carried))
	for i, c := range l.carried {
		values[i] = c.now
	}
	return values
}

func (l *forLoop) setCurrent(values []*ir.Value) {
	for i, c := range l.carried {
		c.now, c.next = values[i], values[i]
	}
}

func (l *forLoop) run() {
	l.nest(0)
	l.conclude()
}

// conclude sees to it that what the loop has made is observed.
func (l *forLoop) conclude() {
	for _, c := range l.carried {
		if !c.private {
			l.offer(c.now)
		}
	}
	for _, a := range l.arrays {
		if a.written && !a.seen {
			l.load(a.region)
		}
	}
}

// stepped computes as C does with an int: with flags, which are dropped if they do not hold.
func (b *builder) stepped(op ir.Op, x, y *ir.Value) *ir.Value {
	v := ir.Binary(op, 0, x, y)
	if wanted := oneOf(b.Choices, ir.NSW, ir.NSW|ir.NUW, ir.NSW, 0) & op.Flags(); wanted != 0 && b.uses(flags) {
		v.SetFlags(wanted)
	}
	return b.emit(v)
}

// goesOn returns the test of a level's induction variable.
func (l *forLoop) goesOn(lv *level, i *ir.Value, exactly bool) *ir.Value {
	pred, bound := oneOf(l.Choices, ir.SLT, ir.ULT), lv.end
	if lv.step < 0 {
		pred, bound = pred.Swapped(), lv.first
	}
	if exactly && lv.step < 2 && l.oneIn(2) {
		pred = ir.NE
	}
	return l.emit(ir.Compare(pred, i, bound))
}

// nest writes one level, and those within it.
func (l *forLoop) nest(depth int) {
	lv, types := l.levels[depth], typesOf(l.current())
	head, exit := l.newJoin(append([]*ir.Type{l.t}, types...)), l.newJoin(types)
	start := lv.first
	if lv.step < 0 {
		start = lv.end
	}
	if isSure := lv.first.IsConst() && lv.end.IsConst() && lv.first.Int() < lv.end.Int(); !isSure && !lv.testsFirst {
		l.leaveUnless(l.goesOn(lv, start, false), exit, l.current())
	}
	l.jump(head, append([]*ir.Value{start}, l.current()...)...)
	l.repeats *= lv.most
	l.scope(func(int) {
		defer l.silence()()
		l.startBlock(head.block)
		i := head.phis[0]
		if l.setCurrent(head.phis[1:]); lv.testsFirst {
			l.leaveUnless(l.goesOn(lv, i, lv.first.IsZero()), exit, l.current())
		}
		advance := func() *ir.Value { return l.stepped(ir.OpAdd, i, ir.ConstInt(l.t, int64(lv.step))) }
		if lv.counter = i; lv.step < 0 {
			lv.counter = advance()
		}
		l.most[lv.counter] = lv.most - 1
		l.use(l.offer(lv.counter))
		l.body(depth, exit)
		next := lv.counter
		if lv.step > 0 {
			next = advance()
		}
		l.latch(lv, next, head, exit)
	})
	l.repeats /= lv.most
	l.startBlock(exit.block)
	l.setCurrent(exit.phis)
}

func (l *forLoop) body(depth int, exit *join) {
	if depth+1 < len(l.levels) {
		l.nest(depth + 1)
		return
	}
	l.exit = exit
	for _, body := range l.bodies {
		body()
	}
	for _, a := range l.arrays {
		if a.walker != nil {
			a.walker.next = l.stride(a.elem, a.walker.now, ir.ConstInt(ir.I64, int64(a.strides[0])))
		}
	}
	for _, c := range l.carried {
		c.now = c.next
	}
}

func (l *forLoop) latch(lv *level, next *ir.Value, head, exit *join) {
	l.supply(head, append([]*ir.Value{next}, l.current()...))
	back := ir.Jump(head.block)
	if !lv.testsFirst {
		var cond *ir.Value
		if l.until != nil {
			cond = l.emit(ir.Compare(oneOf(l.Choices, ir.NE, ir.ULT), l.until.walker.now, l.until.last))
		} else {
			cond = l.goesOn(lv, next, true)
		}
		l.supply(exit, l.current())
		back = ir.Branch(cond, head.block, exit.block)
	}
	if l.emit(back); l.oneIn(4) && l.uses("loop-hints") {
		attach(back, "llvm.loop", l.selfNamed(l.loopHint(), l.loopHint()))
	}
}

var loopHints = []struct {
	name   string
	values []*ir.Value // one of which it takes
}{
	{"mustprogress", nil}, {"mustprogress", nil}, {"vectorize.enable", yes}, {"vectorize.width", factors}, {"interleave.count", factors},
	{"vectorize.predicate.enable", yes}, {"distribute.enable", yes}, {"unroll.count", factors}, {"unroll.enable", nil}, {"unroll.full", nil},
	{"unroll.disable", nil}, {"unroll.runtime.disable", nil}, {"unroll_and_jam.enable", nil}, {"unroll_and_jam.count", factors},
}

var (
	yes     = []*ir.Value{ir.ConstInt(ir.I1, 1)}
	factors = []*ir.Value{ir.ConstInt(ir.I32, 2), ir.ConstInt(ir.I32, 4), ir.ConstInt(ir.I32, 8), ir.ConstInt(ir.I32, 1)}
)

func (g *generator) loopHint() ir.Meta {
	hint := pick(g.Choices, loopHints)
	if hint.values == nil {
		return tuple(metaText("llvm.loop." + hint.name))
	}
	return tuple(metaText("llvm.loop."+hint.name), ir.ConstMeta(pick(g.Choices, hint.values)))
}
