package verify

import (
	"slices"
	"strings"

	"github.com/irsift/irsift/compiler/ir"
)

var singleBundles = []string{
	"deopt", "funclet", "gc-transition", "cfguardtarget", "preallocated", "gc-live", "ptrauth", "kcfi",
	"clang.arc.attachedcall", "convergencectrl",
}

func (c *checker) call(v *ir.Value) {
	t, args, callee := v.ElemType(), v.CallArgs(), c.m.Func(v.Callee())
	params := t.Params()
	if len(args) < len(params) || len(args) > len(params) && !t.IsVariadic() {
		c.fail("the call has %d arguments, but its type takes %d", len(args), len(params))
	}
	for i, param := range params {
		c.same("the argument", args[i].Type(), param)
	}
	c.same("the result", v.Type(), t.Result())
	c.callAttributes(v.CallAttrs(), t, args)
	for i, bundle := range v.Bundles() {
		again := func(b ir.Bundle) bool { return b.Tag == bundle.Tag }
		if slices.Contains(singleBundles, bundle.Tag) && slices.ContainsFunc(v.Bundles()[:i], again) {
			c.fail("a call can have only one %q bundle", bundle.Tag)
		}
	}
	c.bundleTokens(v)
	c.hasTokens = c.hasTokens || v.Type() == ir.Token
	if v.Flags().Has(ir.MustTail) {
		c.mustTail(v)
	}
	switch {
	case v.Arg(0).Op() == ir.OpAsm:
		c.inlineAsm(v)
	case ir.IsIntrinsic(v.Callee()):
		c.intrinsic(v, callee)
		c.context(v)
	default:
		c.pointsTo(v.Arg(0).Type(), t)
		c.need(v.Type() != ir.Token && !slices.Contains(params, ir.Metadata), "only an intrinsic can return a token or take metadata")
	}
	if callee != nil {
		c.prefer(callsMatchCallees, callee.ValueType() == t, "the call's type differs from the function's")
		c.inlinableCall(v, callee)
	}
}

func (c *checker) bundleTokens(v *ir.Value) {
	rest := v.Args()[1+len(v.CallArgs()):]
	for _, bundle := range v.Bundles() {
		switch bundle.Tag {
		case "funclet":
			c.need(bundle.Len == 1 && rest[0].Op().IsPad(), "a funclet bundle holds one pad")
		case "convergencectrl":
			c.need(bundle.Len == 1 && strings.HasPrefix(rest[0].Intrinsic(), convergencePrefix),
				"a convergencectrl bundle holds one convergence token")
		}
		rest = rest[bundle.Len:]
	}
}

func (c *checker) mustTail(v *ir.Value) {
	result := v
	for _, next := range v.Block().Instrs()[c.place[v.ID()]:] {
		switch {
		case next.Op() == ir.OpDebug:
		case next.Op() == ir.OpBitCast && next.Arg(0) == v:
			result = next
		default:
			c.need(next.Op() == ir.OpRet && (len(next.Args()) == 0 || next.Arg(0) == result || next.Arg(0).IsUndefOrPoison()),
				"a musttail call must be followed by a ret of its result")
		}
	}
	if conv := v.CallAttrs().Conv; conv != "tailcc" && conv != "swifttailcc" && !ir.IsIntrinsic(v.Callee()) {
		c.need(v.ElemType().Erased() == c.fn.ValueType().Erased(), "a musttail call must have the type of its caller")
	}
}

func (c *checker) inlineAsm(v *ir.Value) {
	var inputs, outputs, labels int
	for constraint := range strings.SplitSeq(v.Arg(0).Name(), ",") {
		switch {
		case constraint == "" || constraint[0] == '~':
		case constraint[0] == '!':
			labels++
		case constraint[0] == '=' && !strings.HasPrefix(constraint, "=*"):
			outputs++
		default:
			inputs++
		}
	}
	if args := len(v.CallArgs()); args != inputs {
		c.fail("the constraints ask for %d arguments, not %d", inputs, args)
	}
	t := v.Type()
	c.need(outputs == 0 && t == ir.Void || outputs == 1 && t != ir.Void || outputs > 1 && t.Len() == outputs,
		"the result must have one value for each output constraint")
	if v.Op() == ir.OpCallBr && labels == 0 {
		// Up to LLVM 14 the labels were arguments.
		for _, arg := range v.CallArgs() {
			if arg.Op() == ir.OpBlockAddress {
				labels = len(v.Blocks()) - 1
			}
		}
	}
	c.need(v.Op() != ir.OpCallBr || labels == len(v.Blocks())-1, "callbr needs one label constraint for each indirect target")
}
