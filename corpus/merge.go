package corpus

import (
	"cmp"
	"maps"
	"os"
	"reflect"
	"slices"
	"time"

	"github.com/irsift/irsift/corpus/internal/store"
)

// This file merges another database into this one, in one transaction. Each of their findings is
// first matched to one of ours, by signature or by an ID that it has had, or else adopted. Their
// signatures and aliases are led to it. Only then are the records joined, as a duplicate may name a
// finding that comes later.
//
// Each field has a rule that changes nothing when it is applied twice: the later status and note stand,
// the newer or else the smaller case, and hits are counted by run.

// Merge adds what another database knows. The report has the findings that this
// changed. Merging the same again changes nothing.
func (db *DB) Merge(other *DB) (Report, error) {
	report := Report{Findings: []Finding{}, New: []string{}, Regressed: []string{}}
	if err := other.file.Verify(); err != nil || sameFile(db.file.Path(), other.file.Path()) {
		return report, err
	}
	err := db.file.Update(func(ours *store.Tx) error {
		return other.file.View(func(theirs *store.Tx) error {
			m := merger{ours: ours, theirs: theirs, report: &report, homes: map[string]string{}}
			upgrade(ours)
			m.mergeFindings()
			m.mergeRuns()
			m.mergeKept()
			m.mergeBlocks()
			return nil
		})
	})
	report.Findings = Query{}.apply(report.Findings)
	return report, err
}

func sameFile(a, b string) bool {
	x, errX := os.Stat(a)
	y, errY := os.Stat(b)
	return errX == nil && errY == nil && os.SameFile(x, y)
}

type merger struct {
	ours, theirs *store.Tx
	report       *Report
	homes        map[string]string // their ID → ours
}

func (m merger) mergeFindings() {
	names := map[string][]string{} // their aliases, by ID
	for _, alias := range m.theirs.Keys(aliases, "") {
		id := current(m.theirs, alias)
		names[id] = append(names[id], alias)
	}
	stored, before := findings.All(m.theirs, ""), map[string]Finding{}
	all := slices.Clone(stored)
	for i := range all {
		all[i] = loadUpgraded(m.theirs, all[i])
	}
	for _, t := range all {
		ids := append([]string{t.ID}, names[t.ID]...)
		home := m.match(t, ids)
		if _, seen := before[home.ID]; !seen && home.ID != "" {
			before[home.ID] = load(m.ours, home.ID)
		}
		if home.ID == "" {
			home = m.adopt(t)
			before[home.ID] = Finding{}
		}
		findings.Put(m.ours, home.ID, home)
		m.homes[t.ID] = home.ID
		for _, id := range ids {
			if !taken(m.ours, id) {
				m.ours.Put(aliases, id, []byte(home.ID))
			}
		}
	}
	for key, id := range m.theirs.All(signatures, "") {
		if home := m.homes[current(m.theirs, string(id))]; m.ours.Get(signatures, key) == nil {
			m.ours.Put(signatures, key, []byte(home))
		}
	}
	for i, t := range all {
		redirect(m.ours, stored[i].Signature, t.Failure, current(m.ours, m.homes[t.ID]))
	}
	// Several of theirs may be one of ours, and their hits are then distinct.
	groups := map[string][]Finding{}
	for _, t := range all {
		id := current(m.ours, m.homes[t.ID])
		groups[id] = append(groups[id], t)
	}
	for _, id := range slices.Sorted(maps.Keys(groups)) {
		m.note(before[id], m.join(load(m.ours, id), groups[id]))
	}
}

// match returns our finding for one of theirs, which has had these IDs, or the
// zero Finding.
func (m merger) match(t Finding, ids []string) Finding {
	home := bySignature(m.ours, t.identity())
	if !t.Reduced && home.ID != "" {
		if same := load(m.ours, t.ID); same.Kind == t.Kind {
			return same
		}
		if home.Signature != t.Signature && isRegression(m.ours, home, t.Version, t.LastSeen) {
			return Finding{} // it may be another bug in the same pass
		}
		return home
	}
	// They may have reduced what we have not.
	for _, id := range ids {
		switch u := load(m.ours, id); {
		case u.ID == "" || u.Reduced || u.ID == home.ID || m.theirs.Get(signatures, digest(u.Signature)) == nil:
		case home.ID == "":
			home = u
			fileSignature(m.ours, t.identity(), u.ID)
		default:
			absorb(m.ours, &home, u)
		}
	}
	return home
}

// adopt starts our record of a finding that only they have.
func (m merger) adopt(t Finding) Finding {
	f := t
	if taken(m.ours, f.ID) {
		f.ID = newID(m.ours, t.Signature)
	}
	// join brings these, once it knows our ID of what the finding may repeat.
	f.Hits = 0
	f.setStatus(New, time.Time{})
	e, _ := evidence.Get(m.theirs, t.ID)
	evidence.Put(m.ours, f.ID, e)
	m.ours.Put(originals, f.ID, m.theirs.Get(originals, t.ID))
	fileSignature(m.ours, t.identity(), f.ID)
	return f
}

func (m merger) join(f Finding, group []Finding) Finding {
	var hits tally
	for _, t := range group {
		counted, _ := tallies.Get(m.theirs, t.ID)
		hits = hits.plus(counted)
		m.joinCase(&f, t)
		m.joinStatus(&f, t)
		joinSeen(&f, t)
		if t.Noted.After(f.Noted) {
			f.Note, f.Link, f.Noted = t.Note, t.Link, t.Noted
		}
		if t.Checked.After(f.Checked) {
			f.Flaky, f.Checked = t.Flaky, t.Checked
		}
		f.FirstBad = cmp.Or(f.FirstBad, t.FirstBad)
		findings.Inherit(m.ours, f.ID, m.theirs, t.ID)
	}
	counted, _ := tallies.Get(m.ours, f.ID)
	setTally(m.ours, &f, counted.join(hits))
	findings.Put(m.ours, f.ID, f)
	return f
}

func (m merger) joinCase(f *Finding, t Finding) {
	if f.Reduced && f.Signature != t.Signature && !t.Reduced {
		return // theirs is not known to be this bug
	}
	ours, _ := evidence.Get(m.ours, f.ID)
	theirs, _ := evidence.Get(m.theirs, t.ID)
	smaller := t.Reduced && (!f.Reduced || t.Instructions < f.Instructions)
	if theirs.Since.After(ours.Since) || theirs.Since.Equal(ours.Since) && smaller {
		f.Kind, f.Title, f.Pass, f.Instructions, f.Reduced = t.Kind, t.Title, t.Pass, t.Instructions, t.Reduced
		f.Signature, f.Failure = t.Signature, t.Failure
		evidence.Put(m.ours, f.ID, theirs)
	}
	evidence.Inherit(m.ours, f.ID, m.theirs, t.ID)
	copySamples(m.ours, f.ID, m.theirs, t.ID)
}

// joinStatus takes the later status. A fix does not stand if the side that did not
// know of it has seen the bug since.
func (m merger) joinStatus(f *Finding, t Finding) {
	if t.Status == Duplicate {
		t.DuplicateOf = m.homes[current(m.theirs, t.DuplicateOf)]
	}
	loser := t
	if t.Changed.After(f.Changed) && !repeatsItself(m.ours, Finding{ID: f.ID, Status: t.Status, DuplicateOf: t.DuplicateOf}) {
		loser = *f
		takeStatus(f, t)
	}
	if f.Status == Fixed && loser.Status != Fixed && loser.Hits > 0 && loser.Signature == f.Signature && isRegression(m.ours, *f, loser.Version, loser.LastSeen) {
		f.setStatus(Regressed, loser.LastSeen)
	}
}

func (m merger) note(before, after Finding) {
	switch {
	case before.ID == "" && after.Status.IsOpen():
		m.report.New = append(m.report.New, after.ID)
	case after.Status == Regressed && before.Status != Regressed:
		m.report.Regressed = append(m.report.Regressed, after.ID)
	case reflect.DeepEqual(before, after):
		return
	}
	m.report.Findings = append(m.report.Findings, after)
}

// mergeRuns keeps the later record of a run that both have.
func (m merger) mergeRuns() {
	ids := m.ours.Keys(store.Bucket(runs), "")
	for _, theirs := range runs.All(m.theirs, "") {
		ours, known := runs.Get(m.ours, theirs.ID)
		if tooOld := len(ids) >= mostRuns && theirs.ID < ids[0]; !tooOld && (!known || theirs.Seconds > ours.Seconds) {
			runs.Inherit(m.ours, theirs.ID, m.theirs, theirs.ID)
			runs.Put(m.ours, theirs.ID, theirs)
		}
	}
	trimRuns(m.ours)
}

func takeStatus(f *Finding, other Finding) {
	f.Status, f.Changed, f.DuplicateOf, f.FixedIn = other.Status, other.Changed, other.DuplicateOf, other.FixedIn
}

func joinSeen(f *Finding, other Finding) {
	if other.FirstSeen.Before(f.FirstSeen) {
		f.FirstSeen = other.FirstSeen
	}
	if other.LastSeen.After(f.LastSeen) {
		f.LastSeen, f.Version = other.LastSeen, other.Version
	}
}

func later(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}
