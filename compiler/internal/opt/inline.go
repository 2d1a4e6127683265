package opt

import (
	"slices"
	"strings"

	"github.com/irsift/irsift/compiler/internal/fault"
	"github.com/irsift/irsift/compiler/ir"
)

// Limits of inlining, in instructions.
const (
	largestInlined = 100
	mostGrowth     = 5000 // of one caller

	mostForcedGrowth = 200_000
	deepestForced    = 32 // in calls
)

// Inline copies small functions into their callers, one level deep.
func Inline(c *Context, f *ir.Func) bool {
	limit := f.NumValues() + mostGrowth
	return c.inline(f, func(callee *ir.Func) bool {
		return f.NumValues() < limit && callee.NumValues() <= largestInlined && c.CanOptimise(callee) &&
			!callee.CallAttrs().Func.Has("noinline", "null_pointer_is_valid") && callee.Linkage() != "weak" && callee.Linkage() != "linkonce" &&
			len(callee.Attachments()) == 0
	})
}

// InlineAll is for a backend that has no calls. One that is left is recursive,
// copies an argument, or would make the function too large.
func InlineAll(c *Context, f *ir.Func) (changed bool) {
	limit := f.NumValues() + mostForcedGrowth
	for range deepestForced {
		if !c.inline(f, func(callee *ir.Func) bool { return f.NumValues() < limit && !callee.IsDecl() }) {
			break
		}
		changed = true
	}
	return changed
}

func (c *Context) inline(f *ir.Func, wanted func(callee *ir.Func) bool) bool {
	e := edits{}
	var blocks []*ir.Block
	var allocas []*ir.Value
	for _, b := range f.Blocks() {
		blocks = append(blocks, b)
		for i := 0; i < len(b.Instrs()); i++ {
			call := b.Instrs()[i]
			if callee := c.Module.Func(call.Callee()); callee != nil && callee != f && wanted(callee) && c.inlinable(call, callee) {
				rest := c.split(b, i+1)
				body := expand(call, callee, rest, e)
				blocks, allocas = append(append(blocks, body...), rest), append(allocas, takeAllocas(body[0])...)
				b, i = rest, -1
			}
		}
	}
	f.SetBlocks(blocks)
	f.Entry().Insert(0, allocas...) // so that they stay static
	return e.apply(f)
}

func takeAllocas(b *ir.Block) (allocas []*ir.Value) {
	b.RemoveIf(func(v *ir.Value) bool {
		if v.Op() == ir.OpAlloca {
			allocas = append(allocas, v)
		}
		return v.Op() == ir.OpAlloca
	})
	return allocas
}

// inlinable reports whether a copy of the callee's body does what the call does.
func (c *Context) inlinable(call *ir.Value, callee *ir.Func) bool {
	copies := func(list ir.Attrs) bool { return list.Has("byval", "inalloca", "preallocated") }
	if slices.ContainsFunc(callee.CallAttrs().Params, copies) || len(callee.Data())+len(call.Bundles()) > 0 || c.labeled[callee.Name()] ||
		call.Op() != ir.OpCall || call.ElemType() != callee.ValueType() || call.ElemType().IsVariadic() {
		return false
	}
	for v := range callee.Instrs() {
		if v.Op() == ir.OpAlloca && (v.Block() != callee.Entry() || len(v.Args()) > 0) || v.Flags().Has(ir.MustTail) {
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
	if !c.has(fault.InlineStalePhi) {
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
		if v.Op() == ir.OpDebug || strings.HasPrefix(v.Intrinsic(), "dbg.") { // their scopes are the callee's
			continue
		}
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
