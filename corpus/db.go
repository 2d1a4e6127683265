// Package corpus keeps findings in a database, and triages them.
//
// A [Recorder] files what a campaign finds. The methods of [DB] list, mark,
// replay, export and merge what has been filed.
package corpus

import (
	"crypto/sha256"
	"encoding/hex"

	"github.com/irsift/irsift/corpus/internal/store"
)

// The buckets of format 1. A missing one is empty, and others are left alone.
const (
	findings   store.Table[Finding]  = "findings"   // by ID
	evidence   store.Table[Evidence] = "evidence"   // by ID
	tallies    store.Table[tally]    = "tallies"    // by ID
	samples    store.Table[sample]   = "samples"    // by ID, a slash, and a digest of the target
	runs       store.Table[Run]      = "runs"       // by the run's ID
	kept       store.Table[Kept]     = "kept"       // by a digest of the target, a slash, and the time
	coverage   store.Table[reached]  = "coverage"   // by the name of a build
	originals  store.Bucket          = "originals"  // ID → the case as first seen
	signatures store.Bucket          = "signatures" // the digest of a first or final signature → ID
	aliases    store.Bucket          = "aliases"    // the ID of a finding that joined another → ID
)

var buckets = []store.Bucket{
	store.Bucket(findings), store.Bucket(evidence), store.Bucket(tallies), store.Bucket(samples), store.Bucket(runs), store.Bucket(kept),
	store.Bucket(coverage), originals, signatures, aliases,
}

// DB is a database of findings. It holds the file's lock only during each call,
// so triage works while a campaign runs. It serves any number of goroutines.
type DB struct {
	file   *store.File
	listed *store.Cache[Finding]
}

// Open opens a database that exists.
func Open(path string) (*DB, error) {
	file, err := store.Open(path, buckets)
	if err != nil {
		return nil, err
	}
	return &DB{file, new(store.Cache[Finding])}, nil
}

// Create opens a database for writing, making it if need be.
func Create(path string) (*DB, error) {
	if err := store.Create(path); err != nil {
		return nil, err
	}
	db, err := Open(path)
	if err != nil {
		return nil, err
	}
	return db, db.file.Verify()
}

// digest keys a text that may be longer than a key can be.
func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:16])
}
