package amdgpu

import (
	"slices"

	"github.com/irsift/irsift/compiler/ir"
)

// Machine code cannot run before the last stage, so the stage that broke it cannot be
// found by bisection. Instead the stages note each risk that they take: work that most
// functions do not need. A reduced case keeps only what its failure needs, so a risk that
// is still taken there is likely to be the cause.

// A risk is work of one stage that is not routine.
type risk uint8

// A risk comes before those that it brings with it: a spill needs scratch, and
// uniformity matters most around a masked region.
const (
	spilledRegister risk = iota
	// trustedUniformity is code that takes one lane's word for all: a branch of the whole
	// wave on a VGPR, or a scalar phi that is set from a VGPR or under a mask. All other
	// scalar code is uniform by construction, whatever the analysis says.
	trustedUniformity
	maskedRegion
	scratchSetUp

	numRisks
)

// stageOf names the stage that answers for each risk.
var stageOf = [numRisks]string{
	spilledRegister:   "allocate",
	trustedUniformity: "uniformity",
	maskedRegion:      "structure",
	scratchSetUp:      "frame",
}

func (f *Func) note(r risk) { f.noted[r] = true }

func (f *Func) noteIf(taken bool, r risk) { f.noted[r] = f.noted[r] || taken }

// readsFromOutside reports whether a function reads memory, the GPU's state or a shader's
// argument. If not, its lanes cannot differ, and to trust that they do not is no risk.
// It does not ask the analysis, whose mistake may be to overlook such a source.
func (f *Func) readsFromOutside() bool {
	isParam := func(v *ir.Value) bool { return slices.Contains(f.fn.Params(), v) }
	for v := range f.fn.Instrs() {
		asksGPU := false
		if v.Op() == ir.OpCall {
			_, asksGPU = gpuIntrinsics[v.Intrinsic()]
		}
		if asksGPU || v.Op() == ir.OpLoad || !f.isKernel() && slices.ContainsFunc(v.Args(), isParam) {
			return true
		}
	}
	return false
}

// Suspect names the stage that a wrong result most likely comes from: that of the first
// risk taken, or else instruction selection, which every function needs.
func (f *Func) Suspect() string {
	for r, taken := range f.noted {
		if taken {
			return stageOf[r]
		}
	}
	return "select"
}
