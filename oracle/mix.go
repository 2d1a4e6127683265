package oracle

import (
	"context"
	"math/rand/v2"
	"regexp"
	"slices"
	"sync"

	"github.com/irsift/irsift/oracle/internal/driver"
	"github.com/irsift/irsift/oracle/internal/platform"
)

// mixPrefix marks a target whose options vary from batch to batch.
const mixPrefix = "mix:"

// DefaultTargets returns what is tested when no target is named: the embedded
// compiler, or else a mix of all that the chosen tools have.
func DefaultTargets(ctx context.Context, tools Tools) []string {
	if tools == "" {
		return []string{"embedded:opt", "embedded:amdgpu", "embedded:dxil"}
	}
	var about []byte
	if llc, err := tools.Find("llc"); err == nil {
		about, _ = Command{Args: []string{llc, "--version"}}.Output(ctx, nil)
	}
	isBuiltIn := func(arch platform.Arch) bool {
		return arch.Listed != "" && regexp.MustCompile(`(?m)^\s+`+arch.Listed+`\s+- `).Match(about)
	}
	var opts, host, gpus, backends []string
	for _, arch := range platform.Archs {
		if arch.Triple == "" || !isBuiltIn(arch) {
			continue
		}
		backends = append(backends, mixPrefix+"llc -mtriple="+arch.Triple)
		if arch.Optimised {
			opts = append(opts, mixPrefix+"opt -mtriple="+arch.Triple)
		}
	}
	if opts == nil {
		opts = []string{mixPrefix + "opt"}
	}
	if _, err := tools.Find("lli"); err == nil {
		host = []string{mixPrefix + "lli"}
	}
	for _, triple := range []string{platform.KernelTriple, platform.ShaderTriple} {
		for _, gpu := range platform.GPUs {
			if slices.Contains(gpu.Triples, triple) && isBuiltIn(platform.ArchOf(triple)) {
				gpus = append(gpus, mixPrefix+"llc -mtriple="+triple+" -mcpu="+gpu.Name)
			}
		}
	}
	return slices.Concat(opts, host, gpus, backends)
}

// Variant returns a mix with the options that a seed chooses, which its tool has
// accepted. If it refuses each choice, no batch of the result passes. Any other target is returned as it is.
func (t *Target) Variant(ctx context.Context, seed uint64) *Target {
	const mostTries = 5
	d, tunable := t.driver.(driver.Tunable)
	if !t.mixed || !tunable {
		return t
	}
	random := rand.New(rand.NewPCG(seed, 0))
	for range mostTries {
		variant := d.WithArgs(append(d.Args(), d.RandomOptions(ctx, random)...))
		if t.shared.accepted.has(ctx, variant) {
			return t.with(variant)
		}
	}
	bare := t.with(t.driver)
	bare.refused = true
	return bare
}

// VariantOptions returns the options that [Target.Variant] first tries for a seed. Only a mix has any.
func (t *Target) VariantOptions(ctx context.Context, seed uint64) []string {
	d, tunable := t.driver.(driver.Tunable)
	if !t.mixed || !tunable {
		return nil
	}
	return d.RandomOptions(ctx, rand.New(rand.NewPCG(seed, 0)))
}

// acceptedOptions remembers which command lines a tool takes, as each release knows other passes and processors.
type acceptedOptions struct {
	mu    sync.Mutex
	known map[string]bool
}

func (a *acceptedOptions) has(ctx context.Context, d driver.Tunable) bool {
	const mostRemembered = 4096 // random pipelines seldom repeat
	a.mu.Lock()
	accepted, known := a.known[d.String()]
	a.mu.Unlock()
	if known {
		return accepted
	}
	accepted = d.Accepts(ctx)
	a.mu.Lock()
	defer a.mu.Unlock()
	if len(a.known) == 0 || len(a.known) >= mostRemembered {
		a.known = map[string]bool{}
	}
	a.known[d.String()] = accepted
	return accepted
}
