// Package fuzz generates cases, and runs campaigns of them against compilers.
package fuzz

import (
	"github.com/irsift/irsift/compiler/ir"
	"github.com/irsift/irsift/fuzz/internal/gen"
	"github.com/irsift/irsift/oracle"
)

// inputsPerCase trades the cost of interpreting against that of compiling.
const inputsPerCase = 12

// MaxSize is the most instructions that a generated program can be asked to have.
const MaxSize = 100_000

// GenerateOptions say what case to generate.
type GenerateOptions struct {
	Target *oracle.Target
	Seed   uint64
	// Choices, if not nil, decides the case in place of the seed.
	Choices []byte
	// Size is about how many instructions; zero lets the case decide.
	Size int
}

// Generate returns a case. The same options give the same case, within one
// release of irsift.
func Generate(options GenerateOptions) *oracle.Case {
	c, _ := generate(options, recipe{})
	return c
}

// recipe holds the options that only a campaign has.
type recipe struct {
	prefix    string
	avoid     func(feature string) bool
	crashOnly bool
}

// generate also returns the features of its case, which has no inputs if it cannot be compared.
func generate(options GenerateOptions, recipe recipe) (*oracle.Case, []string) {
	choices, profile := gen.FromSeed(options.Seed), options.Target.Profile()
	if options.Choices != nil {
		choices = gen.FromBytes(options.Choices)
	}
	p := gen.Generate(choices, gen.Config{
		Dialect: profile.Dialect, Triple: profile.Triple, Layout: profile.Layout, GPU: profile.GPU, Kernel: profile.Kernels, Shader: profile.Shaders,
		Compute: profile.Compute, HLSL: profile.HLSL, Arch: profile.Arch, Basic: profile.Basic, Scalable: profile.Scalable,
		Prefix: recipe.prefix, Avoid: recipe.avoid, CrashOnly: recipe.crashOnly, Size: min(options.Size, MaxSize),
	})
	c := &oracle.Case{
		Module: p.Module, Target: options.Target.String(), Faults: options.Target.Faults(), Seed: options.Seed, Entry: p.Entry.Name(),
	}
	if p.CrashOnly {
		return c, p.Features
	}
	if p.Items > 0 {
		c.ChooseDispatch(p.Items, choices.Bits())
	} else {
		c.ChooseInputs(inputsPerCase, choices.Bits())
	}
	if attrs := p.Entry.CallAttrs(); p.Terse {
		for i, list := range attrs.Params {
			attrs.Params[i] = list.Without("align", "dereferenceable", "noalias")
		}
	}
	for v, broken := range c.BrokenFlags(func(v *ir.Value) bool { return p.Guarded[v] }) {
		v.SetFlags(v.Flags() &^ broken)
	}
	return c, p.Features
}
