package interp

import (
	"slices"

	"github.com/irsift/irsift/compiler/ir"
)

// Liberties are what a compiler's command lets it do beyond LangRef.
type Liberties struct {
	// ReordersSums lets it reorder the floats that a loop accumulates, as -force-vector-width does.
	ReordersSums bool
	// DropsHandlers lets it assume that nothing throws, as lower-invoke does.
	DropsHandlers bool
}

// Allow makes a source's runs cover the liberties. It must come before the first.
func (p *Program) Allow(liberties Liberties) { p.liberties = liberties }

// isAccumulation reports whether a float operation may take its own earlier result: through a
// phi, or through a variable that mem2reg could make one of.
func isAccumulation(v *ir.Value) bool {
	const mostSearched = 256
	seen := []*ir.Value{v}
	for i := 0; i < len(seen); i++ { // the list grows
		for _, arg := range seen[i].Args() {
			switch {
			case !arg.IsLocal() || !arg.Type().Scalar().IsFloat():
			case arg == v || len(seen) == mostSearched:
				return true
			case arg.Op() == ir.OpLoad:
				if isStoredTo(v.Block().Func(), arg.Arg(0)) {
					return true
				}
			case !slices.Contains(seen, arg):
				seen = append(seen, arg)
			}
		}
	}
	return false
}

func isStoredTo(f *ir.Func, pointer *ir.Value) bool {
	for v := range f.Instrs() {
		if v.Op() == ir.OpStore && ir.Same(v.Arg(1), pointer) {
			return true
		}
	}
	return false
}

// reorderable returns the flag that the liberties give an operation on floats.
func (t *translator) reorderable(v *ir.Value) ir.Flags {
	sums := v.Op() == ir.OpFAdd || v.Op() == ir.OpFSub || v.Op() == ir.OpFMul || v.Intrinsic() == "fmuladd"
	return flagIf(sums && v.IsLocal() && isAccumulation(v), ir.Reassoc)
}
