package corpus

import (
	"cmp"

	"github.com/irsift/irsift/corpus/internal/store"
	"github.com/irsift/irsift/oracle"
)

// This file decides which finding a failing program belongs to. A program is filed twice. As it is
// found, it is counted under a first signature, which several bugs may share. Once reduced it has a
// final signature, and that may confirm the finding, join it to another, or start a new one. Both
// signatures go on leading to a finding, so that later hits are counted without a reduction.

// filing is one transaction of a run.
type filing struct {
	tx  *store.Tx
	run string
	// news has the findings that it made or reopened.
	news map[string]Status
}

func (w filing) create(original, best Sighting) Finding {
	seed := best.Signature
	if best.Kind == oracle.Miscompile { // whose first signature is the same for many bugs
		seed += original.Evidence.Case
	}
	f := Finding{ID: newID(w.tx, seed), Status: New, Target: original.Target, Faults: original.Faults, FirstSeen: now()}
	fileSignature(w.tx, best.identity(), f.ID)
	w.tx.Put(originals, f.ID, []byte(original.Evidence.Case))
	describe(w.tx, &f, best)
	w.news[f.ID] = New
	return f
}

// describe makes s the finding's case.
func describe(tx *store.Tx, f *Finding, s Sighting) {
	f.Kind, f.Title, f.Pass, f.Signature, f.Failure, f.Instructions = s.Kind, s.Title, s.Pass, s.Signature, s.Failure, s.Instructions
	old, _ := evidence.Get(tx, f.ID)
	s.Evidence.Since = old.Since
	evidence.Put(tx, f.ID, s.Evidence)
}

// renew replaces a case that may no longer fail, and keeps it as a sample.
func renew(tx *store.Tx, f *Finding, s Sighting, reduced bool) {
	old, _ := evidence.Get(tx, f.ID)
	old.Since = now()
	evidence.Put(tx, f.ID, old)
	keepSample(tx, f.ID, "earlier", sample{old.Case, old.Since})
	describe(tx, f, s)
	f.Reduced = reduced
}

// add records one failing program, under the finding that has its signature or
// as a new one.
func (w filing) add(s Sighting) Finding {
	f := bySignature(w.tx, s.identity())
	switch back := isRegression(w.tx, f, s.Version, now()); {
	case f.ID == "", back && f.Signature != s.Signature:
		// Only a reduction can tell a fixed bug from another in the same pass.
		f = w.create(s, s)
	case back:
		w.reopen(&f, s, false)
	}
	if f.Signature == s.Signature && !s.Failure.IsVague() {
		keepSample(w.tx, f.ID, s.source(), sample{s.Evidence.Case, now()})
	}
	f.LastSeen, f.Version = now(), s.Version
	count(w.tx, &f, w.run, 1)
	findings.Put(w.tx, f.ID, f)
	return f
}

func (w filing) reopen(f *Finding, s Sighting, reduced bool) {
	f.setStatus(Regressed, now())
	renew(w.tx, f, s, reduced)
	w.news[f.ID] = Regressed
}

// addReduced records what became of a program that was counted under a finding,
// and returns the finding that it belongs to.
//
// The first reduction gives a finding its final signature; if another has that
// already, the two merge and the ID stays as an alias. A later reduction with
// another signature shows a second bug, and takes its hit there.
func (w filing) addReduced(counted Finding, original, reduced Sighting) Finding {
	home := bySignature(w.tx, reduced.identity())
	switch {
	case home.ID == counted.ID:
	case !counted.Reduced && home.ID == "":
		home = counted
	case !counted.Reduced:
		absorb(w.tx, &home, counted)
	default:
		if home.ID == "" {
			home = w.create(original, reduced)
		}
		if count(w.tx, &home, w.run, 1); counted.Hits > 1 {
			count(w.tx, &counted, w.run, -1)
			findings.Put(w.tx, counted.ID, counted)
		}
	}
	fileSignature(w.tx, reduced.identity(), home.ID)
	if home.ID != counted.ID && isRegression(w.tx, home, reduced.Version, now()) {
		w.reopen(&home, reduced, true)
	} else if !home.Reduced || reduced.Instructions < home.Instructions {
		describe(w.tx, &home, reduced)
	}
	keepSample(w.tx, home.ID, original.source(), sample{reduced.Evidence.Case, now()})
	home.Reduced, home.LastSeen, home.Version = true, now(), reduced.Version
	findings.Put(w.tx, home.ID, home)
	return home
}

// How many miscompiles that are not fixed one pass may have, or a whole backend if
// no pass is named. This bounds what a bug costs whose reductions have nothing in common.
// Two hours on LLVM 22 filed 14 for one pass, and 40 for AMDGPU.
const mostVariants, mostVariantsWithoutPass = 48, 128

// isVariantTooMany reports whether a reduction would add one variant too many. It then stays
// a hit of the counted finding, and gets its own once others are fixed.
func isVariantTooMany(tx *store.Tx, counted Finding, reduced Sighting) bool {
	ours := reduced.Failure
	if ours.Change == "" || !counted.Reduced || bySignature(tx, reduced.identity()).ID != "" {
		return false
	}
	room := mostVariants
	if ours.Pass == "" {
		room = mostVariantsWithoutPass
	}
	for _, f := range findings.All(tx, "") {
		samePass := f.Failure.Kind == ours.Kind && f.Failure.Tool == ours.Tool && f.Failure.Pass == ours.Pass && f.Failure.Backend == ours.Backend
		if samePass && canonical(tx, f).Status != Fixed {
			room--
		}
	}
	return room <= 0
}

// absorb ends an unreduced finding that has proved to be home's bug.
func absorb(tx *store.Tx, home *Finding, other Finding) {
	ours, _ := tallies.Get(tx, home.ID)
	theirs, _ := tallies.Get(tx, other.ID)
	setTally(tx, home, ours.plus(theirs))
	joinSeen(home, other)
	home.Note, home.Link = cmp.Or(home.Note, other.Note), cmp.Or(home.Link, other.Link)
	home.Noted = later(home.Noted, other.Noted)
	tx.Put(aliases, other.ID, []byte(home.ID))
	for _, b := range []store.Bucket{store.Bucket(findings), store.Bucket(evidence), store.Bucket(tallies), originals} {
		tx.Delete(b, other.ID)
	}
	for _, key := range tx.Keys(store.Bucket(samples), samplePrefix(other.ID)) {
		tx.Delete(store.Bucket(samples), key)
	}
	if home.Changed.IsZero() && !other.Changed.IsZero() {
		takeStatus(home, other)
	}
	if repeatsItself(tx, *home) {
		home.setStatus(New, now())
	}
}
