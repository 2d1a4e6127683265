package corpus

import (
	"slices"
	"time"

	"github.com/irsift/irsift/corpus/internal/store"
)

// sample is the latest case of a finding on one target. Targets can share a
// signature, and a fix may cure the smallest case alone, so a recheck replays
// these too.
type sample struct {
	Case string    `json:"case"`
	Seen time.Time `json:"seen"`
}

const mostSamples = 8

func samplePrefix(id string) string { return id + "/" }

// keepSample stores a sample unless a later one has its place.
func keepSample(tx *store.Tx, id, place string, s sample) {
	key, keys := samplePrefix(id)+place, tx.Keys(store.Bucket(samples), samplePrefix(id))
	seen := func(key string) time.Time {
		old, _ := samples.Get(tx, key)
		return old.Seen
	}
	rival := key
	if len(keys) >= mostSamples && !slices.Contains(keys, key) {
		rival = slices.MinFunc(keys, func(a, b string) int { return seen(a).Compare(seen(b)) })
	}
	if !s.Seen.After(seen(rival)) {
		return
	}
	if rival != key {
		tx.Delete(store.Bucket(samples), rival)
	}
	samples.Put(tx, key, s)
}

// copySamples gives a finding those of another.
func copySamples(tx *store.Tx, id string, from *store.Tx, fromID string) {
	for _, key := range from.Keys(store.Bucket(samples), samplePrefix(fromID)) {
		s, _ := samples.Get(from, key)
		keepSample(tx, id, key[len(samplePrefix(fromID)):], s)
	}
}
