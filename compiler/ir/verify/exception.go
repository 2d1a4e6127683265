package verify

import (
	"slices"

	"github.com/irsift/irsift/compiler/ir"
)

// edges checks that unwinding, and nothing else, leads to exception pads.
func (c *checker) edges(v *ir.Value) {
	for i, succ := range v.Blocks() {
		pad := firstNonPhi(succ)
		last := i == len(v.Blocks())-1
		switch op := v.Op(); {
		case op == ir.OpCatchSwitch && (!last || v.Flags().Has(ir.UnwindsToCaller)):
			c.need(pad.Op() == ir.OpCatchPad && pad.Arg(0) == v, "a catchswitch's handlers start with its own catchpads")
		case op == ir.OpInvoke && last:
			c.need(pad.Op().IsPad() && pad.Op() != ir.OpCatchPad, "the block to unwind to must start with an exception pad")
		case op == ir.OpCatchSwitch || op == ir.OpCleanupRet:
			c.need(pad.Op() == ir.OpCleanupPad || pad.Op() == ir.OpCatchSwitch, "a funclet unwinds to a cleanuppad or a catchswitch")
		default:
			c.need(!pad.Op().IsPad(), "only unwinding can lead to an exception pad")
		}
	}
}

func (c *checker) exceptionHandling(v *ir.Value) {
	op := v.Op()
	if op != ir.OpCatchRet && op != ir.OpCleanupRet {
		isPersonality := func(data ir.FuncData) bool { return data.Keyword == "personality" }
		if !slices.ContainsFunc(c.fn.Data(), isPersonality) {
			c.fail("a function with %s needs a personality", op)
		}
		c.need(op == ir.OpResume || v.Block() != c.fn.Entry(), "an exception pad cannot be in the entry block")
	}
	switch op {
	case ir.OpLandingPad:
		c.need(len(v.Args()) > 0 || v.Flags().Has(ir.Cleanup), "a landingpad needs a clause or cleanup")
		for _, clause := range v.Args() {
			c.need(clause.IsConst(), "a landingpad's clause must be a constant")
		}
	case ir.OpCatchPad:
		c.need(v.Arg(0).Op() == ir.OpCatchSwitch, "a catchpad must be within a catchswitch")
	case ir.OpCatchRet:
		c.need(v.Arg(0).Op() == ir.OpCatchPad, "catchret needs a catchpad")
	case ir.OpCleanupRet:
		c.need(v.Arg(0).Op() == ir.OpCleanupPad, "cleanupret needs a cleanuppad")
	case ir.OpCatchSwitch, ir.OpCleanupPad:
		parent := v.Arg(0).Op()
		c.need(parent == ir.OpNone || parent == ir.OpCatchPad || parent == ir.OpCleanupPad, "a pad is within none, a catchpad or a cleanuppad")
		c.need(op == ir.OpCleanupPad || len(v.Blocks()) > 1 || len(v.Blocks()) == 1 && v.Flags().Has(ir.UnwindsToCaller),
			"a catchswitch needs a handler")
	}
}
