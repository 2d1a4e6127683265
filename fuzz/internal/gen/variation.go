package gen

import (
	"slices"

	"github.com/irsift/irsift/compiler/ir"
)

// variationSize keeps a program so small that, if it reaches something new and is
// varied in turn, the piece that did it is often the one taken.
const variationSize = 18

var variation = feature{generate: (*builder).variation}

// variation computes a piece of the model again from inputs, with a change or two. What
// made a compiler do something rare often makes it do something new at another type,
// with a sibling operation, or next to another.
func (b *builder) variation() {
	p := b.pieceOf(b.config.Model)
	e, t := b.expressionLike(p), p.root
	if !e.suits(t) {
		return
	}
	e.fresh, e.noise = true, oneOf(b.Choices, 0, 16, 6)
	switch b.below(6) {
	case 1:
		e.nesting = 1
	case 2, 3:
		t = e.around(t)
	case 4:
		t = e.beneath(t, e.flat(pick(b.Choices, weighted)))
	case 5:
		t = e.beneath(t, b.pieceOf(b.config.Donor).root)
	}
	e.conclude(e.build(t, e.ints[0]))
}

func (b *builder) pieceOf(m *Model) *piece {
	return readPiece(pick(b.Choices, oneOf(b.Choices, m.results, m.results, m.all)), b.between(2, 5))
}

// expressionLike has the types of a piece, or others in its lanes, its integers or its floats.
func (b *builder) expressionLike(p *piece) *expression {
	lanes, ints, floats := p.lanes, p.ints, p.floats
	if b.oneIn(3) {
		lanes = oneOf(b.Choices, 0, b.laneCount(), oneOf(b.Choices, 2, 4, 8, 16))
	}
	if ints.widest == nil || b.oneIn(3) {
		ints = widths{widest: oneOf(b.Choices, pick(b.Choices, sweptInts), b.scalarInt())}
	}
	if floats.widest == nil || b.oneIn(3) {
		floats = widths{widest: pick(b.Choices, sweptFloats)}
	}
	t := b.or(ints.widest, ir.I32)
	if lanes > 0 {
		t = b.or(ir.VectorType(lanes, t), t)
	}
	e := b.newExpression(t)
	e.setFloats(b.or(floats.widest, ir.Float))
	narrow := func(w widths, otherwise *ir.Type) *ir.Type {
		if w.narrowest == nil || w.narrowest == w.widest {
			return otherwise
		}
		return b.or(t.WithScalar(w.narrowest), otherwise)
	}
	e.ints[1], e.floats[1] = narrow(ints, e.ints[1]), narrow(floats, e.floats[1])
	return e
}

// around makes a term an operand of one more operation, if a few tries find one that takes its kind.
func (e *expression) around(t *term) *term {
	for range 8 {
		outer, gives := e.flat(pick(e.Choices, oneOf(e.Choices, everyday, weighted))), t.op.gives
		i := e.below(len(outer.args))
		if takes := outer.op.takes[i]; e.suits(outer) && (takes == gives || gives == anyKind || takes == anyKind && gives != boolKind) {
			return newTerm(outer.op, slices.Replace(outer.args, i, i+1, t)...)
		}
	}
	return t
}

// beneath returns a term with another in place of one of its leaves, mostly a variable.
func (e *expression) beneath(t, inner *term) *term {
	switch {
	case !e.suits(inner):
		return t
	case t.op == nil:
		return inner
	}
	args, i := slices.Clone(t.args), e.below(len(t.args))
	if args[i].literal != nil {
		i = e.below(len(args))
	}
	args[i] = e.beneath(args[i], inner)
	return newTerm(t.op, args...)
}
