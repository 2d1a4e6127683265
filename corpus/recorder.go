package corpus

import (
	"crypto/rand"
	"errors"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/irsift/irsift/corpus/internal/store"
)

// Recorder files the findings of one run. A signature's first hit on a target goes
// to the database at once; further hits are counted in memory until [Recorder.Save].
// It serves any number of goroutines.
type Recorder struct {
	db    *DB
	run   string
	start time.Time
	// keepsAll is for files that a user chose, which no campaign would find again.
	keepsAll bool

	mu        sync.Mutex
	upgraded  bool              // the database has been
	filed     map[origin]string // IDs
	unwritten map[string]int    // hits, by ID
	hit       map[string]Finding
	news      map[string]Status
}

type origin struct{ signature, source, version string }

func (s Sighting) origin() origin { return origin{s.Signature, s.source(), s.Version} }

// NewRecorder starts a run.
func (db *DB) NewRecorder() *Recorder {
	start := now()
	return &Recorder{
		db: db, start: start, run: start.Format("060102150405.000") + strings.ToLower(rand.Text()[:6]),
		filed: map[origin]string{}, unwritten: map[string]int{}, hit: map[string]Finding{}, news: map[string]Status{},
	}
}

// Add records one failing program, and returns its finding as last written.
func (r *Recorder) Add(s Sighting) (Finding, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	s = s.upgraded()
	if id, ok := r.filed[s.origin()]; ok {
		r.unwritten[id]++
		return r.hit[id], nil
	}
	f, err := r.write(func(w filing) Finding { return w.add(s) })
	if err == nil {
		r.filed[s.origin()] = f.ID
	}
	return f, err
}

// AddReduced records the reduced form of a program that has been added, and
// returns the finding that it proves to belong to.
func (r *Recorder) AddReduced(original, reduced Sighting) (Finding, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	original, reduced = original.upgraded(), reduced.upgraded()
	id, ok := r.filed[original.origin()]
	if !ok {
		return Finding{}, errors.New("a program must be added before its reduced form")
	}
	return r.write(func(w filing) Finding {
		counted := load(w.tx, id)
		if !r.keepsAll && isVariantTooMany(w.tx, counted, reduced) {
			return counted
		}
		return w.addReduced(counted, original, reduced)
	})
}

// Save writes the hits that are left, and the record of the run unless that is
// nil. It fills in the record's ID, start and counts of findings.
func (r *Recorder) Save(run *Run) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	_, err := r.write(func(w filing) Finding {
		if run != nil {
			report := r.report()
			run.ID, run.Start = r.run, r.start
			run.Findings, run.New, run.Regressed = len(report.Findings), len(report.New), len(report.Regressed)
			runs.Put(w.tx, run.ID, *run)
			trimRuns(w.tx)
		}
		return Finding{}
	})
	return err
}

// write runs a transaction, and reads back the run's findings, some of which may
// have merged.
func (r *Recorder) write(work func(filing) Finding) (f Finding, err error) {
	news, fresh := map[string]Status{}, map[string]Finding{}
	err = r.db.file.Update(func(tx *store.Tx) error {
		if !r.upgraded {
			upgrade(tx)
		}
		for id, hits := range r.unwritten {
			counted := load(tx, id)
			counted.LastSeen = now()
			count(tx, &counted, r.run, hits)
			findings.Put(tx, counted.ID, counted)
		}
		if f = work(filing{tx, r.run, news}); f.ID != "" {
			fresh[f.ID] = f
		}
		for id := range r.hit {
			fresh[id] = load(tx, id)
		}
		return nil
	})
	if err != nil {
		return Finding{}, err
	}
	r.upgraded = true
	clear(r.unwritten)
	clear(r.hit)
	maps.Copy(r.news, news)
	for _, f := range fresh {
		r.hit[f.ID] = f
	}
	for o, id := range r.filed {
		r.filed[o] = fresh[id].ID
	}
	return f, nil
}

// IsReduced reports whether the database has a reduced case for a signature.
func (r *Recorder) IsReduced(signature string) (reduced bool, err error) {
	err = r.db.file.View(func(tx *store.Tx) error {
		f := bySignature(tx, identity{signature, parseSignature(signature)})
		reduced = f.Reduced && canonical(tx, f).Status != Fixed
		return nil
	})
	return reduced, err
}

// Report says what the run has found so far.
func (r *Recorder) Report() Report {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.report()
}

func (r *Recorder) report() Report {
	byID := slices.SortedFunc(maps.Values(r.hit), func(a, b Finding) int { return strings.Compare(a.ID, b.ID) })
	report := Report{Findings: Query{}.apply(byID), New: []string{}, Regressed: []string{}}
	for _, f := range report.Findings {
		switch r.news[f.ID] {
		case New:
			report.New = append(report.New, f.ID)
		case Regressed:
			report.Regressed = append(report.Regressed, f.ID)
		}
	}
	return report
}
