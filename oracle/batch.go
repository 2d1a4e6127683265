package oracle

import (
	"context"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/irsift/irsift/oracle/internal/child"
)

// To start a tool costs as much as to compile several programs, so a campaign's programs
// are merged into one module. If the tool fails on that, the batch is narrowed: first to
// the program that the tool names, else by halves. Each finding is then shown again alone,
// and by the untouched tool: only batches are watched.

// batchHistory is what a target's batches have taught it.
type batchHistory struct {
	started        atomic.Int64
	judged, failed atomic.Int64 // programs
	timeouts
}

// size returns how many of the programs that are left to compile together. A failure
// costs the run of its batch, so about one batch in three may have one.
func (h *batchHistory) size(left int) int {
	const batchesPerFailure = 3
	return min(left, max(1, int((h.judged.Load()+2*int64(left))/(batchesPerFailure*h.failed.Load()+1))))
}

// JudgeAll gives the verdict on each case, from as few runs of the tool as it
// can. The cases have one profile, an entry each, and no named metadata; they
// share no names but those of declarations and types that are the same.
//
// A case with no inputs is only compiled.
//
// A finding is shown by its case alone. If it needs others, a case that has no finding
// of its own gets it, with the smallest failing group as its module.
func (t *Target) JudgeAll(ctx context.Context, cases []*Case) (verdicts []Verdict) {
	ctx, cases = child.For(ctx, child.Compiling), slices.Clone(cases)
	for i, c := range cases {
		cases[i] = c.With(c.Module)
		cases[i].crashOnly, cases[i].untried, cases[i].trace = !c.HasInputs() || !t.Compares(), true, new(caseTrace)
	}
	history, alone := &t.shared.batches, t.withoutBaseline()
	for len(cases) > 0 {
		size := history.size(len(cases))
		for i, v := range alone.judgeBatch(ctx, cases[:size]) {
			history.judged.Add(1)
			if !v.Compiled {
				history.failed.Add(1)
			}
			v = t.unlessInBaseline(v, baselineTries, func(base *Target) Verdict { return base.Judge(ctx, v.Case) })
			if t.refused && v.Kind == Pass {
				v.Kind, v.Title = Inconclusive, "the tool refuses the options that the mix has drawn"
			}
			v.Target, v.Trace = t.driver.String(), cases[i].trace.result()
			verdicts = append(verdicts, v)
		}
		cases = cases[size:]
	}
	return verdicts
}

// logOneIn says in how many batches the compiler's log of passes is asked for once. To
// write that takes opt about as long as to run them.
const logOneIn = 16

func (t *Target) judgeBatch(ctx context.Context, cases []*Case) []Verdict {
	if len(cases) <= 1 || !t.Batches() {
		verdicts := make([]Verdict, len(cases))
		for i, c := range cases {
			verdicts[i] = t.judgeAlone(ctx, c)
		}
		return verdicts
	}
	job := t.withShortTimeout().job(merge(cases))
	job.Log = t.shared.batches.started.Add(1)%logOneIn == 0
	job.ForRun = slices.ContainsFunc(cases, func(c *Case) bool { return !c.crashOnly })
	recount, start := child.Attempt(ctx), time.Now()
	verdicts, err := t.judgeWatched(ctx, job, cases)
	switch {
	case err != nil && ctx.Err() != nil:
		return slices.Repeat([]Verdict{t.verdictOn(err)}, len(cases))
	case err != nil:
		recount(child.Narrowing)
		return t.narrow(ctx, cases, t.verdictOn(err))
	}
	t.shared.batches.noteEnded(time.Since(start), job.Timeout)
	groups := mostGroups
	for i, v := range verdicts {
		if v.IsFinding() {
			verdicts[i] = t.isolate(child.For(ctx, child.Narrowing), cases, i, v, &groups)
		}
	}
	return verdicts
}

// judgeAlone judges one of a campaign's cases.
func (t *Target) judgeAlone(ctx context.Context, c *Case) Verdict {
	recount := child.Attempt(ctx)
	if t.watch != nil && !c.trace.tried {
		verdicts, err := t.judgeWatched(ctx, t.withShortTimeout().job(c.Module), []*Case{c})
		if err == nil && !verdicts[0].IsFinding() {
			return verdicts[0]
		}
	}
	v := t.judgePatiently(ctx, c)
	if v.IsFinding() || v.timedOut {
		recount(child.Narrowing)
	}
	return v
}

// narrow finds the cases that made the tool fail, starting with the one it names.
func (t *Target) narrow(ctx context.Context, cases []*Case, failure Verdict) (verdicts []Verdict) {
	named := slices.IndexFunc(cases, func(c *Case) bool { return c.Module.Func(failure.Function) != nil })
	if named < 0 {
		verdicts = t.judgeHalves(ctx, cases)
		if failure.timedOut && !slices.ContainsFunc(verdicts, func(v Verdict) bool { return v.timedOut }) {
			t.shared.batches.noteSlow()
		}
	} else {
		alone := likeKnownHang()
		if !t.stuckAgain(ctx, cases[named], failure) {
			alone = t.judgeAlone(ctx, cases[named])
		}
		judgeOthers := t.judgeBatch
		if failure.timedOut && !alone.timedOut { // a batch that is only slow names whichever function it had got to
			t.shared.batches.noteSlow()
			judgeOthers = t.judgeHalves
		}
		verdicts = slices.Insert(judgeOthers(ctx, slices.Delete(slices.Clone(cases), named, named+1)), named, alone)
	}
	// No case alone fails so. A batch may hang only because it is large.
	needsGroup := !slices.ContainsFunc(verdicts, func(v Verdict) bool {
		return v.Kind == failure.Kind || v.Kind == Inconclusive && strings.Contains(v.Title, failure.Failure.Message)
	})
	free := slices.IndexFunc(verdicts, func(v Verdict) bool { return !v.IsFinding() })
	if needsGroup && free >= 0 && failure.IsFinding() && failure.Kind != Hang {
		verdicts[free] = t.smallestGroup(ctx, cases[free], cases, failure)
	}
	return verdicts
}

func (t *Target) judgeHalves(ctx context.Context, cases []*Case) []Verdict {
	half := len(cases) / 2
	return append(t.judgeBatch(ctx, cases[:half]), t.judgeBatch(ctx, cases[half:])...)
}

// mostGroups bounds the searches for a group in one batch. Each takes dozens of runs, and what one program does to another, it mostly does to all.
const mostGroups = 2

// isolate shows a finding that was seen in a batch's output again: alone if it can, or else in one of the groups that are left.
func (t *Target) isolate(ctx context.Context, cases []*Case, i int, seen Verdict, groups *int) Verdict {
	alone := t.withFullTimeout().Judge(ctx, cases[i])
	if alone.Kind != Pass {
		return alone
	}
	if *groups--; *groups < 0 {
		return inconclusive("it fails only among the others of its batch: " + seen.Title)
	}
	if seen.Case == nil {
		seen.Case = cases[i]
	}
	return t.smallestGroup(ctx, seen.Case, cases, seen)
}

// smallestGroup drops ever smaller chunks of a group while the failure stays.
func (t *Target) smallestGroup(ctx context.Context, c *Case, group []*Case, seen Verdict) Verdict {
	t, ctx = t.withFullTimeout(), child.For(ctx, child.Narrowing)
	best := t.Judge(ctx, c.With(merge(group)))
	if !best.Shows(seen) {
		return inconclusive("a failure did not happen again: " + seen.Title)
	}
	for chunk := len(group) / 2; chunk > 0; chunk /= 2 {
		for at := 0; at < len(group) && len(group) > chunk; at += chunk {
			fewer := slices.Delete(slices.Clone(group), at, min(at+chunk, len(group)))
			v := t.Judge(ctx, c.With(merge(fewer)))
			if v.Shows(seen) {
				best, group, at = v, fewer, at-chunk
			}
		}
	}
	return best
}
