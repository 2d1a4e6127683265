package oracle

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/irsift/irsift/compiler"
	"github.com/irsift/irsift/compiler/ir"
	"github.com/irsift/irsift/compiler/ir/text"
	"github.com/irsift/irsift/oracle/internal/dxil"
	"github.com/irsift/irsift/oracle/internal/gcn"
)

const (
	// embeddedTool is in the signatures of all embedded targets, as they share their passes.
	embeddedTool = "embedded"
	embeddedOpt  = embeddedTool + ":opt"
	noPasses     = "none"
)

// configureEmbedded reads "embedded:opt" or "embedded:BACKEND", with an optional ":PASSES".
func (t *Target) configureEmbedded() (err error) {
	options, rest := compiler.Options{Faults: t.options.Faults}, ""
	t.tool, t.base, t.gpu = embeddedTool, "", nil
	for _, backend := range append([]string{""}, compiler.Backends()...) { // a longer name comes later
		base := embeddedTool + ":" + cmp.Or(backend, "opt")
		if after, ok := strings.CutPrefix(t.spec+":", base+":"); ok {
			t.base, options.Backend, rest = base, backend, strings.TrimSuffix(after, ":")
		}
	}
	switch {
	case t.base == "" || strings.HasPrefix(rest, "gfx"):
		return fmt.Errorf("there is no target %q; the embedded ones are %s, %s:%s", t.spec, embeddedOpt, embeddedTool,
			strings.Join(compiler.Backends(), ", "+embeddedTool+":"))
	case rest == noPasses:
		options.Passes = []string{}
	case rest != "":
		options.Passes = strings.Split(rest, ",")
	}
	if name, cpu, _ := strings.Cut(options.Backend, ":"); name == "amdgpu" {
		arch, _ := gcn.Lookup(cmp.Or(cpu, "gfx900"), "")
		t.gpu = &gpu{arch: arch, tool: embeddedTool, kernels: true, shaders: true}
	}
	t.profile.Compute = options.Backend == "dxil"
	t.embedded, err = compiler.New(options)
	return err
}

// Passes returns the optimiser's pipeline of an embedded target, and otherwise nil.
func (t *Target) Passes() []string {
	if t.embedded == nil {
		return nil
	}
	return t.embedded.Passes()
}

// WithPasses returns an embedded target with some of its [Target.Passes].
func (t *Target) WithPasses(passes []string) (*Target, error) {
	variant := *t
	return &variant, variant.configure(t.base + ":" + cmp.Or(strings.Join(passes, ","), noPasses))
}

// embeddedStages is [Target.stages] for an embedded target.
func (t *Target) embeddedStages() ([]string, func(n int) *Target) {
	return t.embedded.Stages(), func(n int) *Target {
		variant := *t
		variant.embedded = t.embedded.Until(n)
		return &variant
	}
}

var (
	failureKinds = map[compiler.FailureKind]Kind{compiler.Crashed: Crash, compiler.Hung: Hang, compiler.Invalid: Invalid}
	digits       = regexp.MustCompile(`\d+`)
)

func (t *Target) compileEmbedded(m *ir.Module) (output, Verdict) {
	compiled, err := t.embedded.Compile(m)
	failure, failed := errors.AsType[*compiler.Failure](err)
	switch {
	case failed && failure.Kind == compiler.Unsupported:
		return output{}, inconclusive(failure.Message)
	case failed:
		key := cmp.Or(failure.Rule, digits.ReplaceAllString(failure.Message, "N"))
		return output{}, finding(failureKinds[failure.Kind], t.tool, failure.Pass, failure.Message, key)
	case compiled.Module != nil && compiled.Module.Header().Triple == dxil.Triple && t.profile.Compute:
		return t.readDXIL(text.Append(nil, compiled.Module))
	}
	return output{module: compiled.Module, assembly: compiled.Assembly, suspect: compiled.Suspect}, Verdict{Kind: Pass}
}

// stagesAtFault names the one stage that some faults of the machine can come from.
var stagesAtFault = map[string]string{gcn.MissingWait: "waitcnt", gcn.Undeclared: "allocate"}

// nameSuspect adds the likeliest machine stage to a finding in assembly. It is a
// guess until the case is reduced, so the signature goes without it.
func (o output) nameSuspect(v Verdict) Verdict {
	if o.suspect != nil && v.IsFinding() && !slices.Contains([]Kind{Crash, Hang}, v.Kind) {
		words := strings.TrimPrefix(v.Title, embeddedTool+": ")
		v.Pass = cmp.Or(stagesAtFault[words], o.suspect(v.Function))
		if words == gcn.UndefinedRead && v.Pass == "allocate" { // a reload defines its register, but needs the address of scratch
			v.Pass = "frame"
		}
		v.Title = v.Pass + ": " + words
	}
	return v
}
