package opt

import (
	"cmp"
	"slices"
	"strings"

	"github.com/irsift/irsift/compiler/internal/fault"
	"github.com/irsift/irsift/compiler/ir"
)

// slice is a part of an alloca that is only loaded and stored whole.
type slice struct {
	alloca       *ir.Value
	offset, size int64
	typ          *ir.Type
}

// mostPhis bounds the phis placed in one function: one for each slice at each join.
const mostPhis = 1 << 18

// SROA splits the entry block's allocas into slices, and keeps those in SSA
// values. It places a phi at every join and leaves the idle ones to later passes.
func SROA(c *Context, f *ir.Func) bool {
	pruned := f.RemoveUnreachable()
	sliceOf, escaped := c.findSlices(f)
	var variables []slice
	number := map[slice]int{}
	for v := range f.Instrs() {
		if s, ok := sliceOf[v]; ok && !escaped[s.alloca] {
			if _, seen := number[s]; !seen {
				number[s], variables = len(variables), append(variables, s)
			}
		}
	}
	if len(variables) == 0 || len(variables)*len(f.Blocks()) > mostPhis {
		return pruned
	}
	cfg, e := ir.NewCFG(f), edits{}
	phis, atExit := make([][]*ir.Value, f.NumBlocks()), make([][]*ir.Value, f.NumBlocks())
	for _, b := range cfg.Order() {
		now := valuesOnEntry(cfg.Preds(b), variables, atExit)
		if len(cfg.Preds(b)) > 1 {
			phis[b.ID()] = slices.Clone(now)
			b.Insert(0, now...)
		}
		for _, v := range b.Instrs() {
			switch s, ok := sliceOf[v]; {
			case !ok || escaped[s.alloca]:
			case v.Op() == ir.OpLoad:
				e[v] = now[number[s]]
			default:
				now[number[s]] = v.Arg(0)
				e.remove(v)
			}
		}
		atExit[b.ID()] = now
	}
	for _, b := range cfg.Order() {
		for i, phi := range phis[b.ID()] {
			for _, pred := range cfg.Preds(b) {
				phi.AddIncoming(atExit[pred.ID()][i], pred)
			}
		}
	}
	return e.apply(f)
}

func valuesOnEntry(preds []*ir.Block, variables []slice, atExit [][]*ir.Value) []*ir.Value {
	if len(preds) == 1 {
		return slices.Clone(atExit[preds[0].ID()])
	}
	values := make([]*ir.Value, len(variables))
	for i, s := range variables {
		if values[i] = ir.Undef(s.typ); len(preds) > 0 {
			values[i] = ir.NewValue(ir.OpPhi, s.typ)
		}
	}
	return values
}

// findSlices returns the slice of each access to an alloca, and the allocas that
// are used in any other way or whose slices overlap.
func (c *Context) findSlices(f *ir.Func) (sliceOf map[*ir.Value]slice, escaped map[*ir.Value]bool) {
	sliceOf, escaped = map[*ir.Value]slice{}, map[*ir.Value]bool{}
	root, parts := map[*ir.Value]*ir.Value{}, map[*ir.Value][]slice{}
	for _, b := range f.ReversePostorder() {
		for _, v := range b.Instrs() {
			if v.Op() == ir.OpAlloca && b == f.Entry() {
				root[v] = v
			} else if _, ok := c.constantOffset(v); ok && root[v.Arg(0)] != nil {
				root[v] = root[v.Arg(0)]
			}
		}
	}
	for v := range f.Instrs() {
		for i, arg := range v.Args() {
			switch alloca := root[arg]; {
			case alloca == nil, root[v] == alloca, v.Op() == ir.OpCall && strings.HasPrefix(v.Intrinsic(), "lifetime."):
			case isPlainAccess(v) && i == len(v.Args())-1:
				p := c.placeOf(v)
				sliceOf[v] = slice{alloca, p.offset, p.size, p.typ}
				parts[alloca] = append(parts[alloca], sliceOf[v])
			default:
				escaped[alloca] = true
			}
		}
	}
	for alloca, list := range parts {
		slices.SortStableFunc(list, func(a, b slice) int { return cmp.Compare(a.offset, b.offset) })
		for i := 1; i < len(list); i++ {
			end := list[i-1].offset + max(list[i-1].size, 1)
			if c.has(fault.SROAOverlap) {
				end = list[i-1].offset + 1
			}
			if list[i] != list[i-1] && list[i].offset < end {
				escaped[alloca] = true
			}
		}
	}
	return sliceOf, escaped
}
