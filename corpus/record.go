package corpus

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"time"

	bolt "go.etcd.io/bbolt"

	"github.com/irsift/irsift/oracle"
)

// digest keys a signature, which may be longer than a key can be.
func digest(signature string) []byte {
	sum := sha256.Sum256([]byte(signature))
	return hex.AppendEncode(nil, sum[:])
}

// bySignature returns the zero Finding if there is none.
func bySignature(tx *bolt.Tx, signature string) (Finding, error) {
	id := tx.Bucket(signaturesBucket).Get(digest(signature))
	if id == nil {
		return Finding{}, nil
	}
	return load(tx, string(id))
}

func create(tx *bolt.Tx, signature string, original *oracle.Case) (Finding, error) {
	const shortest = 8
	key := digest(signature)
	id := key[:shortest]
	for tx.Bucket(findingsBucket).Get(id) != nil || tx.Bucket(aliasesBucket).Get(id) != nil {
		id = key[:len(id)+1]
	}
	now := time.Now().UTC()
	f := Finding{ID: string(id), Target: original.Target, Faults: original.Faults, FirstSeen: now, LastSeen: now}
	return f, errors.Join(tx.Bucket(signaturesBucket).Put(key, id), tx.Bucket(originalsBucket).Put(id, original.Text()))
}

// describe makes v the finding's case.
func describe(tx *bolt.Tx, f *Finding, v oracle.Verdict) error {
	f.Kind, f.Title, f.Pass, f.Signature, f.Detail = v.Kind, v.Title, v.Pass, v.Signature, v.Detail
	f.Instructions = v.Case.Module.NumInstrs()
	return tx.Bucket(casesBucket).Put([]byte(f.ID), v.Case.Text())
}

// Add records one failing program, under the finding that has its signature or
// as a new one. A new one has one hit.
func (db *DB) Add(v oracle.Verdict) (f Finding, err error) {
	err = db.update(func(tx *bolt.Tx) error {
		if f, err = bySignature(tx, v.Signature); err == nil && f.ID == "" {
			f, err = create(tx, v.Signature, v.Case)
			err = errors.Join(err, describe(tx, &f, v))
		}
		if err != nil {
			return err
		}
		f.Hits, f.LastSeen = f.Hits+1, time.Now().UTC()
		return store(tx, f)
	})
	return f, err
}

// AddHits counts more failing programs, by finding's ID, in one transaction.
func (db *DB) AddHits(hits map[string]int) error {
	return db.update(func(tx *bolt.Tx) error {
		for id, n := range hits {
			f, err := load(tx, id)
			if err != nil {
				return err
			}
			f.Hits, f.LastSeen = f.Hits+n, time.Now().UTC()
			if err := store(tx, f); err != nil {
				return err
			}
		}
		return nil
	})
}

// AddReduced records what became of a program that was counted under a finding,
// and returns the finding that it belongs to.
//
// The first reduction gives a finding its final signature; if another has that
// already, the two merge and the ID stays as an alias. A later reduction with
// another signature shows a second bug, and takes its hit there.
func (db *DB) AddReduced(id string, original *oracle.Case, reduced oracle.Verdict) (home Finding, err error) {
	err = db.update(func(tx *bolt.Tx) error {
		counted, err := load(tx, id)
		if err != nil {
			return err
		}
		if home, err = rehome(tx, counted, original, reduced.Signature); err != nil {
			return err
		}
		if !home.Reduced || reduced.Case.Module.NumInstrs() < home.Instructions {
			err = describe(tx, &home, reduced)
		}
		home.Reduced = true
		return errors.Join(err, store(tx, home))
	})
	return home, err
}

func rehome(tx *bolt.Tx, counted Finding, original *oracle.Case, signature string) (Finding, error) {
	home, err := bySignature(tx, signature)
	id := []byte(counted.ID)
	switch {
	case err != nil || home.ID == counted.ID:
		return home, err
	case !counted.Reduced && home.ID == "":
		return counted, tx.Bucket(signaturesBucket).Put(digest(signature), id)
	case !counted.Reduced:
		home.Hits, home.LastSeen = home.Hits+counted.Hits, time.Now().UTC()
		return home, errors.Join(
			tx.Bucket(aliasesBucket).Put(id, []byte(home.ID)),
			tx.Bucket(findingsBucket).Delete(id), tx.Bucket(casesBucket).Delete(id), tx.Bucket(originalsBucket).Delete(id),
		)
	case home.ID == "":
		home, err = create(tx, signature, original)
	}
	home.Hits, home.LastSeen, counted.Hits = home.Hits+1, time.Now().UTC(), max(counted.Hits-1, 1)
	return home, errors.Join(err, store(tx, counted))
}
