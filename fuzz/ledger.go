package fuzz

import (
	"fmt"
	"slices"
	"sync"

	"github.com/irsift/irsift/corpus"
	"github.com/irsift/irsift/oracle"
)

// ledger files a campaign's findings, and decides which of them to reduce.
type ledger struct {
	*corpus.Recorder
	announce func(f corpus.Finding, isNews bool)

	mu        sync.Mutex
	paces     map[string]*pace // by first signature
	reducing  map[string]bool
	announced map[string]bool // by ID
	reduced   gallery
	// known has keys, and hangs signatures. They only grow, so batches can share them.
	known, hangs []string
}

func newLedger(db *corpus.DB, announce func(corpus.Finding, bool)) (*ledger, error) {
	l := &ledger{
		Recorder: db.NewRecorder(), announce: announce,
		paces: map[string]*pace{}, reducing: map[string]bool{}, announced: map[string]bool{},
	}
	return l, l.recall(db)
}

// recall takes in what earlier campaigns have reduced, so that less time goes on it again. To see whether it is fixed is a recheck's job.
func (l *ledger) recall(db *corpus.DB) error {
	known, err := db.View(corpus.Query{Statuses: []corpus.Status{corpus.AnyOpen, corpus.Duplicate, corpus.Ignored}, Compiler: "llvm", Sort: "hits"})
	for _, f := range known[:min(len(known), mostKnown)] {
		if f.Reduced && f.Kind == oracle.Hang {
			l.hangs = append(l.hangs, f.Signature)
		}
		if f.Reduced && f.Failure.IsVague() {
			evidence, err := db.Evidence(*f)
			if err != nil {
				return err
			}
			l.reduced.add(likenessOf(f.Failure, evidence.Case))
		}
	}
	return err
}

// mostKnown bounds the size of a batch, and the work for a hit.
const mostKnown = 1000

// knownKeys names the findings of which no further case is wanted, and the hangs that are known.
func (l *ledger) knownKeys() (keys, hangs []string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Clip(l.known), slices.Clip(l.hangs)
}

// has reports whether the campaign has met a signature.
func (l *ledger) has(signature string) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.paces[signature] != nil
}

// add records a hit, and says whether to reduce its case.
func (l *ledger) add(s found, policy costs) (wanted bool, err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	f, err := l.Add(s.Sighting)
	if err != nil {
		return false, fmt.Errorf("%w\nnot stored: %s: %s, on %s", err, s.Kind, s.Title, s.Target)
	}
	l.note(f)
	if f.Reduced && !s.Failure.IsVague() && len(l.known) < mostKnown && !slices.Contains(l.known, s.key()) {
		l.known = append(l.known, s.key())
	}
	if l.paces[s.Signature] == nil {
		l.paces[s.Signature] = new(pace)
		if s.Kind == oracle.Hang && len(l.hangs) < mostKnown {
			l.hangs = append(l.hangs, s.Signature)
		}
	}
	isFamiliar := policy.familiarGrowth > 0 && f.Reduced && l.reduced.isFamiliar(s.Sighting)
	wanted = l.paces[s.Signature].due(isFamiliar, policy) && (s.Failure.IsVague() || !f.Reduced && !l.reducing[s.Signature])
	l.reducing[s.Signature] = l.reducing[s.Signature] || wanted
	return wanted, nil
}

// addReduced ends a reduction, which gave nothing if reduced is nil.
func (l *ledger) addReduced(original corpus.Sighting, reduced *corpus.Sighting) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if delete(l.reducing, original.Signature); reduced == nil {
		return nil
	}
	f, err := l.AddReduced(original, *reduced)
	if p := l.paces[original.Signature]; err == nil && p != nil && !l.announced[f.ID] && l.IsNews(f) {
		p.strange = backoff{}
	}
	if reduced.Failure.IsVague() {
		l.reduced.add(likenessOf(reduced.Failure, reduced.Evidence.Case))
	}
	if err == nil {
		l.note(f)
	}
	return err
}

func (l *ledger) note(f corpus.Finding) {
	if f.Reduced && !l.announced[f.ID] {
		l.announced[f.ID] = true
		l.announce(f, l.IsNews(f))
	}
}
