package verify

import (
	"slices"
	"strings"

	"github.com/irsift/irsift/compiler/ir"
)

var voidConventions = []string{"amdgpu_kernel", "spir_kernel", "amdgpu_cs_chain", "amdgpu_cs_chain_preserve"}

func (c *checker) function(f *ir.Func) {
	c.enter(&f.Symbol, f.IsDecl())
	c.fn = f
	attrs := f.CallAttrs()
	c.need(!f.Keywords().Has("common", "appending"), "a function cannot have common or appending linkage")
	c.need(f.Result() == ir.Void || !slices.Contains(voidConventions, attrs.Conv), "this calling convention cannot return a value")
	c.callAttributes(attrs, f.ValueType(), f.Params())
	c.need(!attrs.Func.Has("optnone") || attrs.Func.Has("noinline"), "optnone needs noinline")
	c.need(!attrs.Func.Has("jumptable") || f.Keywords().Has("unnamed_addr"), "jumptable needs unnamed_addr")
	if !ir.IsIntrinsic(f.Name()) {
		c.need(f.Result() != ir.Token, "only an intrinsic can return a token")
		for i, param := range f.Params() {
			c.need(param.Type() != ir.Token && param.Type() != ir.Metadata, "only an intrinsic can take a token or metadata")
			c.need(!attrs.Param(i).Has("immarg", "elementtype"), "only an intrinsic can have immarg or elementtype")
		}
	}
	for _, data := range f.Data() {
		c.need(!f.IsDecl() || data.Keyword != "personality", "a declaration cannot have a personality")
		c.constant(data.Value)
	}
	if sub := c.m.Node(f.Attachments().Get("dbg")); sub != nil {
		c.prefer(debugInfo, sub.IsDistinct() != f.IsDecl(), "a subprogram is distinct if and only if its function is defined")
	}
	if !f.IsDecl() {
		c.need(!ir.IsIntrinsic(f.Name()), "an intrinsic cannot have a body")
		c.body(f)
	}
}

func (c *checker) body(f *ir.Func) {
	c.place = append(c.place[:0], make([]int32, f.NumValues())...)
	present := make([]bool, f.NumBlocks())
	for _, param := range f.Params() {
		c.place[param.ID()] = 1
	}
	for _, b := range f.Blocks() {
		c.need(b.Func() == f && !present[b.ID()], "a block belongs to one function, once")
		c.need(b.Terminator() != nil, "a block must end with a terminator")
		present[b.ID()] = true
		for i, v := range b.Instrs() {
			c.need(v.Block() == b && c.place[v.ID()] == 0, "an instruction belongs to one block, once")
			c.place[v.ID()] = int32(i + 1)
		}
	}
	for v := range f.Instrs() {
		for _, b := range v.Blocks() {
			c.at(v)
			c.need(b != nil && b.Func() == f && present[b.ID()], "the block is not in this function")
			c.need(b != f.Entry() || v.Op() == ir.OpPhi, "nothing can branch to the entry block")
		}
	}
	c.cfg = ir.NewCFG(f)
	c.hasTokens = false
	for _, b := range f.Blocks() {
		c.block(b)
	}
	if c.hasTokens {
		c.convergence(f)
	}
}

func (c *checker) at(v *ir.Value) {
	if v.Pos() != 0 {
		c.pos = v.Pos()
	}
}

func (c *checker) block(b *ir.Block) {
	phis := len(b.Phis())
	for i, v := range b.Instrs() {
		c.at(v)
		c.need(v.Op() != ir.OpPhi || i < phis, "phis must come first in their block")
		c.need(!v.Op().IsTerminator() || i == len(b.Instrs())-1, "a terminator must come last in its block")
		c.need(!v.Op().IsPad() || v == firstNonPhi(b), "an exception pad must come first in its block")
		for n, arg := range v.Args() {
			c.operand(v, n, arg)
		}
		c.instruction(v)
		if list := v.Attachments(); len(list) > 0 {
			c.attachments(v, list)
		}
	}
}

func firstNonPhi(b *ir.Block) *ir.Value {
	rest := b.Instrs()[len(b.Phis()):]
	return rest[slices.IndexFunc(rest, func(v *ir.Value) bool { return v.Op() != ir.OpDebug })]
}

func (c *checker) operand(user *ir.Value, n int, arg *ir.Value) {
	c.need(arg != nil && arg.Type() != ir.Void, "an operand must be a value")
	switch op := arg.Op(); {
	case arg.IsLocal():
		c.owned(arg)
		c.dominance(user, n, arg)
	case op == ir.OpMeta:
		c.meta(arg.Meta())
	case op == ir.OpMetaValue || op == ir.OpArgList:
		for _, wrapped := range arg.Args() {
			if wrapped.IsLocal() {
				c.owned(wrapped)
			} else {
				c.metaConstant(wrapped)
			}
		}
	case user.Op().IsCall() && (op == ir.OpAsm && n == 0 || op == ir.OpGlobal && ir.IsIntrinsic(arg.Name()) && (n == 0 || n > len(user.CallArgs()))):
	default:
		c.need(arg.IsConst(), "an operand is an instruction that is in no block")
		c.constant(arg)
	}
}

func (c *checker) owned(v *ir.Value) {
	ours := v.ID() < len(c.place) && c.place[v.ID()] != 0
	if ours && v.Op() != ir.OpParam {
		b, i := v.Block(), int(c.place[v.ID()]-1)
		ours = b != nil && b.Func() == c.fn && i < len(b.Instrs()) && b.Instrs()[i] == v
	}
	c.need(ours, "an operand is not in this function")
}

func (c *checker) dominance(user *ir.Value, n int, def *ir.Value) {
	if def.Op() == ir.OpParam {
		return
	}
	where, home := user.Block(), def.Block()
	isPhi := user.Op() == ir.OpPhi
	if isPhi {
		where = user.Blocks()[n]
	}
	dominates := c.cfg.Dominates(home, where)
	switch {
	case !c.cfg.Reachable(where):
	case def.Op() == ir.OpInvoke: // whose result exists only on its normal edge
		normal := def.Blocks()[0]
		dominates = isPhi && where == home && user.Block() == normal || c.edgeDominates(home, normal, where)
	case where == home && !isPhi:
		c.need(def != user, "only a phi can use its own result")
		dominates = c.place[def.ID()] < c.place[user.ID()]
	}
	if !dominates {
		c.fail("the %s that defines operand %d does not dominate this use", def.Op(), n)
	}
}

func (c *checker) edgeDominates(from, to, b *ir.Block) bool {
	entries := 0
	for _, pred := range c.cfg.Preds(to) {
		if pred == from || !c.cfg.Dominates(to, pred) {
			entries++
		}
	}
	return entries == 1 && c.cfg.Dominates(to, b)
}

func (c *checker) phi(v *ir.Value) {
	preds := c.cfg.Preds(v.Block())
	c.need(v.Type() != ir.Token, "a phi cannot be a token")
	c.need(len(v.Args()) == len(preds), "a phi needs one entry for each edge into its block")
	for _, arg := range v.Args() {
		c.same("an entry of the phi", arg.Type(), v.Type())
	}
	if from := v.Blocks(); len(from) == 2 && preds[0] != preds[1] && slices.Contains(from, preds[0]) && slices.Contains(from, preds[1]) {
		return // as most are, and need no sorting
	}
	order := make([]int, len(preds))
	for i := range order {
		order[i] = i
	}
	byID := func(a, b *ir.Block) int { return a.ID() - b.ID() }
	preds = slices.SortedFunc(slices.Values(preds), byID)
	slices.SortFunc(order, func(i, j int) int { return byID(v.Blocks()[i], v.Blocks()[j]) })
	for k, i := range order {
		c.need(v.Blocks()[i] == preds[k], "a phi's entries must name the predecessors of its block")
		if k > 0 && preds[k] == preds[k-1] {
			x, y := v.Arg(i), v.Arg(order[k-1])
			c.need(ir.Same(x, y) || x.IsConst() && y.IsConst() && (len(x.Args()) > 0 || len(y.Args()) > 0),
				"a phi's entries for one predecessor must agree")
		}
	}
}

func (c *checker) isAMDGPU() bool { return strings.HasPrefix(c.m.Header().Triple, "amdgcn") }
