package opt

import (
	"slices"

	"github.com/irsift/irsift/compiler/internal/fault"
	"github.com/irsift/irsift/compiler/ir"
)

// DSE deletes stores that their block overwrites before anything can read them.
func DSE(c *Context, f *ir.Func) bool {
	pruned, e := f.RemoveUnreachable(), edits{}
	for _, b := range f.Blocks() {
		var later []place // written further down, and not read before that
		for _, v := range slices.Backward(b.Instrs()) {
			if !isPlainAccess(v) {
				if touchesMemory(v) {
					later = nil
				}
				continue
			}
			switch p := c.placeOf(v); {
			case v.Op() == ir.OpLoad:
				later = slices.DeleteFunc(later, func(q place) bool { return c.mayOverlap(p, q) })
			case slices.ContainsFunc(later, func(q place) bool { return c.covers(q, p) }):
				e.remove(v)
			default:
				later = remember(later, p)
			}
		}
	}
	return e.apply(f) || pruned
}

// covers trusts only stores that write every bit, which one with padding may not.
func (c *Context) covers(later, earlier place) bool {
	end := earlier.offset + earlier.size
	if c.has(fault.DSEPartial) {
		end = earlier.offset + 1
	}
	return !later.typ.IsAggregate() && int64(c.layout.Bits(later.typ)) == 8*later.size &&
		ir.Same(later.base, earlier.base) && later.offset <= earlier.offset && end <= later.offset+later.size
}
