package opt

import (
	"slices"

	"github.com/irsift/irsift/compiler/ir"
)

// Limits of inlining, in instructions.
const (
	largestInlined = 100
	mostGrowth     = 5000 // of one caller
)

// Inline copies small functions into their callers, one level deep.
func Inline(c *Context, f *ir.Func) bool {
	e, limit := edits{}, f.NumValues()+mostGrowth
	var blocks []*ir.Block
	for _, b := range f.Blocks() {
		blocks = append(blocks, b)
		for i := 0; i < len(b.Instrs()); i++ {
			call := b.Instrs()[i]
			if callee := c.Module.Func(call.Callee()); callee != f && f.NumValues() < limit && c.inlinable(call, callee) {
				rest := c.split(b, i+1)
				blocks = append(append(blocks, expand(call, callee, rest, e)...), rest)
				b, i = rest, -1
			}
		}
	}
	f.SetBlocks(blocks)
	return e.apply(f)
}

func (c *Context) inlinable(call *ir.Value, callee *ir.Func) bool {
	if callee == nil || callee.NumValues() > largestInlined || !c.CanOptimise(callee) {
		return false
	}
	attrs, linkage := callee.CallAttrs(), callee.Linkage()
	copies := func(list ir.Attrs) bool { return list.Has("byval", "inalloca", "preallocated") }
	if attrs.Func.Has("noinline", "null_pointer_is_valid") || slices.ContainsFunc(attrs.Params, copies) ||
		linkage == "weak" || linkage == "linkonce" || len(callee.Attachments())+len(callee.Data())+len(call.Bundles()) > 0 ||
		call.ElemType() != callee.ValueType() || call.ElemType().IsVariadic() {
		return false
	}
	for v := range callee.Instrs() {
		if v.Op() == ir.OpAlloca && (v.Block() != callee.Entry() || len(v.Args()) > 0) || v.Op() == ir.OpDebug {
			return false
		}
	}
	return true
}

// split moves b's instructions from position at into a new block.
func (c *Context) split(b *ir.Block, at int) *ir.Block {
	rest := b.Func().NewBlock("")
	rest.SetInstrs(slices.Clone(b.Instrs()[at:]))
	b.SetInstrs(b.Instrs()[:at])
	if !c.has(InlineStalePhi) {
		for _, succ := range rest.Succs() {
			succ.RenamePred(b, rest)
		}
	}
	return rest
}

// expand copies the callee's body between the call, which ends its block, and rest.
func expand(call *ir.Value, callee *ir.Func, rest *ir.Block, e edits) (blocks []*ir.Block) {
	f := rest.Func()
	values, copies := make([]*ir.Value, callee.NumValues()), make([]*ir.Block, callee.NumBlocks())
	for i, param := range callee.Params() {
		values[param.ID()] = call.Arg(i + 1)
	}
	for _, b := range callee.Blocks() {
		copies[b.ID()] = f.NewBlock("")
		blocks = append(blocks, copies[b.ID()])
		for _, v := range b.Instrs() {
			values[v.ID()] = v.Copy()
		}
	}
	result := ir.NewValue(ir.OpPhi, call.Type())
	for v := range callee.Instrs() {
		copied, into := values[v.ID()], copies[v.Block().ID()]
		copied.MapOperands(func(arg *ir.Value) *ir.Value {
			if arg.IsLocal() {
				return values[arg.ID()]
			}
			return arg
		})
		for i, b := range v.Blocks() {
			copied.SetBlock(i, copies[b.ID()])
		}
		copied.SetAttachments(location(call))
		copied.SetFlags(v.Flags() &^ ir.Tail)
		if v.Op() == ir.OpRet {
			if len(v.Args()) > 0 {
				result.AddIncoming(copied.Arg(0), into)
			}
			copied = ir.Jump(rest)
		}
		into.Append(copied)
	}
	call.Block().Append(ir.Jump(blocks[0]))
	if e.remove(call); len(result.Args()) > 0 {
		rest.Insert(0, result)
		e[call] = result
	}
	return blocks
}
