package corpus

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	bolt "go.etcd.io/bbolt"

	"github.com/irsift/irsift/corpus/internal/store"
	"github.com/irsift/irsift/oracle"
)

// The fixture was written by the first release. It must never be written again.
const fixture = "testdata/format-1.db"

func TestTheFirstFormatStillWorks(t *testing.T) {
	db := copyOf(t, fixture)
	var got []string
	for _, f := range must(db.List(Query{})) {
		got = append(got, fmt.Sprintf("%s %s %s %d %s%s %s", f.ID, f.Status, f.Kind, f.Hits, f.DuplicateOf, f.Link, f.Note))
		must(parseStored(must(db.Evidence(f)).Case))
		must(parseStored(string(must(db.Original(f)))))
	}
	want := []string{"bf8efa53 confirmed miscompile 14 https://example.org/1 only the first index", "9c93cd0a fixed invalid 3  ", "4c9267d6 duplicate invalid 2 9c93cd0a "}
	if runs := must(db.Runs()); !slices.Equal(got, want) || len(runs) != 1 || runs[0].Programs != 40 {
		t.Fatalf("got %q and %+v", got, runs)
	}
	var outcome Outcome
	must(0, db.Recheck(t.Context(), []Finding{must(db.Get("bf8"))}, oracle.Options{}, func(r Rechecked) { outcome = r.Outcome }))
	if r := night(db, program(crash(must(db.Get("9c9")).Signature, 2))); outcome != StillBad || !slices.Equal(r.Regressed, []string{"9c93cd0a"}) {
		t.Errorf("a recheck gives %s, and a hit %+v", outcome, r)
	}
}

func editRaw(path string, edit func(*bolt.Tx) error) {
	file := must(bolt.Open(path, 0o600, &bolt.Options{NoFreelistSync: true}))
	must(0, file.Update(edit))
	must(0, file.Close())
}

func TestOtherFilesAreRefusedAndKept(t *testing.T) {
	withBucket := func(name string) []byte {
		path := filepath.Join(t.TempDir(), "db")
		editRaw(path, func(tx *bolt.Tx) error {
			return must(tx.CreateBucket([]byte(name))).Put([]byte("format"), []byte("99"))
		})
		return must(os.ReadFile(path))
	}
	whole := must(os.ReadFile(fixture))
	for _, test := range []struct {
		want string
		data []byte
	}{
		{"use a newer one", withBucket("irsift")},
		{"not an irsift database", withBucket("theirs")},
		{"not an irsift database", []byte("some notes")},
		{"not an irsift database", bytes.Repeat([]byte("some notes"), 9999)},
		{"its end is missing", whole[:2*4096+100]},
		{"wrong checksum", bytes.ReplaceAll(whole, []byte("define"), []byte("refine"))},
		{"is damaged", append(whole[:2*4096:2*4096], make([]byte, len(whole)-2*4096)...)},
	} {
		path := filepath.Join(t.TempDir(), "db")
		must(0, os.WriteFile(path, test.data, 0o600))
		if _, err := Create(path); err == nil || !strings.Contains(err.Error(), test.want) || !bytes.Equal(must(os.ReadFile(path)), test.data) {
			t.Errorf("want %q and the file unchanged, got %v", test.want, err)
		}
	}
}

// FuzzDamage changes bytes of a database. It is then refused unchanged, or can be used.
func FuzzDamage(f *testing.F) {
	whole := must(os.ReadFile(fixture))
	for page := range len(whole) / 4096 {
		f.Add(uint32(page*4096+rand.New(rand.NewPCG(1, uint64(page))).IntN(48)), []byte{0x7f})
		// bbolt takes all memory on a page of two billion pages, or one that is its own child.
		f.Add(uint32(page*4096+15), []byte{0x7f})
		f.Add(uint32(page*4096+24), []byte{byte(page)})
	}
	f.Fuzz(func(t *testing.T, at uint32, patch []byte) {
		path, data := filepath.Join(t.TempDir(), "db"), bytes.Clone(whole)
		copy(data[int(at)%len(data):], patch)
		must(0, os.WriteFile(path, data, 0o600))
		db, err := Create(path)
		if err == nil {
			_, err = db.NewRecorder().Add(crash("a", 2))
		}
		if err != nil && !bytes.Equal(must(os.ReadFile(path)), data) {
			t.Errorf("the file was changed: %v", err)
		}
	})
}

func TestWhatALaterVersionAddsSurvives(t *testing.T) {
	db, merged := newDB(t), newDB(t)
	id := night(db, program(crash("a", 9))).New[0]
	must(0, db.file.Update(func(tx *store.Tx) error {
		tx.Put("later", "seed", []byte("an input"))
		tx.Put("findings", id, append([]byte(`{"later":[1,2],`), tx.Get("findings", id)[1:]...))
		return nil
	}))
	night(db, program(crash("a", 9), crash("a", 2)))
	must(db.Mark(Mark{Note: new("gone")}, id))
	must(db.Mark(Mark{Note: new("")}, id))
	mergeTwice(t, merged, db)
	for _, each := range []*DB{db, merged} {
		must(0, each.file.View(func(tx *store.Tx) error {
			if record := string(tx.Get("findings", id)); !strings.Contains(record, `"later":[1,2]`) || strings.Contains(record, "gone") {
				t.Errorf("the record is %s", record)
			}
			if each == db && tx.Get("later", "seed") == nil {
				t.Error("the bucket is gone")
			}
			return nil
		}))
	}
}

func TestSizeLevelsOff(t *testing.T) {
	db := newDB(t)
	const nightsAtOnce = 50
	use := func(from, to int) (records int, size int64) {
		for first := from; first < to; first += nightsAtOnce {
			must(0, db.file.Update(func(tx *store.Tx) error {
				for n := first; n < first+nightsAtOnce; n++ {
					w, s := filing{tx, fmt.Sprintf("%06d", n), map[string]Status{}}, crash("a", 200)
					s.Target = fmt.Sprint("opt -seed=", n)
					w.addReduced(w.add(s), s, crash("a", 2))
					runs.Put(tx, w.run, Run{ID: w.run})
				}
				trimRuns(tx)
				return nil
			}))
		}
		must(0, db.file.View(func(tx *store.Tx) error {
			for _, b := range buckets {
				records += len(tx.Keys(b, ""))
			}
			return nil
		}))
		return records, must(os.Stat(db.file.Path())).Size()
	}
	records, size := use(0, mostRuns+nightsAtOnce)
	if laterRecords, laterSize := use(mostRuns+nightsAtOnce, mostRuns+10*nightsAtOnce); laterRecords != records || laterSize != size {
		t.Errorf("%d records in %d bytes become %d in %d", records, size, laterRecords, laterSize)
	}
}
