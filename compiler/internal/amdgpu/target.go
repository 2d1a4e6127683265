// Package amdgpu is a code generator for GFX8 and GFX9, from lowered IR to
// assembly text.
//
// A wave runs 64 lanes in step. A value that is the same in all of them may live
// in a scalar register (SGPR), and any other needs a vector register (VGPR). The
// stages, in order: [Uniformity] finds which is which, [Select] writes a line of
// instructions on virtual registers, [Structure] turns the branches that lanes
// take apart into masks, [Allocate] finds real registers, [Frame] sets up
// scratch memory, [Wait] waits for loads, and [Print] writes the text.
package amdgpu

import (
	"math/bits"
	"slices"
	"strings"

	"github.com/irsift/irsift/compiler/internal/lower"
	"github.com/irsift/irsift/compiler/ir"
)

// GPU describes a processor.
type GPU struct {
	Name       string
	generation int
	// PackedD16 says that a 16-bit format load puts two components in a register.
	PackedD16 bool
}

// GPUs lists the processors, the default first.
var GPUs = []GPU{{"gfx900", 9, true}, {"gfx803", 8, false}, {"gfx810", 8, true}}

// Layout replaces whatever a module states.
var Layout, _ = ir.ParseLayout("e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-i64:64-" +
	"v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1")

// The address spaces.
const (
	flatSpace       = 0
	globalSpace     = 1
	localSpace      = 3
	constantSpace   = 4
	privateSpace    = 5
	constant32Space = 6 // the low half of a constant address
)

const kernelConvention = "amdgpu_kernel"

var conventions = []string{kernelConvention, "amdgpu_ps", "amdgpu_vs", "amdgpu_cs", "amdgpu_hs", "amdgpu_gs"}

// IsEntry reports whether f is a kernel or a shader.
func IsEntry(f *ir.Func) bool { return slices.Contains(conventions, f.CallAttrs().Conv) }

// Target says what [Select] takes.
func (g GPU) Target() lower.Target {
	// Four lanes cost as many selects as their stores would.
	target := lower.Target{Native: native, SelectedLanes: 4}
	if g.generation >= 9 {
		target.Packs = func(v *ir.Value) bool { return v.Type().Elem().Bits() == 16 && packedOps[lower.Operation(v)] != "" }
	}
	return target
}

func native(v *ir.Value) bool {
	t, from := v.Type(), v.Arg(len(v.Args())-1).Type()
	switch name := lower.Operation(v); name {
	case "udiv", "urem":
		return t.Bits() <= 32 && (!v.Arg(1).IsUint() || bits.OnesCount64(v.Arg(1).Uint()) != 1)
	case "fdiv":
		return t != ir.Half
	case "llvm.sqrt": // the instruction for floats is not exact
		return t == ir.Double
	case "fpext", "fptrunc":
		return t == ir.Float || from == ir.Float
	case "sitofp", "uitofp":
		return from.Bits() <= 32 && t != ir.Half
	case "fptosi", "fptoui":
		return t.Bits() <= 32 && from != ir.Half
	case "llvm.ctpop", "llvm.ctlz", "llvm.cttz", "llvm.bitreverse":
		return t == ir.I32
	default:
		return t == ir.I32 && strings.HasPrefix(name, "llvm.") && dwordOps[name].vector != ""
	}
}

// Pair takes two neighbouring 16-bit lanes out of a longer vector together, as
// a register holds two. It goes from the last lane down.
func Pair(c *lower.Context, f *ir.Func) bool {
	used := map[*ir.Value][]bool{}
	for v := range f.Instrs() {
		if isShortLane(v) {
			if used[v.Arg(0)] == nil {
				used[v.Arg(0)] = make([]bool, v.Arg(0).Type().Len())
			}
			used[v.Arg(0)][v.Arg(1).Uint()] = true
		}
	}
	type subvector struct {
		of    *ir.Value
		first int
	}
	made := map[subvector]*ir.Value{} // the lanes of a vector are all taken where it is defined
	return len(used) > 0 && c.Rewrite(f, func(b *lower.Builder, v *ir.Value) *ir.Value {
		if !isShortLane(v) {
			return nil
		}
		vector, lane := v.Arg(0), int(v.Arg(1).Uint())
		above := slices.Index(append(slices.Clip(used[vector][lane+1:]), false), false)
		s := subvector{vector, lane - 1 + above%2}
		if s.first < 0 || !used[vector][s.first] {
			return nil
		}
		if made[s] == nil {
			mask := b.Vector(lower.Int32(s.first), lower.Int32(s.first+1))
			made[s] = b.Add(ir.NewValue(ir.OpShuffleVector, ir.VectorType(2, v.Type()), vector, ir.Poison(vector.Type()), mask))
		}
		return b.Lane(made[s], lane-s.first)
	})
}

func isShortLane(v *ir.Value) bool {
	return v.Op() == ir.OpExtractElement && v.Type().Bits() == 16 && v.Arg(0).Type().Len() > 2
}
