package platform

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/irsift/irsift/compiler/ir"
)

// Features are the items of -mattr or "target-features", such as "+sve" and "-xnack".
type Features []string

// ParseFeatures splits a list at its commas.
func ParseFeatures(list string) Features {
	return strings.FieldsFunc(list, func(r rune) bool { return r == ',' })
}

// Has reports whether the last mention of a feature switches it on.
func (f Features) Has(name string) bool {
	for _, feature := range slices.Backward(f) {
		if strings.TrimLeft(feature, "+-") == name {
			return feature[0] != '-'
		}
	}
	return false
}

// Machine is what a backend compiles for.
type Machine struct {
	Arch     Arch
	Triple   string
	CPU      string
	Features Features
	// ABI is empty unless a module names it, and no option does.
	ABI string
	// RegParm says that a module passes the arguments of i686's routines in registers.
	RegParm bool
}

// With adds what a front end has written into a module: its ABI, and the processor of its first function.
func (m Machine) With(module *ir.Module, options Options) Machine {
	for _, node := range module.Nodes() {
		switch fields := node.Fields(); {
		case len(fields) != 3:
		case fields[1].Text() == "target-abi" && !options.Has("target-abi"):
			m.ABI = fields[2].Text()
		case fields[1].Text() == "NumRegisterParameters" && fields[2].Const() != nil:
			m.RegParm = !fields[2].Const().IsZero()
		}
	}
	if i := slices.IndexFunc(module.Funcs(), func(f *ir.Func) bool { return !f.IsDecl() }); i >= 0 {
		attrs := module.Funcs()[i].CallAttrs().Func
		cpu, _ := attrs.Pair("target-cpu")
		features, _ := attrs.Pair("target-features")
		m.CPU, m.Features = cmp.Or(cpu.Value, m.CPU), append(ParseFeatures(features.Value), m.Features...)
	}
	return m
}

// Machine returns what the options make of a triple, which is that of the module or
// else the tool's default. As in llc, -mtriple replaces it, and -march its architecture.
func (o Options) Machine(triple string) Machine {
	m := Machine{Triple: cmp.Or(o.Value("mtriple"), triple), CPU: o.Value("mcpu")}
	m.Arch = ArchOf(m.Triple)
	if name := o.Value("march"); name != "" {
		m.Arch = LookupArch(name)
	}
	for _, option := range o {
		if option.Name == "mattr" { // which adds up, where other options keep their last value
			m.Features = append(m.Features, ParseFeatures(option.Value)...)
		}
	}
	return m
}

// HasScalableVectors reports whether the features bring them.
func (m Machine) HasScalableVectors() bool {
	return slices.ContainsFunc(m.Arch.Scalable, m.Features.Has)
}

// mentions reports whether the triple has a vendor, system or environment. LLVM takes
// those in any order, and some with a version behind.
func (m Machine) mentions(part string) bool {
	parts := strings.Split(m.Triple, "-")[1:]
	return slices.ContainsFunc(parts, func(p string) bool { return strings.HasPrefix(p, part) })
}

// IsCompute reports whether the machine runs DirectX compute shaders.
func (m Machine) IsCompute() bool { return m.Arch.Backend == DXIL && m.mentions("compute") }

// Emulation says how the emulator runs a machine's code.
type Emulation struct {
	GPU GPU
	// Kernels and Shaders say which entry points it can start.
	Kernels, Shaders bool
}

// Emulation returns an error that says why a machine's code is not run, and what would make it.
func (m Machine) Emulation() (Emulation, error) {
	switch m.Arch.Backend {
	case AMDGCN:
	case DXIL:
		return Emulation{}, errors.New("only compute shaders are run; give a triple that ends in -compute")
	default:
		return Emulation{}, fmt.Errorf("code for %s is not run, as there is no emulator for it here", m.Arch.Name)
	}
	for _, system := range []string{"amdpal", "mesa3d"} {
		if m.mentions(system) {
			return Emulation{}, fmt.Errorf("the ABI of %s is not emulated; give -mtriple=%s for kernels, or %s for shaders", system, KernelTriple, ShaderTriple)
		}
	}
	gpu, err := LookupGPU(m.CPU, m.Features)
	hsa := m.mentions("amdhsa")
	if err == nil && !hsa && !gpu.StartsShaders() {
		err = fmt.Errorf("only the kernels of %s are emulated; give -mtriple=%s", gpu.Name, KernelTriple)
	}
	return Emulation{GPU: gpu, Kernels: hsa, Shaders: !hsa}, err
}
