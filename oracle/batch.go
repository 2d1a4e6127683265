package oracle

import (
	"context"
	"slices"

	"github.com/irsift/irsift/compiler/ir"
	"github.com/irsift/irsift/oracle/internal/interp"
)

// Batches reports whether [Target.JudgeAll] is faster than judging one by one.
func (t *Target) Batches() bool { return t.embedded == nil }

// JudgeAll gives the verdict on each case, from as few runs of the tool as it
// can. The cases have one profile, an entry each, and no numbered metadata; they
// share no names but those of intrinsics.
//
// A finding is shown by its case alone. If it needs others, the first case of the
// smallest failing group gets it, with the group as its module.
func (t *Target) JudgeAll(ctx context.Context, cases []*Case) []Verdict {
	if len(cases) == 1 || !t.Batches() {
		verdicts := make([]Verdict, len(cases))
		for i, c := range cases {
			verdicts[i] = t.Judge(ctx, c)
		}
		return verdicts
	}
	output, failure := t.Compile(ctx, merge(cases))
	if failure.Kind != Pass && ctx.Err() == nil {
		return t.narrow(ctx, cases, failure)
	}
	verdicts := slices.Repeat([]Verdict{failure}, len(cases))
	if output == nil {
		return verdicts
	}
	compiled := interp.Load(output, interp.One)
	for i, c := range cases {
		if verdicts[i] = compare(ctx, t.tool, c, compiled); verdicts[i].IsFinding() {
			verdicts[i] = t.isolate(ctx, cases, i, verdicts[i])
		}
	}
	return verdicts
}

// narrow finds the cases that made the tool fail, starting with the one it names.
func (t *Target) narrow(ctx context.Context, cases []*Case, failure Verdict) (verdicts []Verdict) {
	if i := slices.IndexFunc(cases, func(c *Case) bool { return c.Module.Func(failure.Function) != nil }); i >= 0 {
		verdicts = slices.Insert(t.JudgeAll(ctx, slices.Delete(slices.Clone(cases), i, i+1)), i, t.Judge(ctx, cases[i]))
	} else {
		half := len(cases) / 2
		verdicts = append(t.JudgeAll(ctx, cases[:half]), t.JudgeAll(ctx, cases[half:])...)
	}
	// A batch may be slow only because it is large.
	if failure.IsFinding() && failure.Kind != Hang && !slices.ContainsFunc(verdicts, func(v Verdict) bool { return v.Kind == failure.Kind }) {
		verdicts[0] = t.smallestGroup(ctx, cases[0], cases, failure)
	}
	return verdicts
}

// isolate shows a miscompile that was seen in a batch again, alone if it can.
func (t *Target) isolate(ctx context.Context, cases []*Case, i int, seen Verdict) Verdict {
	if alone := t.Judge(ctx, cases[i]); alone.IsFinding() {
		return alone
	}
	return t.smallestGroup(ctx, seen.Case, cases, seen)
}

func (t *Target) smallestGroup(ctx context.Context, c *Case, group []*Case, seen Verdict) Verdict {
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
		header.Types = append(header.Types, c.Module.Header().Types...)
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
