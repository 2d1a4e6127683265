package gen

import (
	"slices"
	"strconv"

	"github.com/irsift/irsift/compiler/ir"
)

// This file applies operations to operands of the kinds that they take. Unless an
// expression is unguarded, it gets guards, so that its value is never poison.

// apply gives operands of one kind the type of the first. For an operation that
// the target lacks it takes a sibling, or else returns an operand.
func (e *expression) apply(op *operation, args ...*ir.Value) *ir.Value {
	if !e.has(op) {
		if op = pick(e.Choices, op.members); !e.has(op) {
			return args[len(args)-1]
		}
	}
	var first *ir.Type
	for i, x := range args {
		switch k := op.takes[i]; {
		case k == boolKind:
		case first != nil && k == op.takes[i-1]:
			args[i] = e.as(x, first)
		default:
			args[i] = e.ofKind(x, k)
			first = args[i].Type()
		}
	}
	if op.feature != "" {
		e.uses(op.feature)
	}
	return op.apply(e, op, args)
}

func (e *expression) ofKind(x *ir.Value, k kind) *ir.Value {
	if t := x.Type(); k != anyKind && t.Scalar().IsFloat() != (k == floatKind) {
		return e.as(x, t.WithScalar(e.typeOf(k).Scalar()))
	}
	return x
}

// put emits an instruction with flags. Those of an unguarded expression stay even if they fail.
func (e *expression) put(v *ir.Value) *ir.Value {
	if !e.unguarded {
		return e.emit(e.withGuessedFlags(v))
	}
	if e.oneIn(2) {
		e.guessFlags(v)
		e.guarded[v] = true
	}
	return e.emit(v)
}

func (e *expression) call(op *operation, result *ir.Type, args ...*ir.Value) *ir.Value {
	v := op.row.Call(e.module, e.config.Dialect, result, args...)
	if lane := result.Scalar(); e.unguarded && lane.IsInt() && lane.Bits() >= 8 && e.config.Dialect >= 19 && e.oneIn(8) && e.uses(attributes) {
		least := e.between(-2, 2)
		bounds := strconv.Itoa(least) + ", " + strconv.Itoa(least+e.between(1, min(lane.Bits(), 64)))
		v.SetCallAttrs(ir.CallAttrs{Result: ir.Attrs{{Name: "range", Form: ir.AttrParens, Type: lane, Value: bounds}}})
	}
	return e.put(v)
}

func (e *expression) plain(op *operation, args []*ir.Value) *ir.Value {
	switch t := args[0].Type(); {
	case op.op != ir.OpInvalid:
		return e.put(ir.NewValue(op.op, t, args...))
	case op.name == "bswap" && t.Scalar().Bits()%16 != 0:
		return args[0]
	default:
		return e.call(op, t, args...)
	}
}

// everyLane reports whether x is a constant whose lanes all pass a test.
func everyLane(x *ir.Value, passes func(*ir.Value) bool) bool {
	if !x.IsConst() {
		return false
	}
	if !x.Type().IsVector() {
		return passes(x)
	}
	for i := range x.Type().Len() {
		if !passes(x.Member(i)) {
			return false
		}
	}
	return true
}

func (e *expression) shifted(op *operation, args []*ir.Value) *ir.Value {
	amount, width := args[1], args[1].Type().Scalar().Bits()
	most, isBounded := e.most[amount]
	switch {
	case isBounded && most < width, e.unguarded && !amount.IsConst() && !e.oneIn(3):
	case everyLane(amount, func(n *ir.Value) bool { return n.Op() == ir.OpPoison || n.IsUint() && n.Uint() < uint64(width) }):
	case amount.IsConst() || width == 1:
		args[1] = e.each(amount.Type(), func(lane *ir.Type) *ir.Value {
			return ir.ConstInt(lane, int64(oneOf(e.Choices, e.below(width), e.below(width), 1%width, width-1)))
		})
	default:
		args[1] = e.remainder(amount, width)
	}
	return e.plain(op, args)
}

// divided keeps the divisor from zero, and from -1 where that may overflow.
func (e *expression) divided(op *operation, args []*ir.Value) *ir.Value {
	x, y, t := args[0], args[1], args[0].Type()
	if !e.divides(t) {
		return x
	}
	signed, one := op.op == ir.OpSDiv || op.op == ir.OpSRem, ir.ConstInt(t, 1)
	isSafe := func(n *ir.Value) bool { return n.Op() == ir.OpInt && !n.IsZero() && (!signed || n.Int() != -1) }
	if everyLane(y, isSafe) {
		return e.plain(op, args)
	}
	if y.IsConst() || e.unguarded && !slices.Contains(e.values, y) { // it may be poison
		y = e.variable(t)
	}
	switch {
	case !signed && e.oneIn(3):
		args[1] = e.binaryInt(ir.OpOr, y, 1)
	case !signed:
		args[1] = e.emit(ir.Select(e.compareInt(ir.EQ, y, 0), one, y))
	case e.unguarded || e.oneIn(3):
		args[1] = e.emit(ir.Select(e.canDivide(y), y, one))
	default:
		least := ir.Splat(t, ir.ConstBig(t.Scalar(), twoTo(t.Scalar().Bits()-1)))
		overflows := e.binary(ir.OpAnd, e.emit(ir.Compare(ir.EQ, x, least)), e.compareInt(ir.EQ, y, -1))
		args[1] = e.emit(ir.Select(e.binary(ir.OpOr, overflows, e.compareInt(ir.EQ, y, 0)), one, y))
	}
	return e.plain(op, args)
}

// withPoisonSwitch applies abs, ctlz or cttz. An odd number is neither zero nor the least.
func (e *expression) withPoisonSwitch(op *operation, args []*ir.Value) *ir.Value {
	x, t, strict := args[0], args[0].Type(), int64(0)
	switch {
	case e.unguarded && e.oneIn(2):
		strict = 1
	case e.oneIn(6) && t.Scalar() != ir.I1:
		x, strict = e.binaryInt(ir.OpOr, x, 1), 1
	}
	return e.call(op, t, x, ir.ConstInt(ir.I1, strict))
}

func (e *expression) threeWay(op *operation, args []*ir.Value) *ir.Value {
	from := args[0].Type()
	t := from.WithScalar(oneOf(e.Choices, ir.I8, ir.I32, e.ints[0].Scalar()))
	if t.Scalar() == ir.I1 {
		return args[0]
	}
	return e.call(op, t, args...)
}

func (e *expression) compared(op *operation, args []*ir.Value) *ir.Value {
	return e.put(ir.Compare(op.pred, args[0], args[1]))
}

func (e *expression) overflowed(op *operation, args []*ir.Value) *ir.Value {
	pair := e.withOverflow(op.name, args[0], args[1])
	if !e.oneIn(3) {
		e.conclude(e.emit(ir.ExtractValue(pair, 0)))
	}
	return e.emit(ir.ExtractValue(pair, 1))
}

// bitsOf prepares a float for an operation that sees the sign or payload of a NaN.
func (e *expression) bitsOf(x *ir.Value) *ir.Value {
	if e.unguarded {
		return x
	}
	return e.definite(x)
}

func (e *expression) signCopied(op *operation, args []*ir.Value) *ir.Value {
	args[1] = e.bitsOf(args[1])
	return e.plain(op, args)
}

// fused knows that either rounding of fmuladd is right, so nothing may rely on it.
func (e *expression) fused(op *operation, args []*ir.Value) *ir.Value {
	if fma := op.members[0]; !e.unguarded {
		if op = fma; !e.has(fma) {
			return args[0]
		}
	}
	return e.plain(op, args)
}

func (e *expression) scaled(op *operation, args []*ir.Value) *ir.Value {
	t, exponent := args[0].Type(), args[1]
	if e.oneIn(2) {
		exponent = e.as(exponent, t.WithScalar(ir.I8))
	}
	exponent = e.as(exponent, t.WithScalar(ir.I32))
	return e.call(op, t, args[0], exponent)
}

// classified tests for both kinds of NaN or neither, as arithmetic may give either.
func (e *expression) classified(op *operation, args []*ir.Value) *ir.Value {
	const nan, infinite, zero, finite = 0x3, 0x204, 0x60, 0x1f8
	classes := oneOf(e.Choices, e.below(256)<<2, 4<<e.below(8), infinite, zero, finite, 0) | e.below(2)*nan
	t := args[0].Type()
	return e.call(op, t.WithScalar(ir.I1), args[0], ir.ConstInt(ir.I32, int64(classes)))
}

// resized goes to the first of the expression's types that it can reach.
func (e *expression) resized(op *operation, args []*ir.Value) *ir.Value {
	from, types := args[0].Type(), e.ints
	if op.gives == floatKind {
		types = e.floats
	}
	narrows := op.op == ir.OpTrunc || op.op == ir.OpFPTrunc
	for _, t := range types {
		if have, want := from.Scalar().Bits(), t.Scalar().Bits(); have != want && narrows == (want < have) {
			return e.put(ir.NewValue(op.op, from.WithScalar(t.Scalar()), args[0]))
		}
	}
	return args[0]
}

func (e *expression) toFloat(op *operation, args []*ir.Value) *ir.Value {
	return e.put(ir.NewValue(op.op, args[0].Type().WithScalar(e.floats[0].Scalar()), e.machineWidth(args[0])))
}

func (e *expression) toInt(op *operation, args []*ir.Value) *ir.Value {
	x, from := args[0], args[0].Type()
	t := from.WithScalar(e.ints[0].Scalar())
	if t.Scalar().Bits() > 64 {
		t = t.WithScalar(ir.I64)
	}
	switch {
	case op.op == ir.OpInvalid:
		return e.call(op, t, x)
	case e.unguarded:
		return e.put(ir.NewValue(op.op, t, x))
	}
	return e.inRange(op.op, x, t)
}

func (e *expression) reinterpreted(op *operation, args []*ir.Value) *ir.Value {
	x, t := args[0], args[0].Type()
	if op.gives == intKind {
		return e.put(ir.NewValue(op.op, t.WithScalar(ir.IntType(t.Scalar().Bits())), e.bitsOf(x)))
	}
	lane := e.floats[0].Scalar()
	return e.put(ir.NewValue(op.op, t.WithScalar(lane), e.as(x, t.WithScalar(ir.IntType(lane.Bits())))))
}

func (e *expression) selected(_ *operation, args []*ir.Value) *ir.Value {
	cond := args[0]
	if cond.Type() != ir.I1 {
		cond = e.as(cond, args[1].Type().WithScalar(ir.I1))
	}
	return e.put(ir.Select(cond, args[1], args[2]))
}

// shuffled mostly repeats its mask within an expression, as shuffles that match are merged.
func (e *expression) shuffled(_ *operation, args []*ir.Value) *ir.Value {
	t := args[0].Type()
	if !t.IsVector() {
		return args[0]
	}
	mask := &e.masks[len(args)-1]
	if len(*mask) != t.Len() || e.oneIn(3) {
		*mask = e.shuffleMask(t.Len(), t.Len(), len(args))
	}
	lanes := *mask
	if e.unguarded && e.oneIn(3) {
		lanes = slices.Clone(lanes)
		lanes[e.below(len(lanes))] = poisonLane
	}
	return e.shuffleOf(args[0], append(args, ir.Poison(t))[1], lanes)
}

func (e *expression) extracted(_ *operation, args []*ir.Value) *ir.Value {
	if !args[0].Type().IsVector() {
		return args[0]
	}
	return e.extract(args[0])
}

func (e *expression) reduced(op *operation, args []*ir.Value) *ir.Value {
	t := args[0].Type()
	if !t.IsVector() {
		return args[0]
	}
	if step := op.name[len(reductionPrefix):]; step == "fadd" || step == "fmul" {
		args = []*ir.Value{e.operand(t.Elem()), args[0]}
	}
	return e.call(op, t.Elem(), args...)
}
