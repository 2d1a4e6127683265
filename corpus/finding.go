package corpus

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	bolt "go.etcd.io/bbolt"

	"github.com/irsift/irsift/oracle"
)

// Finding is one bug, as far as signatures can tell.
type Finding struct {
	ID     string      `json:"id"`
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
	Signature    string    `json:"signature"`
	// Detail is the compiler's output, or a miscompile's input and values.
	Detail string `json:"detail,omitempty"`
}

// List returns the findings, the oldest first.
func (db *DB) List() ([]Finding, error) {
	findings := []Finding{}
	err := db.view(func(tx *bolt.Tx) error {
		return tx.Bucket(findingsBucket).ForEach(func(id, _ []byte) error {
			f, err := load(tx, string(id))
			findings = append(findings, f)
			return err
		})
	})
	slices.SortFunc(findings, func(a, b Finding) int { return cmp.Or(a.FirstSeen.Compare(b.FirstSeen), cmp.Compare(a.ID, b.ID)) })
	return findings, err
}

// Get returns the finding whose ID, now or before a merge, starts with prefix.
func (db *DB) Get(prefix string) (f Finding, err error) {
	err = db.view(func(tx *bolt.Tx) error {
		var ids []string
		for _, bucket := range [][]byte{findingsBucket, aliasesBucket} {
			cursor := tx.Bucket(bucket).Cursor()
			for id, _ := cursor.Seek([]byte(prefix)); id != nil && bytes.HasPrefix(id, []byte(prefix)); id, _ = cursor.Next() {
				if now := current(tx, string(id)); !slices.Contains(ids, now) {
					ids = append(ids, now)
				}
			}
		}
		switch {
		case len(ids) == 0 || prefix == "":
			return fmt.Errorf("there is no finding %q; 'irsift triage list' shows them", prefix)
		case len(ids) > 1:
			return fmt.Errorf("%d findings start with %q", len(ids), prefix)
		}
		f, err = load(tx, ids[0])
		return err
	})
	return f, err
}

// Case returns a finding's smallest case.
func (db *DB) Case(f Finding) ([]byte, error) { return db.read(casesBucket, f) }

// Original returns the case that first showed a finding.
func (db *DB) Original(f Finding) ([]byte, error) { return db.read(originalsBucket, f) }

func (db *DB) read(bucket []byte, f Finding) (text []byte, err error) {
	err = db.view(func(tx *bolt.Tx) error {
		text = bytes.Clone(tx.Bucket(bucket).Get([]byte(current(tx, f.ID))))
		return nil
	})
	return text, err
}

// current follows merges. An alias always names a finding that had none then.
func current(tx *bolt.Tx, id string) string {
	aliases := tx.Bucket(aliasesBucket)
	for seen := map[string]bool{}; !seen[id] && aliases.Get([]byte(id)) != nil; {
		seen[id], id = true, string(aliases.Get([]byte(id)))
	}
	return id
}

func load(tx *bolt.Tx, id string) (f Finding, err error) {
	if err := json.Unmarshal(tx.Bucket(findingsBucket).Get([]byte(current(tx, id))), &f); err != nil {
		return f, fmt.Errorf("the record of finding %q is damaged: %w", id, err)
	}
	return f, nil
}

func store(tx *bolt.Tx, f Finding) error {
	record, err := json.Marshal(f)
	if err != nil {
		return err
	}
	return tx.Bucket(findingsBucket).Put([]byte(f.ID), record)
}
