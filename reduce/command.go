package reduce

import (
	"bytes"
	"context"
	"slices"

	"github.com/irsift/irsift/compiler/ir/verify"
	"github.com/irsift/irsift/oracle"
	"github.com/irsift/irsift/reduce/internal/pipeline"
)

// reduceOptions drops the options that the failure does not need.
func (f *failure) reduceOptions(ctx context.Context) error {
	all := f.subject.options()
	var droppable []int
	for i, option := range all {
		if !f.mustKeep(option) {
			droppable = append(droppable, i)
		}
	}
	_, err := fewest(droppable, func(kept []int) (bool, error) {
		var fewer []oracle.Option
		for i, option := range all {
			if slices.Contains(kept, i) || !slices.Contains(droppable, i) {
				fewer = append(fewer, option)
			}
		}
		return f.try(ctx, "options", f.withOptions(fewer), f.best)
	})
	return err
}

func (f *failure) mustKeep(option oracle.Option) bool {
	switch option.Role {
	case oracle.FileOption:
		return true
	case oracle.MachineOption: // another backend may fail with the same words
		return true
	case oracle.FeatureOption: // without its feature, a scalable vector fails in ways that are no bug
		return bytes.Contains(f.best.Text, []byte("vscale"))
	}
	return option.Name == "passes" // which reducePipeline has seen to
}

// tryPasses tests a case under another pipeline, and keeps both if the failure holds.
func (f *failure) tryPasses(ctx context.Context, passes []pipeline.Pass, c Candidate) (bool, error) {
	s := f.withPipeline(pipeline.Format(passes))
	if s == nil {
		return false, nil
	}
	return f.try(ctx, "pipeline", s, c)
}

// spellOutPipeline names every pass that runs. It returns none if the command has no pipeline.
func (f *failure) spellOutPipeline(ctx context.Context) ([]pipeline.Pass, error) {
	passes, ok := pipeline.Parse(f.pipeline(ctx))
	if n := len(passes); n > 1 && passes[n-1].Text == "verify" { // opt adds that itself
		passes = passes[:n-1]
	}
	if !ok || len(passes) == 0 {
		return nil, nil
	}
	holds, err := f.tryPasses(ctx, passes, f.best)
	if holds {
		return passes, err
	}
	// opt prints some passes without their parameters. What was written fails, though it may hold whole pipelines.
	for _, option := range f.subject.options() {
		if option.Name == "passes" {
			written, _ := pipeline.Parse(option.Value)
			return written, err
		}
	}
	return nil, err
}

// reducePipeline finds the fewest passes that fail, and applies the earlier ones
// to the case for good.
func (f *failure) reducePipeline(ctx context.Context) error {
	passes, err := f.spellOutPipeline(ctx)
	if passes == nil || err != nil {
		return err
	}
	passes, err = fewest(passes, func(kept []pipeline.Pass) (bool, error) { return f.tryPasses(ctx, kept, f.best) })
	for cut := len(passes) - 1; cut > 0 && err == nil; cut-- {
		m := f.withPipeline(pipeline.Format(passes[:cut])).compile(ctx, f.best.Case.Module)
		if m == nil || verify.Module(m) != nil {
			continue
		}
		var applied bool
		applied, err = f.tryPasses(ctx, passes[cut:], candidateOf(f.best.Case.With(m)))
		if applied {
			passes = passes[cut:]
			break
		}
	}
	for _, parameters := range []bool{true, false} {
		if bare := pipeline.Bare(passes, parameters); err == nil && pipeline.Format(bare) != pipeline.Format(passes) {
			_, err = f.tryPasses(ctx, bare, f.best)
		}
	}
	return err
}

// fewest drops what it can from a short list, in halves from the end.
func fewest[T any](list []T, holds func([]T) (bool, error)) ([]T, error) {
	var drop func(from, to int, needed bool) (left int, err error)
	drop = func(from, to int, needed bool) (int, error) {
		if !needed && from < to {
			shorter := slices.Delete(slices.Clone(list), from, to)
			if ok, err := holds(shorter); ok || err != nil {
				list = shorter
				return 0, err
			}
		}
		if to-from < 2 {
			return to - from, nil
		}
		middle := (from + to) / 2
		late, err := drop(middle, to, false)
		if err != nil {
			return 0, err
		}
		early, err := drop(from, middle, late == 0)
		return early + late, err
	}
	_, err := drop(0, len(list), false)
	return list, err
}
