package platform

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// GPU is an AMD GPU whose code the emulator runs.
type GPU struct {
	Name       string
	Generation int
	WaveSize   int
	Has        GPUTraits
}

// GPUTraits is a set of the things in which GPUs of one generation differ.
type GPUTraits uint16

// The traits.
const (
	// UnpackedD16 says that a 16-bit format load fills one register for each component.
	UnpackedD16 GPUTraits = 1 << iota
	// Mad says that it has the multiply-add of floats that rounds twice, and MadMix its form for mixed widths.
	Mad
	MadMix
	// Dot says that it has dot products, and what came with them: v_fmac_f32, v_xnor_b32 and v_fma_mix.
	Dot
	// CDNA2 says that it has AGPRs behind its VGPRs, even tuples of both, and arithmetic on pairs of f32.
	// CDNA3 and CDNA4 each add instructions.
	CDNA2
	CDNA3
	CDNA4
	// PackedIDs says that a work-item's three numbers share v0.
	PackedIDs
	// ArchitectedScratch says that scratch instructions find a wave's private memory by themselves.
	ArchitectedScratch
)

// Is reports whether it has one of some traits.
func (g GPU) Is(traits GPUTraits) bool { return g.Has&traits != 0 }

// StartsShaders reports whether the emulator knows what its shaders are given.
func (g GPU) StartsShaders() bool { return !g.Is(PackedIDs) }

// The triples for which llc writes kernels, and shaders, that the emulator can start.
const (
	KernelTriple = "amdgcn-amd-amdhsa"
	ShaderTriple = "amdgcn--"
)

const (
	cdna3 = Dot | CDNA2 | CDNA3 | PackedIDs | ArchitectedScratch
	rdna3 = Dot | PackedIDs | ArchitectedScratch
)

// GPUs lists the GPUs, each with the triples under which it is a default target.
var GPUs = []struct {
	GPU
	Triples []string
}{
	{GPU{"gfx900", 9, 64, Mad | MadMix}, []string{KernelTriple, ShaderTriple}},
	{GPU{"gfx803", 8, 64, Mad | UnpackedD16}, []string{KernelTriple}},
	{GPU{"gfx810", 8, 64, Mad}, nil},
	{GPU{"gfx1010", 10, 32, Mad}, []string{KernelTriple}},
	{GPU{"gfx90a", 9, 64, Mad | Dot | CDNA2 | PackedIDs}, nil},
	{GPU{"gfx942", 9, 64, cdna3}, nil},
	{GPU{"gfx950", 9, 64, cdna3 | CDNA4}, []string{KernelTriple}},
	{GPU{"gfx1030", 10, 32, Dot}, nil},
	{GPU{"gfx1100", 11, 32, rdna3}, []string{KernelTriple}},
	{GPU{"gfx1201", 12, 32, rdna3}, []string{KernelTriple}},
}

// harmlessFeature matches those that leave the ABI alone: the sets of instructions that clang lists for a GPU, and some modes.
var harmlessFeature = regexp.MustCompile(`^\+([\w-]+-insts?|dpp|gws|s-memrealtime|atomic-[\w-]+|[\w-]+-swap)$|^[+-](xnack|sramecc|cumode|real-true16|wavefrontsize(32|64))$`)

// LookupGPU returns the GPU that a processor's name and features mean. Its error says
// why the emulator cannot stand for that, and what it can.
func LookupGPU(cpu string, features Features) (GPU, error) {
	var gpu GPU
	var names []string
	for _, row := range GPUs {
		names = append(names, row.Name)
		if row.Name == cpu {
			gpu = row.GPU
		}
	}
	slices.Sort(names)
	switch remedy := "give -mcpu one of " + strings.Join(names, ", "); {
	case cpu == "":
		return gpu, fmt.Errorf("no GPU is named; %s", remedy)
	case gpu.Name == "":
		return gpu, fmt.Errorf("%s is not emulated; %s", cpu, remedy)
	}
	for _, feature := range features {
		if !harmlessFeature.MatchString(feature) && !harmlessFeature.MatchString("+"+feature) {
			return gpu, fmt.Errorf("the feature %s is not emulated; leave it out of -mattr", feature)
		}
	}
	if features.Has("wavefrontsize64") {
		gpu.WaveSize = 64
	}
	return gpu, nil
}
