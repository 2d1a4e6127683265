package oracle

import (
	"context"
	"regexp"
	"slices"
	"sort"

	"github.com/irsift/irsift/compiler/ir"
	"github.com/irsift/irsift/compiler/ir/text"
	"github.com/irsift/irsift/oracle/internal/cause"
	"github.com/irsift/irsift/oracle/internal/child"
	"github.com/irsift/irsift/oracle/internal/driver"
	"github.com/irsift/irsift/oracle/internal/plain"
	"github.com/irsift/irsift/oracle/internal/runner"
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

// onlyPass returns the pass of an opt whose pipeline is just that, or "". Some cannot be skipped, so no search finds them.
func (t *Target) onlyPass() string {
	d, ok := t.driver.(driver.Focusable)
	if !ok || !t.traits.VerifiesLast {
		return ""
	}
	if passes := d.NamedPasses(); len(passes) == 1 && slices.Contains(t.Args(), "-passes="+passes[0]) {
		return passes[0]
	}
	return ""
}

// Blame adds the first bad pass to a miscompile, or to invalid output of opt, if
// the target can be stopped between passes. Other verdicts come back as they are.
func (t *Target) Blame(ctx context.Context, v Verdict) Verdict {
	ctx, stop := child.WithForks(ctx)
	defer stop()
	v, _ = t.blame(ctx, v)
	return v
}

// bisection is the stages of a case, with the number of the first that is bad, or -1.
type bisection struct {
	driver.Stages
	first int
}

func (t *Target) blame(ctx context.Context, v Verdict) (Verdict, bisection) {
	if v.Kind != Miscompile && (v.Kind != Invalid || !t.traits.VerifiesLast) {
		return v, bisection{first: -1}
	}
	stages, failure := t.stages(ctx, v.Case), v.Failure
	first := t.firstBad(ctx, v.Case, stages, func(seen Verdict) bool {
		if seen.Kind == Miscompile { // later passes may turn its poison into a wrong value
			failure = seen.Failure
		}
		return seen.Kind == v.Kind
	})
	pass := t.onlyPass()
	if first >= 0 {
		pass = plain.Line(stages.Passes[first].Name)
	}
	if pass != "" {
		failure.Kind, failure.Pass, failure.Suspect = v.Kind, pass, ""
		v.describe(failure)
	}
	return v, bisection{stages, first}
}

// AroundBadPass returns the IR before and after a miscompile's first bad pass, or
// else the whole compiler. Both are empty if what comes out is not IR.
func (t *Target) AroundBadPass(ctx context.Context, v Verdict) (before, after string) {
	bad := v.culprit
	if bad == nil || bad.of != v.Case {
		ctx, stop := child.WithForks(ctx)
		defer stop()
		t, found := t.variantOf(v.Case), bisection{first: -1}
		if v.Pass != "" && !t.writesMachineCode() {
			_, found = t.blame(ctx, v)
		}
		bad = new(t.aroundBadPass(ctx, v, found))
	}
	if bad.before == nil || bad.after == nil {
		return "", ""
	}
	return text.Print(bad.before), text.Print(bad.after)
}

func (t *Target) writesMachineCode() bool {
	_, isBackend := t.driver.(driver.MachineStaged)
	return isBackend && !t.traits.Profile.Compute
}

// in returns a case as passes have left its module. They may have renamed its parameters.
func (c *Case) in(m *ir.Module) *runner.Case { return c.Renamed(m, c.Entry).runnable() }

// culprit is a miscompile's bad pass, with the IR around it.
type culprit struct {
	pass          string
	before, after *ir.Module
	// own, if not nil, is the pass's own output, which no run shows to be wrong. after is then that of a later pass.
	own *ir.Module
	// of is the case that a verdict had when it was given the culprit.
	of *Case
}

// aroundBadPass finds an earlier pass than the verdict's if that one is not seen to wrong what it
// was given. It has then acted on a false promise, or on IR that was not valid.
func (t *Target) aroundBadPass(ctx context.Context, v Verdict, found bisection) culprit {
	if t.writesMachineCode() {
		return culprit{pass: v.Pass}
	}
	stages, first := found.Stages, found.first
	if v.Pass == "" || first < 0 {
		after, _ := t.Compile(ctx, v.Case.Module)
		return culprit{pass: v.Pass, before: v.Case.Module, after: after}
	}
	// An opt that runs no pass still renumbers and annotates, which would clutter a diff.
	upTo := func(n int) *ir.Module {
		if n == 0 && !stages.HasRequired {
			return v.Case.Module
		}
		m, _ := t.withoutBaseline().with(stages.UpTo(n)).Compile(ctx, v.Case.Module)
		return m
	}
	before, after := upTo(first), upTo(first+1)
	excuses := func(given *ir.Module) bool {
		return given == nil || !slices.Contains([]cause.Judgement{cause.Wrong, cause.Undecided}, cause.Compare(ctx, v.Case.in(given), after))
	}
	if first == 0 || t.InProcess() || after == nil || !excuses(before) || excuses(upTo(0)) {
		return culprit{pass: v.Pass, before: before, after: after}
	}
	first = sort.Search(first-1, func(i int) bool { return excuses(upTo(i + 1)) })
	return culprit{pass: plain.Line(stages.Passes[first].Name), before: upTo(first), after: after, own: upTo(first + 1)}
}

var (
	// selector matches the pass that selects instructions. Without it, llc does so as at -O0.
	selector = regexp.MustCompile(`-isel$`)
	// reorderer matches the passes that only choose an order, within what earlier ones have allowed.
	reorderer = regexp.MustCompile(`(?i)sched|block-placement`)
)

// acquit takes the blame off a backend's pass that only exposes a miscompile. isOpen says
// that it may yet be at fault, so that no other should be named in its place.
func (t *Target) acquit(ctx context.Context, v Verdict) (acquitted Verdict, isOpen bool) {
	backend, isBackend := t.driver.(driver.MachineStaged)
	if !isBackend || v.Failure.Pass == "" || selector.MatchString(v.Pass) {
		return v, false
	}
	why, isProof := t.alibi(ctx, backend, v)
	if why != "" {
		v.Failure.Pass, v.Failure.Suspect, v.Detail = "", "", withLine(v.Detail, "exposed:", why)
		v.describe(v.Failure)
	}
	return v, why != "" && !isProof
}

// alibi says why the first pass after which a case goes wrong is unlikely to be at fault, or returns "".
func (t *Target) alibi(ctx context.Context, backend driver.MachineStaged, v Verdict) (why string, isProof bool) {
	if reorderer.MatchString(v.Pass) {
		return "it shows only in the order that " + v.Pass + " chooses", false
	}
	if output := backend.IRAfter(ctx, t.job(v.Case.Module), v.Pass); output != nil {
		switch cause.Compare(ctx, v.Case.runnable(), output) {
		case cause.Wrong:
			return "", false
		case cause.Right:
			return "it shows only after " + v.Pass + ", whose own output is right", true
		default:
			return "it shows only after " + v.Pass + ", whose own output cannot be judged", false
		}
	}
	// Wrong code may happen to give the right answer to one input.
	without := t.withoutBaseline().with(t.stages(ctx, v.Case).UpTo(0))
	if without.Judge(ctx, v.Case.withOtherNumbers()).Kind == Miscompile {
		return "this input needs " + v.Pass + ", but others go wrong without it", true
	}
	return "", false
}
