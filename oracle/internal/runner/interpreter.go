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
	output    *interp.Program
	module    *ir.Module
	liberties interp.Liberties
}

func newInterpreter(o *driver.Output) Runner {
	return &interpreter{module: o.Module, liberties: o.Liberties}
}

func (r *interpreter) Load(_ context.Context, source *ir.Module, _ []*Case) error {
	r.output = interp.Load(interp.RestoreBodies(source, r.module), interp.One)
	return nil
}

func (r *interpreter) Compare(ctx context.Context, c *Case) Result {
	p := newPair(c, r.output)
	p.source.Allow(r.liberties)
	p.source.Ideal()
	return compare(ctx, c, p.atVScales(c.Trials(p.source, inputs.Bold)), p.observe)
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
	// twins has the function of the output for one of the source, where their names differ.
	twins map[*ir.Func]*ir.Func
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

func (p *pair) observe(f *ir.Func, input interp.Input) observation {
	twin := cmp.Or(p.twins[f], p.output.Module().Func(f.Name()))
	if twin == nil || twin.IsDecl() || !sameType(twin.ValueType().Erased(), f.ValueType().Erased()) {
		seen := cannotRun("the output has no @" + f.Name() + " of the same type")
		seen.reason.Ours = false
		return seen
	}
	cover := p.source.Cover(f, input, interp.Options{Steps: p.c.StepLimit(f), Events: true})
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
	options, twinInput := interp.Options{Steps: outputSteps(want.Steps), Seed: seedOf(f, input), Against: cover}, RenameArgs(input, f, twin)
	got := p.output.Run(twin, twinInput, options)
	for left := p.c.redraws(); left > 0 && got.Drew() && got.Finished() && isAllowed(got); left-- {
		options.Seed++
		got = p.output.Run(twin, twinInput, options)
	}
	var seen observation
	switch {
	case got.End > interp.Undefined:
		seen = unfinished("the output", got)
	case !isAllowed(got):
		seen = differs(interp.Compare(want, got), want)
		if got.End == interp.Undefined && got.At != nil && got.At.Block() != nil {
			seen.mismatch.At = text.Instruction(p.output.Module(), got.At)
		}
	default:
		seen.yield = want.Yield(input, interp.View{})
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
