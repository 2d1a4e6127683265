// Package store keeps checksummed records in a bbolt file, which it locks only
// during a transaction.
package store

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime/debug"
	"sync"
	"time"

	bolt "go.etcd.io/bbolt"
	bolterrors "go.etcd.io/bbolt/errors"
)

// format changes only if an older irsift could do harm. New buckets and new
// fields need no new format.
const format = "1"

var metaBucket, formatKey = []byte("irsift"), []byte("format")

// lockTimeout is how long to wait for another process's transaction.
const lockTimeout = time.Minute

// File is a database. It serves any number of goroutines.
type File struct {
	path    string
	buckets []Bucket

	mu               sync.RWMutex
	opened, verified bool
}

// Open opens a database that exists, of which the caller knows these buckets.
func Open(path string, buckets []Bucket) (*File, error) {
	f := &File{path: path, buckets: buckets}
	err := f.View(func(*Tx) error { return nil })
	f.opened = err == nil
	return f, err
}

// Create makes a database, unless there is one. It appears whole or not at all.
func Create(path string) error {
	info, err := os.Stat(path)
	if err == nil && (info.Size() > 0 || !info.Mode().IsRegular()) {
		return nil
	}
	if err := create(path, err == nil); err != nil {
		if failure, ok := errors.AsType[*fs.PathError](err); ok {
			err = failure.Err // its path is the draft's
		}
		return fmt.Errorf("cannot make the database %s: %w", path, err)
	}
	return nil
}

func create(path string, replace bool) error {
	draft := filepath.Join(filepath.Dir(path), fmt.Sprintf(".%s.%d-%d", filepath.Base(path), os.Getpid(), time.Now().UnixNano()))
	defer os.Remove(draft)
	db, err := bolt.Open(draft, 0o666, nil)
	if err != nil {
		return err
	}
	err = db.Update(func(tx *bolt.Tx) error {
		meta, err := tx.CreateBucket(metaBucket)
		if err != nil {
			return err
		}
		return meta.Put(formatKey, []byte(format))
	})
	if err = errors.Join(err, db.Close()); err != nil {
		return err
	}
	// Unlike a rename, a link spares the file of a campaign that came first.
	if !replace {
		if err := os.Link(draft, path); err == nil || errors.Is(err, fs.ErrExist) {
			return nil
		}
	}
	return os.Rename(draft, path)
}

// Path returns the file's name.
func (f *File) Path() string { return f.path }

// View reads the database.
func (f *File) View(work func(*Tx) error) error {
	f.mu.RLock()
	defer f.mu.RUnlock()
	return f.transact(false, work)
}

// Update changes the database, wholly or not at all. If work changes no record,
// no byte of the file changes.
func (f *File) Update(work func(*Tx) error) error {
	if err := f.Verify(); err != nil {
		return err
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.transact(true, work)
}

// Verify checks every record and page, once. Writing to a damaged file would
// spread the damage.
func (f *File) Verify() error {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.verified {
		return nil
	}
	err := f.transact(false, func(tx *Tx) error {
		if err := tx.checkPages(false); err != nil {
			return err
		}
		for _, b := range f.buckets {
			for range tx.All(b, "") { // which checks each sum
			}
		}
		if tx.err == nil {
			// The walk comes first, as a fault in Check's goroutine cannot be caught.
			for problem := range tx.bolt.Check() {
				tx.Damaged(problem.Error())
			}
		}
		return nil
	})
	f.verified = err == nil
	return err
}

func (f *File) damaged(how string) error {
	return fmt.Errorf("the database %s is damaged, and was left as it is: %.200s", f.path, how)
}

func (f *File) transact(writable bool, work func(*Tx) error) (err error) {
	// bbolt panics on a damaged page, and may read past the end of the file.
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if r := recover(); r != nil {
			err = f.damaged(fmt.Sprint(r))
		}
	}()
	db, size, err := f.open(writable)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, db.Close()) }()
	tx := &Tx{file: f}
	if tx.bolt, err = db.Begin(writable); err != nil {
		return err
	}
	defer func() { _ = tx.bolt.Rollback() }() // it fails only after a commit
	if err := f.checkFormat(tx, size); err != nil {
		return err
	}
	if err = work(tx); tx.err != nil {
		return tx.err
	} else if err != nil || !tx.changed {
		return err
	}
	if err := tx.bolt.Commit(); err != nil {
		return fmt.Errorf("cannot write to the database %s, which keeps what it had: %w", f.path, err)
	}
	return nil
}

func (f *File) open(writable bool) (db *bolt.DB, size int64, err error) {
	info, err := os.Stat(f.path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, 0, fmt.Errorf("there is no database %s; 'irsift fuzz' makes one, and --db names another", f.path)
	case err == nil && (!info.Mode().IsRegular() || info.Size() == 0):
		return nil, 0, f.foreign()
	}
	db, err = bolt.Open(f.path, 0o666, &bolt.Options{Timeout: lockTimeout, ReadOnly: !writable})
	switch {
	case errors.Is(err, bolterrors.ErrTimeout):
		return nil, 0, fmt.Errorf("the database %s is locked by another program", f.path)
	case errors.Is(err, bolterrors.ErrInvalid):
		return nil, 0, f.foreign()
	case err != nil:
		return nil, 0, fmt.Errorf("cannot open the database %s: %w", f.path, err)
	}
	// A writer may have grown the file while this call waited for the lock.
	if info, err = os.Stat(f.path); err != nil {
		return nil, 0, errors.Join(err, db.Close())
	}
	return db, info.Size(), nil
}

func (f *File) foreign() error { return fmt.Errorf("%s is not an irsift database", f.path) }

func (f *File) checkFormat(tx *Tx, size int64) error {
	if size < tx.bolt.Size() {
		return f.damaged("its end is missing")
	}
	if !f.opened {
		if err := tx.checkPages(true); err != nil {
			return err
		}
	}
	meta := tx.bolt.Bucket(metaBucket)
	switch {
	case meta == nil || meta.Get(formatKey) == nil:
		return f.foreign()
	case string(meta.Get(formatKey)) != format:
		return fmt.Errorf("the database %s has format %q, and this irsift reads format %s; use a newer one", f.path, meta.Get(formatKey), format)
	}
	return nil
}
