package lower

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/irsift/irsift/compiler/ir"
)

// Limits that keep an expansion in proportion.
const (
	widestInt  = 1024
	mostLeaves = 4096 // scalars in one value
)

// Prepare refuses what no backend takes, and clears away what none needs: poison
// flags, metadata, hints and constant expressions. It leaves one return.
func Prepare(c *Context, f *ir.Func) bool {
	for _, param := range f.Params() {
		checkType(param.Type())
	}
	r := c.newRewriter(f)
	for v := range f.Instrs() {
		v.SetFlags(v.Flags() &^ (ir.PoisonFlags | ir.Fast | ir.Tail))
		v.SetAttachments(nil)
		checkType(v.Type())
		for _, arg := range v.Args() {
			checkType(arg.Type())
		}
	}
	r.rule, r.constant = prepare, r.unfold
	r.run()
	mergeExits(f)
	return true
}

func checkType(t *ir.Type) {
	if t.Len() > 0 && countLeaves(t) > mostLeaves {
		Refuse("a value of more than ", strconv.Itoa(mostLeaves), " scalars")
	}
	switch {
	case t.IsScalable(), t.IsInt() && t.Bits() > widestInt, t.IsFloat() && t != ir.Half && t != ir.Float && t != ir.Double:
		Refuse("the type ", t.String())
	case t.Kind() == ir.KindStruct:
		for _, field := range t.Fields() {
			checkType(field)
		}
	case t.Len() > 0:
		checkType(t.Elem())
	}
}

// countLeaves stops a little past mostLeaves, and counts an empty member as one.
func countLeaves(t *ir.Type) (n int) {
	switch {
	case t.Len() == 0:
		return 1
	case t.Kind() != ir.KindStruct:
		return min(t.Len(), mostLeaves+1) * min(countLeaves(t.Elem()), mostLeaves+1)
	}
	for _, field := range t.Fields() {
		if n += countLeaves(field); n > mostLeaves {
			break
		}
	}
	return n
}

// hints have no effect that a backend must keep.
var hints = []string{"lifetime.start", "lifetime.end", "assume", "donothing", "sideeffect", "experimental.noalias.scope.decl"}

func prepare(b *Builder, v *ir.Value) *ir.Value {
	switch op, name := v.Op(), v.Intrinsic(); {
	case op == ir.OpDebug || slices.Contains(hints, name) || strings.HasPrefix(name, "dbg."):
		return Gone
	case name == "expect" || name == "expect.with.probability":
		return v.Arg(1)
	case op == ir.OpBitCast && v.Type().Erased() == v.Arg(0).Type().Erased():
		return v.Arg(0)
	case op == ir.OpAlloca:
		return b.fixedAlloca(v)
	case v.Flags().Has(ir.Atomic), op == ir.OpCall && name == "", op > ir.OpStore && op != ir.OpCall, op > ir.OpSwitch && op < ir.OpUnreachable:
		Refuse(Describe(v))
	case op == ir.OpLoad:
		v.SetAlign(cmp.Or(v.Align(), b.Layout.Align(v.Type())))
	case op == ir.OpStore:
		v.SetAlign(cmp.Or(v.Align(), b.Layout.Align(v.Arg(0).Type())))
	}
	return nil
}

// fixedAlloca folds an alloca's count into its type.
func (b *Builder) fixedAlloca(v *ir.Value) *ir.Value {
	switch {
	case b.block != b.blocks[0] || len(v.Args()) > 0 && !v.Arg(0).IsUint() || v.ElemType().HoldsScalable():
		Refuse("a dynamic alloca")
	case v.Type().AddrSpace() != b.Layout.AllocaSpace():
		Refuse("an alloca outside address space ", strconv.Itoa(b.Layout.AllocaSpace()))
	case len(v.Args()) > 0:
		v.SetElemType(ir.ArrayType(v.Arg(0).Uint(), v.ElemType()))
		v.SetArgs()
	}
	v.SetAlign(cmp.Or(v.Align(), b.Layout.PreferredAlign(v.ElemType())))
	return nil
}

// unfold computes a constant expression with instructions.
func (r *rewriter) unfold(c *ir.Value) *ir.Value {
	switch {
	case c.Op() >= ir.OpBlockAddress && c.Op() < ir.OpAsm:
		Refuse(c.Op().String())
	case c.Op().IsInstruction():
		v := ir.NewValue(c.Op(), c.Type(), slices.Clone(c.Args())...)
		v.SetPred(c.Pred())
		v.SetElemType(c.ElemType())
		v.SetIndices(c.Indices()...)
		v.MapOperands(r.unfold)
		return r.Add(v)
	case !holdsExpression(c):
		return c
	}
	v := ir.Zero(c.Type())
	for i := range c.Type().Len() {
		if member := r.unfold(c.Member(i)); c.Type().IsVector() {
			v = r.Add(ir.NewValue(ir.OpInsertElement, c.Type(), v, member, Int32(i)))
		} else {
			v = r.Add(ir.InsertValue(v, member, i))
		}
	}
	return v
}

func holdsExpression(c *ir.Value) bool {
	return c.Op() > ir.OpGlobal || slices.ContainsFunc(c.Args(), holdsExpression)
}

// mergeExits leads each ret and unreachable to one last block.
func mergeExits(f *ir.Func) {
	exits := slices.DeleteFunc(slices.Clone(f.Blocks()), func(b *ir.Block) bool { return len(b.Succs()) > 0 })
	if len(exits) == 0 || len(exits) == 1 && exits[0].Terminator().Op() == ir.OpRet {
		return
	}
	last, ret := f.AddBlock(""), ir.NewValue(ir.OpRet, ir.Void)
	if f.Result() != ir.Void {
		result := last.Append(ir.NewValue(ir.OpPhi, f.Result()))
		for _, b := range exits {
			result.AddIncoming(append(slices.Clip(b.Terminator().Args()), ir.Zero(f.Result()))[0], b)
		}
		ret.SetArgs(result)
	}
	last.Append(ret)
	for _, b := range exits {
		b.SetTerminator(ir.Jump(last))
	}
}
