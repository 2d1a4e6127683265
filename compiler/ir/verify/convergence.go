package verify

import (
	"slices"
	"strings"

	"github.com/irsift/irsift/compiler/ir"
)

const convergencePrefix = "experimental.convergence."

// tokenOf returns the convergence token that controls a call, or nil.
func tokenOf(call *ir.Value) *ir.Value {
	rest := call.Args()[1+len(call.CallArgs()):]
	for _, bundle := range call.Bundles() {
		if bundle.Tag == "convergencectrl" && bundle.Len > 0 {
			return rest[0]
		}
		rest = rest[bundle.Len:]
	}
	return nil
}

// convergence checks a function that has tokens. Whether an intrinsic is convergent is known only from its declaration.
func (c *checker) convergence(f *ir.Func) {
	var controlled, uncontrolled bool
	for _, b := range f.Blocks() {
		isFirst := true
		for _, v := range b.Instrs() {
			if !v.Op().IsCall() {
				continue
			}
			c.at(v)
			kind, isControl := strings.CutPrefix(v.Intrinsic(), convergencePrefix)
			callee, token := c.m.Func(v.Callee()), tokenOf(v)
			converges := isControl || v.CallAttrs().Func.Has("convergent") || callee != nil && callee.CallAttrs().Func.Has("convergent")
			c.prefer(convergence, token == nil || converges || ir.IsIntrinsic(v.Callee()), "only a convergent call can have a convergence token")
			if isControl {
				c.prefer(convergence, (token != nil) == (kind == "loop"), "of the intrinsics that give a convergence token, only loop takes one")
				c.prefer(convergence, isFirst || kind == "anchor", "no convergent call can precede this one in its block")
				c.prefer(convergence, kind != "entry" || b == f.Entry() && f.CallAttrs().Func.Has("convergent"),
					"convergence.entry belongs in the entry block of a convergent function")
			}
			if token != nil {
				c.tokenInCycle(v, token, kind == "loop")
			}
			controlled, uncontrolled = controlled || isControl || token != nil, uncontrolled || converges && !isControl && token == nil
			isFirst = isFirst && !converges
		}
	}
	c.prefer(convergence, !controlled || !uncontrolled, "a function cannot mix controlled and uncontrolled convergence")
}

// tokenInCycle lets a token enter a cycle only at the call of convergence.loop in its header.
func (c *checker) tokenInCycle(user, token *ir.Value, isHeart bool) {
	home, seen := user.Block(), map[*ir.Block]bool{token.Block(): true}
	for open := slices.Clone(home.Succs()); len(open) > 0 && home != token.Block(); open = open[1:] {
		if b := open[0]; !seen[b] {
			seen[b], open = true, append(open, b.Succs()...)
		}
	}
	if seen[home] && home != token.Block() {
		isHeader := slices.ContainsFunc(c.cfg.Preds(home), func(pred *ir.Block) bool { return c.cfg.Dominates(home, pred) })
		c.prefer(convergence, isHeart && isHeader, "a convergence token can enter a cycle only through convergence.loop in its header")
	}
}
