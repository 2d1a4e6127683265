package runner

import (
	"cmp"
	"context"
	"slices"

	"github.com/irsift/irsift/compiler/ir"
	"github.com/irsift/irsift/compiler/ir/text"
	"github.com/irsift/irsift/oracle/internal/driver"
	"github.com/irsift/irsift/oracle/internal/inputs"
	"github.com/irsift/irsift/oracle/internal/interp"
)

// interpreter runs IR. The source is run so as to cover all that it may do, and the output
// making each free choice; it is wrong if that one real behaviour is outside the cover.
type interpreter struct {
	noValidation
	module    *ir.Module
	batch     *ir.Module // the sources of all the cases
	liberties interp.Liberties
	output    *interp.Program
	last      *pair // which serves the next case too, if that is another function of its module
}

func newInterpreter(o *driver.Output) Runner {
	return &interpreter{module: o.Module, liberties: o.Liberties}
}

func (r *interpreter) Load(_ context.Context, source *ir.Module, _ []*Case) error {
	if r.output == nil {
		r.batch, r.output = source, interp.Load(interp.RestoreBodies(source, r.module), interp.One)
	}
	return nil
}

func (r *interpreter) Compare(ctx context.Context, c *Case) Result {
	if r.last == nil || r.last.c.Module != c.Module {
		r.last = newPair(c, r.output)
		r.last.batch = r.batch
		r.last.source.Allow(r.liberties)
		r.last.source.Ideal()
	}
	p := r.last
	p.c = c
	trials := slices.DeleteFunc(c.everyTrial(p.source, inputs.Bold), p.isDiscarded)
	if len(c.Inputs) > 0 || c.Entry != "" {
		return compare(ctx, c, p.atVScales(trials), p.observe)
	}
	for i, t := range trials {
		if t.chooser != nil {
			trials[i].Inputs = p.searched(ctx, t.Func, t.chooser)
		}
	}
	return p.compareChosen(ctx, trials)
}

func (p *pair) isDiscarded(t Trial) bool {
	twin := p.output.Module().Func(t.Func.Name())
	return IsDiscardable(t.Func) && (twin == nil || twin.IsDecl())
}

// compareChosen is for inputs that nobody has seen yet. It notes the blocks that they
// reach, stops even a long run when ctx ends, and makes a counterexample simple.
func (p *pair) compareChosen(ctx context.Context, trials []Trial) Result {
	p.done, p.reached, p.outputReached = ctx.Done(), Reached{}, Reached{}
	r := compare(ctx, p.c, p.atVScales(trials), p.observe)
	r.Reached, p.reached = p.reached, nil
	if m := r.Mismatch; m != nil && m.Func.Name() != "main" {
		r.Mismatch = minimise(ctx, m, longRuns*p.c.StepLimit(m.Func), p.observe)
	}
	return r
}

// atVScales gives the inputs vscales if either side has scalable vectors.
func (p *pair) atVScales(trials []Trial) []Trial {
	if !p.source.IsScalable() && !p.output.IsScalable() {
		return trials
	}
	for i, t := range trials {
		if t.Inputs != nil {
			trials[i].Inputs = inputs.AtVScales(t.Inputs, t.Func)
		}
	}
	return trials
}

// pair is a source and what a compiler made of it.
type pair struct {
	c              *Case
	source, output *interp.Program
	batch          *ir.Module // see [interp.Options]
	// twins has the function of the output for one of the source, where their names differ.
	twins map[*ir.Func]*ir.Func
	// These are nil unless the inputs are chosen.
	done                   <-chan struct{}
	reached, outputReached Reached
}

func newPair(c *Case, output *interp.Program) *pair {
	source := c.Module
	if source.Header().Layout == nil && output.Module().Header().Layout != nil {
		// The tool took the layout from the triple before it began.
		source = withLayout(source, output.Module().Layout())
	}
	return &pair{c: c, source: interp.Load(source, interp.Every), output: output}
}

func withLayout(m *ir.Module, layout *ir.Layout) *ir.Module {
	m, header := m.Fork(), m.Header()
	header.Layout = layout
	m.SetHeader(header)
	return m
}

func (p *pair) twinOf(f *ir.Func) *ir.Func {
	return cmp.Or(p.twins[f], p.output.Module().Func(f.Name()))
}

func (p *pair) observe(f *ir.Func, input interp.Input) observation {
	twin := p.twinOf(f)
	if twin == nil || twin.IsDecl() || !sameType(twin.ValueType().Erased(), f.ValueType().Erased()) {
		seen := cannotRun("the output has no @" + f.Name() + " of the same type")
		seen.reason.Ours = false
		return seen
	}
	var entered []*ir.Block
	var sourceWatch, outputWatch *interp.Watch
	if p.done != nil || p.reached != nil {
		sourceWatch = &interp.Watch{Done: p.done, Entered: func(b *ir.Block) { entered = append(entered, b) }}
		outputWatch = &interp.Watch{Done: p.done, Entered: func(b *ir.Block) { p.outputReached.add(b.Func().Name(), b.ID()) }}
	}
	cover := p.source.Cover(f, input, interp.Options{Steps: p.c.StepLimit(f), Events: true, Watch: sourceWatch})
	want := slices.MaxFunc(cover, func(a, b *interp.Outcome) int { return cmp.Compare(a.Steps, b.Steps) })
	steps := want.Steps * int64(len(cover))
	if !want.Finished() {
		seen := unfinished("the source", want)
		seen.steps = steps
		return seen
	}
	isAllowed := func(got *interp.Outcome) bool {
		return slices.ContainsFunc(cover, func(allowed *interp.Outcome) bool { return interp.Compare(allowed, got) == nil })
	}
	// The choices depend on nothing else, so that a stored input replays.
	options := interp.Options{Steps: outputSteps(want.Steps), Seed: seedOf(f, input), Against: cover, Batch: p.batch, Watch: outputWatch}
	twinInput := RenameArgs(input, f, twin)
	got := p.output.Run(twin, twinInput, options)
	for left := p.c.redraws(); left > 0 && got.Drew() && got.Finished() && isAllowed(got); left-- {
		options.Seed++
		got = p.output.Run(twin, twinInput, options)
	}
	var seen observation
	switch {
	case got.End > interp.Undefined:
		seen = unfinished("the output", got)
	case !isAllowed(got) && f.IsInternal():
		seen = cannotRun("@" + f.Name() + " is internal, so a compiler may fit it to its callers")
	case !isAllowed(got):
		seen = differs(interp.Compare(want, got), want)
		if got.End == interp.Undefined && got.At != nil && got.At.Block() != nil {
			seen.mismatch.At = text.Instruction(p.output.Module(), got.At)
		}
	default:
		seen.yield = want.Yield(input, interp.View{})
	}
	// A run that would have gone wrong is compared only up to its last call.
	if p.reached != nil && seen.reason.Inputs == 0 && want.Beyond == "" {
		for _, b := range entered {
			p.reached.add(b.Func().Name(), b.ID())
		}
	}
	seen.steps = steps + got.Steps
	want.Release()
	got.Release()
	return seen
}

// redraws says how often the output is run again with other choices. A finding's one
// input must go on failing while it is reduced, though only some choices show the bug.
func (c *Case) redraws() int {
	if len(c.Inputs) == 1 && c.Inputs[0].Items == 0 && c.Entry != "main" {
		return 15
	}
	if len(c.Inputs) == 0 && c.Entry == "" && c.Module.Func("main") == nil {
		return 3
	}
	return 0
}

// sameType takes the named structs of two modules for one if their names are.
func sameType(a, b *ir.Type) bool { return a == b || a.String() == b.String() }

// seedOf passes over the arguments whose parameters a reduction has dropped.
func seedOf(f *ir.Func, input interp.Input) uint64 {
	seed := input.World
	for i := range f.Params() {
		for _, lane := range input.Lanes(interp.ParamName(f, i)) {
			seed += lane.Bits
		}
	}
	return seed
}

// RenameArgs follows a tool that changes or drops the names of parameters.
func RenameArgs(input interp.Input, f, twin *ir.Func) interp.Input {
	if slices.EqualFunc(f.Params(), twin.Params(), func(a, b *ir.Value) bool { return a.Name() == b.Name() }) {
		return input
	}
	args := make([]interp.Arg, len(f.Params()))
	for i := range args {
		args[i] = interp.Arg{Name: interp.ParamName(twin, i), Lanes: input.Lanes(interp.ParamName(f, i))}
	}
	input.Args = args
	return input
}
