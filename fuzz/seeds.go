package fuzz

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/irsift/irsift/compiler/ir"
	"github.com/irsift/irsift/compiler/ir/text"
	"github.com/irsift/irsift/compiler/ir/verify"
	"github.com/irsift/irsift/corpus"
	"github.com/irsift/irsift/fuzz/internal/cases"
	"github.com/irsift/irsift/fuzz/internal/gen"
	"github.com/irsift/irsift/fuzz/internal/mutate"
	"github.com/irsift/irsift/oracle"
)

// A seed is the text of a case whose names start with [mutate.Mark]. It has inputs
// if it was kept from a campaign, and none if it is a user's.
const seedEntry = mutate.Mark + "f"

// Corpus holds the functions of a user's files, to be mutated.
type Corpus struct {
	// Files counts those that were read, and Unread says why others were not.
	Files  int
	Unread []error

	seeds []userSeed
}

type userSeed struct {
	text     string
	arch     string // of its file's triple
	native   bool   // it needs that architecture
	opaque   bool   // it has pointers that LLVM 14 cannot read
	portable bool   // any backend is meant to take it
}

// Functions returns how many the corpus has.
func (c *Corpus) Functions() int { return len(c.seeds) }

// mostSeeds bounds the memory of a corpus. Beyond it, a sample is kept.
const mostSeeds = 200_000

var (
	intrinsicName = regexp.MustCompile(`@(llvm\.[\w.]+)`)
	ownFeature    = regexp.MustCompile(`\b(x86_\w+|ppc_fp128|addrspace|\w+cc|amdgpu_\w+|target\(")\b`)
	opaque        = regexp.MustCompile(`\bptr\b`)
	// notForBackends matches what opt must lower first, or what needs a language's runtime:
	// such intrinsics, operand bundles, exception handling and numbered conventions.
	notForBackends = regexp.MustCompile(`@llvm\.(\S*loop\.(iterations|decrement)|coro|matrix|type|public|ssa|icall|eh|seh|call|instrprof|objc|gc\w+|` +
		`experimental\.(gc|guard|widenable|deoptimize|patchpoint|stackmap))\b|\[ ?"[^"]*"\(|\b(personality|cc ?\d+)\b`)
)

// ReadCorpus reads the .ll and .bc files under some folders.
func ReadCorpus(ctx context.Context, roots []string, tools oracle.Tools) (*Corpus, error) {
	c, seen := new(Corpus), 0
	for _, root := range roots {
		err := filepath.WalkDir(root+string(filepath.Separator), func(path string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() || filepath.Ext(path) != ".ll" && filepath.Ext(path) != ".bc" {
				return err
			}
			for _, s := range c.read(ctx, path, tools) {
				if seen++; len(c.seeds) < mostSeeds {
					c.seeds = append(c.seeds, s)
				} else if at := rand.IntN(seen); at < mostSeeds {
					c.seeds[at] = s
				}
			}
			return ctx.Err()
		})
		if err != nil {
			return nil, fmt.Errorf("cannot read the corpus: %w", err)
		}
	}
	if len(c.seeds) == 0 {
		return nil, errors.Join(append([]error{errors.New("the corpus has no .ll or .bc file with a function that can be mutated")}, c.Unread[:min(len(c.Unread), 1)]...)...)
	}
	return c, nil
}

func (c *Corpus) read(ctx context.Context, path string, tools oracle.Tools) (seeds []userSeed) {
	file, err := oracle.ReadFile(ctx, path, tools)
	var read *oracle.Case
	if err == nil {
		read, err = file.Case()
	}
	if err != nil {
		c.Unread = append(c.Unread, err)
		return nil
	}
	c.Files++
	arch, _, _ := strings.Cut(read.Module.Header().Triple, "-")
	for _, f := range read.Module.Funcs() {
		if f.IsDecl() {
			continue
		}
		if seed := mutate.Extract(read.Module, f); seed != "" && len(seed) <= corpus.LargestKept {
			seeds = append(seeds, userSeed{
				text: seed, arch: arch, native: ownFeature.MatchString(seed), opaque: opaque.MatchString(seed), portable: isPortable(seed),
			})
		}
	}
	return seeds
}

// isPortable refuses the intrinsics that irsift does not know. Most are a backend's own, and
// may need a feature that only a RUN line names.
func isPortable(seed string) bool {
	isUnknown := func(match []string) bool { return !verify.KnowsIntrinsic(match[1]) }
	return !notForBackends.MatchString(seed) && !slices.ContainsFunc(intrinsicName.FindAllStringSubmatch(seed, -1), isUnknown)
}

// suited returns the seeds that a target can be asked to compile. A backend owes
// nothing to another's intrinsics, types and conventions.
func (c *Corpus) suited(target *oracle.Target) (seeds []string) {
	if c == nil {
		return nil
	}
	profile := target.Profile()
	for _, s := range c.seeds {
		switch isBackend := profile.Arch != ""; {
		case isBackend && s.native && (s.arch == "" || !strings.HasPrefix(profile.Arch, s.arch)):
		case isBackend && !s.portable:
		case !profile.Scalable && strings.Contains(s.text, "vscale"):
		case profile.Dialect.TypedPointers() && s.opaque:
		default:
			seeds = append(seeds, s.text)
		}
	}
	return seeds
}

// seedOf returns a case as a seed, or "" if it makes none.
func seedOf(c *oracle.Case) string {
	m, err := text.Source{Text: mutate.Extract(c.Module, c.Module.Func(c.Entry))}.Parse()
	if err != nil || m.Func(seedEntry) == nil {
		return ""
	}
	seed := c.Renamed(m, seedEntry)
	seed.Target, seed.Faults, seed.Seed = "", nil, 0
	return string(seed.Text())
}

func instantiate(seed, prefix string) *oracle.Case {
	c, err := oracle.ParseCase(text.Source{Text: strings.ReplaceAll(seed, mutate.Mark, prefix)})
	if err != nil || verify.Module(c.Module) != nil || c.Module.Func(prefix+"f") == nil || c.Module.Func(prefix+"f").IsDecl() {
		return nil
	}
	c.Entry = prefix + "f"
	return c
}

// modelsOf returns nil for each seed that cannot be varied.
func modelsOf(target *oracle.Target, seeds []string) []*gen.Model {
	models := make([]*gen.Model, len(seeds))
	for i, seed := range seeds {
		if c := instantiate(seed, mutate.Mark); c != nil && !target.Profile().HLSL {
			models[i] = gen.NewModel(c.Module.Func(c.Entry))
		}
	}
	return models
}

// mutant returns a changed copy of a seed, or nil. It has no inputs if it cannot be run.
func mutant(target *oracle.Target, seed, donor string, number uint64, prefix string) *oracle.Case {
	c, other := instantiate(seed, prefix), instantiate(donor, prefix)
	if c == nil || other == nil || !target.Profile().Scalable && strings.Contains(seed, "vscale") { // a mix may have kept it on another machine
		return nil
	}
	profile, header, f := target.Profile(), c.Module.Header(), c.Module.Func(c.Entry)
	header.Triple, header.Layout, header.TypedPointers = profile.Triple, profile.Layout, header.TypedPointers || profile.Dialect.TypedPointers()
	if profile.Compute && header.Triple == "" {
		header.Triple = "dxil-pc-shadermodel6.6-compute"
	}
	c.Module.SetHeader(header)
	c.Target, c.Faults, c.Seed = target.String(), target.Faults(), number
	random := rand.New(rand.NewPCG(number, 0))
	changed := c.HasInputs() || random.IntN(unchangedOneIn) > 0
	if changed {
		mutate.Mutate(random, c.Module, f, other.Module, profile.Dialect)
	}
	switch {
	case verify.Module(c.Module) != nil:
		return nil
	case c.HasInputs():
		c.MendPromises(nothingExcused)
		return c
	case profile.GPU != 0 || profile.Compute:
		c.ChooseDispatch(1+random.IntN(2)*7, number)
	default:
		c.ChooseInputs(cases.Inputs, number)
	}
	if changed {
		c.MendPromises(nothingExcused)
	}
	if !mostlyRuns(c, profile.Arch == "") || profile.GPU != 0 && !strings.HasPrefix(f.CallAttrs().Conv, "amdgpu_") {
		return c.WithoutInputs()
	}
	return c
}

func nothingExcused(*ir.Value) bool { return false }

// mostlyRuns reports whether at least half of a case's inputs have a defined run.
func mostlyRuns(c *oracle.Case, events bool) bool {
	finished, all := 0, 0
	for run := range c.Run(oracle.RunOptions{Steps: 1 << 16, Events: events}) {
		if all++; run.Finished {
			finished++
		}
	}
	return 2*finished >= all
}

// declarations holds those of a batch, which its programs share by name.
type declarations map[string]string

// admit reports whether a module declares nothing otherwise than the batch has.
func (d declarations) admit(m *ir.Module) bool {
	describe := func(f *ir.Func) string {
		if ir.IsIntrinsic(f.Name()) { // whose attributes LLVM sets itself
			return f.ValueType().String()
		}
		return fmt.Sprint(f.ValueType(), f.CallAttrs())
	}
	if slices.ContainsFunc(m.Funcs(), func(f *ir.Func) bool {
		old, known := d[f.Name()]
		return known && old != describe(f)
	}) {
		return false
	}
	for _, f := range m.Funcs() {
		d[f.Name()] = describe(f)
	}
	return true
}
