package store

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"iter"

	bolt "go.etcd.io/bbolt"
)

// Bucket names a set of records. It is made by the first write to it.
type Bucket string

// Tx is a transaction. Its first error fails it as a whole, so its methods return
// none. What they return is valid only until it ends.
type Tx struct {
	file    *File
	bolt    *bolt.Tx
	changed bool
	err     error
}

func (tx *Tx) fail(err error) {
	if tx.err == nil {
		tx.err = err
	}
}

// Damaged fails the transaction over something that cannot be in a sound file.
func (tx *Tx) Damaged(how string) { tx.fail(tx.file.damaged(how)) }

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// sum ends each value, as bbolt checks only its own first two pages.
func sum(key, value []byte) uint32 {
	return crc32.Update(crc32.Checksum(key, castagnoli), castagnoli, value)
}

func (tx *Tx) unseal(b Bucket, key, sealed []byte) []byte {
	end := len(sealed) - crc32.Size
	if end < 0 || binary.BigEndian.Uint32(sealed[end:]) != sum(key, sealed[:end]) {
		tx.Damaged(fmt.Sprintf("record %.40q of its %s has a wrong checksum", key, b))
		return nil
	}
	return sealed[:end:end]
}

// Get returns nil if there is no such record.
func (tx *Tx) Get(b Bucket, key string) []byte {
	if bucket := tx.bolt.Bucket([]byte(b)); bucket != nil {
		if sealed := bucket.Get([]byte(key)); sealed != nil {
			return tx.unseal(b, []byte(key), sealed)
		}
	}
	return nil
}

// All yields the records whose keys have a prefix, in order. The bucket must not
// change meanwhile.
func (tx *Tx) All(b Bucket, prefix string) iter.Seq2[string, []byte] {
	return func(yield func(string, []byte) bool) {
		bucket := tx.bolt.Bucket([]byte(b))
		if bucket == nil {
			return
		}
		cursor := bucket.Cursor()
		for key, sealed := cursor.Seek([]byte(prefix)); key != nil && bytes.HasPrefix(key, []byte(prefix)); key, sealed = cursor.Next() {
			if value := tx.unseal(b, key, sealed); tx.err != nil || !yield(string(key), value) {
				return
			}
		}
	}
}

// Keys returns the keys that have a prefix, in order.
func (tx *Tx) Keys(b Bucket, prefix string) (keys []string) {
	for key := range tx.All(b, prefix) {
		keys = append(keys, key)
	}
	return keys
}

// Put stores a copy of value.
func (tx *Tx) Put(b Bucket, key string, value []byte) {
	if old := tx.Get(b, key); old != nil && bytes.Equal(old, value) {
		return
	}
	bucket, err := tx.bolt.CreateBucketIfNotExists([]byte(b))
	if err == nil {
		err = bucket.Put([]byte(key), binary.BigEndian.AppendUint32(bytes.Clone(value), sum([]byte(key), value)))
	}
	tx.fail(err)
	tx.changed = true
}

// Delete removes a record, if there is one.
func (tx *Tx) Delete(b Bucket, key string) {
	if tx.Get(b, key) != nil {
		tx.fail(tx.bolt.Bucket([]byte(b)).Delete([]byte(key)))
		tx.changed = true
	}
}
