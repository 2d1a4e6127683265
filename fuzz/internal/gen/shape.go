package gen

import "github.com/irsift/irsift/compiler/ir"

// This file has the statements that compute terms: known shapes, random trees
// and single operations.

var (
	intVariables, floatVariables = parsed.list("x y z"), parsed.list("f g h")
	narrowInt, condition         = parsed.list("n")[0], parsed.list("p")[0]

	intConstants   = parsed.list("C C C C D D ~C -C C+1 K K L R W-1 P Q P-1 Q-1 -P ~P S S-1 PN-1 0 1 1 -1 -1 2")
	floatConstants = parsed.list("C C C D -C 0.0 0.0 -0.0 -0.0 1.0 -1.0 2.0 0.5 inf -inf nan P")
)

// shapeOf returns a statement that computes one of a list of shapes. Most are
// perturbed into near misses, and some have others nested in them.
func shapeOf(list []*term) statement {
	return func(b *builder) {
		shape := pick(b.Choices, list)
		if shape.floats && b.avoids(floats) {
			return
		}
		e := b.newExpression(b.typeFor(shape))
		e.noise, e.nesting = oneOf(b.Choices, 0, 16, 6), b.below(2)
		v := e.build(shape, e.ints[0])
		if b.oneIn(4) {
			v = e.consumed(v)
		} else if v.IsLocal() && v.Type().Scalar().IsInt() && b.oneIn(5) {
			v = b.opposite(v)
		}
		e.conclude(v)
	}
}

// opposite negates or inverts a value. An optimiser pushes both into whatever computes it.
func (b *builder) opposite(v *ir.Value) *ir.Value {
	if b.oneIn(3) {
		return b.binaryInt(ir.OpXor, v, -1)
	}
	return b.binary(ir.OpSub, ir.Zero(v.Type()), v)
}

// consumers are what an optimiser tries to push into the computation of x or f.
var (
	intConsumers   = parsed.list("(sub 0 x) (sub y x) (xor x -1) (eq x 0) (slt x 0) (ult x C) (and x C) (lshr x K) (shl x K) (trunc x) (sext x) (zext x) (mul x -1)")
	floatConsumers = parsed.list("(fneg f) (fabs f) (fsub g f) (folt f 0.0) (foeq f C)")
)

func (e *expression) consumed(v *ir.Value) *ir.Value {
	variable, consumers := intVariables[0], intConsumers
	if v.Type().Scalar().IsFloat() {
		variable, consumers = floatVariables[0], floatConsumers
	}
	e.known, e.noise = e.known[:0], 0
	e.bind(variable, v)
	return e.build(pick(e.Choices, consumers), v.Type())
}

func (b *builder) typeFor(shape *term) *ir.Type {
	t := b.intType()
	if shape.floats {
		t = b.floatType()
	}
	if t = b.some(t).Type(); t.Scalar() == ir.I1 {
		t = t.WithScalar(ir.I32)
	}
	if shape.vectors && !t.IsVector() && !b.avoids(vectors) {
		return ir.VectorType(b.laneCount(), t)
	}
	return t
}

// someTerm returns a shape or a tree that suits a type.
func (e *expression) someTerm(t *ir.Type) *term {
	list, k := intShapes, intKind
	if t.Scalar().IsFloat() {
		list, k = floatShapes, floatKind
	}
	if e.oneIn(2) {
		return pick(e.Choices, list)
	}
	return e.grow(k, e.between(1, 2), nil)
}

func (b *builder) tree() {
	t, k := b.typeFor(intVariables[0]), intKind
	if b.usesFloats && b.oneIn(2) {
		t, k = b.typeFor(floatVariables[0]), floatKind
	}
	e := b.newExpression(t)
	e.conclude(e.build(e.grow(oneOf(b.Choices, k, k, boolKind), b.between(2, 3), new([]*term)), t))
}

var logic, choice = operations["and"].members, operations["select"]

// grow makes a term from the program's few operations, so that they meet often. If
// there is a list of earlier terms, it may repeat one.
func (e *expression) grow(k kind, depth int, earlier *[]*term) *term {
	if earlier != nil && len(*earlier) > 0 && k == intKind && e.oneIn(8) {
		return pick(e.Choices, *earlier)
	}
	if depth == 0 && k != boolKind {
		return e.variableTerm(k)
	}
	if k == boolKind && depth > 1 && e.oneIn(3) {
		return newTerm(pick(e.Choices, logic), e.grow(k, depth-1, earlier), e.grow(k, depth-1, earlier))
	}
	op := e.operationFor(k)
	args := make([]*term, len(op.takes))
	full := e.below(len(args)) // the one operand that is sure to be deep, and no constant
	for i := range args {
		takes := op.takes[i]
		if takes == anyKind {
			takes = k
		}
		switch {
		case i == full || takes == boolKind:
			args[i] = e.grow(takes, max(depth-1, 0), earlier)
		case e.oneIn(2) && (i > 0 || e.oneIn(2)):
			args[i] = e.constantTerm(takes)
		default:
			args[i] = e.grow(takes, e.below(max(depth, 1)), earlier)
		}
	}
	t := newTerm(op, args...)
	if earlier != nil && k == intKind {
		*earlier = append(*earlier, t)
	}
	return t
}

func (e *expression) variableTerm(k kind) *term {
	switch {
	case k == floatKind:
		return floatVariables[e.below(1+e.below(3))]
	case e.oneIn(12):
		return narrowInt
	}
	return intVariables[e.below(1+e.below(3))]
}

func (e *expression) constantTerm(k kind) *term {
	if k == floatKind {
		return pick(e.Choices, floatConstants)
	}
	return pick(e.Choices, intConstants)
}

// everyday are the operations that most rules of an optimiser are about.
var everyday = familiesOf("add and shl add and shl zext trunc select select smin udiv fadd fneg")

func (g *generator) chooseOperations() {
	for range g.between(4, 12) {
		if op := pick(g.Choices, oneOf(g.Choices, everyday, weighted)); g.usesFloats || !op.needsFloats() {
			g.operations = append(g.operations, op)
		}
	}
}

func (e *expression) operationFor(k kind) *operation {
	for range 4 {
		if len(e.operations) == 0 {
			break
		}
		if op := pick(e.Choices, e.operations); op.gives == k || op.gives == anyKind && k != boolKind {
			return op
		}
	}
	switch {
	case k == boolKind && e.usesFloats && e.oneIn(2):
		return pick(e.Choices, operations["foeq"].members)
	case k == boolKind:
		return pick(e.Choices, operations["eq"].members)
	case k == floatKind:
		return pick(e.Choices, operations["fadd"].members)
	}
	return pick(e.Choices, oneOf(e.Choices, logic, operations["add"].members))
}

// single applies one operation to values in scope.
func single(names string) statement {
	list := familiesOf(names)
	return func(b *builder) {
		op := pick(b.Choices, list)
		e := b.newExpression(b.typeFor(newTerm(op)))
		e.fresh = false
		e.conclude(e.build(e.flat(op), e.ints[0]))
	}
}

// flat returns the term for one operation on variables, of which one may be a constant.
func (e *expression) flat(op *operation) *term {
	args, either := make([]*term, len(op.takes)), intKind
	if op.gives == anyKind && !e.avoids(floats) && e.oneIn(3) {
		either = floatKind
	}
	constant := -1
	if len(args) > 1 && e.oneIn(3) {
		constant = max(e.below(len(args)), e.below(len(args)))
	}
	for i := range args {
		k := op.takes[i]
		if k == anyKind {
			k = either
		}
		switch {
		case k == boolKind:
			args[i] = condition
		case i == constant:
			args[i] = e.constantTerm(k)
		case k == floatKind:
			args[i] = floatVariables[i]
		default:
			args[i] = intVariables[i]
		}
	}
	if len(args) == 3 && op != choice && e.oneIn(4) {
		args[1] = args[0]
	}
	return newTerm(op, args...)
}
