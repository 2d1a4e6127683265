package reduce

import (
	"cmp"
	"context"
	"slices"

	"github.com/irsift/irsift/reduce/internal/search"
)

// runner decides which steps run, and how often.
type runner[S any] struct {
	search.Search[S]
	options Options
	show    func(search.Candidate[S]) Candidate
}

func newRunner[S any](
	first search.Candidate[S], render func(S) (search.Candidate[S], bool), test Test, options Options, show func(search.Candidate[S]) Candidate,
) *runner[S] {
	r := &runner[S]{options: options, show: show}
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
	return r
}

func (r *runner[S]) progress(step string, improved bool) Progress {
	return Progress{Step: step, Runs: r.Runs, Best: r.show(r.Best), Improved: improved, Flaky: r.Retries > 0}
}

func (r *runner[S]) steps(ctx context.Context, steps []search.Step[S]) error {
	for _, step := range steps {
		if err := r.Run(ctx, step); err != nil {
			return err
		}
	}
	return nil
}

// payoff is the record of a step in this reduction.
type payoff[S any] struct {
	search.Step[S]
	runs, wins int
}

func (p *payoff[S]) rate() float64 { return float64(p.wins+1) / float64(p.runs+2) }

// hopeless is after how many tests without a win a step is given up, unless thorough.
const hopeless = 4

// cycle repeats steps until none helps, those that have paid best first.
func (r *runner[S]) cycle(ctx context.Context, steps []search.Step[S]) error {
	records := make([]*payoff[S], len(steps))
	for i, step := range steps {
		records[i] = &payoff[S]{Step: step}
	}
	for round, before := 1, -1; r.Accepted > before && (r.options.MaxRounds == 0 || round <= r.options.MaxRounds); round++ {
		before = r.Accepted
		for _, p := range records {
			if p.wins == 0 && p.runs >= hopeless && !r.options.Thorough {
				continue
			}
			runs, wins := r.Runs, r.Accepted
			if err := r.Run(ctx, p.Step); err != nil {
				return err
			}
			p.runs, p.wins = p.runs+r.Runs-runs, p.wins+r.Accepted-wins
		}
		slices.SortStableFunc(records, func(a, b *payoff[S]) int { return cmp.Compare(b.rate(), a.rate()) })
	}
	return nil
}

const (
	rechecks     = 2 // of the result, to notice a flaky test
	flakyRetries = 5
)

// finish runs a reduction, and again with retries if the test proves flaky.
func (r *runner[S]) finish(ctx context.Context, reduce func() error) (Progress, error) {
	err := reduce()
	for i := 0; i < rechecks && err == nil && r.options.recheck && r.Retries == 0 && r.Accepted > 0; i++ {
		var fails bool
		r.Runs++
		if fails, err = r.Test(ctx, r.Best); !fails && err == nil {
			r.Retries = flakyRetries
			r.Forget()
			err = reduce()
		}
	}
	return r.progress("done", false), cmp.Or(ctx.Err(), err)
}
