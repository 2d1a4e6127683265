package corpus

import (
	"cmp"
	"context"
	"slices"

	"github.com/irsift/irsift/corpus/internal/store"
	"github.com/irsift/irsift/oracle"
)

// This file replays findings. Each is read, replayed with the database unlocked, and then updated,
// unless it has been marked meanwhile, or has been seen again though the replay passed. One failing case
// keeps a finding open. To close it, its smallest case and all its samples must stop showing it, with no
// doubt left such as an inconclusive run or an older compiler.

// Outcome is what a recheck saw.
type Outcome string

// The outcomes of a recheck.
const (
	Reopened   Outcome = "regressed"
	Closed     Outcome = "fixed"
	Flaky      Outcome = "flaky"
	StillBad   Outcome = "still bad"
	StillFixed Outcome = "still fixed"
	Skipped    Outcome = "skipped"
)

// Rechecked is a finding after a recheck.
type Rechecked struct {
	Finding
	Outcome Outcome
	// Why explains an outcome that needs it.
	Why string
}

// Recheck replays findings, closes those that are gone, reopens those that are
// back, and marks those that come and go. It never changes the status of a
// duplicate or an ignored one. The options' Faults and Tools, if given, replace
// what each case says.
func (db *DB) Recheck(ctx context.Context, list []Finding, options oracle.Options, each func(Rechecked)) error {
	r := newReplayer(options)
	for _, f := range list {
		var cases []string
		err := db.file.View(func(tx *store.Tx) error {
			f = loadUpgraded(tx, load(tx, f.ID))
			e, _ := evidence.Get(tx, f.ID)
			cases = []string{e.Case}
			for _, s := range samples.All(tx, samplePrefix(f.ID)) {
				if !slices.Contains(cases, s.Case) {
					cases = append(cases, s.Case)
				}
			}
			return nil
		})
		if err != nil {
			return err
		}
		seen, result := r.observe(ctx, f, cases), Rechecked{Finding: f, Outcome: Skipped}
		if result.Why = seen.doubt; ctx.Err() != nil {
			return ctx.Err()
		}
		if seen.fails || seen.doubt == "" {
			err = db.file.Update(func(tx *store.Tx) error {
				result = seen.apply(tx, f)
				return nil
			})
		}
		if err != nil {
			return err
		}
		each(result)
	}
	return nil
}

// observation is what the replays of one finding showed.
type observation struct {
	fails, flaky bool
	version      string
	// doubt says why a finding that did not fail may still be there.
	doubt string
	// replacement is a case that fails, where the smallest no longer does.
	replacement *Sighting
}

// How many runs must agree. Closing takes more, as a wrong "fixed" comes back as
// a false "regressed".
const (
	runsToFail  = 3
	runsToClose = 10
	runsIfFlaky = 40
)

// observe replays the smallest case, which comes first, and then the others until
// one fails.
func (r replayer) observe(ctx context.Context, f Finding, cases []string) (o observation) {
	var stale *observation // a failure on a release from before the fix
	for i, source := range cases {
		p, err := r.load(ctx, source)
		if err != nil {
			o.doubt = cmp.Or(o.doubt, err.Error())
			continue
		}
		v, flaky := p.repeat(ctx, f)
		switch {
		case f.shownBy(v):
			failing := observation{fails: true, flaky: flaky, version: p.version}
			if f.Status == Fixed && compareVersions(p.version, f.FixedIn) < 0 {
				stale = &failing
				continue
			}
			if i > 0 && o.doubt == "" && !flaky {
				failing.replacement = p.Reduce(ctx, v)
			}
			return failing
		case v.Kind == oracle.Inconclusive, v.IsFinding() && i == 0:
			// A larger case is free to meet another bug, but the smallest may hide this one behind it.
			o.doubt = cmp.Or(o.doubt, "it now gives "+string(v.Kind)+": "+v.Title)
		case o.version == "" || compareVersions(p.version, o.version) > 0:
			o.version = p.version
		}
	}
	if stale != nil {
		return *stale
	}
	if o.doubt == "" && f.Status != Fixed && compareVersions(o.version, f.Version) < 0 {
		o.doubt = "it passes on " + o.version + ", but was seen on the later " + f.Version
	}
	return o
}

// repeat returns a verdict that shows the finding if any run gave one, and whether
// the runs disagreed.
func (p replay) repeat(ctx context.Context, f Finding) (v oracle.Verdict, flaky bool) {
	v = p.judge(ctx)
	runs := runsToClose
	switch shown := f.shownBy(v); {
	case v.Kind == oracle.Hang: // which takes the whole timeout
		return v, f.Flaky
	case f.Flaky && f.Status != Fixed:
		runs = runsIfFlaky
	case shown || f.Status == Fixed:
		runs = runsToFail
	}
	for n := 1; n < runs && ctx.Err() == nil; n++ {
		if again := p.judge(ctx); f.shownBy(again) && !f.shownBy(v) {
			return again, true
		} else if f.shownBy(again) != f.shownBy(v) {
			return v, true
		}
	}
	return v, false
}

// apply records the observation of a finding that was as in before when it began.
func (o observation) apply(tx *store.Tx, before Finding) Rechecked {
	r := Rechecked{Finding: load(tx, before.ID)}
	f := &r.Finding
	switch {
	case !f.Changed.Equal(before.Changed) || !o.fails && !f.LastSeen.Equal(before.LastSeen):
		r.Outcome, r.Why = Skipped, "it was seen or marked during the recheck"
		return r
	case o.fails && f.Status == Fixed && !isRegression(tx, *f, o.version, now()):
		r.Outcome, r.Why = StillFixed, "it fails only on "+o.version+", from before the fix"
		return r
	case o.fails && f.Status == Fixed:
		r.Outcome = Reopened
		f.setStatus(Regressed, now())
	case o.flaky:
		r.Outcome = Flaky
	case o.fails:
		r.Outcome = StillBad
	case f.Status == Fixed:
		r.Outcome = StillFixed
	case f.Status.IsOpen():
		f.setStatus(Fixed, now())
		r.Outcome, f.FixedIn = Closed, o.version
	default:
		r.Outcome, r.Why = Skipped, "it passes, but stays "+string(f.Status)
	}
	if o.fails {
		f.LastSeen, f.Version, f.Flaky = now(), o.version, o.flaky
	}
	if o.replacement != nil {
		o.replacement.Title, o.replacement.Signature, o.replacement.Failure = f.Title, f.Signature, f.Failure
		renew(tx, f, *o.replacement, true)
	}
	f.Checked = now()
	findings.Put(tx, f.ID, *f)
	return r
}
