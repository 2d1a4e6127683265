package store

import (
	"hash/maphash"
	"slices"
	"sync"

	fastjson "github.com/segmentio/encoding/json"
)

// Cache keeps the decoded records of a table, so that to list it again costs only those that have changed.
type Cache[T any] struct {
	mu     sync.Mutex
	seed   maphash.Seed
	hashes []uint64 // of the records, in order
	values []*T
}

// All returns every record, in order. They are shared, and must not be changed.
func (c *Cache[T]) All(tx *Tx, t Table[T]) []*T {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.hashes == nil {
		c.seed = maphash.MakeSeed()
	}
	hashes, values, next := make([]uint64, 0, len(c.hashes)+1), make([]*T, 0, len(c.values)+1), 0
	for key, record := range tx.All(Bucket(t), "") {
		hash := maphash.Bytes(c.seed, record)
		hashes = append(hashes, hash)
		// A few records at a time change or go, so one that stays is among the next few.
		if at := slices.Index(c.hashes[next:min(next+lookahead, len(c.hashes))], hash); at >= 0 {
			values, next = append(values, c.values[next+at]), next+at+1
			continue
		}
		values = append(values, new(T))
		t.check(tx, key, fastjson.Unmarshal(record, values[len(values)-1]))
	}
	if tx.err == nil {
		c.hashes, c.values = hashes, values
	}
	return values
}

const lookahead = 256
