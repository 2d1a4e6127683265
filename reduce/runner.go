package reduce

import (
	"cmp"
	"context"
	"slices"

	"github.com/irsift/irsift/reduce/internal/search"
)

// This file runs the steps of a plan on a search, and checks the result.
//
// A cycle repeats its steps until a round gains nothing, and after each round sorts them by wins for
// each test. The test is trusted at first, as asking it twice would double the cost of every reduction.
// Only the result is tested again, and verified. If that fails, the runner bisects the earlier bests
// for the last that holds, and goes on from there with repeated tests, or verifying each candidate.

// runner decides which steps run, and how often.
type runner[S any] struct {
	search.Search[S]
	options Options
	show    func(search.Candidate[S]) Candidate
	first   search.Candidate[S]
	stopped error
	renamed bool // the last step changed only names, so its test was a second one of the result
}

func newRunner[S any](
	first search.Candidate[S], render func(S) (search.Candidate[S], bool), test Test, options Options, show func(search.Candidate[S]) Candidate,
) *runner[S] {
	r := &runner[S]{options: options, show: show, first: first}
	r.Search = search.Search[S]{
		Best: first, Render: render, Jobs: options.Jobs, Retries: options.retries,
		Test: func(ctx context.Context, c search.Candidate[S]) (bool, error) { return test.Fails(ctx, show(c)) },
		Report: func(step string, improved bool) error {
			if options.Progress == nil {
				return nil
			}
			return options.Progress(r.progress(step, improved))
		},
	}
	if options.admits {
		r.Admit = r.isValid
	}
	return r
}

func (r *runner[S]) isValid(ctx context.Context, c search.Candidate[S]) bool {
	return r.options.isValid(ctx, r.show(c))
}

func (r *runner[S]) progress(step string, improved bool) Progress {
	return Progress{Step: step, Runs: r.Runs, Best: r.show(r.Best), Improved: improved, Flaky: r.isFlaky()}
}

func (r *runner[S]) steps(ctx context.Context, steps []search.Step[S]) error {
	for _, step := range steps {
		if err := r.run(ctx, step); err != nil {
			return err
		}
	}
	return nil
}

// run does nothing once a step has ended with an error.
func (r *runner[S]) run(ctx context.Context, step search.Step[S]) error {
	if before := r.Accepted; r.stopped == nil {
		r.stopped = r.Run(ctx, step)
		r.renamed = step.MayGrow && r.Accepted > before
	}
	return r.stopped
}

// payoff is the record of a step in this reduction.
type payoff[S any] struct {
	search.Step[S]
	runs, wins int
}

func (p *payoff[S]) rate() float64 { return float64(p.wins+1) / float64(p.runs+2) }

// mostRunsWithoutWin is after how many tests without a win a step is given up, unless thorough.
const mostRunsWithoutWin = 4

// cycle repeats steps until none helps, those that have paid best first.
func (r *runner[S]) cycle(ctx context.Context, steps []search.Step[S]) error {
	records := make([]*payoff[S], len(steps))
	for i, step := range steps {
		records[i] = &payoff[S]{Step: step}
	}
	for round, before := 1, -1; r.Accepted > before && (r.options.MaxRounds == 0 || round <= r.options.MaxRounds); round++ {
		before = r.Accepted
		for _, p := range records {
			if p.wins == 0 && p.runs >= mostRunsWithoutWin && !r.options.Thorough {
				continue
			}
			runs, wins := r.Runs, r.Accepted
			if err := r.run(ctx, p.Step); err != nil {
				return err
			}
			p.runs, p.wins = p.runs+r.Runs-runs, p.wins+r.Accepted-wins
		}
		slices.SortStableFunc(records, func(a, b *payoff[S]) int { return cmp.Compare(b.rate(), a.rate()) })
	}
	return nil
}

const (
	rechecks           = 2  // yeses that the result must have had in a row, to notice a flaky test
	samples            = 10 // of its answers, to tell in which way it errs
	flakyRetries       = 5
	flakyConfirmations = 3
)

func (r *runner[S]) isFlaky() bool { return r.Retries+r.Confirmations > 0 }

// finish runs a reduction. If the result proves to be an accident of the test, or is not valid, it goes back and reduces with more care.
func (r *runner[S]) finish(ctx context.Context, reduce func() error) (Progress, error) {
	err := reduce()
	for again := r.options.recheck; again && err == nil && r.Accepted > 0; {
		if again, err = r.adaptToFlakiness(ctx); !again && err == nil {
			again = r.adaptToInvalidResult(ctx)
		}
		if again && err == nil {
			err = cmp.Or(r.Report("going back", true), reduce())
		}
	}
	return r.progress("done", false), cmp.Or(ctx.Err(), err)
}

func (r *runner[S]) countFailures(ctx context.Context, c search.Candidate[S], runs int) (n int, err error) {
	for i := 0; i < runs && err == nil; i++ {
		var yes bool
		if yes, err = r.Test(ctx, c); yes {
			n++
		}
		r.Runs++
	}
	return n, err
}

// adaptToFlakiness reports whether it has had to make the search more careful. A test that says no to the
// original at times misses failures. One that says yes far less to the result than to the original has invented one.
func (r *runner[S]) adaptToFlakiness(ctx context.Context) (adapted bool, err error) {
	if r.Confirmations > 0 {
		holds, err := r.Holds(ctx, r.Best)
		if !holds && err == nil {
			err = r.goBack(ctx)
		}
		return false, err
	}
	runs := rechecks
	if r.renamed {
		runs--
	}
	if n, err := r.countFailures(ctx, r.Best, runs); n == runs && len(r.Best.Text) > 0 || err != nil {
		return false, err
	}
	original, err := r.countFailures(ctx, r.first, samples)
	result, resultErr := r.countFailures(ctx, r.Best, samples)
	if original < samples && r.Retries == 0 {
		r.Retries, adapted = flakyRetries, true
		r.Forget()
	}
	if err = cmp.Or(err, resultErr); err == nil && (2*result < original || original == samples && result < samples) {
		r.Confirmations = flakyConfirmations
		return true, r.goBack(ctx)
	}
	return adapted, err
}

func (r *runner[S]) goBack(ctx context.Context) (err error) {
	r.GoBack(func(c search.Candidate[S]) bool {
		holds, testErr := r.Holds(ctx, c)
		err = cmp.Or(err, testErr)
		return holds
	})
	return err
}

// adaptToInvalidResult reports whether the result was invalid, so that each candidate is checked from now on.
func (r *runner[S]) adaptToInvalidResult(ctx context.Context) bool {
	if r.options.isValid == nil || r.Admit != nil || r.isValid(ctx, r.Best) {
		return false
	}
	r.Admit = r.isValid
	r.GoBack(func(c search.Candidate[S]) bool { return r.isValid(ctx, c) })
	return true
}
