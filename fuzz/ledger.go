package fuzz

import (
	"context"
	"math/bits"
	"slices"
	"sync"
	"time"

	"github.com/irsift/irsift/corpus"
	"github.com/irsift/irsift/oracle"
	"github.com/irsift/irsift/reduce"
)

// ReductionTime bounds the reduction of one finding. What it has by then is kept.
const ReductionTime = time.Minute

// ledger files a campaign's findings. A new one goes to the database at once;
// further hits are counted in memory, and written now and then.
type ledger struct {
	db       *corpus.DB
	announce func(f corpus.Finding, isNew bool)
	old      map[string]bool // the IDs that the database began with

	mu        sync.Mutex
	buckets   map[string]*bucket // by first signature
	unwritten map[string]int     // hits, by ID
	hit       []corpus.Finding
	announced map[string]bool
	flushed   time.Time
}

type bucket struct {
	id   string
	hits uint
}

func newLedger(db *corpus.DB, announce func(corpus.Finding, bool)) (*ledger, error) {
	l := &ledger{
		db: db, announce: announce, old: map[string]bool{},
		buckets: map[string]*bucket{}, unwritten: map[string]int{}, announced: map[string]bool{},
	}
	known, err := db.List()
	for _, f := range known {
		l.old[f.ID] = true
	}
	return l, err
}

func (l *ledger) add(ctx context.Context, target *oracle.Target, v oracle.Verdict, mayReduce bool) error {
	v = target.Blame(ctx, v)
	id, wanted, err := l.count(v)
	if err != nil || !wanted || !mayReduce {
		return err
	}
	limited, cancel := context.WithTimeout(ctx, ReductionTime)
	defer cancel()
	reduced, err := reduce.Finding(limited, target, v, reduce.Options{})
	if err != nil && (ctx.Err() != nil || limited.Err() == nil) {
		return nil // the finding stays unreduced, for the next campaign that hits it
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	f, err := l.db.AddReduced(id, v.Case, reduced)
	if err != nil {
		return err
	}
	l.note(f)
	return l.write()
}

// count records a hit, and says whether to reduce its case. A miscompile's first
// signature is coarse and may hide a second bug, so the first four hits are
// reduced, and then hits 16, 64, 256 and so on.
func (l *ledger) count(v oracle.Verdict) (id string, wanted bool, err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if b := l.buckets[v.Signature]; b != nil {
		b.hits++
		l.unwritten[b.id]++
		return b.id, v.Kind == oracle.Miscompile && (b.hits <= 4 || bits.OnesCount(b.hits) == 1 && bits.TrailingZeros(b.hits)%2 == 0), nil
	}
	f, err := l.db.Add(v)
	if err != nil {
		return "", false, err
	}
	l.buckets[v.Signature] = &bucket{f.ID, 1}
	l.note(f)
	return f.ID, !f.Reduced || v.Kind == oracle.Miscompile, nil
}

func (l *ledger) note(f corpus.Finding) {
	if !slices.ContainsFunc(l.hit, func(seen corpus.Finding) bool { return seen.ID == f.ID }) {
		l.hit = append(l.hit, f)
	}
	if f.Reduced && !l.announced[f.ID] {
		l.announced[f.ID] = true
		l.announce(f, !l.old[f.ID])
	}
}

// write saves the hits, and reads back the findings, some of which may have merged.
func (l *ledger) write() error {
	l.flushed = time.Now()
	if len(l.hit) == 0 {
		return nil
	}
	if err := l.db.AddHits(l.unwritten); err != nil {
		return err
	}
	clear(l.unwritten)
	all, err := l.db.List()
	l.hit = slices.DeleteFunc(all, func(f corpus.Finding) bool {
		return !slices.ContainsFunc(l.hit, func(seen corpus.Finding) bool { return seen.ID == f.ID })
	})
	return err
}

func (l *ledger) flush() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.write()
}

func (l *ledger) flushIfDue() error {
	const every = 5 * time.Second
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.unwritten) == 0 || time.Since(l.flushed) < every {
		return nil
	}
	return l.write()
}

func (l *ledger) snapshot() (findings []corpus.Finding, fresh []string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	findings, fresh = append([]corpus.Finding{}, l.hit...), []string{}
	for _, f := range findings {
		if !l.old[f.ID] {
			fresh = append(fresh, f.ID)
		}
	}
	return findings, fresh
}
