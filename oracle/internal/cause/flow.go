package cause

import (
	"regexp"
	"slices"
	"strings"

	"github.com/irsift/irsift/compiler/ir"
	"github.com/irsift/irsift/oracle/internal/interp"
)

// The kinds of control flow, the hardest last.
const (
	straight = iota
	branching
	looping
	irreducible
	divergent
)

var shapes = []string{straight: "", branching: "branches", looping: "a loop", irreducible: "an irreducible loop", divergent: Divergent}

// controlFlow returns the hardest kind that a case has.
func controlFlow(m *ir.Module, onGPU bool) (hardest int) {
	for _, f := range m.Funcs() {
		for v := range f.Instrs() { // a GPU has no masked accesses, and branches on each lane of the mask
			if onGPU && strings.HasPrefix(v.Intrinsic(), "masked.") && slices.ContainsFunc(v.CallArgs(), func(arg *ir.Value) bool {
				return arg.Type().Scalar() == ir.I1 && isDivergent(f, arg, map[*ir.Value]bool{})
			}) {
				hardest = divergent
			}
		}
		if f.IsDecl() || len(f.Blocks()) == 1 {
			continue
		}
		hardest = max(hardest, branching)
		cfg := ir.NewCFG(f)
		for i, b := range cfg.Order() {
			for _, next := range b.Succs() {
				if cfg.Dominates(next, b) {
					hardest = max(hardest, looping)
				} else if slices.Contains(cfg.Order()[:i], next) {
					hardest = max(hardest, irreducible)
				}
			}
			if onGPU && len(b.Succs()) > 1 && isDivergent(f, b.Terminator(), map[*ir.Value]bool{}) {
				hardest = divergent
			}
		}
	}
	return hardest
}

var uniformIntrinsic = regexp.MustCompile(`^amdgcn\.(read(first)?lane|wave\.reduce|ballot|workgroup|s\.|dispatch|implicit)`)

// isDivergent reports whether a value is computed from one that differs among work-items.
func isDivergent(f *ir.Func, v *ir.Value, seen map[*ir.Value]bool) bool {
	if i := slices.Index(f.Params(), v); i >= 0 {
		return interp.IsDivergent(f, i)
	}
	if seen[v] {
		return false
	}
	seen[v] = true
	if v.Op().IsCall() && (v.Intrinsic() == "" || strings.HasPrefix(v.Intrinsic(), "amdgcn.")) {
		return !uniformIntrinsic.MatchString(v.Intrinsic())
	}
	return slices.ContainsFunc(v.Args(), func(arg *ir.Value) bool { return isDivergent(f, arg, seen) })
}
