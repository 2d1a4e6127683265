package oracle

import (
	"slices"
	"strings"

	"github.com/irsift/irsift/compiler/ir"
	"github.com/irsift/irsift/oracle/internal/driver"
	"github.com/irsift/irsift/oracle/internal/platform"
)

// Capability is a set of things that a target can do. Callers ask for these, never for a kind of target.
type Capability uint32

// The capabilities.
const (
	// TakesOptions says that it is a command of one of LLVM's tools, which has releases and [Target.Args].
	TakesOptions Capability = 1 << iota
	// CompilesAlone says that it compiles a module without running it, so its failures need no inputs.
	CompilesAlone
	// CompilesAllIR says that it is meant to take the whole language, even what cannot be interpreted.
	CompilesAllIR
	// VerifiesOutput says that it fails by itself if what it writes is invalid.
	VerifiesOutput
	// ComparesResults says that its output is run. Otherwise only its failures count.
	ComparesResults
)

func capabilitiesOf(d driver.Driver, traits driver.Traits) (all Capability) {
	_, tunable := d.(driver.Tunable)
	for i, has := range [...]bool{tunable, traits.CompilesAlone, traits.CompilesAllIR, traits.Verifies, traits.NotRun == ""} {
		if has {
			all |= 1 << i
		}
	}
	return all
}

// Supports reports whether the target has all of some capabilities.
func (t *Target) Supports(c Capability) bool { return capabilitiesOf(t.driver, t.traits)&c == c }

// Supports is like [Target.Supports] for a target that is only named. It runs nothing, so
// the tool need not be installed. What is no target supports nothing.
func Supports(spec string, c Capability) bool {
	d, err := driver.New(strings.TrimPrefix(spec, mixPrefix), driver.Config{})
	return err == nil && capabilitiesOf(d, d.Traits())&c == c
}

// Compares reports whether the target's output is executed, or only its failures count.
func (t *Target) Compares() bool { return t.Supports(ComparesResults) }

// Batches reports whether [Target.JudgeAll] is faster than judging one by one.
func (t *Target) Batches() bool { return t.traits.Batches }

// InProcess reports whether the compiler runs in this process. One run then costs less
// than a millisecond, where to start a tool costs tens.
func (t *Target) InProcess() bool {
	_, outside := t.driver.(driver.Process)
	return !outside
}

// Caveat says why the target tests less than its user may think, or is empty.
func (t *Target) Caveat() string {
	switch {
	case t.traits.NotRun != "":
		return compiledOnly + t.traits.NotRun
	case t.mixed: // which fills in what its options lack
		return ""
	}
	return t.traits.Warning
}

// Profile says how programs for a target must be written.
type Profile struct {
	Dialect ir.Dialect
	Triple  string
	Layout  *ir.Layout // nil to state none
	// GPU, if not zero, is the generation of AMDGPU to write kernels for, shaders or both.
	GPU              int
	Kernels, Shaders bool
	// Compute asks for DirectX compute shaders, and HLSL for only what that language can say.
	Compute, HLSL bool
	// Arch is a backend's architecture, as a triple starts. It is empty for a target that gives IR.
	Arch string
	// Basic says that the target has only the common intrinsics, and Scalable that it has such vectors.
	Basic, Scalable bool
	// Hosted says that it has a C library and atomics of every width. BFloat and X87 say
	// that it computes in bfloat and in x86_fp80.
	Hosted, BFloat, X87 bool
	// CPU says that it is the backend of one whose code can be run, and VAArg that it can lower that instruction.
	CPU, VAArg bool
	// Dot says that its GPU has dot products.
	Dot bool
}

// Profile returns how programs for the target must be written.
func (t *Target) Profile() Profile { return Profile(t.traits.Profile) }

// BackendOf returns the backend that a target's text names, such as "x86" or "amdgcn", or "". It runs nothing.
func BackendOf(spec string) string {
	if backend, isEmbedded := strings.CutPrefix(spec, "embedded:"); isEmbedded {
		backend, _, _ = strings.Cut(backend, ":")
		return map[string]string{"amdgpu": platform.AMDGCN, "dxil": platform.DXIL}[backend]
	}
	args, _ := SplitCommand(strings.TrimPrefix(spec, mixPrefix)) // nil for what is no command
	if len(args) == 0 || driver.ToolOf(args[0]) != "llc" {
		return ""
	}
	return platform.ParseOptions(args[1:]).Machine("").Arch.Backend
}

// Backends lists those that irsift knows.
func Backends() (names []string) {
	for _, arch := range platform.Archs {
		names = append(names, arch.Backend)
	}
	slices.Sort(names)
	return slices.Compact(names)
}
