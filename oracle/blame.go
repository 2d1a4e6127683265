package oracle

import (
	"context"
	"sort"

	"github.com/irsift/irsift/compiler/ir"
	"github.com/irsift/irsift/compiler/ir/text"
	"github.com/irsift/irsift/oracle/internal/driver"
	"github.com/irsift/irsift/oracle/internal/plain"
)

// The first bad pass is found by a binary search on how many of the compiler's passes run.

// stages lists the passes that run on a case. There are none if the target cannot be stopped between them.
func (t *Target) stages(ctx context.Context, c *Case) driver.Stages {
	if d, ok := t.driver.(driver.Staged); ok {
		job := t.job(c.Module)
		job.Judge = func(other driver.Driver) { t.withoutBaseline().with(other).Judge(ctx, c) }
		return d.Stages(ctx, job)
	}
	return driver.Stages{}
}

// firstBad returns the number of the first stage after which a case is bad, or -1 if it
// never is, or is so with only the passes that cannot be left out.
func (t *Target) firstBad(ctx context.Context, c *Case, stages driver.Stages, isBad func(Verdict) bool) int {
	badAfter := func(n int) bool { return isBad(t.withoutBaseline().with(stages.UpTo(n)).Judge(ctx, c)) }
	if len(stages.Passes) == 0 || stages.HasRequired && badAfter(0) {
		return -1
	}
	first := sort.Search(len(stages.Passes), func(i int) bool { return badAfter(i + 1) })
	if first == len(stages.Passes) || ctx.Err() != nil { // a run that is cut short looks good
		return -1
	}
	return first
}

// Blame adds the first bad pass to a miscompile, or to invalid output of opt, if
// the target can be stopped between passes. Other verdicts come back as they are.
func (t *Target) Blame(ctx context.Context, v Verdict) Verdict {
	if v.Kind != Miscompile && (v.Kind != Invalid || !t.traits.VerifiesLast) {
		return v
	}
	stages, failure := t.stages(ctx, v.Case), v.Failure
	first := t.firstBad(ctx, v.Case, stages, func(seen Verdict) bool {
		if seen.Kind == Miscompile { // later passes may turn its poison into a wrong value
			failure = seen.Failure
		}
		return seen.Kind == v.Kind
	})
	if first >= 0 {
		failure.Kind, failure.Pass, failure.Suspect = v.Kind, plain.Line(stages.Passes[first].Name), ""
		v.describe(failure)
	}
	return v
}

// AroundBadPass returns the IR before and after a miscompile's first bad pass, or
// else the whole compiler. Both are empty if what comes out is not IR.
func (t *Target) AroundBadPass(ctx context.Context, v Verdict) (before, after string) {
	source, output := t.variantOf(v.Case).aroundBadPass(ctx, v)
	if source == nil || output == nil {
		return "", ""
	}
	return text.Print(source), text.Print(output)
}

func (t *Target) aroundBadPass(ctx context.Context, v Verdict) (before, after *ir.Module) {
	before, last := v.Case.Module, t
	if v.Pass != "" {
		stages := t.stages(ctx, v.Case)
		first := t.firstBad(ctx, v.Case, stages, func(seen Verdict) bool { return seen.Kind == v.Kind })
		if first >= 0 {
			last = t.withoutBaseline().with(stages.UpTo(first + 1))
		}
		// An opt that runs no pass still renumbers and annotates, which would clutter a diff.
		if first > 0 || first == 0 && stages.HasRequired {
			before, _ = t.withoutBaseline().with(stages.UpTo(first)).Compile(ctx, before)
		}
	}
	after, _ = last.Compile(ctx, v.Case.Module)
	return before, after
}
