// Package opt holds the embedded compiler's passes over IR.
package opt

import (
	"slices"

	"github.com/irsift/irsift/compiler/internal/fault"
	"github.com/irsift/irsift/compiler/ir"
)

// OutOfBudget is what a pass panics with when it has worked for too long.
type OutOfBudget struct{}

// Context is the state of one compilation.
type Context struct {
	Module  *ir.Module
	layout  *ir.Layout
	faults  fault.Set
	budget  int
	labeled map[string]bool // the functions with a block whose address is taken
}

// NewContext starts the compilation of m, which the passes will change.
func NewContext(m *ir.Module, faults fault.Set) *Context {
	c := &Context{Module: m, layout: m.Layout(), faults: faults, labeled: map[string]bool{}}
	note := func(v *ir.Value) *ir.Value {
		if v.Op() == ir.OpBlockAddress {
			c.labeled[v.Arg(0).Name()] = true
		}
		return v
	}
	for _, g := range m.Globals() {
		if g.Init() != nil {
			ir.MapConst(g.Init(), note)
		}
	}
	for _, f := range m.Funcs() {
		f.MapOperands(func(v *ir.Value) *ir.Value {
			if v.IsConst() {
				ir.MapConst(v, note)
			}
			return v
		})
	}
	return c
}

func (c *Context) has(id fault.ID) bool { return c.faults.Has(id) }

// Refill gives the next pass far more rounds over f than a healthy one needs.
func (c *Context) Refill(f *ir.Func) { c.budget = 100 + 2*(f.NumValues()+f.NumBlocks()) }

// untilStable repeats a round of a pass while it changes something. All loops
// with no bound of their own go through here, as a goroutine cannot be stopped.
func (c *Context) untilStable(round func() bool) (changed bool) {
	for round() {
		if c.budget--; c.budget < 0 {
			panic(OutOfBudget{})
		}
		changed = true
	}
	return changed
}

// CanOptimise reports whether the passes understand f. They leave exceptions,
// computed jumps and the like alone.
func (c *Context) CanOptimise(f *ir.Func) bool {
	if f.IsDecl() || c.labeled[f.Name()] || f.CallAttrs().Func.Has("optnone", "naked", "strictfp", "presplitcoroutine") {
		return false
	}
	for v := range f.Instrs() {
		plainExit := slices.Contains([]ir.Op{ir.OpRet, ir.OpBr, ir.OpSwitch, ir.OpUnreachable}, v.Op())
		if v.Op().IsTerminator() && !plainExit || v.Op().IsPad() || v.Type() == ir.Token ||
			v.Flags().Has(ir.MustTail|ir.InAlloca|ir.SwiftError) || v.Type().HoldsScalable() ||
			v.Op() == ir.OpStore && v.Arg(0).Type().HoldsScalable() {
			return false
		}
	}
	return true
}

func assert(holds bool, what string) {
	if !holds {
		panic("assertion failed: " + what)
	}
}
