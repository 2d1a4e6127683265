package verify

import (
	"slices"

	"github.com/irsift/irsift/compiler/ir"
)

func (c *checker) instruction(v *ir.Value) {
	op := v.Op()
	c.need(op.IsInstruction() && !v.IsConst(), "a block can hold only instructions")
	if v.Flags().Has(ir.Fast) && op != ir.OpFCmp {
		c.need(isFloatLike(v.Type()), "fast-math flags need a floating-point result")
	}
	if op.IsTerminator() {
		c.edges(v)
	}
	switch {
	case op == ir.OpDebug:
		c.need(len(v.Args()) > 1, "a debug record needs a subject and a location")
		c.debugRecord(v, v.Args(), v.Arg(len(v.Args())-1).Meta())
	case op.IsCall():
		c.call(v)
	case op.IsPad() || op == ir.OpResume || op == ir.OpCatchRet || op == ir.OpCleanupRet:
		c.exceptionHandling(v)
	case op.IsTerminator():
		c.terminator(v)
	case op == ir.OpPhi:
		c.phi(v)
	case op >= ir.OpAlloca:
		c.memoryAccess(v)
	default:
		c.computation(v)
	}
}

func isFloatLike(t *ir.Type) bool {
	for t.IsAggregate() && t.Len() > 0 {
		t = t.Member(0)
	}
	return t.Scalar().IsFloat()
}

func (c *checker) terminator(v *ir.Value) {
	args := v.Args()
	switch v.Op() {
	case ir.OpRet:
		t := ir.Void
		if len(args) > 0 {
			t = args[0].Type()
		}
		c.same("the returned value", t, c.fn.Result())
	case ir.OpBr:
		c.need(len(v.Blocks()) == len(args)+1, "a branch has one target, or a condition and two")
		if len(args) > 0 {
			c.same("the condition", args[0].Type(), ir.I1)
		}
	case ir.OpIndirectBr:
		c.need(args[0].Type().IsPointer(), "indirectbr needs a pointer")
	case ir.OpSwitch:
		c.need(args[0].Type().IsInt(), "a switch needs an integer")
		seen := make(map[string]bool, len(args))
		for _, value := range args[1:] {
			c.need(value.Op() == ir.OpInt, "a case must be a constant integer")
			c.same("the case", value.Type(), args[0].Type())
			key := string(value.Big().Bytes())
			c.need(!seen[key], "a switch has the same case twice")
			seen[key] = true
		}
	}
}

// computation checks an instruction or a constant expression.
func (c *checker) computation(v *ir.Value) {
	op, args := v.Op(), v.Args()
	t := args[0].Type()
	result := t
	switch {
	case op.IsBinary() || op == ir.OpFNeg:
		c.same("the second operand", args[len(args)-1].Type(), t)
		if isInt := op.Class() == ir.ClassIntBinary; isInt && !t.Scalar().IsInt() || !isInt && !t.Scalar().IsFloat() {
			c.fail("%s does not work on %s", op, t)
		}
	case op.Class() == ir.ClassCast:
		if result = v.Type(); !castAllowed(op, t, result) {
			c.fail("%s cannot turn %s into %s", op, t, result)
		}
	case op == ir.OpICmp || op == ir.OpFCmp:
		c.same("the second operand", args[1].Type(), t)
		if lane := t.Scalar(); op == ir.OpFCmp != lane.IsFloat() || !lane.IsFloat() && !lane.IsInt() && !lane.IsPointer() {
			c.fail("%s does not work on %s", op, t)
		}
		result = t.WithScalar(ir.I1)
	case op == ir.OpSelect:
		result = args[1].Type()
		c.same("the third operand", args[2].Type(), result)
		c.need(t == ir.I1 || t == result.WithScalar(ir.I1), "a select's condition is i1, or a vector of i1 as long as its operands")
		c.need(result != ir.Token, "a select cannot choose a token")
	case op >= ir.OpExtractElement && op <= ir.OpShuffleVector:
		result = c.vectorOperation(v)
	case op == ir.OpExtractValue || op == ir.OpInsertValue:
		member := ir.PathType(t, v.Indices())
		c.need(member != nil && len(v.Indices()) > 0, "the indices lead to no member of the aggregate")
		if op == ir.OpExtractValue {
			result = member
		} else {
			c.same("the inserted value", args[1].Type(), member)
		}
	case op == ir.OpGEP:
		result = ir.GEPType(v.ElemType(), args)
		c.need(result != nil, "the indices do not fit the type")
		c.need(len(args) == 1 || v.ElemType().IsSized(), "getelementptr needs a type that has a size")
		c.pointsTo(t.Scalar(), v.ElemType())
	}
	c.same("the result", v.Type(), result)
}

func (c *checker) vectorOperation(v *ir.Value) (result *ir.Type) {
	args := v.Args()
	t, last := args[0].Type(), args[len(args)-1]
	if !t.IsVector() {
		c.fail("%s does not work on %s", v.Op(), t)
	}
	if v.Op() != ir.OpShuffleVector {
		c.need(last.Type().IsInt(), "a lane's index must be an integer")
		if v.Op() == ir.OpExtractElement {
			return t.Elem()
		}
		c.same("the inserted value", args[1].Type(), t.Elem())
		return t
	}
	c.same("the second operand", args[1].Type(), t)
	mask := last.Type()
	c.need(mask.IsVector() && mask.Elem() == ir.I32 && mask.IsScalable() == t.IsScalable() && last.IsConst(),
		"a shuffle's mask is a constant vector of i32")
	outOfRange := func(lane *ir.Value) bool { return lane.Op() == ir.OpInt && lane.Uint() >= 2*uint64(t.Len()) }
	c.need(!slices.ContainsFunc(last.Args(), outOfRange), "the shuffle's mask names a lane that does not exist")
	return mask.WithScalar(t.Elem())
}

// casts gives the kinds that a cast joins, and how the width must change.
var casts = map[ir.Op]struct {
	from, to ir.Kind
	growth   int
}{
	ir.OpTrunc: {ir.KindInt, ir.KindInt, -1}, ir.OpZExt: {ir.KindInt, ir.KindInt, 1}, ir.OpSExt: {ir.KindInt, ir.KindInt, 1},
	ir.OpFPTrunc: {ir.KindFloat, ir.KindFloat, -1}, ir.OpFPExt: {ir.KindFloat, ir.KindFloat, 1},
	ir.OpFPToUI: {ir.KindFloat, ir.KindInt, 0}, ir.OpFPToSI: {ir.KindFloat, ir.KindInt, 0},
	ir.OpUIToFP: {ir.KindInt, ir.KindFloat, 0}, ir.OpSIToFP: {ir.KindInt, ir.KindFloat, 0},
	ir.OpPtrToInt: {ir.KindPointer, ir.KindInt, 0}, ir.OpPtrToAddr: {ir.KindPointer, ir.KindInt, 0},
	ir.OpIntToPtr: {ir.KindInt, ir.KindPointer, 0}, ir.OpAddrSpaceCast: {ir.KindPointer, ir.KindPointer, 0},
}

func castAllowed(op ir.Op, from, to *ir.Type) bool {
	x, y := from.Scalar(), to.Scalar()
	if op == ir.OpBitCast {
		if from.IsScalable() != to.IsScalable() || from.IsAggregate() || to.IsAggregate() {
			return false
		}
		if x.IsPointer() && y.IsPointer() {
			return x.AddrSpace() == y.AddrSpace() && max(from.Len(), 1) == max(to.Len(), 1)
		}
		return from == to || from.Bits() == to.Bits() && from.Bits() > 0
	}
	rule := casts[op]
	return x.Kind() == rule.from && y.Kind() == rule.to &&
		from.Len() == to.Len() && from.IsScalable() == to.IsScalable() &&
		(rule.growth == 0 || (y.Bits()-x.Bits())*rule.growth > 0) &&
		(op != ir.OpAddrSpaceCast || x.AddrSpace() != y.AddrSpace())
}
