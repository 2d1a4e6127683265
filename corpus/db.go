// Package corpus keeps findings in a bbolt database.
package corpus

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"runtime/debug"
	"sync"
	"time"

	bolt "go.etcd.io/bbolt"
	bolterrors "go.etcd.io/bbolt/errors"
)

// format is the version of the layout below.
const format = "1"

var (
	metaBucket       = []byte("meta")       // "format" → the version
	findingsBucket   = []byte("findings")   // ID → Finding, as JSON
	originalsBucket  = []byte("originals")  // ID → the case as first seen
	casesBucket      = []byte("cases")      // ID → the smallest case
	signaturesBucket = []byte("signatures") // a first or final signature → ID
	aliasesBucket    = []byte("aliases")    // the ID of a merged finding → ID
	formatKey        = []byte("format")
)

// lockTimeout is how long to wait for another process's transaction.
const lockTimeout = 30 * time.Second

// DB is a database of findings. It holds the file's lock only during each call,
// so triage works while a campaign runs. It serves any number of goroutines.
type DB struct {
	path string
	mu   sync.Mutex
}

// Open opens a database that exists.
func Open(path string) (*DB, error) {
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("there is no database %s; 'irsift fuzz' makes one, and --db names another", path)
	}
	db := &DB{path: path}
	return db, db.view(func(*bolt.Tx) error { return nil })
}

// Create opens a database, making it if need be.
func Create(path string) (*DB, error) {
	db := &DB{path: path}
	return db, db.update(func(*bolt.Tx) error { return nil })
}

func (db *DB) view(work func(*bolt.Tx) error) error { return db.transact((*bolt.DB).View, true, work) }

func (db *DB) update(work func(*bolt.Tx) error) error {
	return db.transact((*bolt.DB).Update, false, work)
}

func (db *DB) transact(run func(*bolt.DB, func(*bolt.Tx) error) error, readOnly bool, work func(*bolt.Tx) error) (err error) {
	db.mu.Lock()
	defer db.mu.Unlock()
	// bbolt panics on a damaged page, and reads past the end of a cut file.
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if r := recover(); r != nil {
			err = fmt.Errorf("the database %s is damaged: %v", db.path, r)
		}
	}()
	file, err := bolt.Open(db.path, 0o644, &bolt.Options{Timeout: lockTimeout, ReadOnly: readOnly})
	if errors.Is(err, bolterrors.ErrTimeout) {
		return fmt.Errorf("the database %s is locked by another program", db.path)
	} else if err != nil {
		return fmt.Errorf("cannot open the database %s: %w", db.path, err)
	}
	defer func() { err = errors.Join(err, file.Close()) }()
	return run(file, func(tx *bolt.Tx) error {
		if err := db.checkFormat(tx); err != nil {
			return err
		}
		return work(tx)
	})
}

func (db *DB) checkFormat(tx *bolt.Tx) error {
	if first, _ := tx.Cursor().First(); first == nil && tx.Writable() {
		for _, name := range [][]byte{metaBucket, findingsBucket, originalsBucket, casesBucket, signaturesBucket, aliasesBucket} {
			if _, err := tx.CreateBucket(name); err != nil {
				return err
			}
		}
		return tx.Bucket(metaBucket).Put(formatKey, []byte(format))
	}
	meta := tx.Bucket(metaBucket)
	switch {
	case meta == nil || meta.Get(formatKey) == nil:
		return fmt.Errorf("%s is not an irsift database", db.path)
	case string(meta.Get(formatKey)) != format:
		return fmt.Errorf("the database %s has format %q, and this irsift reads format %s; use a newer one", db.path, meta.Get(formatKey), format)
	}
	return nil
}
