package opt

import (
	"slices"

	"github.com/irsift/irsift/compiler/ir"
)

// edits collects replacements and deletions, to be applied in one sweep, as
// values have no use lists.
type edits map[*ir.Value]*ir.Value

func (e edits) remove(v *ir.Value) { e[v] = nil }

// resolve returns what stands for v now. Only debug records can still name a
// value that was removed.
func (e edits) resolve(v *ir.Value) *ir.Value {
	for v.IsLocal() {
		next, edited := e[v]
		if !edited {
			break
		}
		if next == nil {
			return ir.Undef(v.Type())
		}
		v = next
	}
	return v
}

func (e edits) apply(f *ir.Func) (changed bool) {
	if len(e) == 0 {
		return false
	}
	for _, b := range f.Blocks() {
		b.RemoveIf(func(v *ir.Value) bool {
			_, gone := e[v]
			return gone
		})
	}
	f.MapOperands(e.resolve)
	return true
}

// rewriter offers each instruction to a rule, operands before their users.
type rewriter struct {
	*Context
	instrs []*ir.Value // of the current block, so far
}

// add puts a new instruction before the current one.
func (r *rewriter) add(v *ir.Value) *ir.Value {
	r.instrs = append(r.instrs, v)
	return v
}

// A rule returns nil to leave v, v after changing it, or what replaces it.
type rule func(r *rewriter, v *ir.Value) *ir.Value

func (c *Context) rewrite(f *ir.Func, apply rule) bool {
	pruned := f.RemoveUnreachable()
	return c.untilStable(func() (changed bool) {
		r, e := rewriter{Context: c}, edits{}
		for _, b := range f.ReversePostorder() {
			r.instrs = slices.Grow(r.instrs[:0], len(b.Instrs()))
			for _, v := range b.Instrs() {
				if len(e) > 0 {
					v.MapOperands(e.resolve)
				}
				now := apply(&r, v)
				if changed = changed || now != nil; now != nil && now != v {
					assert(now.Type().Erased() == v.Type().Erased(), "a value is replaced by one of the same type")
					e[v] = now
				}
				r.add(v)
			}
			if len(r.instrs) > len(b.Instrs()) {
				b.SetInstrs(slices.Clone(r.instrs))
			}
		}
		e.apply(f)
		return changed
	}) || pruned
}

// become turns v into another operation of the same type.
func become(v *ir.Value, op ir.Op, flags ir.Flags, args ...*ir.Value) *ir.Value {
	v.SetOp(op)
	v.SetFlags(flags)
	v.SetArgs(args...)
	v.SetAttachments(location(v))
	return v
}

// location returns v's attachments without those that promise something.
func location(v *ir.Value) ir.Metas {
	if dbg := v.Attachments().Get("dbg"); dbg.Kind() != ir.MetaNull {
		return ir.Metas{dbg}
	}
	return nil
}

func insertBeforeExit(b *ir.Block, instrs ...*ir.Value) { b.Insert(len(b.Instrs())-1, instrs...) }
