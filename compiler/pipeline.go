package compiler

import (
	"slices"

	"github.com/irsift/irsift/compiler/internal/amdgpu"
	"github.com/irsift/irsift/compiler/internal/dxil"
	"github.com/irsift/irsift/compiler/internal/lower"
	"github.com/irsift/irsift/compiler/internal/opt"
	"github.com/irsift/irsift/compiler/ir"
)

// unit is the state of one compilation.
type unit struct {
	opt    *opt.Context
	lower  *lower.Context
	code   map[*ir.Func]*amdgpu.Func
	shader *dxil.Shader
}

// stage is a row of a pipeline. It reports whether it changed the function's IR,
// which is then verified.
type stage struct {
	name    string
	run     func(*unit, *ir.Func) bool
	machine bool // it works on machine code, which cannot run until the last stage
}

func optimising(name string, pass func(*opt.Context, *ir.Func) bool) stage {
	return stage{name: name, run: func(u *unit, f *ir.Func) bool { return pass(u.opt, f) }}
}

func lowering(name string, pass func(*lower.Context, *ir.Func) bool) stage {
	return stage{name: name, run: func(u *unit, f *ir.Func) bool { return pass(u.lower, f) }}
}

// optimiser holds the passes that can be named in any order.
var optimiser = []stage{
	optimising("inline", opt.Inline),
	optimising("gepcanon", opt.CanonicaliseGEPs),
	optimising("sroa", opt.SROA),
	optimising("constprop", opt.ConstProp),
	optimising("instcombine", opt.InstCombine),
	optimising("simplifycfg", opt.SimplifyCFG),
	optimising("cse", opt.CSE),
	optimising("licm", opt.LICM),
	optimising("dse", opt.DSE),
	optimising("dce", opt.DCE),
}

// DefaultPasses returns the optimiser's pipeline when none is named.
func DefaultPasses() []string {
	return []string{
		"inline", "gepcanon", "sroa", "constprop", "instcombine", "simplifycfg", "cse", "licm", "instcombine", "dse", "dce",
	}
}

// backend turns the entry points of a module into a GPU's code.
type backend struct {
	layout  func(*ir.Module) *ir.Layout
	entries string // what they are called
	isEntry func(*ir.Func) bool
	target  lower.Target
	stages  []stage
	// finish is the last stage, which has the whole module.
	finish func(u *unit, entries []*ir.Func) Output
}

// backends holds each under the name that [Options] takes.
var backends = func() map[string]*backend {
	all := map[string]*backend{"amdgpu": amdgpuBackend(amdgpu.GPUs[0]), "dxil": dxilBackend()}
	for _, gpu := range amdgpu.GPUs {
		all["amdgpu:"+gpu.Name] = amdgpuBackend(gpu)
	}
	return all
}()

func amdgpuBackend(gpu amdgpu.GPU) *backend {
	machine := func(name string, pass func(*amdgpu.Func)) stage {
		return stage{name: name, machine: true, run: func(u *unit, f *ir.Func) bool {
			if u.code[f] == nil {
				u.code[f] = amdgpu.NewFunc(gpu, u.lower.Faults, u.lower.Module, f)
			}
			pass(u.code[f])
			return false
		}}
	}
	stages := []stage{
		optimising("inline", opt.InlineAll),
		lowering("prepare", lower.Prepare),
		lowering("memory", lower.Memory),
		lowering("scalarise", lower.Scalarise),
		lowering("addresses", lower.Addresses),
		lowering("expand", lower.Expand),
		lowering("integers", lower.Integers),
		optimising("sweep", opt.DCE),
		lowering("pair", amdgpu.Pair),
		machine("uniformity", amdgpu.Uniformity),
		machine("select", amdgpu.Select),
		machine("structure", amdgpu.Structure),
		machine("allocate", amdgpu.Allocate),
		machine("frame", amdgpu.Frame),
		machine("waitcnt", amdgpu.Wait),
	}
	if !gpu.PackedD16 {
		stages = slices.DeleteFunc(stages, func(s stage) bool { return s.name == "pair" })
	}
	return &backend{
		layout:  func(*ir.Module) *ir.Layout { return amdgpu.Layout },
		entries: "kernel or shader", isEntry: amdgpu.IsEntry, target: gpu.Target(), stages: stages,
		finish: func(u *unit, entries []*ir.Func) Output {
			code, suspects := make([]*amdgpu.Func, len(entries)), map[string]string{}
			for i, f := range entries {
				code[i], suspects[f.Name()] = u.code[f], u.code[f].Suspect()
			}
			return Output{Assembly: amdgpu.Print(code), suspects: suspects}
		},
	}
}

func dxilBackend() *backend {
	own := func(name string, pass func(*dxil.Shader, *ir.Func) bool) stage {
		return stage{name: name, run: func(u *unit, f *ir.Func) bool {
			if u.shader == nil {
				u.shader = dxil.NewShader(u.lower, f)
			}
			return pass(u.shader, f)
		}}
	}
	return &backend{
		layout: dxil.Layout, entries: `function with "hlsl.shader"="compute"`, isEntry: dxil.IsEntry, target: dxil.Target,
		stages: []stage{
			optimising("inline", opt.InlineAll),
			lowering("prepare", lower.Prepare),
			own("builtins", dxil.Builtins),
			own("cbuffers", dxil.ConstantBuffers),
			own("align", dxil.Align),
			lowering("memory", lower.Memory),
			own("resources", dxil.Resources),
			lowering("scalarise", lower.Scalarise),
			lowering("addresses", lower.Addresses),
			own("flatten", dxil.Flatten),
			own("intrinsics", dxil.Intrinsics),
			lowering("integers", lower.Integers),
			own("legalise", dxil.Legalise),
			optimising("sweep", opt.DCE),
			own("operations", dxil.Operations),
			own("pointers", dxil.Pointers),
			own("metadata", dxil.Metadata),
		},
		finish: func(u *unit, entries []*ir.Func) Output { return Output{Module: u.shader.Finish(entries[0])} },
	}
}
