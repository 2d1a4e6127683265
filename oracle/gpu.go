package oracle

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/irsift/irsift/compiler/ir"
	"github.com/irsift/irsift/oracle/internal/gcn"
	"github.com/irsift/irsift/oracle/internal/interp"
)

// gpuLayout is what llc uses for amdgcn, whatever the module says.
var gpuLayout, _ = ir.ParseLayout("e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-i64:64-" +
	"v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1")

// gpu judges assembly by validating and running it.
type gpu struct {
	arch    gcn.Arch
	tool    string
	dialect ir.Dialect // of an llc
	// llc writes kernels that can be run for amdhsa, and shaders for a triple with no OS.
	kernels, shaders bool
}

func llcOptions(args []string) map[string]string {
	options := map[string]string{}
	for i, arg := range args {
		name, value, joined := strings.Cut(strings.TrimLeft(arg, "-"), "=")
		if !joined && i+1 < len(args) {
			value = args[i+1]
		}
		options[name] = value
	}
	return options
}

func stopsEarly(args []string) bool {
	return slices.ContainsFunc(args, func(arg string) bool { return strings.Contains(arg, "-stop-") || strings.Contains(arg, "-run-pass") })
}

// gpuOf returns nil unless llc's options name a GPU and an ABI that the emulator knows.
func gpuOf(args []string, dialect ir.Dialect) *gpu {
	options := llcOptions(args)
	triple := append(strings.Split(options["mtriple"], "-"), "", "")
	arch, known := gcn.Lookup(options["mcpu"], options["mattr"])
	if !known || stopsEarly(args) || triple[0] != "amdgcn" || !slices.Contains([]string{"", "unknown", "amdhsa"}, triple[2]) {
		return nil
	}
	return &gpu{arch: arch, tool: "llc", dialect: dialect, kernels: triple[2] == "amdhsa", shaders: triple[2] != "amdhsa"}
}

var shaderConventions = []string{"amdgpu_ps", "amdgpu_vs", "amdgpu_cs", "amdgpu_hs", "amdgpu_gs"}

// starts reports whether f is a kernel or shader that the emulator can start.
func (g *gpu) starts(f *ir.Func) bool {
	conv := f.CallAttrs().Conv
	return !f.IsDecl() && (g.kernels && conv == "amdgpu_kernel" || g.shaders && slices.Contains(shaderConventions, conv))
}

// validate checks the assembly of each kernel and shader without running it.
func (g *gpu) validate(m *ir.Module, assembly *gcn.Module) Verdict {
	for _, f := range m.Funcs() {
		if !g.starts(f) || !g.fits(f) {
			continue
		}
		// llc reads undefined registers for undef, so only a run can show that it is wrong to.
		if broken := assembly.Validate(g.emptyLaunch(f)); broken != nil && (g.tool == embeddedTool || broken.Rule != gcn.UndefinedRead) {
			v := finding(Invalid, g.tool, "", broken.Rule, broken.Rule)
			v.Function, v.Detail = f.Name(), plainText(broken.What+", at: "+broken.Instruction+"\n")+listing(m, assembly)
			return v
		}
	}
	return Verdict{Kind: Pass}
}

// fits reports whether a function is compiled for the target's own GPU.
func (g *gpu) fits(f *ir.Func) bool {
	cpu, hasCPU := f.CallAttrs().Func.Pair("target-cpu")
	features, _ := f.CallAttrs().Func.Pair("target-features")
	arch, known := gcn.Lookup(cpu.Value, features.Value)
	return g.tool == embeddedTool || !hasCPU && features.Value == "" || known && arch == g.arch
}

func listing(m *ir.Module, assembly *gcn.Module) string {
	const longest = 16 << 10
	var all strings.Builder
	for _, f := range m.Funcs() {
		all.WriteString(assembly.Listing(f.Name()))
	}
	return "\n" + plainText(all.String()[:min(all.Len(), longest)])
}

// chosenItems are the sizes of the dispatches for a function that comes with no
// inputs. Some take two waves; in some, no work-items can race.
var chosenItems = []int{66, 1, 7, 1, 66, 1, 34, 1}

// dispatches returns the case's own inputs, or else chosen ones for each kernel and shader.
func (g *gpu) dispatches(c *Case, p *interp.Program) (list []trial) {
	for _, f := range c.Module.Funcs() {
		if g.starts(f) && (c.Entry == "" || c.Entry == f.Name()) {
			list = append(list, trial{f, slices.Values(c.dispatchesOf(p, f, chosenItems))})
		}
	}
	return list
}

// exactFrom has the releases from which llc's lowering of these is exact.
var exactFrom = map[string]ir.Dialect{"sqrt": 18, "frem": 22}

func (g *gpu) inexactIn(m *ir.Module) string {
	for _, f := range m.Funcs() {
		for v := range f.Instrs() {
			if name := cmp.Or(v.Intrinsic(), v.Op().String()); g.dialect != 0 && g.dialect < exactFrom[name] {
				return name
			}
		}
	}
	return ""
}

func (g *gpu) judge(c *Case, assembly *gcn.Module) Verdict {
	if v := g.validate(c.Module, assembly); v.IsFinding() || !slices.ContainsFunc(c.Module.Funcs(), g.starts) {
		return v
	}
	if name := g.inexactIn(c.Module); name != "" {
		return (&comparer{verdict: Verdict{Title: "unsupported: this release's " + name + " is not exact"}}).concludeCompiled(c)
	}
	source, header := c.Module.Fork(), c.Module.Header()
	header.Layout = gpuLayout
	source.SetHeader(header)
	k := &comparer{tool: g.tool, source: interp.Load(source, interp.Every)}
	for _, t := range g.dispatches(c, k.source) {
		for input := range t.inputs {
			if k.verdict.Inputs++; g.try(k, c, t.f, input, assembly) {
				k.verdict.Detail += listing(c.Module, assembly)
				return k.verdict
			}
		}
	}
	return k.concludeCompiled(c)
}

// try reports whether the assembly goes wrong on an input.
func (g *gpu) try(k *comparer, c *Case, f *ir.Func, input interp.Input, assembly *gcn.Module) bool {
	call := gpuCall{gpu: g, program: k.source, f: f, input: input}
	if err := call.prepare(); err != nil {
		k.skip(err.Error())
		return false
	}
	want := k.source.Run(f, call.input, interp.Options{Steps: c.stepLimit(f)})
	if !want.Finished() || want.Doubtful {
		k.skip("the source: " + cmp.Or(want.Why, doubtful))
		return false
	}
	if want.UsedDynamicLDS() {
		k.skip("the source: unsupported: LDS that the launch provides")
		return false
	}
	// One instruction of IR may take hundreds, and a wide division thousands. More room would
	// be spent in full on each candidate of a reduction that is miscompiled into an endless loop.
	call.launch.Steps = 200*int(want.Steps) + 300_000
	results, err := assembly.Run(call.launch)
	var d *interp.Difference
	if fault, ok := errors.AsType[*gcn.Fault](err); ok {
		d = &interp.Difference{Kind: fault.Kind, Where: fault.Instruction, Want: "no fault", Got: fault.What}
	} else if err != nil {
		k.skip("the output: " + err.Error())
		return false
	}
	k.verdict.Compared++
	if d = cmp.Or(d, call.compare(want, results)); d != nil {
		k.report(c, f, input, d, want, nil)
	}
	want.Release()
	return d != nil
}
