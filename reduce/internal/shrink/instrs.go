package shrink

import (
	"slices"

	"github.com/irsift/irsift/compiler/ir"
	"github.com/irsift/irsift/compiler/ir/intrinsic"
)

func isOrdinary(v *ir.Value) bool { return !v.Op().IsTerminator() && !v.Op().IsPad() && !isSink(v) }

var instructions = perInstr(isOrdinary, func(b *body, v *ir.Value) {
	// Null is no stand-in for a pointer that is used; it goes with its last use.
	if !b.from.executed || !v.Type().IsPointer() || !b.hadUses(v) || b.observed(v) != nil {
		b.remove(v)
	}
}).named("instructions", "operands-to-args", "dbg-records")

// toConstants removes an instruction with all that only it used.
var toConstants = perInstr(isOrdinary, func(b *body, v *ir.Value) {
	b.constants, b.prunes = true, true
	b.remove(v)
}).named("instructions", "operands-zero")

var toPoison = perInstr(func(v *ir.Value) bool { return isOrdinary(v) && v.Type().IsSized() }, func(b *body, v *ir.Value) {
	b.prunes = true
	b.replace(v, ir.Poison(v.Type()))
}).named("instructions", "operands-poison", "operands-nan").only(false)

var sinks = perInstr(isSink, func(b *body, v *ir.Value) {
	b.remove(v)
	b.wasUsed = nil
}).named("instructions")

// forwards replaces an instruction by one of its operands, and a load by what
// was stored there.
var forwards = perChoice(func(_ *State, v *ir.Value) (ways []int) {
	for i, arg := range v.Args() {
		if isOrdinary(v) && arg.Type() == v.Type() && arg != v && !arg.IsConst() && slices.Index(v.Args(), arg) == i {
			ways = append(ways, i)
		}
	}
	if v.Op() == ir.OpLoad && lastStored(v) != nil {
		ways = append(ways, -1)
	}
	return ways
}, func(b *body, v *ir.Value, way int) {
	b.prunes, b.reshaped = true, b.reshaped || v.Op() == ir.OpPhi
	if way >= 0 && way < len(v.Args()) {
		b.replace(v, v.Arg(way))
	} else if way < 0 && lastStored(v) != nil {
		b.replace(v, lastStored(v))
	}
}).named("operands-skip", "simplify-instructions", "ir-passes")

func lastStored(load *ir.Value) (value *ir.Value) {
	for _, v := range load.Block().Instrs() {
		if v == load {
			break
		}
		if v.Op() == ir.OpStore && ir.Same(v.Arg(1), load.Arg(0)) && v.Arg(0).Type() == load.Type() {
			value = v.Arg(0)
		}
	}
	return value
}

// mayChange reports whether operand i of v can be another constant.
func mayChange(v *ir.Value, i int) bool {
	switch op := v.Op(); {
	case !v.Arg(i).Type().IsSized(), isSink(v), op.IsPad(), op.IsCall() && i == 0, op == ir.OpSwitch && i > 0:
		return false
	case op == ir.OpCall && intrinsic.Named(v.Intrinsic()) != nil:
		return !intrinsic.Named(v.Intrinsic()).IsLiteral(v, i-1)
	case op == ir.OpGEP && i > 1, op == ir.OpCall && v.Intrinsic() != "":
		return v.Arg(i).Op() != ir.OpInt
	}
	return true
}

// constantOperands builds a reduction that makes the operands that fit a small number.
func constantOperands(n int64, fits func(arg *ir.Value) bool) reduction {
	return perChoice(func(_ *State, v *ir.Value) (ways []int) {
		for i, arg := range v.Args() {
			if fits(arg) && mayChange(v, i) && (n == 0 || arg.Type().Scalar().IsInt()) {
				ways = append(ways, i)
			}
		}
		return ways
	}, func(b *body, v *ir.Value, i int) {
		if i >= len(v.Args()) {
			return
		}
		with := ir.Zero(v.Arg(i).Type())
		if b.prunes = true; n != 0 {
			with = ir.ConstInt(with.Type(), n)
		}
		v.SetArg(i, with)
	})
}

// isLongConstant reports a constant that takes many characters.
func isLongConstant(c *ir.Value) bool {
	return c.IsConst() && !c.IsZero() && (len(c.Args()) > 0 || c.Op() == ir.OpString || c.Op() == ir.OpFloat || c.Op() == ir.OpInt && (c.Int() > 99 || c.Int() < -99))
}

var (
	constantsToZero = constantOperands(0, isLongConstant).named("operands-zero")
	constantsToOne  = constantOperands(1, isLongConstant).named("operands-one")
	valuesToZero    = constantOperands(0, func(arg *ir.Value) bool { return arg.Block() != nil }).named("operands-zero")
)

// shortestConstant returns the constant of a type that takes the fewest characters.
func shortestConstant(t *ir.Type) *ir.Value {
	if t.IsInt() || t.IsPointer() {
		return ir.Zero(t)
	}
	return ir.Poison(t)
}

var constantsToPoison = perChoice(func(_ *State, v *ir.Value) (ways []int) {
	for i, arg := range v.Args() {
		if arg.IsConst() && mayChange(v, i) && !arg.IsUndefOrPoison() && shortestConstant(arg.Type()).Op() == ir.OpPoison {
			ways = append(ways, i)
		}
	}
	return ways
}, func(_ *body, v *ir.Value, i int) {
	if i < len(v.Args()) {
		v.SetArg(i, ir.Poison(v.Arg(i).Type()))
	}
}).named("operands-poison").only(false)

var plainerOps = map[ir.Op]ir.Op{ir.OpUDiv: ir.OpAdd, ir.OpSDiv: ir.OpAdd, ir.OpURem: ir.OpAdd, ir.OpSRem: ir.OpAdd}

var opcodes = perInstr(func(v *ir.Value) bool { return plainerOps[v.Op()] != ir.OpInvalid }, func(_ *body, v *ir.Value) {
	v.SetOp(plainerOps[v.Op()])
}).named("opcodes")

const optionalFlags = ^(ir.Atomic | ir.Cleanup | ir.UnwindsToCaller | ir.InAlloca | ir.SwiftError)

var flags = perInstr(func(v *ir.Value) bool { return v.Flags().Has(optionalFlags) }, func(_ *body, v *ir.Value) {
	v.SetFlags(v.Flags() &^ optionalFlags)
}).named("instruction-flags", "volatile")

var atomics = perInstr(func(v *ir.Value) bool { return v.Flags().Has(ir.Atomic) || v.Keywords().Has("syncscope") }, func(_ *body, v *ir.Value) {
	if v.SetKeywords(v.Keywords().Without("syncscope")); v.Flags().Has(ir.Atomic) {
		v.SetFlags(v.Flags() &^ ir.Atomic)
		v.SetKeywords(nil)
	}
}).named("atomic-ordering", "syncscopes")

var alignments = perInstr(func(v *ir.Value) bool { return v.Align() != 0 && !v.Flags().Has(ir.Atomic) }, func(_ *body, v *ir.Value) {
	v.SetAlign(0)
}).named("alignment")

var bundles = perInstr(func(v *ir.Value) bool { return len(v.Bundles()) > 0 }, func(b *body, v *ir.Value) {
	v.SetArgs(v.Args()[:1+len(v.CallArgs())]...)
	v.SetBundles(nil)
	b.prunes = true
}).named("operand-bundles")
