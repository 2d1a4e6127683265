package oracle

import (
	"context"
	"fmt"

	"github.com/irsift/irsift/oracle/internal/driver"
)

// WithBaseline returns the target so that a failure is a finding only if the same tool of
// another build, with the same options, gets the case right. Any other failure is
// inconclusive, with [Verdict.Baseline] set. Its [Target.Profile] has the older dialect of the two.
func (t *Target) WithBaseline(ctx context.Context, tools Tools) (*Target, error) {
	args := t.Args()
	if args == nil {
		return nil, fmt.Errorf("%s can have no baseline; only opt, llc and lli can", t)
	}
	program, err := tools.Find(t.traits.Tool)
	if err != nil {
		return nil, fmt.Errorf("the baseline %s has no %s", tools, t.traits.Tool)
	}
	base, err := NewTarget(ctx, JoinCommand(append([]string{program}, args[1:]...)), Options{Timeout: t.timeout})
	if err != nil {
		return nil, fmt.Errorf("the baseline: %w", err)
	}
	variant := *t
	variant.baseline = base.driver
	variant.traits = variant.traitsOf(t.driver)
	return &variant, nil
}

// traitsOf returns those of a variant's driver, for programs that the baseline can read too.
func (t *Target) traitsOf(d driver.Driver) driver.Traits {
	traits := d.Traits()
	if t.baseline != nil {
		traits.Profile.Dialect = min(traits.Profile.Dialect, t.baseline.Traits().Profile.Dialect)
	}
	return traits
}

func (t *Target) withoutBaseline() *Target {
	variant := *t
	variant.baseline = nil
	return &variant
}

// baselineTries is how often a baseline must get a campaign's case right. A bug that corrupts memory shows only now and then.
const baselineTries = 4

// unlessInBaseline returns a verdict as it is, unless it is a finding and the baseline does not pass when it is asked.
func (t *Target) unlessInBaseline(v Verdict, tries int, ask func(base *Target) Verdict) Verdict {
	if t.baseline == nil || !v.IsFinding() {
		return v
	}
	base := t.withoutBaseline().with(t.baseline.Like(t.driver.String()))
	for range tries {
		theirs := ask(base)
		if theirs.Kind == Pass && (v.Kind != Miscompile || theirs.Compared > 0) {
			continue
		}
		why, kind := "the baseline fails too", theirs.Kind
		if !theirs.IsFinding() {
			why, kind = "the baseline cannot judge a failure: "+theirs.Title, Inconclusive
		}
		excused := inconclusive(why)
		excused.Baseline, excused.Target, excused.Compiled, excused.Signature = kind, v.Target, v.Compiled, v.Signature
		return excused
	}
	return v
}
