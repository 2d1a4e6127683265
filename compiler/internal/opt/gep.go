package opt

import (
	"slices"

	"github.com/irsift/irsift/compiler/internal/fault"
	"github.com/irsift/irsift/compiler/ir"
)

// CanonicaliseGEPs drops GEPs that add nothing, and makes a chain of constant
// ones a single step in bytes.
func CanonicaliseGEPs(c *Context, f *ir.Func) bool {
	return c.rewrite(f, func(r *rewriter, v *ir.Value) *ir.Value {
		if v.Op() != ir.OpGEP || v.Type() != v.Arg(0).Type() {
			return nil
		}
		indices := v.Args()[1:]
		if r.has(fault.GEPFoldStruct) {
			indices = indices[:min(len(indices), 1)]
		}
		if !slices.ContainsFunc(indices, func(index *ir.Value) bool { return !index.IsZero() }) {
			return v.Arg(0)
		}
		return r.mergeGEPs(v)
	})
}

func (r *rewriter) mergeGEPs(v *ir.Value) *ir.Value {
	inner := v.Arg(0)
	outerOffset, outerKnown := r.constantOffset(v)
	innerOffset, innerKnown := r.constantOffset(inner)
	if !outerKnown || !innerKnown || r.Module.Header().TypedPointers {
		return nil
	}
	flags := v.Flags() & ir.InBounds
	if !r.has(fault.GEPMergeInBounds) {
		flags &= inner.Flags()
	}
	v.SetElemType(ir.I8)
	return become(v, ir.OpGEP, flags, inner.Arg(0), ir.ConstInt(ir.I64, innerOffset+outerOffset))
}
