package oracle

import (
	"context"
	"slices"

	"github.com/irsift/irsift/compiler/ir"
)

// Batches reports whether [Target.JudgeAll] is faster than judging one by one.
func (t *Target) Batches() bool { return t.embedded == nil && !t.profile.Compute }

// JudgeAll gives the verdict on each case, from as few runs of the tool as it
// can. The cases have one profile, an entry each, and no numbered metadata; they
// share no names but those of declarations and types that are the same.
//
// A case with no inputs is only compiled.
//
// A finding is shown by its case alone. If it needs others, the first case of the
// smallest failing group gets it, with the group as its module.
func (t *Target) JudgeAll(ctx context.Context, cases []*Case) (verdicts []Verdict) {
	cases = slices.Clone(cases)
	for i, c := range cases {
		cases[i] = c.With(c.Module)
		cases[i].crashOnly = !c.HasInputs()
	}
	for len(cases) > 0 {
		// A failure costs the run of its batch, so most batches should have none.
		size := min(len(cases), max(1, int((t.record.judged.Load()+2*int64(len(cases)))/(3*t.record.failed.Load()+1))))
		for _, v := range t.judgeBatch(ctx, cases[:size]) {
			if t.record.judged.Add(1); v.Kind == Crash || v.Kind == Invalid || v.Kind == Hang || v.declined {
				t.record.failed.Add(1)
			}
			verdicts = append(verdicts, v)
		}
		cases = cases[size:]
	}
	return verdicts
}

func (t *Target) judgeBatch(ctx context.Context, cases []*Case) []Verdict {
	if len(cases) == 1 || !t.Batches() {
		verdicts := make([]Verdict, len(cases))
		for i, c := range cases {
			verdicts[i] = t.judgeAlone(ctx, c)
		}
		return verdicts
	}
	judge, failure := t.hasty().listening().build(ctx, merge(cases), cases)
	if failure.Kind != Pass && ctx.Err() == nil {
		return t.narrow(ctx, cases, failure)
	}
	verdicts := slices.Repeat([]Verdict{failure}, len(cases))
	if judge == nil {
		return verdicts
	}
	for i, c := range cases {
		if verdicts[i] = judge(c); verdicts[i].IsFinding() {
			verdicts[i] = t.isolate(ctx, cases, i, verdicts[i])
		}
	}
	return verdicts
}

// listening now and then returns an opt that says which passes it runs. To write
// that takes it about as long as to run them.
func (t *Target) listening() *Target {
	const oneIn, newPassManager = 16, 13
	if t.tool != "opt" || t.profile.Dialect < newPassManager || t.record.batches.Add(1)%oneIn != 0 {
		return t
	}
	variant := *t
	variant.command.Args = append(slices.Clip(t.command.Args), "-debug-pass-manager")
	return &variant
}

// narrow finds the cases that made the tool fail, starting with the one it names.
func (t *Target) narrow(ctx context.Context, cases []*Case, failure Verdict) (verdicts []Verdict) {
	if i := slices.IndexFunc(cases, func(c *Case) bool { return c.Module.Func(failure.Function) != nil }); i >= 0 {
		named := t.judgeAlone(ctx, cases[i])
		if named.timedOut || !failure.timedOut {
			verdicts = slices.Insert(t.judgeBatch(ctx, slices.Delete(slices.Clone(cases), i, i+1)), i, named)
		}
	}
	if half := len(cases) / 2; verdicts == nil {
		verdicts = append(t.judgeBatch(ctx, cases[:half]), t.judgeBatch(ctx, cases[half:])...)
	}
	if failure.timedOut && !slices.ContainsFunc(verdicts, func(v Verdict) bool { return v.timedOut }) {
		t.record.slowBatches.Add(1)
	}
	// A batch may be slow only because it is large.
	if failure.IsFinding() && failure.Kind != Hang && !slices.ContainsFunc(verdicts, func(v Verdict) bool { return v.Kind == failure.Kind }) {
		verdicts[0] = t.smallestGroup(ctx, cases[0], cases, failure)
	}
	return verdicts
}

// isolate shows a miscompile that was seen in a batch again, alone if it can.
func (t *Target) isolate(ctx context.Context, cases []*Case, i int, seen Verdict) Verdict {
	if alone := t.patient().Judge(ctx, cases[i]); alone.IsFinding() {
		return alone
	}
	return t.smallestGroup(ctx, seen.Case, cases, seen)
}

func (t *Target) smallestGroup(ctx context.Context, c *Case, group []*Case, seen Verdict) Verdict {
	t = t.patient()
	best := t.Judge(ctx, c.With(merge(group)))
	if !best.Shows(seen) {
		return inconclusive("a failure did not happen again: " + seen.Title)
	}
	for chunk := len(group) / 2; chunk > 0; chunk /= 2 {
		for at := 0; at < len(group) && len(group) > chunk; at += chunk {
			fewer := slices.Delete(slices.Clone(group), at, min(at+chunk, len(group)))
			if v := t.Judge(ctx, c.With(merge(fewer))); v.Shows(seen) {
				best, group, at = v, fewer, at-chunk
			}
		}
	}
	return best
}

func merge(cases []*Case) *ir.Module {
	m, header := new(ir.Module), cases[0].Module.Header()
	header.Types = nil
	for _, c := range cases {
		for _, t := range c.Module.Header().Types {
			if !slices.Contains(header.Types, t) {
				header.Types = append(header.Types, t)
			}
		}
		for _, g := range c.Module.Globals() {
			m.PutGlobal(g)
		}
		for _, f := range c.Module.Funcs() {
			m.PutFunc(f)
		}
	}
	m.SetHeader(header)
	return m
}
