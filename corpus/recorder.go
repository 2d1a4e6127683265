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
	joined    map[string]string // the IDs of findings that have become part of others
	news      map[string]Status
}

type origin struct{ signature, source, version string }

func (s Sighting) origin() origin { return origin{s.Signature, s.source(), s.Version} }

// NewRecorder starts a run.
func (db *DB) NewRecorder() *Recorder {
	start := now()
	return &Recorder{
		db: db, start: start, run: start.Format("060102150405.000") + strings.ToLower(rand.Text()[:6]),
		filed: map[origin]string{}, unwritten: map[string]int{}, hit: map[string]Finding{}, joined: map[string]string{}, news: map[string]Status{},
	}
}

// Add records one failing program, and returns its finding as last written.
func (r *Recorder) Add(s Sighting) (Finding, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	s = s.upgraded()
	if id, ok := r.idOf(s); ok {
		r.unwritten[id]++
		return r.hit[id], nil
	}
	f, err := r.write(nil, func(w filing) Finding { return w.add(s) })
	if err == nil {
		r.filed[s.origin()] = f.ID
	}
	return f, err
}

func (r *Recorder) idOf(s Sighting) (id string, isFiled bool) {
	id, isFiled = r.filed[s.origin()]
	for r.joined[id] != "" {
		id = r.joined[id]
	}
	return id, isFiled
}

// AddReduced records the reduced form of a program that has been added, and
// returns the finding that it proves to belong to.
func (r *Recorder) AddReduced(original, reduced Sighting) (Finding, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	original, reduced = original.upgraded(), reduced.upgraded()
	id, ok := r.idOf(original)
	if !ok {
		return Finding{}, errors.New("a program must be added before its reduced form")
	}
	return r.write([]string{id}, func(w filing) Finding {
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
	_, err := r.write(slices.Collect(maps.Keys(r.hit)), func(w filing) Finding {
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

// write runs a transaction, and reads back the findings that it has touched and some others, which may have merged.
func (r *Recorder) write(others []string, work func(filing) Finding) (f Finding, err error) {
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
		for _, id := range slices.AppendSeq(others, maps.Keys(r.unwritten)) {
			fresh[id] = load(tx, id)
		}
		return nil
	})
	if err != nil {
		return Finding{}, err
	}
	r.upgraded = true
	clear(r.unwritten)
	maps.Copy(r.news, news)
	for id, f := range fresh {
		if r.hit[f.ID] = f; f.ID != id {
			r.joined[id] = f.ID
			delete(r.hit, id)
		}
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

// IsNews reports whether the run has made or reopened a finding.
func (r *Recorder) IsNews(f Finding) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.news[f.ID] != ""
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
