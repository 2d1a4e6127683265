package verify

import (
	"slices"

	"github.com/irsift/irsift/compiler/ir"
)

// contextRule is what an intrinsic needs of the code around its call.
type contextRule struct {
	holds func(c *checker, call *ir.Value) bool
	rule  string
}

var (
	needsCollector = contextRule{func(c *checker, _ *ir.Value) bool { return c.fn.Options().Has("gc") }, "this intrinsic needs a function with a gc"}
	needsDeopt     = contextRule{func(_ *checker, call *ir.Value) bool {
		return slices.ContainsFunc(call.Bundles(), func(b ir.Bundle) bool { return b.Tag == "deopt" })
	}, "this intrinsic needs a deopt bundle"}
)

func needsAlloca(operand int) contextRule {
	return contextRule{func(_ *checker, call *ir.Value) bool {
		return operand >= len(call.CallArgs()) || uncast(call.CallArgs()[operand]).Op() == ir.OpAlloca
	}, "this intrinsic needs an alloca"}
}

func needsNext(op ir.Op, rule string) contextRule {
	return contextRule{func(c *checker, call *ir.Value) bool {
		rest := call.Block().Instrs()[c.place[call.ID()]:]
		return len(rest) > 0 && rest[0].Op() == op && (len(rest[0].Args()) == 0 || rest[0].Arg(0) == call)
	}, rule}
}

func uncast(v *ir.Value) *ir.Value {
	for range 8 { // unreachable code may go round in a circle
		if v.Op() == ir.OpBitCast || v.Op() == ir.OpAddrSpaceCast {
			v = v.Arg(0)
		}
	}
	return v
}

var contextRules = map[string][]contextRule{
	"gcroot": {needsCollector, needsAlloca(0)}, "gcread": {needsCollector}, "gcwrite": {needsCollector},
	"experimental.gc.statepoint": {needsCollector}, "experimental.gc.result": {needsCollector},
	"experimental.guard":      {needsDeopt},
	"experimental.deoptimize": {needsDeopt, needsNext(ir.OpRet, "llvm.experimental.deoptimize must be followed by a ret of its result")},
	"amdgcn.cs.chain":         {needsNext(ir.OpUnreachable, "llvm.amdgcn.cs.chain must be followed by unreachable")},
	"stackprotector":          {needsAlloca(1)},
	"init.trampoline": {{func(c *checker, call *ir.Value) bool {
		return len(call.CallArgs()) > 1 && c.m.Func(uncast(call.Arg(2)).Name()) != nil
	}, "llvm.init.trampoline needs a function"}},
	"localescape": {{func(c *checker, call *ir.Value) bool {
		isOther := func(arg *ir.Value) bool { return uncast(arg).Op() != ir.OpAlloca && !arg.IsZero() }
		return call.Block() == c.fn.Entry() && !slices.ContainsFunc(call.CallArgs(), isOther)
	}, "llvm.localescape belongs in the entry block, and takes allocas"}},
	"localrecover": {{(*checker).recoversEscaped, "llvm.localrecover needs a defined function that lets so many allocas escape"}},
}

func (c *checker) recoversEscaped(call *ir.Value) bool {
	if len(call.CallArgs()) != 3 || !call.Arg(3).IsUint() {
		return false
	}
	parent := c.m.Func(uncast(call.Arg(1)).Name())
	return parent != nil && !parent.IsDecl() && slices.ContainsFunc(parent.Entry().Instrs(), func(v *ir.Value) bool {
		return v.Intrinsic() == "localescape" && uint64(len(v.CallArgs())) > call.Arg(3).Uint()
	})
}

func (c *checker) context(call *ir.Value) {
	for _, row := range contextRules[call.Intrinsic()] {
		c.prefer(intrinsicContext, row.holds(c, call), row.rule)
	}
}
