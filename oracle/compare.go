package oracle

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/irsift/irsift/compiler/ir"
	"github.com/irsift/irsift/compiler/ir/text"
	"github.com/irsift/irsift/oracle/internal/inputs"
	"github.com/irsift/irsift/oracle/internal/interp"
)

var errNothingToRun = errors.New("there is no function to run")

const doubtful = "it reads uninitialised memory, or branches on a free choice"

// comparer runs a source and what a compiler made of it, side by side.
type comparer struct {
	tool           string
	source, target *interp.Program
	verdict        Verdict
	reasons        map[string]int // why inputs were not compared
}

func newComparer(tool string, source *ir.Module, target *interp.Program) *comparer {
	if h := source.Header(); h.Layout == nil && target.Module().Header().Layout != nil {
		// The tool took the layout from the triple before it began.
		source, h.Layout = source.Fork(), target.Module().Layout()
		source.SetHeader(h)
	}
	return &comparer{tool: tool, source: interp.Load(source, interp.Every), target: target}
}

func (k *comparer) skip(why string) {
	if k.reasons == nil {
		k.reasons = map[string]int{}
	}
	if k.reasons[why]++; k.reasons[why] > k.reasons[k.verdict.Title] {
		k.verdict.Title = why
	}
}

// longRuns bounds the work on one function, in runs that reach their step limit.
const longRuns = 32

// try compares f with its twin on each input, and reports whether they differ.
func (k *comparer) try(ctx context.Context, c *Case, t trial, twin *ir.Func) bool {
	if twin == nil || twin.IsDecl() || !sameType(twin.ValueType().Erased(), t.f.ValueType().Erased()) {
		k.verdict.Inputs++
		k.skip("the output has no @" + t.f.Name() + " of the same type")
		return false
	}
	var spent int64
	for input := range t.inputs {
		if spent > longRuns*c.stepLimit(t.f) || ctx.Err() != nil {
			break
		}
		k.verdict.Inputs++
		cover := k.source.Cover(t.f, input, interp.Options{Steps: c.stepLimit(t.f)})
		want := slices.MaxFunc(cover, func(a, b *interp.Outcome) int { return cmp.Compare(a.Steps, b.Steps) })
		if spent += want.Steps * int64(len(cover)); !want.Finished() {
			k.skip("the source: " + want.Result())
			continue
		}
		isAllowed := func(got *interp.Outcome) bool {
			return slices.ContainsFunc(cover, func(allowed *interp.Outcome) bool { return interp.Compare(allowed, got) == nil })
		}
		// The choices depend on nothing else, so that a stored input replays.
		options := interp.Options{Steps: 8 * roomFor(want.Steps), Seed: seedOf(t.f, input)}
		got := k.target.Run(twin, renameArgs(input, t.f, twin), options)
		for left := c.redraws(); left > 0 && got.Drew() && got.Finished() && isAllowed(got); left-- {
			options.Seed++
			got = k.target.Run(twin, renameArgs(input, t.f, twin), options)
		}
		if spent += got.Steps; got.End > interp.Undefined {
			k.skip("the output: " + got.Result())
			continue
		}
		k.verdict.Compared++
		if !isAllowed(got) {
			k.report(c, t.f, input, interp.Compare(want, got), want, got)
			return true
		}
		want.Release()
		got.Release()
	}
	return false
}

// redraws says how often the output is run again with other choices. A finding's one
// input must go on failing while it is reduced, though only some choices show the bug.
func (c *Case) redraws() int {
	if len(c.inputs) == 1 && c.inputs[0].Items == 0 && c.Entry != "main" {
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

// renameArgs follows a tool that changes or drops the names of parameters.
func renameArgs(input interp.Input, f, twin *ir.Func) interp.Input {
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

func (k *comparer) report(c *Case, f *ir.Func, input interp.Input, d *interp.Difference, want, got *interp.Outcome) {
	v := finding(Miscompile, k.tool, "", d.Kind, d.Kind)
	v.Title = d.Kind
	v.Function, v.Inputs, v.Compared = f.Name(), k.verdict.Inputs, k.verdict.Compared
	// One bug may show as a value, as poison or as undefined behaviour.
	v.pins, v.doubtful = []string{string(Miscompile)}, want.Doubtful
	v.Case = c.With(c.Module)
	v.Case.Entry, v.Case.inputs, v.Case.steps = f.Name(), []interp.Input{input}, roomFor(want.Steps)
	var detail strings.Builder
	fmt.Fprintf(&detail, "function: @%s\ninput:    %s\nwhere:    %s\nwanted:   %s\ngot:      %s\n", f.Name(), longBuffer.ReplaceAllString(formatInput(input), "$1..."), d.Where, d.Want, d.Got)
	if got != nil && got.End == interp.Undefined && got.At != nil && got.At.Block() != nil {
		fmt.Fprintf(&detail, "at:       %s\n", text.Instruction(k.target.Module(), got.At))
	}
	v.Detail = plainText(detail.String())
	k.verdict = v
}

// longBuffer matches what is left out of an explanation. A case's header has it whole.
var longBuffer = regexp.MustCompile(`(=[0-9a-f]{256})[0-9a-f]+`)

func (k *comparer) conclude() Verdict {
	v := k.verdict
	switch {
	case v.Kind != "":
	case v.Compared > 0:
		v.Kind, v.Title = Pass, oneLine(v.Title)
	default:
		v.Kind, v.Title = Inconclusive, oneLine(cmp.Or(v.Title, errNothingToRun.Error()))
	}
	return v
}

// compare judges what a tool made of a case.
func compare(ctx context.Context, tool string, c *Case, output *interp.Program) Verdict {
	k := newComparer(tool, c.Module, output)
	for _, t := range c.trials(k.source, inputs.Bold) {
		if k.try(ctx, c, t, output.Module().Func(t.f.Name())) {
			break
		}
	}
	return k.conclude()
}

// How many inputs Refine tries.
const (
	refineInputs     = 20_000
	exhaustiveInputs = 1 << 17
)

// Refine looks for an input on which after does what before cannot. If they are
// one module, it compares its @src with its @tgt; otherwise each function with
// its namesake. A Pass is no proof.
func Refine(ctx context.Context, before, after *ir.Module) (Verdict, error) {
	pairs, err := pairUp(before, after)
	if err != nil {
		return Verdict{}, err
	}
	c, k := &Case{Module: before}, newComparer("refine", before, interp.Load(after, interp.One))
	for _, pair := range pairs {
		chooser, ok := inputs.New(k.source, pair[0], pair[1:], inputs.Wild, 1)
		if !ok {
			k.skip("@" + pair[0].Name() + " takes a type that cannot be interpreted")
			continue
		}
		chosen, exhaustive := chooser.Inputs(exhaustiveInputs / len(pairs))
		if !exhaustive {
			chosen, _ = chooser.Inputs(max(refineInputs/len(pairs), chosenInputs))
		}
		if k.try(ctx, c, trial{pair[0], chosen}, pair[1]) {
			break
		}
	}
	return k.conclude(), ctx.Err()
}

func pairUp(before, after *ir.Module) (pairs [][]*ir.Func, err error) {
	add := func(f, twin *ir.Func) {
		if f != nil && twin != nil && !f.IsDecl() && !twin.IsDecl() {
			pairs = append(pairs, []*ir.Func{f, twin})
		}
	}
	if before != after {
		for _, f := range before.Funcs() {
			if !f.IsInternal() {
				add(f, after.Func(f.Name()))
			}
		}
	}
	if pairs == nil {
		add(before.Func("src"), after.Func("tgt"))
	}
	if pairs == nil {
		return nil, errors.New("expected @src and @tgt in one file, or two files that define the same function")
	}
	return pairs, nil
}
