package corpus

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/irsift/irsift/corpus/internal/store"
	"github.com/irsift/irsift/oracle"
)

// Finding is one bug, as far as signatures can tell.
type Finding struct {
	ID     string      `json:"id"`
	Status Status      `json:"status"`
	Kind   oracle.Kind `json:"kind"`
	Title  string      `json:"title"`
	Target string      `json:"target"` // on which it was first seen
	Faults []string    `json:"faults,omitempty"`
	Pass   string      `json:"pass,omitempty"`
	// Hits counts the programs that showed it.
	Hits int `json:"hits"`
	// Instructions is the size of the smallest case.
	Instructions int       `json:"instructions"`
	Reduced      bool      `json:"reduced"`
	FirstSeen    time.Time `json:"first_seen"`
	LastSeen     time.Time `json:"last_seen"`
	// Version is that of the compiler that last showed it, FirstBad that of the first
	// release to, and FixedIn that of the one in which a recheck found it gone.
	Version  string `json:"version,omitempty"`
	FirstBad string `json:"first_bad,omitempty"`
	FixedIn  string `json:"fixed_in,omitempty"`

	DuplicateOf string `json:"duplicate_of,omitempty"`
	Flaky       bool   `json:"flaky,omitempty"`
	Note        string `json:"note,omitempty"`
	Link        string `json:"link,omitempty"`
	// Changed is when the status last changed, Noted when the note or link did, and
	// Checked when it was last replayed. In a merge, the later word stands.
	Changed time.Time `json:"changed,omitzero"`
	Noted   time.Time `json:"noted,omitzero"`
	Checked time.Time `json:"checked,omitzero"`

	// Signature is printed from Failure. A finding of an earlier release gets that when the database is next written.
	Signature string         `json:"signature"`
	Failure   oracle.Failure `json:"failure,omitzero"`
}

// Evidence is a case that shows a finding, and what the compiler did with it.
type Evidence struct {
	Case string `json:"case"`
	// Command is the command line that ran, for a compiler that has one.
	Command string `json:"command,omitempty"`
	// Detail is the compiler's output, or a miscompile's input and values.
	Detail string `json:"detail,omitempty"`
	// Before and After are the IR on both sides of a miscompile's first bad pass.
	Before string `json:"before,omitempty"`
	After  string `json:"after,omitempty"`
	// Program, if not empty, shows a miscompile by itself. Its first comments say how.
	Program string `json:"program,omitempty"`
	// Mix and Variant say how a campaign came by the options of a case that is not reduced yet.
	Mix     string `json:"mix,omitempty"`
	Variant uint64 `json:"variant,omitempty"`
	// Since is when an earlier case, however small, last stopped showing the finding.
	Since time.Time `json:"since,omitzero"`
}

// Values takes a miscompile's detail apart: the input with both results, and the
// assembly if there is any.
func (e Evidence) Values() (values, assembly string) {
	values, assembly, _ = strings.Cut(e.Detail, "\n\n")
	if strings.HasPrefix(values, "command:") {
		_, values, _ = strings.Cut(values, "\n")
	}
	return values, assembly
}

// Get returns the finding whose ID, now or before a merge, starts with prefix.
func (db *DB) Get(prefix string) (f Finding, err error) {
	err = db.file.View(func(tx *store.Tx) error {
		f, err = byPrefix(tx, prefix)
		return err
	})
	return f, err
}

// Evidence returns a finding's smallest case, with what it shows.
func (db *DB) Evidence(f Finding) (e Evidence, err error) {
	err = db.file.View(func(tx *store.Tx) error {
		e, _ = evidence.Get(tx, current(tx, f.ID))
		return nil
	})
	return e, err
}

// Original returns the case that first showed a finding.
func (db *DB) Original(f Finding) (text []byte, err error) {
	err = db.file.View(func(tx *store.Tx) error {
		text = bytes.Clone(tx.Get(originals, current(tx, f.ID)))
		return nil
	})
	return text, err
}

// NotFoundError says that a prefix names no finding, or several.
type NotFoundError struct {
	Prefix  string
	Matches []string
}

func (e *NotFoundError) Error() string {
	const mostShown = 5
	if len(e.Matches) == 0 {
		return fmt.Sprintf("there is no finding %q; 'irsift triage list' shows them", e.Prefix)
	}
	return fmt.Sprintf("%d findings start with %q, such as %s", len(e.Matches), e.Prefix, strings.Join(e.Matches[:min(len(e.Matches), mostShown)], ", "))
}

func byPrefix(tx *store.Tx, prefix string) (Finding, error) {
	var ids []string
	if prefix != "" {
		for _, id := range append(tx.Keys(store.Bucket(findings), prefix), tx.Keys(aliases, prefix)...) {
			ids = append(ids, current(tx, id))
		}
	}
	slices.Sort(ids)
	if ids = slices.Compact(ids); len(ids) != 1 {
		return Finding{}, &NotFoundError{prefix, ids}
	}
	return load(tx, ids[0]), nil
}

// current follows merges. An alias always names a finding that had none then.
func current(tx *store.Tx, id string) string {
	for seen := map[string]bool{}; !seen[id] && tx.Get(aliases, id) != nil; {
		seen[id], id = true, string(tx.Get(aliases, id))
	}
	return id
}

// load returns the zero Finding if there is none.
func load(tx *store.Tx, id string) Finding {
	f, _ := findings.Get(tx, current(tx, id))
	return f
}

func taken(tx *store.Tx, id string) bool {
	return tx.Get(store.Bucket(findings), id) != nil || tx.Get(aliases, id) != nil
}

// newID makes an ID from a seed, so that two databases agree on it.
func newID(tx *store.Tx, seed string) string {
	const length = 8
	id := digest(seed)
	for taken(tx, id[:length]) {
		id = digest(id)
	}
	return id[:length]
}
