package driver

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/irsift/irsift/compiler/ir"
	"github.com/irsift/irsift/compiler/ir/text"
	"github.com/irsift/irsift/oracle/internal/interp"
	"github.com/irsift/irsift/oracle/internal/platform"
)

// opt compiles IR to IR.
type opt struct{ tool }

// The releases from which opt has the new pass manager by default, and from which a
// plain instcombine aborts unless one round is enough.
const (
	newPassManager ir.Dialect = 13
	fixpointCheck  ir.Dialect = 18
)

var plainInstCombine = regexp.MustCompile(`([=,(]|^)instcombine([,)]|$)`)

func newOpt(t tool) Tunable {
	t.command.Args, t.passes, t.layouts = []string{t.program}, cmp.Or(t.passes, new(passList)), cmp.Or(t.layouts, new(sync.Map))
	if layout, known := t.layouts.Load(t.options.Value("mtriple")); known {
		t.triple, t.layout = t.options.Value("mtriple"), layout.(*ir.Layout)
	}
	for _, option := range t.options {
		for _, word := range option.Words {
			for option.Role == platform.Passes && t.dialect >= fixpointCheck && plainInstCombine.MatchString(word) {
				word = plainInstCombine.ReplaceAllString(word, "${1}instcombine<no-verify-fixpoint>$2")
			}
			t.command.Args = append(t.command.Args, word)
		}
	}
	t.command = t.command.plus("-S")
	return &opt{t}
}

func (o *opt) Traits() Traits {
	traits := Traits{Tool: o.name, Profile: irProfile, Batches: true, CompilesAlone: true, CompilesAllIR: true, Verifies: true, VerifiesLast: true}
	p := &traits.Profile
	p.Dialect, p.Triple, p.Layout = o.dialect, o.triple, o.layout
	p.Scalable = o.options.Machine(o.triple).HasScalableVectors() // cost models refuse them elsewhere
	if !slices.ContainsFunc(o.options, mayRunPasses) {
		traits.Warning = "it runs no passes, and only reads and prints; add -O2 or -passes=..."
	}
	return traits
}

// mayRunPasses allows for the old pass manager, under which any switch may name a pass.
func mayRunPasses(option platform.Option) bool {
	if option.Role == platform.Passes {
		return option.Value != ""
	}
	return option.Role == platform.Other && (option.Value == "" || option.Name == "")
}

// Probe also asks which triple and layout the options lead to.
func (o *opt) Probe(ctx context.Context) error {
	if err := o.askVersion(ctx); err != nil {
		return err
	}
	*o = *newOpt(o.tool).(*opt) // for its release
	var output []byte
	var err error
	// The build may lack the usual target.
	for _, module := range []string{fmt.Sprintf("target triple = %q\n%s", platform.UsualTriple, trivial), trivial} {
		o.baseline, output, err = newBaseline(ctx, o.command, module)
		if err == nil {
			break
		}
	}
	if err != nil {
		return err
	}
	m, err := text.Source{Name: "the output of " + o.String(), Text: string(output)}.Parse()
	if err != nil {
		return errors.New("cannot read " + err.Error())
	}
	o.triple, o.layout = m.Header().Triple, m.Header().Layout
	if o.layout == nil && o.triple == platform.UsualTriple {
		o.layout = platform.UsualLayout
	}
	return nil
}

func (o *opt) Compile(ctx context.Context, job Job) (*Output, error) {
	command := o.commandFor(job)
	if job.Log && o.dialect >= newPassManager {
		command = command.plus("-debug-pass-manager")
	}
	exit, err := compile(ctx, o.name, command, text.Append(nil, job.Module))
	if err != nil {
		return nil, err
	}
	m, err := readValidIR(o.name, exit.Stdout)
	_, invalid := errors.AsType[*Failure](err)
	if invalid && !refusesOwn(ctx, command, exit.Stdout) { // its text may be newer than we are
		return nil, fmt.Errorf("cannot read the output of %s: %s", o.name, err.Error())
	}
	if err != nil {
		return nil, err
	}
	return &Output{Code: IR, Module: m, Log: string(exit.Stderr), Liberties: o.liberties()}, nil
}

var lowersInvoke = regexp.MustCompile(`\blower-?invoke\b`)

func (o *opt) liberties() interp.Liberties {
	width, _ := strconv.Atoi(o.options.Value("force-vector-width"))
	return interp.Liberties{
		ReordersSums:  width > 1,
		DropsHandlers: slices.ContainsFunc(o.options.Words(), lowersInvoke.MatchString),
	}
}

// refusesOwn reports whether opt cannot read what it wrote. Its parser checks some things that its verifier does not.
func refusesOwn(ctx context.Context, command Command, written []byte) bool {
	command.Args = []string{command.Args[0], "-disable-output"}
	exit, err := command.Run(ctx, written, false)
	return err == nil && exit.Status == 1 && strings.Contains(string(exit.Stderr), "error: ")
}

func (o *opt) Stages(ctx context.Context, job Job) Stages { return o.optionalStages(ctx, job) }

func (o *opt) RandomOptions(ctx context.Context, random *rand.Rand) []string {
	if other := o.onRandomMachine(ctx, random); other != nil {
		return append([]string{"-mtriple=" + other.triple}, other.RandomOptions(ctx, random)...)
	}
	words := o.randomProcessor(random, o.options.Machine(o.triple).Arch.Processors)
	if len(o.options.With(platform.Passes)) == 0 {
		pipeline := o.withFocus(random, o.listedPasses(ctx).randomPipeline(random, o.dialect, o.inFocus == nil))
		words = append(append(words, randomHidden(random, pipeline)...), "-passes="+pipeline)
	}
	return words
}

// onRandomMachine now and then returns the tool for another architecture, whose costs and vectors take the
// passes down other paths. It returns nil if the options have chosen a machine.
func (o *opt) onRandomMachine(ctx context.Context, random *rand.Rand) *opt {
	if slices.ContainsFunc([]string{"mtriple", "march", "mcpu", "mattr"}, o.options.Has) || random.IntN(3) == 0 {
		return nil
	}
	anyHosted := random.IntN(4) == 0
	archs := slices.DeleteFunc(slices.Clone(platform.Archs), func(a platform.Arch) bool { return !a.Hosted || !a.Optimised && !anyHosted })
	arch := archs[random.IntN(len(archs))]
	if arch.Triple == o.triple {
		return nil
	}
	other := o.plus("-mtriple=" + arch.Triple).(*opt)
	if other.triple == arch.Triple {
		return other
	}
	if other.Probe(ctx) != nil || other.layout == nil || other.triple != arch.Triple { // the build lacks it
		return nil
	}
	o.layouts.Store(arch.Triple, other.layout)
	return other
}
