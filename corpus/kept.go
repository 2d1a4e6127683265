package corpus

import (
	"cmp"
	"slices"
	"time"

	"github.com/irsift/irsift/corpus/internal/store"
)

// Kept is a program that made a compiler do something new, and is worth mutating.
type Kept struct {
	Case string `json:"case"`
	// Reach has the numbers of what was new, as [oracle.Verdict.Reach] gives them, and of some blocks.
	Reach []uint32  `json:"reach"`
	Seen  time.Time `json:"seen"`
	// Variant, if not zero, is the seed for [oracle.Target.Variant] under which it did.
	Variant uint64 `json:"variant,omitempty"`
}

// The latest programs stay, as they reach what is rarest. With [LargestKept], these
// bound their part of the file.
const (
	// MostKept is for each target.
	MostKept    = 400
	mostKeptAll = 5000
	// LargestKept is in bytes.
	LargestKept = 16 << 10
)

func keptPrefix(target string) string { return digest(target) + "/" }

// Kept returns the programs that have been kept for a target, the oldest first.
func (db *DB) Kept(target string) (list []Kept, err error) {
	err = db.file.View(func(tx *store.Tx) error {
		list = kept.All(tx, keptPrefix(target))
		return nil
	})
	return list, err
}

// Keep stores programs, by their targets.
func (db *DB) Keep(programs map[string][]Kept) error {
	return db.file.Update(func(tx *store.Tx) error {
		for target, list := range programs {
			for _, k := range list {
				k.Seen = now()
				kept.Put(tx, keptPrefix(target)+k.Seen.Format("20060102150405")+digest(k.Case)[:8], k)
			}
		}
		for _, key := range surplus(tx.Keys(store.Bucket(kept), "")) {
			tx.Delete(store.Bucket(kept), key)
		}
		return nil
	})
}

// surplus returns the keys of the programs that there is no room for.
func surplus(keys []string) (old []string) {
	split := len(keptPrefix(""))
	keys = slices.DeleteFunc(keys, func(key string) bool { return len(key) < split }) // which are not ours
	slices.SortFunc(keys, func(a, b string) int { return cmp.Or(cmp.Compare(b[split:], a[split:]), cmp.Compare(a, b)) })
	counts, all := map[string]int{}, 0
	for _, key := range keys {
		if counts[key[:split]]++; counts[key[:split]] > MostKept || all >= mostKeptAll {
			old = append(old, key)
		} else {
			all++
		}
	}
	return old
}

func (m merger) mergeKept() {
	ours, theirs := m.ours.Keys(store.Bucket(kept), ""), m.theirs.Keys(store.Bucket(kept), "")
	dropped := surplus(slices.Compact(slices.Sorted(slices.Values(slices.Concat(ours, theirs)))))
	slices.Sort(dropped)
	for _, key := range theirs {
		if _, gone := slices.BinarySearch(dropped, key); !gone && m.ours.Get(store.Bucket(kept), key) == nil {
			m.ours.Put(store.Bucket(kept), key, slices.Clone(m.theirs.Get(store.Bucket(kept), key)))
		}
	}
	for _, key := range dropped {
		if m.ours.Get(store.Bucket(kept), key) != nil {
			m.ours.Delete(store.Bucket(kept), key)
		}
	}
}
