package corpus

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/irsift/irsift/corpus/internal/store"
	"github.com/irsift/irsift/oracle"
)

// Trial is what one compiler does with a finding's smallest case.
type Trial struct {
	Program, Version string
	// Bad says that it shows the finding, and Good that it passes. With neither,
	// Why says what it did.
	Bad, Good bool
	Why       string
}

// Bisection places a finding among passes and releases.
type Bisection struct {
	// Trials start with the oldest release.
	Trials []Trial
	// Pass is the first bad one in the latest bad release, if it can be named.
	Pass string
	// FirstBad is the oldest bad release, and LastGood the latest good one before it.
	// FixedIn is the first good one after the latest bad one.
	LastGood, FirstBad, FixedIn string
}

// Bisect replays a finding on releases: those given, or else all that are installed.
// It tries each, as they are few and a bug can come and go. If one passes before the
// first that fails, the finding keeps the answer as its FirstBad.
func (db *DB) Bisect(ctx context.Context, f Finding, releases []oracle.Tools, options oracle.Options) (b Bisection, err error) {
	e, err := db.Evidence(f)
	if err != nil {
		return b, err
	}
	f = f.upgraded(e)
	c, err := parseStored(e.Case)
	if err != nil {
		return b, err
	}
	if releases, err = releasesFor(c.Target, releases); err != nil {
		return b, err
	}
	ready, unusable, err := loadReleases(ctx, e.Case, releases, options)
	if len(ready) == 0 {
		return b, err
	}
	b.try(ctx, f, ready)
	if b.Trials = append(b.Trials, unusable...); b.LastGood == "" || ctx.Err() != nil {
		return b, ctx.Err()
	}
	return b, db.file.Update(func(tx *store.Tx) error {
		f = load(tx, f.ID)
		f.FirstBad = b.FirstBad
		findings.Put(tx, f.ID, f)
		return nil
	})
}

// loadReleases returns a case for each release that can take it, the oldest first. The error is the first of the others'.
func loadReleases(ctx context.Context, stored string, releases []oracle.Tools, options oracle.Options) (ready []replay, unusable []Trial, err error) {
	for _, options.Tools = range releases {
		p, loadErr := newReplayer(options).load(ctx, stored)
		if err = cmp.Or(err, loadErr); loadErr != nil {
			unusable = append(unusable, Trial{Program: string(options.Tools), Why: loadErr.Error()})
		} else if options.Tools != "" || !slices.ContainsFunc(ready, func(other replay) bool { return other.version == p.version }) {
			ready = append(ready, p)
		}
	}
	slices.SortStableFunc(ready, func(a, b replay) int { return compareVersions(a.version, b.version) })
	return ready, unusable, err
}

// releasesFor adds "" to the installed releases, for the case's own compiler.
func releasesFor(target string, chosen []oracle.Tools) (releases []oracle.Tools, err error) {
	_, tool := toolOf(target)
	switch {
	case tool == "" && chosen != nil:
		return nil, fmt.Errorf("only opt, llc and lli have releases, and the target is %s", target)
	case chosen != nil:
		for _, tools := range chosen {
			if _, err := tools.Find(tool); err != nil {
				return nil, err
			}
		}
		return chosen, nil
	case tool != "":
		for _, program := range oracle.Tools("").FindAll(tool) {
			if release, ok := strings.CutPrefix(filepath.Base(program), tool+"-"); ok {
				releases = append(releases, oracle.Tools(release))
			}
		}
	}
	return append(releases, ""), nil
}

func (b *Bisection) try(ctx context.Context, f Finding, ready []replay) {
	var blame func() string
	for _, p := range ready {
		v, _ := p.repeat(ctx, f)
		t := Trial{Program: p.target.String(), Version: p.version, Bad: f.shownBy(v), Good: v.Kind == oracle.Pass}
		if args := p.target.Args(); args != nil {
			t.Program = args[0]
		}
		switch name := cmp.Or(t.Version, t.Program); {
		case t.Bad:
			b.FirstBad, b.FixedIn = cmp.Or(b.FirstBad, name), ""
			blame = func() string { return p.target.FirstBadPass(ctx, v) }
		case t.Good && b.FirstBad == "":
			b.LastGood = name
		case t.Good:
			b.FixedIn = cmp.Or(b.FixedIn, name)
		default:
			t.Why = string(v.Kind) + ": " + v.Title
		}
		b.Trials = append(b.Trials, t)
	}
	if blame == nil {
		b.LastGood = ""
	} else {
		b.Pass = blame()
	}
}
