package oracle

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/irsift/irsift/oracle/internal/cause"
	"github.com/irsift/irsift/oracle/internal/child"
	"github.com/irsift/irsift/oracle/internal/driver"
	"github.com/irsift/irsift/oracle/internal/gcn"
	"github.com/irsift/irsift/oracle/internal/interp"
	"github.com/irsift/irsift/oracle/internal/plain"
	"github.com/irsift/irsift/oracle/internal/runner"
)

// Explain gives a vague failure whose case has been reduced its final [Failure]: what the case needs
// in order to fail, and for a miscompile what the first bad pass did to it.
func (t *Target) Explain(ctx context.Context, v Verdict) Verdict {
	v = t.withControl(ctx, v)
	ctx, stop := child.WithForks(ctx)
	defer stop()
	v, found := t.blame(ctx, v)
	if !v.Failure.IsVague() {
		return v
	}
	var bad culprit
	var isOpen bool
	if v.Kind == Miscompile {
		v, isOpen = t.acquit(ctx, v)
		bad = t.aroundBadPass(ctx, v, found)
		bad.of, v.culprit = v.Case, &bad
		v.Failure.Pass, v.Failure.Suspect = bad.pass, ""
	}
	if kind := v.Failure.Message; bad.before != nil && bad.after != nil && (kind == interp.WrongValue || kind == interp.NewPoison) {
		v.Detail = withLine(v.Detail, "at:", cause.Parting(v.Case.in(bad.before), bad.after, kind == interp.NewPoison))
	}
	f := v.Failure.explained(ctx, t.traits, v.Case, bad)
	if isOpen {
		f.Suspect = ""
	}
	v.describe(f)
	f.Operations = cause.Spell(f.Operations, v.Case.Module)
	v.Title = f.title()
	return v
}

// withLine adds a line to a miscompile's values, unless it has nothing to say.
func withLine(detail, label, content string) string {
	if content == "" {
		return detail
	}
	values, listing, hasListing := strings.Cut(detail, "\n\n")
	values = fmt.Sprintf("%s\n%-10s%s\n", strings.TrimSuffix(values, "\n"), label, plain.Line(content))
	if hasListing {
		return values + "\n" + listing
	}
	return values
}

// withControl judges a reduced miscompile of a CPU's code in full, so that its detail says what other levels do.
func (t *Target) withControl(ctx context.Context, v Verdict) Verdict {
	if v.Kind != Miscompile || t.traits.CPU == "" {
		return v
	}
	c := v.Case.With(v.Case.Module)
	c.steps = 0
	if full := t.Judge(ctx, c); full.Kind == Miscompile {
		v.Detail = full.Detail
	}
	return v
}

// What a miscompile's key is if its case has no condition.
const wrongValue, lessDefined = "value", "definedness"

// selection stands for the passes of a backend that cannot be left out.
const selection = "instruction selection"

// globalISel stands for the change in a miscompile of that selector.
const globalISel = "global-isel"

// bookkeeping lists the faults of machine code that any operation can have.
var bookkeeping = []string{gcn.MissingWait, gcn.Undeclared, gcn.BadJump, runner.Clobbered}

// allocator matches the passes that any operations lead to, if they need enough registers.
var allocator = regexp.MustCompile(`(?i)^allocate$|regalloc|register allocator|spill`)

// explained returns the failure with the cause that its reduced case shows. It runs no compiler.
func (f Failure) explained(ctx context.Context, traits driver.Traits, c *Case, bad culprit) Failure {
	why := f.cause(ctx, traits, c, bad)
	f.Change, f.Condition, f.Operations = why.Change, why.Condition, why.Operations
	if f.Kind != Miscompile {
		return f
	}
	f.Key = keyFor(f.Message, why)
	isCode := why.Change == cause.Compiles
	// Under GlobalISel, a wrong choice of scalar registers shows or not as later passes happen to copy them.
	if isCode && (traits.GlobalISel && f.Condition == cause.Divergent || selector.MatchString(f.Pass) || f.Pass == "") {
		f.Pass, f.Suspect = "", selection
	}
	if slices.Contains(bookkeeping, f.Message) || isCode && allocator.MatchString(f.Pass) {
		f.Condition, f.Operations = "", nil
	}
	switch {
	case isCode && f.Pass != "" && f.Operations != nil: // a pass and what it acts on say enough
		f.Condition = ""
	case traits.GlobalISel && f.Pass == "":
		f.Change = globalISel
	case f.Change == cause.Deletes && f.Key == wrongValue: // one rule may do either, as its operands are constant or not
		f.Change = cause.Rewrites
	}
	return f
}

func (f Failure) cause(ctx context.Context, traits driver.Traits, c *Case, bad culprit) cause.Cause {
	switch {
	case f.Kind != Miscompile:
		return cause.InCrash(c.Module)
	case bad.before == nil || bad.after == nil:
		return cause.InCode(c.runnable(), traits.Profile.GPU != 0)
	}
	source := c.in(bad.before)
	why := cause.InChange(ctx, source, bad.after)
	if bad.own != nil && why.Condition == "" {
		if promised, found := cause.InPromise(ctx, source, bad.own, bad.after); found {
			return promised
		}
	}
	return why
}

// keyFor says how much of a kind of difference tells bugs apart. What is moved, or promises too much, may show as any.
func keyFor(difference string, why cause.Cause) string {
	switch {
	case slices.Contains(bookkeeping, difference):
		return difference
	case why.Condition != "" || slices.Contains([]string{cause.Compiles, cause.Moves, cause.Outlines}, why.Change):
		return wrongValue
	case difference == interp.WrongEnd:
		return difference
	case why.MakesPoison:
		return lessDefined
	}
	return wrongValue
}

// Marks lists the uncommon operations, types and shapes of a case. A program that has all the marks
// of a reduced case, and fails as that does, mostly has the same bug.
func (c *Case) Marks() []string { return cause.Marks(c.Module) }
