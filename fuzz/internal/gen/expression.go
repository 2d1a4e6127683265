package gen

import (
	"slices"

	"github.com/irsift/irsift/compiler/ir"
)

// expression turns terms into instructions, over one set of types, variables and constants.
type expression struct {
	*builder
	// ints and floats are the main type, a narrower and a wider one, all of one
	// shape. Where there is no such type, the main one is repeated.
	ints, floats [3]*ir.Type
	// An unguarded expression may give poison or a free choice, so its values are
	// stored as results, and nothing else uses them.
	unguarded bool
	fresh     bool // its variables are inputs, and not earlier values
	noise     int  // one in how many nodes miss their term; zero for none
	nesting   int  // how many more variables may be shapes themselves
	known     []binding
	draws     []draw // one for all lanes, or one for each
	masks     [2][]int
}

type binding struct {
	term  *term
	value *ir.Value
}

// newExpression takes its shape and one of its main types from t.
func (b *builder) newExpression(t *ir.Type) *expression {
	e := &expression{builder: b, unguarded: b.oneIn(3) && b.mayStorePoison(), fresh: b.oneIn(3), known: make([]binding, 0, 16)}
	integer, float := t.Scalar(), pick(b.Choices, b.floats)
	if integer.IsFloat() {
		integer, float = oneOf(b.Choices, ir.IntType(t.Scalar().Bits()), b.scalarInt()), t.Scalar()
	}
	for i, lane := range b.neighbours(integer, commonInts) {
		e.ints[i] = t.WithScalar(lane)
	}
	e.setFloats(float)
	return e
}

// newGuardedExpression returns one whose values are never poison, so that anything may use them.
func (b *builder) newGuardedExpression(t *ir.Type) *expression {
	e := b.newExpression(t)
	e.unguarded = false
	return e
}

func (e *expression) setFloats(main *ir.Type) {
	for i, lane := range e.neighbours(main, commonFloats) {
		e.floats[i] = e.ints[0].WithScalar(lane)
	}
}

func (e *expression) suits(t *term) bool {
	return (!t.floats || !e.avoids(floats)) && (!t.vectors || e.ints[0].IsVector())
}

func (b *builder) mayStorePoison() bool {
	return b.observable() && !b.config.HLSL && !b.avoids(storedPoison)
}

// neighbours returns t with a narrower and a wider type of an ordered list, often the nearest.
func (g *generator) neighbours(t *ir.Type, list []*ir.Type) [3]*ir.Type {
	types := [3]*ir.Type{t, t, t}
	for _, other := range list {
		if other.Bits() < t.Bits() && (types[1] == t || types[1] == ir.I1 && !g.oneIn(6) || !g.oneIn(3)) {
			types[1] = g.or(other, types[1])
		}
	}
	for _, other := range slices.Backward(list) {
		if other.Bits() > t.Bits() && (types[2] == t || types[2].Bits() > 64 || !g.oneIn(3)) {
			types[2] = g.or(other, types[2])
		}
	}
	return types
}

func (e *expression) typeOf(k kind) *ir.Type {
	if k == floatKind {
		return e.floats[0]
	}
	return e.ints[0]
}

func (e *expression) misses() bool { return e.noise > 0 && e.oneIn(e.noise) }

func (e *expression) bind(t *term, v *ir.Value) *ir.Value {
	e.known = append(e.known, binding{t, v})
	return v
}

// build returns the value of a term. A lone constant has the type like.
func (e *expression) build(t *term, like *ir.Type) *ir.Value {
	if t.literal != nil {
		return e.constantOf(t.literal, like)
	}
	for _, known := range slices.Backward(e.known) {
		if known.term == t && (t.op != nil || !e.misses() || e.oneIn(2)) {
			return known.value
		}
	}
	if t.op == nil {
		return e.bind(t, e.leaf(t.variable))
	}
	op, args := t.op, e.operandsOf(t, like)
	if e.misses() {
		op = pick(e.Choices, op.members)
	}
	if len(args) == 2 && op.takes[0] == op.takes[1] && (op.op.IsCommutative() && e.oneIn(4) || e.misses() && e.oneIn(2)) {
		slices.Reverse(args)
	}
	v := e.apply(op, args...)
	if e.unguarded {
		e.note(storedPoison)
	}
	if e.misses() && e.oneIn(2) { // many rules ask for one use
		e.conclude(v)
	}
	return e.bind(t, v)
}

// operandsOf builds the constants last, once their types are known.
func (e *expression) operandsOf(t *term, like *ir.Type) []*ir.Value {
	args := make([]*ir.Value, len(t.args))
	var beside *ir.Type
	for i, arg := range t.args {
		if arg.literal == nil {
			if args[i] = e.build(arg, like); beside == nil && t.op.takes[i] != boolKind {
				beside = args[i].Type()
			}
		}
	}
	for i, arg := range t.args {
		switch k := t.op.takes[i]; {
		case args[i] != nil:
		case beside != nil && (k == anyKind || beside.Scalar().IsFloat() == (k == floatKind)):
			args[i] = e.build(arg, beside)
		case k == anyKind && arg.floats:
			args[i] = e.build(arg, e.floats[0])
		default:
			args[i] = e.build(arg, e.typeOf(k))
		}
	}
	return args
}

func (e *expression) leaf(variable byte) *ir.Value {
	t := e.ints[0]
	switch variable {
	case 'p', 'q':
		return e.condition(oneOf(e.Choices, t, t, ir.I1))
	case 's':
		amount := e.bounded(t, t.Scalar().Bits())
		if !amount.IsConst() && e.most[amount] == 0 {
			e.most[amount] = t.Scalar().Bits() - 1
		}
		return amount
	case 'n', 'm':
		t = e.ints[1]
	case 'f', 'g', 'h':
		t = e.floats[0]
	case 'd', 'e':
		t = e.floats[1]
	}
	switch {
	case e.nesting > 0 && e.oneIn(4):
		e.nesting--
		return e.as(e.build(e.someTerm(t), t), t)
	case e.misses():
		return e.constant(t)
	case e.fresh:
		return e.input(t)
	}
	v := e.variable(t)
	if slices.ContainsFunc(e.known, func(known binding) bool { return known.value == v }) {
		return e.input(t)
	}
	return v
}

func (e *expression) constantOf(l *literal, t *ir.Type) *ir.Value {
	if e.draws == nil {
		e.redraw()
	}
	var miss int64
	if e.misses() {
		miss = oneOf[int64](e.Choices, -1, 1)
	}
	holed := e.unguarded && t.Len() > 1 && e.oneIn(6) && e.uses("poison-lane")
	if !t.IsVector() || len(e.draws) == 1 && !holed {
		return ir.Splat(t, e.lane(l, &e.draws[0], t.Scalar(), miss))
	}
	lanes := make([]*ir.Value, t.Len())
	for i := range lanes {
		lanes[i] = e.lane(l, &e.draws[i%len(e.draws)], t.Elem(), miss)
	}
	if holed {
		lanes[e.below(len(lanes))] = ir.Poison(t.Elem())
	}
	return ir.NewConst(ir.OpAggregate, t, lanes...)
}

// redraw chooses the free constants anew.
func (e *expression) redraw() {
	width := e.ints[0].Scalar().Bits()
	amount := func() int {
		return oneOf(e.Choices, e.below(width), e.below(width), e.between(1, 4)%width, e.below(width)&^7, width-1)
	}
	e.draws = make([]draw, oneOf(e.Choices, 1, 1, 1, max(e.ints[0].Len(), 1)))
	for i := range e.draws {
		e.draws[i] = draw{k: amount(), l: amount(), base: width, narrow: e.ints[1].Scalar().Bits()}
	}
}

// conclude sees to it that a value is observed.
func (e *expression) conclude(v *ir.Value) {
	switch {
	case !v.IsLocal():
	case !e.unguarded:
		e.offer(v)
	case e.observable():
		e.observe(v)
	}
}
