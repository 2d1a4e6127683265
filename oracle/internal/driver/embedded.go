package driver

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"runtime/debug"
	"strings"

	"github.com/irsift/irsift/compiler"
	"github.com/irsift/irsift/compiler/ir"
	"github.com/irsift/irsift/compiler/ir/text"
	"github.com/irsift/irsift/oracle/internal/crash"
	"github.com/irsift/irsift/oracle/internal/dxil"
	"github.com/irsift/irsift/oracle/internal/gcn"
	"github.com/irsift/irsift/oracle/internal/platform"
)

const (
	// embeddedTool is in the signatures of all embedded targets, as they share their passes.
	embeddedTool = "embedded"
	noPasses     = "none"
)

// embedded is irsift's own compiler, which runs in this process.
type embedded struct {
	spec     string
	base     string // the spec without its passes
	faults   []string
	compiler *compiler.Compiler
	// expected is what is known of its output before there is any.
	expected Output
}

// newEmbedded reads "embedded:opt" or "embedded:BACKEND", with an optional ":PASSES".
func newEmbedded(spec string, config Config) (_ Driver, err error) {
	e := &embedded{spec: spec, faults: config.Faults}
	options, passes := compiler.Options{Faults: config.Faults}, ""
	for _, backend := range append([]string{""}, compiler.Backends()...) { // a longer name comes later
		base := embeddedTool + ":" + cmp.Or(backend, "opt")
		if after, ok := strings.CutPrefix(spec+":", base+":"); ok {
			e.base, options.Backend, passes = base, backend, strings.TrimSuffix(after, ":")
		}
	}
	switch {
	case e.base == "" || strings.HasPrefix(passes, "gfx"):
		return nil, fmt.Errorf("there is no target %q; the embedded ones are %s:opt, %[2]s:%s", spec, embeddedTool,
			strings.Join(compiler.Backends(), ", "+embeddedTool+":"))
	case passes == noPasses:
		options.Passes = []string{}
	case passes != "":
		options.Passes = strings.Split(passes, ",")
	}
	e.expected, err = embeddedOutput(options.Backend)
	if err != nil {
		return nil, err
	}
	e.compiler, err = compiler.New(options)
	return e, err
}

func embeddedOutput(backend string) (Output, error) {
	profileFor := func(arch string) Profile {
		return Profile{Dialect: ir.NewestDialect, Arch: arch, Layout: platform.LookupArch(arch).Layout, Basic: true}
	}
	switch name, cpu, _ := strings.Cut(backend, ":"); name {
	case "amdgpu":
		gpu, err := platform.LookupGPU(cmp.Or(cpu, "gfx900"), nil)
		if err != nil || gpu.Is(platform.Dot) { // which all later ones have
			err = fmt.Errorf("the embedded backend has no GPU %q; give gfx803, gfx810, gfx900 or gfx1010", cpu)
		}
		o := Output{Code: GCN, Profile: profileFor(platform.AMDGCN), GPU: GPUCode{Emulation: platform.Emulation{GPU: gpu, Kernels: true, Shaders: true}}}
		o.Profile.GPU, o.Profile.Kernels, o.Profile.Shaders = gpu.Generation, true, true
		return o, err
	case "dxil":
		o := Output{Code: Shader, Profile: profileFor(platform.DXIL)}
		o.Profile.Compute = true
		return o, nil
	}
	o := Output{Code: IR, Profile: irProfile}
	o.Profile.Layout = platform.UsualLayout
	return o, nil
}

func (e *embedded) String() string              { return e.spec }
func (e *embedded) Probe(context.Context) error { return nil }
func (e *embedded) Passes() []string            { return e.compiler.Passes() }

func (e *embedded) Traits() Traits {
	return Traits{Tool: embeddedTool, Profile: e.expected.Profile, Faults: e.faults, CompilesAlone: true, Verifies: true}
}

func (e *embedded) Version(context.Context) string {
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return ""
	}
	return strings.TrimSpace("irsift " + info.Main.Version)
}

func (e *embedded) WithPasses(passes []string) (Driver, error) {
	return newEmbedded(e.base+":"+cmp.Or(strings.Join(passes, ","), noPasses), Config{Faults: e.faults})
}

func (e *embedded) Like(spec string) Driver {
	other, err := newEmbedded(spec, Config{Faults: e.faults})
	if err != nil {
		return nil
	}
	return other
}

func (e *embedded) Stages(context.Context, Job) Stages {
	stages := Stages{UpTo: func(n int) Driver {
		shorter := *e
		shorter.compiler = e.compiler.Until(n)
		return &shorter
	}}
	for _, name := range e.compiler.Stages() {
		stages.Passes = append(stages.Passes, Stage{Name: name})
	}
	return stages
}

var (
	failureKinds = map[compiler.FailureKind]crash.Kind{compiler.Crashed: crash.Crashed, compiler.Hung: crash.Hung, compiler.Invalid: crash.Invalid}
	digits       = regexp.MustCompile(`\d+`)
)

func (e *embedded) Compile(_ context.Context, job Job) (*Output, error) {
	if job.Recording != nil {
		e.record(job)
	}
	compiled, err := e.compiler.Compile(job.Module)
	if f, failed := errors.AsType[*compiler.Failure](err); failed {
		if f.Kind == compiler.Unsupported {
			return nil, errors.New(f.Message)
		}
		key := cmp.Or(f.Rule, digits.ReplaceAllString(f.Message, "N"))
		return nil, &Failure{Failure: crash.Failure{Kind: failureKinds[f.Kind], Pass: f.Pass, Message: f.Message, Key: key}}
	}
	o := e.expected
	o.Module, o.Assembly = compiled.Module, compiled.Assembly
	switch {
	case o.Module == nil:
		o.Suspect = func(function, rule string) string { return machineSuspect(compiled.Suspect(function), rule) }
	case o.Code == GCN: // it was stopped before its machine stages
		o.Code = IR
	case o.Code == Shader && o.Module.Header().Triple == dxil.Triple: // which is validated as a reader would see it
		var source text.Source
		o.Module, source, err = readIR(embeddedTool, text.Append(nil, o.Module))
		o.DXIL, o.Suspect = &source, dxilSuspect
	}
	return &o, err
}

// machineSuspect knows that some faults of a GPU's code can come from only one stage.
func machineSuspect(likeliest, rule string) string {
	switch {
	case rule == gcn.MissingWait:
		return "waitcnt"
	case rule == gcn.Undeclared:
		return "allocate"
	case rule == gcn.UndefinedRead && likeliest == "allocate": // a reload defines its register, but needs the address of scratch
		return "frame"
	}
	return likeliest
}

// stagesByRule names the stage that should have seen to a rule of DXIL, by how its code starts.
var stagesByRule = map[string]string{
	"META.": "metadata", "SM.": "operations", "DECL.": "operations", "TYPES.INTWIDTH": "integers", "INSTR.INBOUNDS": "flatten",
	"INSTR.WRITEMASK": "operations", "INSTR.UNDEFINEDVALUE": "operations", "INSTR.COORDINATE": "operations", "INSTR.O": "operations",
}

func dxilSuspect(_, rule string) string {
	for start, stage := range stagesByRule {
		if strings.HasPrefix(rule, start) {
			return stage
		}
	}
	return "legalise"
}
