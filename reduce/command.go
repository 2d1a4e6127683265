package reduce

import (
	"bytes"
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/irsift/irsift/compiler/ir/verify"
	"github.com/irsift/irsift/oracle"
	"github.com/irsift/irsift/reduce/internal/pipeline"
)

const passesOption = "-passes="

var (
	pipelineOption = regexp.MustCompile(`^--?(O[0-3sz]$|passes=|p=)`)
	// backendOption always stays: another backend may fail with the same words.
	backendOption = regexp.MustCompile(`^--?(mtriple|march|mcpu)\b`)
)

func (f *failure) reduceOptions(ctx context.Context) error {
	args := f.args()
	var options []int
	for i, arg := range args {
		// Without its feature, a scalable vector fails in ways that are no bug.
		needed := strings.Contains(arg, "mattr=") && bytes.Contains(f.best.Text, []byte("vscale"))
		if !needed && !isFixed(args, i) && !strings.HasPrefix(arg, passesOption) && !backendOption.MatchString(arg) {
			options = append(options, i)
		}
	}
	_, err := fewest(options, func(kept []int) (bool, error) {
		var shorter []string
		for i, arg := range args {
			if slices.Contains(kept, i) || !slices.Contains(options, i) {
				shorter = append(shorter, arg)
			}
		}
		return f.try(ctx, "options", f.withArgs(shorter), f.best)
	})
	return err
}

func (f *failure) withPipeline(at int, passes []pipeline.Pass) subject {
	args := f.args()
	args[at] = passesOption + pipeline.Format(passes)
	return f.withArgs(args)
}

// spellOutPipeline has opt name every pass that it runs. It returns none if the
// command has no pipeline, or does not fail in that form.
func (f *failure) spellOutPipeline(ctx context.Context) (passes []pipeline.Pass, at int, err error) {
	args := f.args()
	at = slices.IndexFunc(args, pipelineOption.MatchString)
	if at < 0 || isLLC(args) {
		return nil, 0, nil
	}
	text := strings.TrimPrefix(args[at], passesOption)
	if args[0] != embeddedProgram {
		// An opt too old for this option leaves the text empty.
		printed, _ := oracle.Command{Args: append(withoutFiles(args), "-print-pipeline-passes", "-disable-output")}.Output(ctx, nil)
		text, _, _ = strings.Cut(string(printed), "\n")
	}
	passes, ok := pipeline.Parse(text)
	if n := len(passes); n > 1 && passes[n-1].Text == "verify" { // opt adds that itself
		passes = passes[:n-1]
	}
	if ok && len(passes) > 0 {
		ok, err = f.try(ctx, "pipeline", f.withPipeline(at, passes), f.best)
	}
	if !ok || err != nil {
		return nil, 0, err
	}
	return passes, at, err
}

// reducePipeline finds the fewest passes that fail, and applies the earlier ones
// to the case for good.
func (f *failure) reducePipeline(ctx context.Context) error {
	passes, at, err := f.spellOutPipeline(ctx)
	if passes == nil {
		return err
	}
	passes, err = fewest(passes, func(kept []pipeline.Pass) (bool, error) {
		if len(kept) == 0 && f.args()[0] != embeddedProgram { // whose backends need no pass
			return false, nil
		}
		return f.try(ctx, "pipeline", f.withPipeline(at, kept), f.best)
	})
	for cut := len(passes) - 1; cut > 0 && err == nil; cut-- {
		m := f.withPipeline(at, passes[:cut]).compile(ctx, f.best.Case.Module)
		if m == nil || verify.Module(m) != nil {
			continue
		}
		var applied bool
		if applied, err = f.try(ctx, "pipeline", f.withPipeline(at, passes[cut:]), candidateOf(f.best.Case.With(m))); applied {
			passes = passes[cut:]
			break
		}
	}
	for _, parameters := range []bool{true, false} {
		if bare := pipeline.Bare(passes, parameters); err == nil && pipeline.Format(bare) != pipeline.Format(passes) {
			_, err = f.try(ctx, "pipeline", f.withPipeline(at, bare), f.best)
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

// isLLI reports a tool that compiles only what it runs.
func isLLI(args []string) bool { return args != nil && (oracle.Command{Args: args}).Tool() == "lli" }

func isLLC(args []string) bool { return args != nil && (oracle.Command{Args: args}).Tool() == "llc" }
