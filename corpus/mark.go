package corpus

import (
	"errors"
	"fmt"
	"net/url"

	"github.com/irsift/irsift/corpus/internal/store"
)

// Mark is a change to a finding. What is empty or nil stays as it is.
type Mark struct {
	Status Status
	// Of is the finding that a [Duplicate] repeats.
	Of         string
	Note, Link *string
}

// Mark changes the findings with these IDs or prefixes, all or none of them.
func (db *DB) Mark(mark Mark, ids ...string) (marked []Finding, err error) {
	if err := mark.check(); err != nil {
		return nil, err
	}
	err = db.file.Update(func(tx *store.Tx) error {
		for _, id := range ids {
			f, err := byPrefix(tx, id)
			if err == nil {
				err = mark.apply(tx, &f)
			}
			if err != nil {
				return err
			}
			findings.Put(tx, f.ID, f)
			marked = append(marked, f)
		}
		return nil
	})
	return marked, err
}

func (m Mark) check() error {
	const longest = 4096
	switch {
	case (m.Status == Duplicate) != (m.Of != ""):
		return errors.New("a duplicate, and only a duplicate, needs the ID of the finding that it repeats")
	case m.Note != nil && len(*m.Note) > longest || m.Link != nil && len(*m.Link) > longest:
		return fmt.Errorf("a note or a link may have at most %d bytes", longest)
	case m.Link != nil && *m.Link != "":
		if link, err := url.Parse(*m.Link); err != nil || link.Host == "" || link.Scheme != "https" && link.Scheme != "http" {
			return fmt.Errorf("the link %q is not an http or https URL", *m.Link)
		}
	}
	if m.Status == "" {
		return nil
	}
	return oneOf("status", Statuses(), m.Status)
}

func (m Mark) apply(tx *store.Tx, f *Finding) error {
	if m.Status != "" && (m.Status != f.Status || m.Of != "") {
		f.setStatus(m.Status, now())
	}
	if m.Of != "" {
		other, err := byPrefix(tx, m.Of)
		if err != nil {
			return err
		}
		if f.DuplicateOf = other.ID; repeatsItself(tx, *f) {
			return fmt.Errorf("%s would be a duplicate of itself", f.ID)
		}
	}
	if m.Note != nil && *m.Note != f.Note {
		f.Note, f.Noted = *m.Note, now()
	}
	if m.Link != nil && *m.Link != f.Link {
		f.Link, f.Noted = *m.Link, now()
	}
	return nil
}

// ErrChangedSince says that a finding is no longer as a change has left it.
var ErrChangedSince = errors.New("it has been changed again since")

// Change is a finding before and after a mark.
type Change struct{ Before, After Finding }

// Undo takes back all of some changes or none. What they left alone stays as it is now.
func (db *DB) Undo(changes []Change) error {
	type standing struct {
		status      Status
		of, fixedIn string
	}
	standingOf := func(f Finding) standing { return standing{f.Status, f.DuplicateOf, f.FixedIn} }
	return db.file.Update(func(tx *store.Tx) error {
		for _, c := range changes {
			f := load(tx, c.After.ID)
			was, noteWas, linkWas := standingOf(c.Before), c.Before.Note, c.Before.Link
			moved, noted, linked := was != standingOf(c.After), noteWas != c.After.Note, linkWas != c.After.Link
			if moved && standingOf(f) != standingOf(c.After) || noted && f.Note != c.After.Note || linked && f.Link != c.After.Link {
				return fmt.Errorf("%s: %w", f.ID, ErrChangedSince)
			}
			if moved {
				f.Status, f.DuplicateOf, f.FixedIn, f.Changed = was.status, was.of, was.fixedIn, now()
			}
			if noted {
				f.Note, f.Noted = noteWas, now()
			}
			if linked {
				f.Link, f.Noted = linkWas, now()
			}
			if repeatsItself(tx, f) {
				return fmt.Errorf("%s would be a duplicate of itself", f.ID)
			}
			findings.Put(tx, f.ID, f)
		}
		return nil
	})
}
