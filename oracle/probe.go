package oracle

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/irsift/irsift/compiler/ir"
	"github.com/irsift/irsift/compiler/ir/text"
)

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
}

// Profile returns how programs for the target must be written.
func (t *Target) Profile() Profile { return t.profile }

// Without a triple, opt's vectorisers and other passes that ask for costs stay idle.
const (
	usualTriple = "x86_64-unknown-linux-gnu"
	usualLayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
	trivial     = "define void @f() {\n  ret void\n}\n"

	trivialShader = `define void @f() "hlsl.numthreads"="1,1,1" "hlsl.shader"="compute" {` + "\n  ret void\n}\n"
)

var dxilLayout, _ = ir.ParseLayout("e-m:e-p:32:32-i1:32-i8:8-i16:16-i32:32-i64:64-f16:16-f32:32-f64:64-n8:16:32:64")

var version = regexp.MustCompile(`LLVM version (\d+)`)

func (t *Target) probe(ctx context.Context) (err error) {
	t.profile.Dialect = ir.NewestDialect
	if t.gpu != nil {
		t.profile.GPU, t.profile.Kernels, t.profile.Shaders = t.gpu.arch.Generation, t.gpu.kernels, t.gpu.shaders
		t.profile.Layout = gpuLayout
	}
	if t.profile.Compute {
		t.profile.Layout = dxilLayout
	}
	switch t.tool {
	case embeddedTool:
		if t.gpu != nil {
			t.profile.Arch, t.profile.Basic = "amdgcn", true
		} else if t.profile.Compute {
			t.profile.Arch, t.profile.Basic = "dxil", true
		}
		if t.profile.Layout == nil {
			t.profile.Layout, err = ir.ParseLayout(usualLayout)
		}
		return err
	case "filter":
		return t.probeFilter(ctx)
	}
	about, err := Command{Args: []string{t.args[0], "--version"}}.Output(ctx, nil)
	if err != nil {
		return err
	}
	if m := version.FindSubmatch(about); m != nil {
		release, _ := strconv.Atoi(string(m[1]))
		t.profile.Dialect = min(ir.Dialect(release), ir.NewestDialect)
	}
	t.setArgs(t.args)
	if t.tool == "opt" {
		t.profile.Scalable = scalableOption.MatchString(t.spec) // cost models refuse them elsewhere
		return t.probeOpt(ctx)
	}
	t.profile.Arch, t.profile.Scalable = archOf(strings.Join(t.args[1:], " "), string(about))
	if t.tool == "lli" {
		return t.probeHost(ctx)
	}
	if slices.ContainsFunc(t.args, func(arg string) bool { return strings.Contains(arg, "amdgcn") }) {
		t.profile.Layout = gpuLayout
	}
	_, err = t.command.Output(ctx, []byte(t.sample()))
	return err
}

var (
	archOption  = regexp.MustCompile(`-march[= ](\S+)`)
	archTriple  = regexp.MustCompile(`-mtriple[= ]([^- ]+)`)
	archDefault = regexp.MustCompile(`Default target: ([^- ]+)`)
	archAliases = strings.NewReplacer("x86-64", "x86_64", "arm64", "aarch64", "ppc64", "powerpc64", "systemz", "s390x")

	scalableOption = regexp.MustCompile(`-mattr[= ](\S*,)?\+(sve2?|v)(,| |$)`)
)

// archOf reads a backend's architecture off its options, or else off its --version.
func archOf(options, about string) (arch string, scalable bool) {
	for _, m := range [][]string{archOption.FindStringSubmatch(options), archTriple.FindStringSubmatch(options), archDefault.FindStringSubmatch(about)} {
		if m != nil {
			return archAliases.Replace(m[1]), scalableOption.MatchString(options)
		}
	}
	return "unknown", false
}

// sample returns the least that the target takes.
func (t *Target) sample() string {
	switch {
	case t.profile.Compute:
		return trivialShader
	case t.tool == "lli":
		return "define i32 @main() {\n  ret i32 0\n}\n"
	}
	return trivial
}

// probeOpt asks which triple and layout the options lead to.
func (t *Target) probeOpt(ctx context.Context) error {
	output, err := t.command.Output(ctx, fmt.Appendf(nil, "target triple = %q\n%s", usualTriple, trivial))
	if err != nil { // the build may lack that target
		if output, err = t.command.Output(ctx, []byte(trivial)); err != nil {
			return err
		}
	}
	m, err := text.Source{Name: "the output of " + t.spec, Text: string(output)}.Parse()
	if err != nil {
		return err
	}
	t.profile.Triple, t.profile.Layout = m.Header().Triple, m.Header().Layout
	if t.profile.Layout == nil && t.profile.Triple == usualTriple {
		t.profile.Layout, err = ir.ParseLayout(usualLayout)
	}
	return err
}

// samples are programs that no earlier dialect reads, the newest first.
var samples = []struct {
	dialect ir.Dialect
	body    string
}{
	{22, "%p = alloca i8\n%r = ptrtoaddr ptr %p to i64"},
	{20, "%r = icmp samesign ult i8 %x, 1"},
	{19, "%r = trunc nuw i8 %x to i1"},
	{18, "%r = or disjoint i8 %x, 1"},
	{15, "%p = alloca i8\nstore i8 %x, ptr %p"},
	{ir.OldestDialect, ""},
}

func (t *Target) probeFilter(ctx context.Context) (err error) {
	for _, sample := range samples {
		var output []byte
		output, err = t.command.Output(ctx, fmt.Appendf(nil, "define void @f(i8 %%x) {\n%s\nret void\n}\n", sample.body))
		if err != nil {
			continue
		}
		m, v := t.readOutput(output)
		if m != nil && m.Func("f") != nil {
			t.profile.Dialect = sample.dialect
			t.profile.Layout, err = ir.ParseLayout(usualLayout)
			return err
		}
		err = fmt.Errorf("%s must read IR on stdin and write its functions as IR text on stdout. %s", t.spec, v.Title)
	}
	return err
}
