package gen

import (
	"slices"

	"github.com/irsift/irsift/compiler/ir"
)

// Compilers have special cases for these operations with these constants.
var (
	withSpecialCases = familiesOf("add add and shl udiv udiv fadd fadd fadd smin eq minnum foeq sadd.sat")
	specialInts      = parsed.list("0 0 1 1 -1 -1 2 2 -2 3 4 4 5 7 8 10 16 32 255 256 W-1 W-1 S S S-1 S-1 S+1 P P P-1 -P PN-1 C")
	specialFloats    = parsed.list("0.0 0.0 -0.0 -0.0 1.0 1.0 -1.0 2.0 0.5 3.0 10.0 inf -inf nan P C")
)

// sweep applies operations to inputs, and stores each result at once. It takes any
// operations, or one with many constants. All common types are about equally
// likely, so a bug that needs one of each, and a boundary value, has nowhere to hide.
func (b *builder) sweep() {
	if !b.observable() {
		return
	}
	e := b.newExpression(b.commonType())
	e.fresh = true
	e.setFloats(b.or(pick(b.Choices, sweptFloats), ir.Float))
	next := func() *term { return e.flat(pick(b.Choices, weighted)) }
	if b.oneIn(3) {
		op := pick(b.Choices, withSpecialCases)
		next = func() *term { return e.specialCase(op) }
	}
	for range b.between(4, 14) {
		t := next()
		if !b.observable() || !e.suits(t) {
			continue
		}
		e.unguarded, e.draws = (b.oneIn(3) || t.op.name == "fmuladd") && b.mayStorePoison(), nil
		v := e.build(t, e.ints[0])
		if e.unguarded && e.oneIn(4) {
			v = e.apply(operations["freeze"], v)
		}
		if v.IsLocal() && !slices.Contains(b.values, v) {
			b.observe(v)
		}
	}
}

func (e *expression) specialCase(op *operation) *term {
	x, constant := intVariables[e.below(2)], pick(e.Choices, specialInts)
	if op.needsFloats() {
		x, constant = floatVariables[e.below(2)], pick(e.Choices, specialFloats)
	}
	switch e.below(12) {
	case 9, 10:
		return newTerm(op, constant, x)
	case 11:
		return newTerm(op, x, x)
	}
	return newTerm(op, x, constant)
}
