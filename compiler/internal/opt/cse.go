package opt

import (
	"slices"

	"github.com/irsift/irsift/compiler/internal/fault"
	"github.com/irsift/irsift/compiler/ir"
)

// expression keys instructions that may be equal. Constants are left out, as
// equal ones need not be one pointer.
type expression struct {
	op   ir.Op
	typ  *ir.Type
	args [3]*ir.Value
	hash uint64
}

// available is a value that memory is known to hold.
type available struct {
	place
	value *ir.Value
}

// mostRemembered bounds the lists that a pass searches for each instruction.
const mostRemembered = 32

func remember[T *ir.Value | available | place](list []T, item T) []T {
	return append(list[max(0, len(list)-mostRemembered):], item)
}

// CSE replaces an instruction by an equal one that dominates it, and a load by
// what was last stored or loaded there.
func CSE(c *Context, f *ir.Func) bool {
	pruned := f.RemoveUnreachable()
	cfg, e := ir.NewCFG(f), edits{}
	seen, atExit := make(map[expression][]*ir.Value, f.NumValues()/2), make([][]available, f.NumBlocks())
	for _, b := range cfg.Order() {
		var memory []available
		if preds := cfg.Preds(b); len(preds) == 1 {
			memory = slices.Clone(atExit[preds[0].ID()])
		}
		for _, v := range b.Instrs() {
			if v.MapOperands(e.resolve); !isPure(v) {
				memory = c.forward(v, memory, e)
				continue
			}
			key := keyOf(v)
			i := slices.IndexFunc(seen[key], func(old *ir.Value) bool { return equal(old, v) && cfg.Dominates(old.Block(), b) })
			if i < 0 {
				seen[key] = remember(seen[key], v)
				continue
			}
			old := seen[key][i]
			if e[v] = old; !c.has(fault.CSEKeepsFlags) {
				old.SetFlags(old.Flags() & v.Flags())
			}
			old.SetAttachments(location(old))
		}
		atExit[b.ID()] = memory
	}
	return e.apply(f) || pruned
}

func keyOf(v *ir.Value) expression {
	key := expression{op: v.Op(), typ: v.Type()}
	for i, arg := range v.Args()[:min(len(v.Args()), len(key.args))] {
		if key.hash = key.hash*31 + arg.Uint(); arg.IsLocal() {
			key.args[i] = arg
		}
	}
	return key
}

func equal(x, y *ir.Value) bool {
	return x.Pred() == y.Pred() && x.ElemType() == y.ElemType() && slices.Equal(x.Indices(), y.Indices()) &&
		slices.EqualFunc(x.Args(), y.Args(), ir.Same)
}

func (c *Context) forward(v *ir.Value, memory []available, e edits) []available {
	if v.Op() != ir.OpCall || !c.has(fault.ForwardPastCall) {
		memory = slices.DeleteFunc(memory, func(a available) bool { return c.mayWrite(v, a.place) })
	}
	if !isPlainAccess(v) {
		return memory
	}
	p := c.placeOf(v)
	if v.Op() == ir.OpStore {
		return remember(memory, available{p, v.Arg(0)})
	}
	for _, a := range memory {
		if a.sameStart(p) && a.typ == p.typ {
			if e[v] = a.value; a.value.Op() == ir.OpLoad {
				a.value.SetAttachments(location(a.value))
			}
			return memory
		}
	}
	return remember(memory, available{p, v})
}
