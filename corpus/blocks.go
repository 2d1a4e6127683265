package corpus

import (
	"bytes"
	"compress/flate"
	"errors"
	"io"
	"math/bits"
	"slices"
	"time"

	"github.com/irsift/irsift/corpus/internal/store"
)

// reached is the blocks of one build of a compiler that have ever run.
type reached struct {
	Seen time.Time `json:"seen"`
	// Bitmap has a bit for each block, from the lowest of its first byte on, compressed with DEFLATE.
	Bitmap []byte `json:"bitmap"`
}

const (
	// mostBuilds leaves room for the tools of several static builds. Each takes about 100 kB.
	mostBuilds = 16
	// largestBitmap is in bytes. LLVM 22 needs a fortieth of it.
	largestBitmap = 16 << 20
)

// Blocks returns the blocks of a build that campaigns have reached, as [oracle.Coverage] numbers them.
func (db *DB) Blocks(build string) (blocks []uint32, err error) {
	err = db.file.View(func(tx *store.Tx) error {
		_, bitmap := loadBlocks(tx, build)
		for i, b := range bitmap {
			for ; b != 0; b &= b - 1 {
				blocks = append(blocks, uint32(8*i+bits.TrailingZeros8(b)))
			}
		}
		return nil
	})
	return blocks, err
}

// AddBlocks stores that some more blocks of a build have been reached.
func (db *DB) AddBlocks(build string, blocks []uint32) error {
	if len(blocks) == 0 {
		return nil
	}
	size := slices.Max(blocks)/8 + 1
	if size > largestBitmap {
		return errors.New("a build has more blocks than a database can hold")
	}
	bitmap := make([]byte, size)
	for _, block := range blocks {
		bitmap[block/8] |= 1 << (block % 8)
	}
	return db.file.Update(func(tx *store.Tx) error {
		addBlocks(tx, build, bitmap, now())
		return nil
	})
}

func loadBlocks(tx *store.Tx, build string) (seen time.Time, bitmap []byte) {
	r, found := coverage.Get(tx, build)
	if !found {
		return seen, nil
	}
	bitmap, err := io.ReadAll(io.LimitReader(flate.NewReader(bytes.NewReader(r.Bitmap)), largestBitmap))
	if err != nil {
		tx.Damaged("its coverage cannot be read: " + err.Error())
	}
	return r.Seen, bitmap
}

// addBlocks forgets the builds that have been out of use for longest, if there are too many.
func addBlocks(tx *store.Tx, build string, more []byte, seen time.Time) {
	last, bitmap := loadBlocks(tx, build)
	bitmap = append(bitmap, make([]byte, max(0, len(more)-len(bitmap)))...)
	for i, b := range more {
		bitmap[i] |= b
	}
	var packed bytes.Buffer
	w, _ := flate.NewWriter(&packed, flate.BestSpeed) // none of these can fail, with that level and a buffer
	_, _ = w.Write(bitmap)
	_ = w.Close()
	coverage.Put(tx, build, reached{later(seen, last), packed.Bytes()})

	builds, records := tx.Keys(store.Bucket(coverage), ""), coverage.All(tx, "")
	if len(builds) > mostBuilds && len(builds) == len(records) {
		oldest := slices.MinFunc(records, func(a, b reached) int { return a.Seen.Compare(b.Seen) })
		tx.Delete(store.Bucket(coverage), builds[slices.IndexFunc(records, func(r reached) bool { return r.Seen.Equal(oldest.Seen) })])
	}
}

func (m merger) mergeBlocks() {
	for _, build := range m.theirs.Keys(store.Bucket(coverage), "") {
		seen, bitmap := loadBlocks(m.theirs, build)
		addBlocks(m.ours, build, bitmap, seen)
	}
}
