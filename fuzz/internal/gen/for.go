package gen

import (
	"slices"

	"github.com/irsift/irsift/compiler/ir"
)

// This file writes loops as front ends do, for the passes that must understand a loop whole.
//
// A loop is one or two levels of counting around a few parts (see part.go). Each part is first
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
		if p := pick(l.Choices, list); !l.avoids(p.needs) && l.uses(p.name) {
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

// array is raw memory that a loop goes through.
type array struct {
	region
	elem     *ir.Type
	strides  []int     // in elements, for each level
	scale    *ir.Value // a stride of 1 or 2 that is known only at run time, or nil
	reversed bool
	written  bool
	walker   *carried  // a pointer to this round's element, or nil
	last     *ir.Value // what the walker ends as
}

// slack is how many elements an access may lie beyond its round's own.
const slack = 4

// someArray is often one that another part has.
func (l *forLoop) someArray(t *ir.Type) *array {
	if i := slices.IndexFunc(l.arrays, func(a *array) bool { return a.elem == t }); i >= 0 && l.oneIn(3) {
		return l.arrays[i]
	}
	return l.newArray(t, oneOf(l.Choices, 1, 1, 1, 1, 1, 1, 2, 3))
}

func (l *forLoop) newArray(t *ir.Type, stride int) *array {
	a := &array{elem: t, strides: make([]int, len(l.levels))}
	order := l.order(len(l.levels))
	for _, k := range slices.Backward(order) {
		if len(order) == 1 || !l.oneIn(6) { // a nest's array may do without a counter
			a.strides[k], stride = stride, stride*l.levels[k].most
		}
	}
	lv := l.levels[0]
	switch way := l.below(12); {
	case len(order) > 1:
	case l.walks && way < 9:
		a.walker = l.carry(nil)
	case way == 10:
		a.reversed = true
	case way == 11:
		a.scale, stride = l.within(l.t, 1, 2), 2*stride
	}
	a.region = l.newRegion(ir.ArrayType(uint64(stride+slack), t), true)
	if a.walker != nil {
		a.walker.now, a.walker.private = a.pointer, true
		if lv.first.IsZero() && lv.step == 1 && l.oneIn(2) {
			count := l.stepped(ir.OpMul, l.resize(lv.end, ir.I64, ir.OpZExt), ir.ConstInt(ir.I64, int64(a.strides[0])))
			a.last, l.until = l.stride(t, a.pointer, count), a
		}
	}
	l.arrays = append(l.arrays, a)
	return a
}

// stride moves a pointer within its array.
func (b *builder) stride(t *ir.Type, pointer *ir.Value, indices ...*ir.Value) *ir.Value {
	if b.oneIn(12) {
		return b.gep(t, pointer, indices...)
	}
	return b.erased(b.emit(ir.GEP(t, ir.InBounds, b.typed(pointer, t), indices...)))
}

// item returns the element of this round, or one up to slack after it.
func (l *forLoop) item(a *array, offset int) region {
	r := region{typ: a.elem, align: l.layout.Align(a.elem), raw: true}
	if a.walker != nil {
		if r.pointer = a.walker.now; offset != 0 {
			r.pointer = l.stride(a.elem, r.pointer, ir.ConstInt(ir.I64, int64(offset)))
		}
		return r
	}
	t, extend := l.t, oneOf(l.Choices, ir.OpSExt, ir.OpZExt)
	if t.Bits() < 32 || l.oneIn(2) {
		t = ir.I64
	}
	var index *ir.Value
	add := func(v *ir.Value) {
		if index != nil {
			v = l.stepped(ir.OpAdd, index, v)
		}
		index = v
	}
	r.pointer = a.pointer
	byRows := l.oneIn(2)
	for k, lv := range l.levels {
		switch i := lv.counter; {
		case a.strides[k] == 0:
		case a.strides[k] > 1 && len(l.levels) > 1 && byRows:
			r.pointer = l.stride(ir.ArrayType(uint64(a.strides[k]), a.elem), r.pointer, l.resize(i, ir.I64, extend))
		default:
			add(l.scaled(a, k, l.resize(i, t, extend)))
		}
	}
	if offset != 0 || index == nil {
		add(ir.ConstInt(t, int64(offset)))
	}
	r.pointer = l.stride(a.elem, r.pointer, l.resize(index, ir.I64, extend))
	return r
}

func (l *forLoop) scaled(a *array, level int, i *ir.Value) *ir.Value {
	t := i.Type()
	if a.reversed {
		i = l.stepped(ir.OpSub, ir.ConstInt(t, int64(l.levels[level].most-1)), i)
	}
	if a.scale != nil {
		i = l.stepped(ir.OpMul, i, l.resize(a.scale, t, ir.OpZExt))
	}
	if a.strides[level] > 1 {
		i = l.stepped(ir.OpMul, i, ir.ConstInt(t, int64(a.strides[level])))
	}
	return i
}

func (l *forLoop) read(a *array, offset int) *ir.Value {
	if a.walker == nil && l.oneIn(5) {
		a = l.viewOf(a)
	}
	return l.loadElement(l.item(a, offset))
}

// viewOf goes through an array's memory in another order: slower, backwards, transposed or standing still.
// Where it crosses the first, a dependence has no constant distance.
func (l *forLoop) viewOf(a *array) *array {
	view := &array{region: a.region, elem: a.elem, strides: make([]int, len(l.levels)), reversed: l.oneIn(3)}
	room := a.typ.Len() - slack - 1
	for _, k := range l.order(len(l.levels)) {
		steps := l.levels[k].most - 1
		view.strides[k] = min(oneOf(l.Choices, 0, 1, 1, 2, 3, pick(l.Choices, a.strides)), room/steps)
		room -= steps * view.strides[k]
	}
	return view
}

func (b *builder) loadElement(r region) *ir.Value {
	v := b.emit(ir.Load(r.typ, b.typed(r.pointer, r.typ), r.align))
	b.exact[v] = true
	return v
}

func (b *builder) storeElement(r region, v *ir.Value) {
	b.emit(ir.Store(b.definite(v), b.typed(r.pointer, r.typ), r.align))
}

func (l *forLoop) write(a *array, offset int, v *ir.Value) {
	a.written = true
	l.storeElement(l.item(a, offset), l.as(v, a.elem))
}
