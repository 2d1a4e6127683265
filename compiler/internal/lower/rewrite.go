package lower

import (
	"slices"

	"github.com/irsift/irsift/compiler/ir"
)

// splitter turns each value of a type that it does not allow into several parts.
type splitter interface {
	// types returns the parts of a type, and false if the type is allowed.
	types(t *ir.Type) ([]*ir.Type, bool)
	// lower rewrites an instruction that has a result or operand to split, and
	// returns the parts of its result. If it returns false, the instruction stays,
	// between a join of its operands and an explode of its result.
	lower(r *rewriter, v *ir.Value) ([]*ir.Value, bool)
	explode(r *rewriter, v *ir.Value) []*ir.Value
	join(r *rewriter, t *ir.Type, parts []*ir.Value) *ir.Value
}

// rewriter rebuilds a function block by block, definitions before their uses.
type rewriter struct {
	Builder
	splitter splitter                  // nil if no type is split
	constant func(*ir.Value) *ir.Value // nil, or what to make of a constant operand
	// By the IDs of the old values:
	whole []*ir.Value   // what stands for one; nil if it has only parts
	split [][]*ir.Value // its parts; nil without a splitter
	// phis holds each old block's phis as they were.
	phis [][]*ir.Value
}

// Rewrite offers each instruction but the phis to a rule, and reports whether
// that changed anything.
func (c *Context) Rewrite(f *ir.Func, rule Rule) bool {
	r := c.newRewriter(f)
	r.rule = rule
	return r.run()
}

func (c *Context) newRewriter(f *ir.Func) *rewriter {
	return &rewriter{
		Builder: Builder{Context: c, Layout: c.Module.Layout(), f: f, changed: f.RemoveUnreachable()},
		whole:   make([]*ir.Value, f.NumValues()), phis: make([][]*ir.Value, f.NumBlocks()),
	}
}

func (r *rewriter) run() bool {
	if r.splitter != nil {
		r.split = make([][]*ir.Value, len(r.whole))
	}
	order := r.f.ReversePostorder()
	for _, block := range order {
		r.phis[block.ID()] = block.Phis()
		for _, phi := range block.Phis() {
			types, splits := r.typesOf(phi.Type())
			if !splits {
				r.whole[phi.ID()] = phi
			}
			for _, t := range types {
				r.split[phi.ID()] = append(r.split[phi.ID()], ir.NewValue(ir.OpPhi, t))
			}
			r.changed = r.changed || splits
		}
	}
	for _, block := range order {
		r.rebuild(block)
	}
	r.f.SetBlocks(r.blocks)
	r.f.Entry().Insert(0, r.allocas...)
	return r.changed
}

func (r *rewriter) typesOf(t *ir.Type) ([]*ir.Type, bool) {
	if r.splitter == nil {
		return nil, false
	}
	return r.splitter.types(t)
}

func (r *rewriter) isSplit(v *ir.Value) bool {
	_, splits := r.typesOf(v.Type())
	return splits
}

func (r *rewriter) rebuild(block *ir.Block) {
	old, phis := block.Instrs(), r.phis[block.ID()]
	block.SetInstrs(make([]*ir.Value, 0, len(old)))
	r.start(block)
	for _, phi := range phis {
		if r.whole[phi.ID()] != nil {
			block.Append(phi)
			continue
		}
		for _, part := range r.split[phi.ID()] {
			block.Append(part)
		}
	}
	if block == r.blocks[0] {
		for _, param := range r.f.Params() {
			r.define(param, param)
		}
	}
	exit := old[len(old)-1]
	for _, v := range old[len(phis) : len(old)-1] {
		r.visit(v)
	}
	var incoming []func()
	for i, succ := range exit.Blocks() {
		if len(r.phis[succ.ID()]) > 0 && !slices.Contains(exit.Blocks()[:i], succ) {
			incoming = append(incoming, r.supply(block, succ))
		}
	}
	r.visit(exit)
	for _, finish := range incoming {
		finish()
	}
}

// supply computes what a block gives to its successor's phis. What it returns
// enters that, once it is known which block the old one has come to end in.
func (r *rewriter) supply(old, succ *ir.Block) func() {
	phis := r.phis[succ.ID()]
	values := make([][]*ir.Value, len(phis))
	for i, phi := range phis {
		values[i] = r.parts(r.operand(phi.Incoming(old)))
	}
	return func() {
		for i, phi := range phis {
			for edge, pred := range phi.Blocks() {
				if pred != old {
					continue
				}
				if r.whole[phi.ID()] != nil {
					phi.SetArg(edge, values[i][0])
					phi.SetBlock(edge, r.block)
					continue
				}
				for n, part := range r.split[phi.ID()] {
					part.AddIncoming(values[i][n], r.block)
				}
			}
		}
	}
}

func (r *rewriter) isOld(v *ir.Value) bool { return v.IsLocal() && v.ID() < len(r.whole) }

// operand returns what stands for a value. One that is split stays as a key to its parts.
func (r *rewriter) operand(v *ir.Value) *ir.Value {
	switch {
	case r.isOld(v) && !r.isSplit(v):
		return r.whole[v.ID()]
	case v.IsConst() && r.constant != nil:
		return r.constant(v)
	}
	return v
}

// parts returns the parts of an operand, which are itself if it is not split.
func (r *rewriter) parts(v *ir.Value) []*ir.Value {
	switch {
	case !r.isSplit(v):
		return []*ir.Value{v}
	case r.isOld(v):
		return r.split[v.ID()]
	}
	return r.splitter.explode(r, v)
}

func (r *rewriter) define(old, now *ir.Value) {
	if r.whole[old.ID()] = now; r.isSplit(old) {
		r.split[old.ID()], r.changed = r.splitter.explode(r, now), true
	}
}

func (r *rewriter) visit(v *ir.Value) {
	splits := r.isSplit(v)
	for i, arg := range v.Args() {
		v.SetArg(i, r.operand(arg))
		splits = splits || r.isSplit(arg)
	}
	if splits {
		r.changed = true
		if parts, lowered := r.splitter.lower(r, v); lowered {
			if r.split[v.ID()] = parts; !r.isSplit(v) && v.Type() != ir.Void {
				r.whole[v.ID()] = parts[0]
			}
			return
		}
		for i, arg := range v.Args() {
			v.SetArg(i, r.joined(arg))
		}
	}
	r.define(v, r.Add(v))
}

// joined returns an operand in one piece.
func (r *rewriter) joined(v *ir.Value) *ir.Value {
	switch {
	case !r.isOld(v) || !r.isSplit(v):
		return v
	case r.whole[v.ID()] != nil:
		return r.whole[v.ID()]
	}
	return r.splitter.join(r, v.Type(), r.split[v.ID()])
}
