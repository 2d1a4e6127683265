// Package reduce makes a failing case as small as it can.
//
// [Case] reduces with any test. [Finding] reduces a verdict of package oracle
// together with its target, and [File] is the whole of the reduce command.
package reduce

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/irsift/irsift/oracle"
	"github.com/irsift/irsift/reduce/internal/lines"
	"github.com/irsift/irsift/reduce/internal/search"
	"github.com/irsift/irsift/reduce/internal/shrink"
)

// Candidate is a smaller form of the case.
type Candidate struct {
	// Case holds a valid module. It is nil if the file could not be parsed.
	Case *oracle.Case
	// Text is the module, without the case's header.
	Text []byte
}

// Test decides whether a candidate still shows the failure. With more than one
// job, it is called from several goroutines.
type Test interface {
	Fails(ctx context.Context, candidate Candidate) (bool, error)
}

// TestFunc makes a function a [Test].
type TestFunc func(ctx context.Context, candidate Candidate) (bool, error)

// Fails calls f.
func (f TestFunc) Fails(ctx context.Context, candidate Candidate) (bool, error) {
	return f(ctx, candidate)
}

// Options tune a reduction. The zero value suits a test that starts a process.
type Options struct {
	// Jobs is how many tests run at once. The result depends only on the input
	// and on this.
	Jobs int
	// Passes, if any, are the only reductions to use, and SkipPasses are not
	// used. See [Passes].
	Passes, SkipPasses []string
	// MaxRounds, if not zero, bounds how often the reductions are repeated.
	MaxRounds int
	// Thorough spends many more tests on the last few bytes.
	Thorough bool
	// Progress is called after each round of tests. An error from it ends the reduction.
	Progress func(Progress) error

	executed bool   // the test runs the case
	suspect  string // the function that the failure named
	retries  int    // the test is known to be flaky
	recheck  bool   // the test may be
	strict   bool
	// inCampaign says that the time is better spent on other findings than on the last doubt about this one.
	inCampaign bool
	// isValid, if not nil, is a slow check of the result. After a refusal it checks each candidate.
	isValid func(context.Context, Candidate) bool
	admits  bool // isValid checks each candidate from the start
	// machine says that the text is MIR, and hasTriple that the result's RUN line will name its machine.
	machine, hasTriple bool
}

// Progress is the state of a reduction.
type Progress struct {
	Step     string
	Runs     int
	Best     Candidate
	Improved bool // by the last round
	// Flaky says that the test gave two answers for one candidate, so it is now asked several times.
	Flaky bool
}

// Passes lists the names of the reductions. It includes those of llvm-reduce.
func Passes() []string { return shrink.Names() }

func (o Options) check() error {
	for _, name := range slices.Concat(o.Passes, o.SkipPasses) {
		if !slices.Contains(Passes(), name) {
			return fmt.Errorf("there is no reduction %q; --print-delta-passes lists them", name)
		}
	}
	return nil
}

// enabled lets a reduction run if one of its names is chosen and its own is not skipped.
func (o Options) enabled(names []string) bool {
	return !slices.Contains(o.SkipPasses, names[0]) && slices.ContainsFunc(names, func(name string) bool {
		return len(o.Passes) == 0 || slices.Contains(o.Passes, name)
	})
}

// Case reduces a case that is valid and fails the test. With an error, as when
// ctx ends, it still returns the best that it found.
func Case(ctx context.Context, c *oracle.Case, test Test, options Options) (Progress, error) {
	first, valid := shrink.Render(shrink.NewState(c, options.executed))
	if err := options.check(); err != nil || !valid {
		return Progress{Best: Candidate{Case: c}}, cmp.Or(err, errors.New("the module to reduce is not valid"))
	}
	r := newRunner(first, shrink.Render, test, options, func(c search.Candidate[*shrink.State]) Candidate {
		return Candidate{c.State.Case, c.Text}
	})
	plan := shrink.NewPlan(shrink.Config{Suspect: options.suspect, Thorough: options.Thorough, Enabled: options.enabled, Strict: options.strict})
	return r.finish(ctx, func() error {
		// Once it is named, a store that only kept a value alive is like any other, and may go in more ways.
		for {
			named := r.Best
			err := shrinkFully(ctx, r, plan)
			hadSinks := r.Best.State.HasSinks()
			if err = cmp.Or(err, r.steps(ctx, plan.Naming)); err != nil || !hadSinks || options.MaxRounds != 0 {
				return err
			}
			if len(r.Best.Text) >= len(named.Text) && r.Best.Weight >= named.Weight {
				r.Best = named
				return nil
			}
		}
	})
}

// shrinkFully ends with a round that finds nothing, and has tried all that another reduction of the result would.
func shrinkFully(ctx context.Context, r *runner[*shrink.State], plan shrink.Plan) (err error) {
	for round, before := 0, -1; r.Accepted > before && err == nil && (round == 0 || r.options.MaxRounds == 0); round++ {
		before = r.Accepted
		if err = r.steps(ctx, plan.Survey); r.Best.State.IsProgram() {
			r.Best.State = r.Best.State.Runnable()
		}
		if err = cmp.Or(err, r.steps(ctx, plan.Opening)); r.options.Thorough && round == 0 {
			err = cmp.Or(err, r.cycle(ctx, plan.Cycle)) // as to tidy thoroughly costs a test for each operand
		}
		// Tidying comes first, so that the cycle's last refusals are of the final text and need no repeating.
		err = cmp.Or(err, r.steps(ctx, plan.Closing), r.cycle(ctx, plan.Cycle))
	}
	return err
}

// byLines reduces any text, by top-level entity and by line.
func byLines(ctx context.Context, text string, test Test, options Options) (Progress, error) {
	first, _ := lines.Render(lines.Split(text))
	r := newRunner(first, lines.Render, test, options, func(c search.Candidate[[]lines.Line]) Candidate { return Candidate{Text: c.Text} })
	r.options.Thorough = true
	return r.finish(ctx, func() error { return r.cycle(ctx, lines.Steps()) })
}
