package runner

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/irsift/irsift/compiler/ir"
	"github.com/irsift/irsift/oracle/internal/driver"
	"github.com/irsift/irsift/oracle/internal/gcn"
	"github.com/irsift/irsift/oracle/internal/interp"
	"github.com/irsift/irsift/oracle/internal/platform"
)

// gpuLayout is what llc uses for amdgcn, whatever the module says.
var gpuLayout = platform.LookupArch(platform.AMDGCN).Layout

// emulator validates and runs the assembly of an AMD GPU.
type emulator struct {
	noLoading
	driver.GPUCode
	assembly *gcn.Module
	suspect  func(function, rule string) string
}

func newEmulator(o *driver.Output) Runner {
	r := &emulator{GPUCode: o.GPU, assembly: gcn.Parse(o.Assembly, o.GPU.GPU), suspect: o.Suspect}
	if r.suspect == nil {
		r.suspect = func(string, string) string { return "" }
	}
	return r
}

var shaderConventions = []string{"amdgpu_ps", "amdgpu_vs", "amdgpu_cs", "amdgpu_hs", "amdgpu_gs"}

// starts reports whether f is a kernel or shader that the emulator can start.
func (r *emulator) starts(f *ir.Func) bool {
	conv := f.CallAttrs().Conv
	return !f.IsDecl() && (r.Kernels && conv == "amdgpu_kernel" || r.Shaders && slices.Contains(shaderConventions, conv))
}

// fits reports whether a function is compiled for the target's own GPU.
func (r *emulator) fits(f *ir.Func) bool {
	cpu, hasCPU := f.CallAttrs().Func.Pair("target-cpu")
	features, _ := f.CallAttrs().Func.Pair("target-features")
	if !r.Retargets || !hasCPU && features.Value == "" {
		return true
	}
	gpu, err := platform.LookupGPU(cmp.Or(cpu.Value, r.GPU.Name), platform.ParseFeatures(features.Value))
	return err == nil && gpu == r.GPU
}

func (r *emulator) Validate(source *ir.Module) error {
	for _, f := range source.Funcs() {
		if !r.starts(f) || !r.fits(f) {
			continue
		}
		broken, err := r.assembly.Validate(r.emptyLaunch(f))
		if err != nil {
			return InternalError(err.Error())
		}
		// Where undef is read from any register, only a run can show that to read one is wrong.
		if broken == nil || broken.Rule == gcn.UndefinedRead && r.ReadsUndef {
			continue
		}
		failure := driver.Invalid(broken.Rule, broken.Rule, broken.What+", at: "+broken.Instruction+"\n"+r.listing(source))
		failure.Function, failure.Suspect = f.Name(), r.suspect(f.Name(), broken.Rule)
		return failure
	}
	return nil
}

func (r *emulator) listing(source *ir.Module) string {
	const longest = 16 << 10
	var all strings.Builder
	for _, f := range source.Funcs() {
		all.WriteString(r.assembly.Listing(f.Name()))
	}
	return "\n" + all.String()[:min(all.Len(), longest)]
}

// chosenItems are the sizes of the dispatches for a function that comes with no
// inputs. Some take two waves; in some, no work-items can race.
var chosenItems = []int{66, 1, 7, 1, 66, 1, 34, 1}

func (r *emulator) Compare(ctx context.Context, c *Case) Result {
	source := interp.Load(withLayout(c.Module, gpuLayout), interp.Every)
	trials := c.dispatches(source, r.starts, chosenItems)
	if len(trials) == 0 {
		return Result{NotRun: "there is no function that the emulator can start: an amdgpu_kernel needs -mtriple=" + platform.KernelTriple + ", and a shader -mtriple=" + platform.ShaderTriple}
	}
	inexact := r.inexactIn(c.Module)
	result := compare(ctx, c, trials, func(f *ir.Func, input interp.Input) observation {
		if inexact != "" {
			return cannotRun("unsupported: this release's " + inexact + " is not exact")
		}
		return r.observe(&gpuCall{emulator: r, program: source, f: f, input: input}, c.StepLimit(f))
	})
	if m := result.Mismatch; m != nil {
		m.Listing, m.Suspect = r.listing(c.Module), r.suspect(m.Func.Name(), m.Kind)
	}
	return result.orCompiledOnly(c)
}

func (r *emulator) inexactIn(m *ir.Module) string {
	if len(r.Inexact) == 0 {
		return ""
	}
	for _, f := range m.Funcs() {
		for v := range f.Instrs() {
			if name := cmp.Or(v.Intrinsic(), v.Op().String()); slices.Contains(r.Inexact, name) {
				return name
			}
		}
	}
	return ""
}

func (r *emulator) observe(call *gpuCall, stepLimit int64) observation {
	if err := call.prepare(); err != nil {
		return cannotRun(err.Error())
	}
	want := call.program.Run(call.f, call.input, interp.Options{Steps: stepLimit, WaveSize: r.GPU.WaveSize})
	defer want.Release()
	switch {
	case !want.Finished():
		return unfinished("the source", want)
	case want.Doubtful:
		return undetermined(doubtful)
	case want.UsedDynamicLDS():
		return cannotRun("the source: unsupported: LDS that the launch provides")
	}
	// One instruction of IR may take hundreds, and a wide division thousands. More room would
	// be spent in full on each candidate of a reduction that is miscompiled into an endless loop.
	call.launch.Steps, call.launch.Approximated = 200*int(want.Steps)+300_000, new(bool)
	seen := r.run(call, want)
	for _, lean := range []int{1, -1} {
		if seen.mismatch != nil || seen.reason.Inputs > 0 || !*call.launch.Approximated || !r.Leans {
			break
		}
		for i, b := range call.input.Buffers {
			copy(call.launch.Buffers[i].Data, b.Data)
		}
		call.launch.Lean = lean
		if seen = r.run(call, want); seen.mismatch != nil {
			seen.mismatch.Caveat = "it shows only if v_rcp_f32, v_rsq_f32 or v_sqrt_f32 gives the farther neighbour of its exact result, as the manual allows"
		}
	}
	return seen
}

// run compares one run of the emulator with the source's.
func (r *emulator) run(call *gpuCall, want *interp.Outcome) observation {
	results, err := r.assembly.Run(call.launch)
	if fault, ok := errors.AsType[*gcn.Fault](err); ok {
		return differs(&interp.Difference{Kind: fault.Kind, Where: fault.Instruction, Want: "no fault", Got: fault.What}, want)
	}
	if ours, ok := errors.AsType[gcn.InternalError](err); ok {
		seen := cannotRun(interp.InternalError + ": " + ours.Error())
		seen.panic = seen.reason.Text
		return seen
	}
	if err != nil {
		return cannotRun("the output: " + err.Error())
	}
	if d := call.compare(want, results); d != nil {
		return differs(d, want)
	}
	return observation{yield: want.Yield(call.input, call.view(want))}
}
