package driver

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"

	"github.com/irsift/irsift/compiler/ir"
	"github.com/irsift/irsift/compiler/ir/text"
	"github.com/irsift/irsift/oracle/internal/crash"
	"github.com/irsift/irsift/oracle/internal/dxil"
	"github.com/irsift/irsift/oracle/internal/platform"
)

// llc compiles IR to assembly, or to DXIL.
type llc struct{ tool }

func newLLC(t tool) Tunable {
	if !t.options.Has("verify-machineinstrs") {
		t.command = t.command.plus("-verify-machineinstrs")
	}
	if abi := t.options.Machine(t.triple).Arch.Guest.Linkable; abi != "" && !t.options.Has("target-abi") {
		t.command = t.command.plus("-target-abi=" + abi)
	}
	return &llc{t}
}

// exactFrom has the releases from which the lowering of these for a GPU is exact.
var exactFrom = map[string]ir.Dialect{"sqrt": 18, "frem": 22}

// expected returns all that is known of the output for a machine before there is any.
func (l *llc) expected(m platform.Machine) *Output {
	o := &Output{Profile: l.backendProfile(m)}
	emulation, err := m.Emulation()
	switch stops := l.options.With(platform.Stop); {
	case len(stops) > 0:
		o.NotRun = fmt.Sprintf("llc stops before it writes code; leave out -%s", stops[0].Name)
	case m.IsCompute():
		o.Code, o.Profile.Compute, o.Profile.HLSL, o.Profile.Triple = Shader, true, true, m.Triple
	case l.options.RelaxesFloats() != "":
		o.NotRun = "llc may compute other floats than the IR says; leave out " + l.options.RelaxesFloats()
	case m.Arch.Guest.IsRun():
		l.expectObject(o, m)
	case err != nil:
		o.NotRun = err.Error()
	default:
		o.Code, o.GPU = GCN, GPUCode{Emulation: emulation, Retargets: true, ReadsUndef: true, Leans: true}
		o.Profile.GPU, o.Profile.Kernels, o.Profile.Shaders = emulation.GPU.Generation, emulation.Kernels, emulation.Shaders
		o.Profile.Dot = emulation.GPU.Is(platform.Dot)
		for operation, release := range exactFrom {
			if l.dialect < release {
				o.GPU.Inexact = append(o.GPU.Inexact, operation)
			}
		}
	}
	return o
}

func (l *llc) Traits() Traits {
	o := l.expected(l.options.Machine(l.triple))
	// A module of DXIL holds one shader, and only what HLSL can say.
	general := o.Code != Shader
	return Traits{
		Tool: l.name, Profile: o.Profile, NotRun: o.NotRun, Batches: general, CompilesAlone: true, CompilesAllIR: general,
		Verifies: true, GlobalISel: l.options.IsOn("global-isel"), CPU: o.CPU.Backend, Backend: o.CPU.Backend,
	}
}

const trivialShader = `define void @f() "hlsl.numthreads"="1,1,1" "hlsl.shader"="compute" {` + "\n  ret void\n}\n"

func (l *llc) Probe(ctx context.Context) (err error) {
	if err := l.askVersion(ctx); err != nil {
		return err
	}
	module := trivial
	if l.Traits().Profile.Compute {
		module = trivialShader
	}
	if l.baseline, _, err = newBaseline(ctx, l.command, module); err != nil {
		// A backend may have a bug that even this shows, and it is then still one to test.
		var emptyErr error
		if l.baseline, _, emptyErr = newBaseline(ctx, l.command, "declare void @f()\n"); emptyErr != nil || !strings.Contains(err.Error(), "Machine code for function") {
			return err
		}
	}
	l.machines = new(machines)
	l.tryMachine(ctx)
	return ctx.Err()
}

// Accepts also finds out whether the code runs, which the traits then say.
func (l *llc) Accepts(ctx context.Context) bool {
	if !l.tool.Accepts(ctx) {
		return false
	}
	l.tryMachine(ctx)
	return true
}

// diagnostic matches an error that llc reports and goes on from, in no fit state.
var diagnostic = regexp.MustCompile(`(?m)^(\S+: )?error: (?:\S+:\d+:\d+: )?(?:in function .*?\): )?(.*)`)

// run is like compile, and also reads llc's own way of refusing.
func (l *llc) run(ctx context.Context, command Command, machine platform.Machine, module []byte) ([]byte, error) {
	exit, err := compile(ctx, l.name, command, module)
	if f, failed := errors.AsType[*Failure](err); failed {
		f.Backend = machine.Arch.Backend
		if m := diagnostic.FindSubmatch(exit.Stderr); m != nil && f.Kind != crash.Hung {
			f.Kind, f.Pass, f.Message = crash.Declined, "", "error: "+string(m[2])
		}
	}
	return exit.Stdout, err
}

func (l *llc) Compile(ctx context.Context, job Job) (*Output, error) {
	machine := l.options.Machine(cmp.Or(job.Module.Header().Triple, l.triple))
	if machine.Arch.Guest.IsRun() || machine.Arch.Name == platform.AMDGCN && machine.CPU == "" {
		machine = machine.With(job.Module, l.options)
	}
	o := l.expected(machine)
	if o.Code == Object {
		l.addBuilds(o, machine, job)
		if job.ForRun && l.machines.runs(l.machineKey(machine)) {
			return o, nil
		}
	}
	stdout, err := l.run(ctx, l.commandFor(job), machine, text.Append(nil, job.Module))
	if err != nil {
		return nil, err
	}
	if o.Code == Shader {
		return o, l.readShader(o, stdout)
	}
	o.Assembly = string(stdout)
	if !hasCodeFor(o.Assembly, job.Module) {
		return nil, fmt.Errorf("%s wrote no code", l.name)
	}
	return o, nil
}

// readShader takes for DXIL only what claims to be. What llc prints does not: it has the
// front end's triple and opaque pointers, which only its bitcode writer mends.
func (l *llc) readShader(o *Output, stdout []byte) error {
	m, source, err := readIR(l.name, stdout)
	if err != nil {
		return err
	}
	o.Module = m
	if m.Header().Triple != dxil.Triple || !m.Header().TypedPointers {
		return verifyIR(m, source)
	}
	o.DXIL = &source
	return nil
}

// plainName matches the names that every assembler prints as they are.
var plainName = regexp.MustCompile(`^[A-Za-z_][\w.]*$`)

// hasCodeFor reports whether assembly names one of the functions that a module must export.
func hasCodeFor(assembly string, m *ir.Module) bool {
	expected := false
	for _, f := range m.Funcs() {
		if f.IsDecl() || f.Linkage() != "external" || !plainName.MatchString(f.Name()) {
			continue
		}
		if strings.Contains(assembly, f.Name()) {
			return true
		}
		expected = true
	}
	return !expected && assembly != "" || m.NumInstrs() == 0
}

// Stages listens while a CPU's case is judged, as its thunks are compiled with it and shift the passes' numbers.
func (l *llc) Stages(ctx context.Context, job Job) Stages {
	stages := l.optionalStages(ctx, job)
	if listener, _ := l.plus(noLimit).(*llc); job.Judge != nil && l.expected(l.options.Machine(cmp.Or(job.Module.Header().Triple, l.triple))).Code == Object {
		listener.command.heard = func(stderr []byte) {
			if passes := stagesIn(stderr); passes != nil {
				stages.Passes = passes
			}
		}
		job.Judge(listener)
	}
	return stages
}

func (l *llc) RandomOptions(_ context.Context, random *rand.Rand) []string {
	// One batch in four tries GlobalISel, which leaves to the other selector what it says that it cannot do.
	const selectors = "|||-global-isel -global-isel-abort=0"
	arch := l.options.Machine(l.triple).Arch
	words := append(l.randomProcessor(random, arch.Processors), l.randomLevel(random)...)
	if arch.GlobalISel && !l.options.Has("global-isel") {
		words = append(words, chooseWords(random, selectors)...)
	}
	return words
}
