package platform

import (
	"fmt"
	"slices"
	"strings"
)

// GPU is an AMD GPU whose code the emulator runs.
type GPU struct {
	Name        string
	Generation  int
	WaveSize    int
	UnpackedD16 bool // a 16-bit format load fills one register for each component
}

// The triples for which llc writes kernels, and shaders, that the emulator can start.
const (
	KernelTriple = "amdgcn-amd-amdhsa"
	ShaderTriple = "amdgcn--"
)

// GPUs lists the GPUs, each with the triples under which it is a default target.
var GPUs = []struct {
	GPU
	Triples []string
}{
	{GPU{"gfx900", 9, 64, false}, []string{KernelTriple, ShaderTriple}},
	{GPU{"gfx803", 8, 64, true}, []string{KernelTriple}},
	{GPU{"gfx810", 8, 64, false}, nil},
	{GPU{"gfx1010", 10, 32, false}, []string{KernelTriple}},
}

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
		// Any other feature may change the ABI.
		if name := strings.TrimLeft(feature, "+-"); name != "wavefrontsize32" && name != "wavefrontsize64" {
			return gpu, fmt.Errorf("the feature %s is not emulated; leave it out of -mattr", feature)
		}
	}
	if features.Has("wavefrontsize64") {
		gpu.WaveSize = 64
	}
	return gpu, nil
}
