package gen

import (
	"slices"
	"strings"

	"github.com/irsift/irsift/compiler/ir"
)

// This file has what the loops of for.go do in each round. Most parts are a pattern that
// a loop pass looks for: a fill, a reduction, a recurrence, a test that can be unswitched.
//
// A part works in two steps. Its function runs before the loop, and asks for arrays and carried values.
// The closure that it returns runs in the innermost body, reads a carried value's now and sets its next.

// part is something that a loop does in each round.
type part struct {
	name string
	// prepare emits what must come before the loop, and returns what emits the rest.
	prepare func(l *forLoop) (body func())
}

var parts []*part

// init breaks the cycle between the list and the part that nests statements.
func init() {
	parts = []*part{
		{"map", mapPart}, {"fill", fillPart}, {"copy", copyPart}, {"dependence", dependencePart}, {"interleave", interleavePart},
		{"fold", foldPart}, {"find", findPart}, {"previous", previousPart}, {"conditional", conditionalPart}, {"indexed", indexedPart},
		{"accumulator", accumulatorPart}, {"invariant-test", invariantTestPart}, {"counter-test", counterTestPart}, {"exit", exitPart},
		{"states", statesPart}, {"induction", inductionPart}, {"invariant", invariantPart}, {"giving-up", givingUpPart}, {"anything", anythingPart},
	}
}

func partsNamed(names string) (list []*part) {
	for name := range strings.FieldsSeq(names) {
		list = append(list, parts[slices.IndexFunc(parts, func(p *part) bool { return p.name == name })])
	}
	return list
}

// formula computes a t from some values, and perhaps from others in scope.
func (b *builder) formula(t *ir.Type, args ...*ir.Value) *ir.Value {
	e, variables, kernels := b.newGuardedExpression(t), intVariables, plainFormulas
	if t.Scalar().IsFloat() {
		variables, kernels = floatVariables, floatKernels
	}
	for i, v := range args {
		e.bind(variables[i], e.as(v, t))
	}
	term := pick(b.Choices, kernels)
	if b.oneIn(3) {
		term = e.someTerm(t)
	}
	return e.as(e.build(term, t), t)
}

var plainFormulas = parsed.list(`(add x y) (add x y) (add x C) (mul x y) (sub x y) (xor x y) (add (mul x C) y) (and x C) (lshr x K) (smax x y)
	(select (sgt x y) x 0) (abs (sub x y))`)

func (l *forLoop) element() *ir.Type { return storable(l.scalarType()) }

func (l *forLoop) counter() *ir.Value { return l.levels[len(l.levels)-1].counter }

// test compares with a bound that about half of the elements pass.
func (l *forLoop) test(v *ir.Value) *ir.Value {
	return l.anyCompare(v, oneOf(l.Choices, ir.Zero, l.constant, l.input)(v.Type()))
}

func mapPart(l *forLoop) func() {
	t := l.element()
	to, from := l.someArray(t), []*array{l.someArray(oneOf(l.Choices, t, t, l.element()))}
	if l.oneIn(2) {
		from = append(from, l.someArray(from[0].elem))
	}
	wide := t
	if t.IsInt() && t.Bits() < 32 && l.oneIn(2) { // as C promotes it
		wide = ir.I32
	}
	return func() {
		var args []*ir.Value
		for _, a := range from {
			args = append(args, l.read(a, 0))
		}
		l.write(to, 0, l.formula(wide, args...))
	}
}

func fillPart(l *forLoop) func() {
	t := storable(l.scalarInt())
	width := oneOf(l.Choices, 1, 1, 1, 2)
	to := l.newArray(t, width)
	v := oneOf(l.Choices, ir.Zero(t), ir.ConstInt(t, -1), ir.ConstBits(t, uint64(l.below(256))*0x0101010101010101>>(64-t.Bits())), l.operand(t))
	return func() {
		if l.oneIn(8) {
			v = l.counter()
		}
		for offset := range width {
			l.write(to, offset, v)
		}
	}
}

func copyPart(l *forLoop) func() {
	t := l.element()
	to := l.someArray(t)
	from := oneOf(l.Choices, l.someArray(t), to)
	return func() {
		offset := 0
		if from == to {
			offset = l.between(1, slack)
		}
		if l.oneIn(2) {
			l.write(to, offset, l.read(from, 0))
		} else {
			l.write(to, 0, l.read(from, offset))
		}
	}
}

// dependencePart reads what another round writes, beside work that has no such cycle.
func dependencePart(l *forLoop) func() {
	t := l.element()
	a, other := l.someArray(t), l.someArray(t)
	return func() {
		distance, v := oneOf(l.Choices, 1, 1, 2, slack), l.read(other, 0)
		from, to := 0, distance
		if l.oneIn(4) {
			from, to = to, from
		}
		if l.write(a, to, l.formula(t, l.read(a, from), v)); l.oneIn(3) {
			l.write(other, 0, l.read(a, from))
		}
	}
}

// interleavePart works on an array of small structs, and may skip a member.
func interleavePart(l *forLoop) func() {
	t, n := l.element(), l.between(2, slack)
	from, to := l.newArray(t, n), l.newArray(t, oneOf(l.Choices, n, 1))
	return func() {
		k := &kernel{expression: l.newGuardedExpression(t), t: t, term: pick(l.Choices, intKernels)}
		if t.IsFloat() {
			k.term = pick(l.Choices, floatKernels)
		}
		var members []*ir.Value
		for _, offset := range l.order(n)[:oneOf(l.Choices, n, n, n-1)] {
			members = append(members, l.read(from, offset))
		}
		for i, v := range members[:min(len(members), max(to.strides[0], 1))] {
			l.write(to, i, k.on(v, members[(i+1)%len(members)]))
		}
	}
}

func foldPart(l *forLoop) func() {
	t := l.element()
	from, total := l.someArray(t), t
	other := oneOf(l.Choices, from, l.someArray(t))
	if t.IsInt() && l.oneIn(3) {
		total = ir.IntType(min(t.Bits()<<l.between(1, 2), 64))
	}
	sum, folds := l.carry(l.operand(total)), intFolds
	if t.IsFloat() {
		folds = floatFolds
	}
	return func() {
		e, extend := l.newGuardedExpression(total), oneOf(l.Choices, ir.OpSExt, ir.OpZExt)
		v, fold := l.resize(l.read(from, 0), total, extend), pick(l.Choices, folds)
		switch way := l.below(8); {
		case way == 0 && t.IsInt():
			v, fold = l.stepped(ir.OpMul, v, l.resize(l.read(other, 0), total, extend)), operations["add"]
		case way == 1:
			sum.next = l.emit(ir.Select(l.anyCompare(v, sum.now), v, sum.now))
			return
		case way == 2:
			sum.next = l.choice(l.test(v), e.apply(fold, sum.now, v), sum.now)
			return
		case way == 3:
			sum.next = e.apply(fold, e.apply(fold, sum.now, v), l.resize(l.read(other, 0), total, extend))
			return
		}
		sum.next = e.apply(fold, sum.now, v)
	}
}

// findPart notes whether, where or with what value a test was last passed, or where the least element is.
func findPart(l *forLoop) func() {
	t := l.element()
	from, found, mark := l.someArray(t), l.carry(oneOf(l.Choices, l.operand(l.t), ir.ConstInt(l.t, -1))), l.operand(l.t)
	var best *carried
	if t.IsInt() && l.oneIn(4) {
		best = l.carry(l.operand(t))
	}
	return func() {
		v := l.read(from, 0)
		cond := l.test(v)
		if best != nil {
			pred := oneOf(l.Choices, ir.SLT, ir.SLE, ir.UGT, ir.UGE)
			cond = l.emit(ir.Compare(pred, v, best.now))
			if name := map[bool]string{true: "smin", false: "umax"}[pred.IsSigned()]; l.mayCall(name) {
				best.next = l.intrinsic(name, t, best.now, v)
			}
		}
		found.next = l.emit(ir.Select(cond, oneOf(l.Choices, l.counter(), l.counter(), mark, l.as(v, l.t)), found.now))
	}
}

// previousPart uses the elements of earlier rounds.
func previousPart(l *forLoop) func() {
	t := l.element()
	from, to, earlier := l.someArray(t), l.someArray(t), []*carried{l.carry(l.operand(t))}
	if l.oneIn(3) {
		earlier = append(earlier, l.carry(l.operand(t)))
	}
	return func() {
		oldest := earlier[len(earlier)-1].now
		if l.oneIn(3) { // a use that comes before the new value
			oldest = l.formula(t, oldest)
		}
		v := l.read(from, 0)
		l.write(to, 0, l.formula(t, v, oldest))
		for _, c := range earlier {
			c.next, v = v, c.now
		}
	}
}

// conditionalPart stores, loads or divides only for some elements.
func conditionalPart(l *forLoop) func() {
	t := l.element()
	from, other, to := l.someArray(t), l.someArray(t), l.someArray(t)
	return func() {
		v := l.read(from, 0)
		switch way := l.below(4); {
		case way == 0:
			l.onlyIf(l.test(v), func() { l.write(to, 0, l.formula(t, v)) })
		case way == 1 && t.IsInt() && l.uses("udiv"):
			x := l.operand(t)
			l.write(to, 0, l.underGuard(l.compareInt(ir.NE, v, 0), t, func() *ir.Value { return l.binary(ir.OpUDiv, x, v) }))
		default:
			l.write(to, 0, l.underGuard(l.test(v), t, func() *ir.Value { return l.formula(t, l.read(other, 0), v) }))
		}
	}
}

// indexedPart gathers, scatters or counts by an array of indices.
func indexedPart(l *forLoop) func() {
	const entries = 8
	t := storable(l.scalarInt())
	indices, other, table := l.someArray(oneOf(l.Choices, ir.I32, ir.I8)), l.someArray(t), l.newRegion(ir.ArrayType(entries, t), true)
	return func() {
		index := l.castTo(ir.OpZExt, l.binaryInt(ir.OpAnd, l.read(indices, 0), entries-1), ir.I64)
		entry := region{pointer: l.stride(t, table.pointer, index), typ: t, align: l.layout.Align(t)}
		switch l.below(3) {
		case 0:
			l.write(other, 0, l.loadElement(entry))
		case 1:
			l.storeElement(entry, l.read(other, 0))
		default:
			l.storeElement(entry, l.binaryInt(ir.OpAdd, l.loadElement(entry), 1))
		}
	}
}

// accumulatorPart reads or updates one place in each round, or in some.
func accumulatorPart(l *forLoop) func() {
	t := storable(l.scalarInt())
	a, total := l.someArray(t), l.place(t, true)
	total.align = l.layout.Align(t)
	return func() {
		v := l.read(a, 0)
		update := func() { l.storeElement(total, l.binary(l.arithmeticOp(), l.loadElement(total), v)) }
		switch l.below(5) {
		case 0:
			l.write(a, 0, l.formula(t, v, l.loadElement(total)))
		case 1:
			l.storeElement(total, oneOf(l.Choices, v, l.operand(t)))
		case 2:
			l.onlyIf(l.test(v), update)
		default:
			update()
		}
	}
}

// oneOfTwo does some work, or other work, or none.
func (l *forLoop) oneOfTwo(cond func() *ir.Value) func() {
	t := l.element()
	a, sum := l.someArray(t), l.carry(l.operand(t))
	return func() {
		if l.oneIn(2) {
			l.onlyIf(cond(), func() { l.write(a, 0, l.formula(t, l.read(a, 0))) })
			return
		}
		if l.oneIn(4) {
			sum.next = l.emit(ir.Select(cond(), l.formula(t, sum.now, l.read(a, 0)), sum.now))
		} else {
			sum.next = l.underGuard(cond(), t, func() *ir.Value { return l.formula(t, sum.now, l.read(a, 0)) })
		}
		l.write(a, 0, sum.next)
	}
}

func invariantTestPart(l *forLoop) func() {
	if l.oneIn(4) {
		mode := l.within(ir.I32, 0, 3)
		return l.byCases(func() *ir.Value { return mode }, func() *ir.Value { return mode })
	}
	cond, flag := l.condition(ir.I1), l.place(ir.I32, true)
	return l.oneOfTwo(func() *ir.Value {
		switch l.below(5) {
		case 0:
			return l.logical(cond, l.test(l.counter()))
		case 1:
			return l.compareInt(ir.SGT, l.loadFrom(flag), 0)
		}
		return cond
	})
}

// counterTest holds in the first rounds, the last ones, or all but one.
func (l *forLoop) counterTest() func() *ir.Value {
	lv := l.levels[len(l.levels)-1]
	bound := oneOf(l.Choices, l.within(l.t, 0, lv.most+2), ir.ConstInt(l.t, int64(l.below(3))), ir.ConstInt(l.t, int64(l.below(lv.most+2))))
	return func() *ir.Value {
		i := lv.counter
		if l.oneIn(4) {
			i = l.stepped(ir.OpAdd, i, ir.ConstInt(l.t, int64(l.between(-2, 2))))
		}
		return l.emit(ir.Compare(oneOf(l.Choices, ir.ULT, ir.SLT, ir.ULT, ir.SLT, ir.EQ+ir.Pred(l.below(10))), i, bound))
	}
}

func counterTestPart(l *forLoop) func() { return l.oneOfTwo(l.counterTest()) }

// exitPart leaves early: by a search, by a check of the counter, or by what never changes.
func exitPart(l *forLoop) func() {
	a, index := l.someArray(l.element()), l.carry(ir.ConstInt(l.t, -1))
	check, invariant := l.counterTest(), l.condition(ir.I1)
	sought := l.operand(a.elem)
	return func() {
		var stays *ir.Value
		switch l.below(5) {
		case 0, 1:
			stays = check()
		case 2:
			stays = invariant
		default:
			stays = l.anyCompare(l.read(a, 0), sought)
		}
		if l.givesIR() && l.oneIn(4) && l.uses("failure") {
			l.aside(l.binaryInt(ir.OpXor, stays, -1), func(int) { l.halt() })
			return
		}
		if l.givesIR() && l.oneIn(8) && l.mayCall(guardIntrinsic) {
			l.guardOn(stays)
			return
		}
		now := index.now
		index.now = l.counter()
		l.leaveUnless(stays, l.exit, l.current())
		index.now = now
	}
}

// givingUpPart leaves with no results, by a test that never changes: a check of the arguments that inlining has put in a loop.
func givingUpPart(l *forLoop) func() {
	goesOn, work := l.compareInt(ir.NE, l.within(ir.I32, 0, 7), l.below(8)), oneOf(l.Choices, mapPart, foldPart)(l)
	return func() {
		nothing := l.current()
		for i, v := range nothing {
			nothing[i] = ir.Zero(v.Type())
		}
		l.leaveUnless(goesOn, l.exit, nothing)
		work()
	}
}

// statesPart is a small automaton.
func statesPart(l *forLoop) func() {
	state := func() *ir.Value { return ir.ConstInt(ir.I32, int64(l.below(mostCases))) }
	from, current := l.someArray(ir.I8), l.carry(state())
	var v *ir.Value
	body := l.byCases(func() *ir.Value { return current.now }, func() *ir.Value {
		if l.oneIn(2) {
			return state()
		}
		return l.emit(ir.Select(l.anyCompare(v, l.constant(ir.I8)), state(), state()))
	})
	return func() {
		v = l.read(from, 0)
		body()
		current.next = l.block.Phis()[0]
	}
}

const mostCases = 4

// byCases switches on a number. Each arm changes a sum, and gives something to the first phi of where they meet.
func (l *forLoop) byCases(number, gives func() *ir.Value) func() {
	sum := l.carry(l.operand(ir.I32))
	return func() {
		j, exit, arms := l.newJoin([]*ir.Type{ir.I32, ir.I32}), ir.NewValue(ir.OpSwitch, ir.Void), make([]*ir.Block, l.between(2, mostCases))
		for i := range arms {
			if arms[i] = l.fn.NewBlock(""); i == 0 {
				exit.AddIncoming(number(), arms[i])
			} else {
				exit.AddIncoming(ir.ConstInt(ir.I32, int64(i)), arms[i])
			}
		}
		l.emit(exit)
		for _, block := range arms {
			l.startBlock(block)
			l.jump(j, gives(), l.binary(l.arithmeticOp(), sum.now, oneOf(l.Choices, l.constant(ir.I32), l.as(l.counter(), ir.I32))))
		}
		l.startBlock(j.block)
		sum.next = j.phis[1]
	}
}

// inductionPart has a second variable that moves evenly. Its step may be worked out in the loop,
// by a division that is safe only because the loop runs.
func inductionPart(l *forLoop) func() {
	t := oneOf(l.Choices, l.t, l.element())
	to, variable, step := l.someArray(t), l.carry(l.operand(t)), l.operand(t)
	if t.IsFloat() && l.oneIn(2) {
		variable.now, step = floatOf(t, float64(l.below(4))), floatOf(t, float64(l.between(1, 3)))
	}
	return func() {
		op := oneOf(l.Choices, ir.OpAdd, ir.OpAdd, ir.OpSub)
		if t.IsFloat() {
			op = ir.OpFAdd
		} else if t == l.t && l.oneIn(2) {
			step = l.byCount(step)
		}
		if variable.next = l.binary(op, variable.now, step); !l.oneIn(3) {
			l.write(to, 0, oneOf(l.Choices, variable.now, variable.next))
		}
	}
}

// byCount divides by the end of the count, which is not zero in any round.
func (l *forLoop) byCount(x *ir.Value) *ir.Value {
	op := pick(l.Choices, divisions)
	if op.feature != "" && !l.uses(op.feature) {
		return x
	}
	return l.binary(op.op, x, l.levels[0].end)
}

// invariantPart computes what is the same in each round, alone or mixed with what is not.
func invariantPart(l *forLoop) func() {
	to, x, y := l.someArray(l.t), l.variable(l.t), l.operand(l.t)
	return func() {
		v := l.formula(l.t, x, y)
		if l.oneIn(2) {
			v = l.byCount(v)
		}
		op := l.arithmeticOp()
		v = l.stepped(op, l.stepped(oneOf(l.Choices, op, l.arithmeticOp()), l.counter(), v), y)
		if l.oneIn(3) {
			v = l.anyCompare(v, x)
		}
		l.write(to, 0, v)
	}
}

func anythingPart(l *forLoop) func() {
	result := l.carry(l.operand(l.scalarType()))
	return func() {
		mark := len(l.values)
		l.offer(result.now)
		l.statements(l.between(1, 5))
		result.next = l.gather(mark, typesOf([]*ir.Value{result.now}))[0]
	}
}
