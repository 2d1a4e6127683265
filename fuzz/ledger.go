package fuzz

import (
	"fmt"
	"math/bits"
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
	hits      map[string]uint // by first signature
	reducing  map[string]bool
	announced map[string]bool // by ID
	known     []string        // keys; it only grows, so batches can share it
}

func newLedger(db *corpus.DB, announce func(corpus.Finding, bool)) *ledger {
	return &ledger{
		Recorder: db.NewRecorder(), announce: announce,
		hits: map[string]uint{}, reducing: map[string]bool{}, announced: map[string]bool{},
	}
}

// worthReducing says whether to reduce a signature's nth hit. A miscompile's first
// signature is coarse and may hide a second bug, so its first four hits are reduced,
// and then hits 16, 64, 256 and so on. Others are tried until one is reduced.
func worthReducing(kind oracle.Kind, n uint, reduced bool) bool {
	powerOfFour := bits.OnesCount(n) == 1 && bits.TrailingZeros(n)%2 == 0
	if kind == oracle.Miscompile {
		return n <= 4 || powerOfFour
	}
	return !reduced && powerOfFour
}

// mostKnown bounds the size of a batch.
const mostKnown = 1000

// knownKeys names the findings of which no further case is wanted.
func (l *ledger) knownKeys() []string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Clip(l.known)
}

// has reports whether the campaign has met a signature.
func (l *ledger) has(signature string) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.hits[signature] > 0
}

// add records a hit, and says whether to reduce its case.
func (l *ledger) add(s found) (wanted bool, err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	f, err := l.Add(s.Sighting)
	if err != nil {
		return false, fmt.Errorf("%w\nnot stored: %s: %s, on %s", err, s.Kind, s.Title, s.Target)
	}
	l.note(f)
	if f.Reduced && s.Kind != oracle.Miscompile && len(l.known) < mostKnown && !slices.Contains(l.known, s.key()) {
		l.known = append(l.known, s.key())
	}
	l.hits[s.Signature]++
	wanted = worthReducing(s.Kind, l.hits[s.Signature], f.Reduced || l.reducing[s.Signature])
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
	if err == nil {
		l.note(f)
	}
	return err
}

func (l *ledger) note(f corpus.Finding) {
	if f.Reduced && !l.announced[f.ID] {
		l.announced[f.ID] = true
		l.announce(f, l.Report().IsNews(f))
	}
}
