// Package cases makes a case for a target: a generated program with its inputs.
package cases

import (
	"math/rand/v2"

	"github.com/irsift/irsift/compiler/ir"
	"github.com/irsift/irsift/fuzz/internal/gen"
	"github.com/irsift/irsift/oracle"
)

// Inputs is how many a case has. It trades the cost of interpreting against that of compiling.
const Inputs = 12

// Options say what case to make. Those from Size on are as in [gen.Config].
type Options struct {
	Target  *oracle.Target
	Seed    uint64
	Choices []byte // if not nil, in place of the seed
	// Candidates, if above one, is how many programs to generate from the seed. The one whose
	// features Score highest is taken, or the first that scores above zero.
	Candidates int
	Score      func(features []string) float64

	Size         int
	Prefix       string
	Avoid        func(feature string) bool
	CrashOnly    bool
	Model, Donor *gen.Model
}

// Generate also returns the features of its case, which has no inputs if it cannot be compared.
func Generate(options Options) (*oracle.Case, []string) {
	choices, profile := gen.FromSeed(options.Seed), options.Target.Profile()
	if options.Choices != nil {
		choices = gen.FromBytes(options.Choices)
	}
	config := gen.Config{
		Dialect: profile.Dialect, Triple: profile.Triple, Layout: profile.Layout, GPU: profile.GPU, Kernel: profile.Kernels, Shader: profile.Shaders,
		Compute: profile.Compute, HLSL: profile.HLSL, Arch: profile.Arch, Basic: profile.Basic, Scalable: profile.Scalable,
		Hosted: profile.Hosted, BFloat: profile.BFloat, X87: profile.X87, CPU: profile.CPU, VAArg: profile.VAArg, Dot: profile.Dot, Simple: options.Target.InProcess(),
		Prefix: options.Prefix, Avoid: options.Avoid, CrashOnly: options.CrashOnly, Size: options.Size, Model: options.Model, Donor: options.Donor,
	}
	p := gen.Generate(choices, config)
	for random, n := rand.NewPCG(options.Seed, 0), 1; n < options.Candidates && options.Score(p.Features) <= 0; n++ {
		seed := random.Uint64()
		others := gen.FromSeed(seed)
		if rival := gen.Generate(others, config); options.Score(rival.Features) > options.Score(p.Features) {
			p, choices, options.Seed = rival, others, seed
		}
	}
	c := &oracle.Case{
		Module: p.Module, Target: options.Target.String(), Faults: options.Target.Faults(), Seed: options.Seed, Entry: p.Entry.Name(),
	}
	if p.CrashOnly {
		return c, p.Features
	}
	own := p.Entry.CallAttrs()
	p.Entry.SetCallAttrs(ir.CallAttrs{Conv: own.Conv, Params: p.Described, Func: own.Func})
	if p.Items > 0 {
		c.ChooseDispatch(p.Items, choices.Bits())
	} else {
		c.ChooseInputs(Inputs, choices.Bits())
	}
	p.Entry.SetCallAttrs(own)
	isGuarded := func(v *ir.Value) bool { return p.Guarded[v] }
	if p.Promised {
		c.MendPromises(isGuarded)
		return c, p.Features
	}
	for v, broken := range c.BrokenFlags(isGuarded) { // which is quicker
		v.SetFlags(v.Flags() &^ broken)
	}
	return c, p.Features
}
