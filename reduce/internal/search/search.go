// Package search finds which of many proposed removals keep a failure alive.
//
// A step lists items. The search tries to remove a chunk of them, and on failure
// splits it and tries the halves, depth first. No candidate is tested twice, so
// when one half goes, the other is known to be needed and is split at no cost.
package search

import (
	"cmp"
	"context"
	"crypto/sha256"
	"slices"
	"sort"

	"golang.org/x/sync/errgroup"
)

// Item is something that a step can remove. Its fields are the step's to choose,
// and must go on naming the same thing while others are removed.
type Item struct {
	Part int // which reduction of a step
	Name string
	A, B int
	Text string
}

// Offer is an item, and how likely it is to be needed relative to the others.
type Offer struct {
	Item
	Weight int
}

// Step is one way to shrink a state.
type Step[S any] struct {
	Name  string
	List  func(S) []Offer
	Apply func(S, []Item) S
	// Start is into how many chunks the items are cut at first: 1 if all are
	// likely to go, and [Singly] if they do not combine.
	Start int
	// Patience, if not zero, ends the step after this many tests in a row fail.
	Patience int
	// Lone says that most often just one of the items is needed.
	Lone bool
	// MayGrow accepts a candidate that is no smaller. Such a step must run only once.
	MayGrow bool
}

// Singly is the Start of a step whose items are tried one at a time.
const Singly = 1 << 30

// Candidate is a state that is ready to test.
type Candidate[S any] struct {
	State S
	Text  []byte
	// Weight orders candidates, before the length of Text does.
	Weight int
}

// Search holds the best candidate so far, and what has been tried.
type Search[S any] struct {
	// Render returns false for a state that is not valid.
	Render func(S) (Candidate[S], bool)
	// Test reports whether a candidate still fails.
	Test func(context.Context, Candidate[S]) (bool, error)
	// Report is called after each round of tests.
	Report func(step string, improved bool) error
	Jobs   int
	// Admit, if not nil, must accept a candidate before it is tested. It is for checks that are too slow for Render.
	Admit func(context.Context, Candidate[S]) bool
	// Retries is how many more noes it takes to give a candidate up, and Confirmations how many more yeses to accept it.
	Retries, Confirmations int

	Best     Candidate[S]
	Runs     int
	Accepted int
	tried    map[[sha256.Size]byte]bool
	earlier  []S // the states that were best, from the first
}

// Forget clears the record of what was tried.
func (s *Search[S]) Forget() { s.tried = nil }

// Take makes a candidate that has been seen to fail the best.
func (s *Search[S]) Take(c Candidate[S]) {
	s.Best, s.earlier = c, append(s.earlier, s.Best.State)
	s.Accepted++
}

// GoBack makes the last state that holds the best again. The first is taken to hold, and none after one that does not.
func (s *Search[S]) GoBack(holds func(Candidate[S]) bool) {
	at := func(i int) Candidate[S] {
		c, _ := s.Render(s.earlier[i])
		return c
	}
	if n := len(s.earlier); n > 0 {
		last := sort.Search(n-1, func(i int) bool { return !holds(at(i + 1)) })
		s.Best, s.earlier = at(last), s.earlier[:last]
	}
	s.Forget()
}

// Holds tests a candidate outside any step.
func (s *Search[S]) Holds(ctx context.Context, c Candidate[S]) (bool, error) {
	a := &attempt[S]{candidate: c}
	err := s.test(ctx, []*attempt[S]{a})
	return a.fails, err
}

type attempt[S any] struct {
	chunk     []Offer
	candidate Candidate[S]
	runs      int
	fails     bool
}

// Run applies a step until each of its items is gone or needed.
func (s *Search[S]) Run(ctx context.Context, step Step[S]) error {
	if step.Lone {
		if found, err := s.findLone(ctx, step); found || err != nil {
			return err
		}
	}
	pending := cut(step.List(s.Best.State), max(step.Start, 1))
	for misses := 0; len(pending) > 0 && (step.Patience == 0 || misses < step.Patience); {
		var round []*attempt[S]
		for len(pending) > 0 && len(round) < max(s.Jobs, 1) && ctx.Err() == nil {
			chunk := pending[len(pending)-1]
			pending = pending[:len(pending)-1]
			if a := s.prepare(step, chunk); a != nil {
				round = append(round, a)
			} else {
				pending = append(pending, halves(chunk)...)
			}
		}
		if err := s.test(ctx, round); err != nil {
			return err
		}
		var won []*attempt[S]
		for _, a := range slices.Backward(round) {
			if a.fails {
				won = append(won, a)
			} else {
				pending = append(pending, halves(a.chunk)...)
			}
		}
		if misses += len(round); len(won) > 0 {
			misses, pending = 0, s.accept(step, won, pending)
		}
		if err := s.Report(step.Name, len(won) > 0); err != nil {
			return err
		}
	}
	return ctx.Err()
}

// findLone keeps half of the suspects at a time. If that loses the failure, the other half is taken to have it, untested.
func (s *Search[S]) findLone(ctx context.Context, step Step[S]) (found bool, err error) {
	suspects := step.List(s.Best.State)
	keepOnly := func(kept []Offer) (bool, error) {
		stays := map[Item]bool{}
		for _, offer := range kept {
			stays[offer.Item] = true
		}
		others := slices.DeleteFunc(step.List(s.Best.State), func(o Offer) bool { return stays[o.Item] })
		if len(others) == 0 {
			return true, nil
		}
		a := s.prepare(step, others)
		if a == nil {
			return false, nil
		}
		if err := s.test(ctx, []*attempt[S]{a}); err != nil {
			return false, err
		}
		if a.fails {
			s.Take(a.candidate)
		}
		return a.fails, s.Report(step.Name, a.fails)
	}
	for len(suspects) > 1 {
		both := halves(suspects)
		holds, err := keepOnly(both[0])
		if suspects = both[1]; holds {
			suspects = both[0]
		} else if err != nil {
			return false, err
		}
	}
	return keepOnly(suspects)
}

// accept takes the smallest winner. The other winners are tried next, together,
// on top of it.
func (s *Search[S]) accept(step Step[S], won []*attempt[S], pending [][]Offer) [][]Offer {
	slices.SortStableFunc(won, func(a, b *attempt[S]) int { return compare(a.candidate, b.candidate) })
	s.Take(won[0].candidate)
	var others []Offer
	for _, a := range won[1:] {
		others = append(others, a.chunk...)
	}
	left := map[Item]bool{}
	for _, offer := range step.List(s.Best.State) {
		left[offer.Item] = true
	}
	if step.Start == Singly {
		pending = append(pending, cut(others, Singly)...)
	} else {
		pending = append(pending, others)
	}
	for i, chunk := range pending {
		pending[i] = slices.DeleteFunc(slices.Clone(chunk), func(o Offer) bool { return !left[o.Item] })
	}
	return slices.DeleteFunc(pending, func(chunk []Offer) bool { return len(chunk) == 0 })
}

func compare[S any](a, b Candidate[S]) int {
	return cmp.Or(cmp.Compare(a.Weight, b.Weight), cmp.Compare(len(a.Text), len(b.Text)))
}

// prepare returns nil for a candidate that is invalid, no smaller, or not new.
func (s *Search[S]) prepare(step Step[S], chunk []Offer) *attempt[S] {
	items := make([]Item, len(chunk))
	for i, offer := range chunk {
		items[i] = offer.Item
	}
	candidate, valid := s.Render(step.Apply(s.Best.State, items))
	if !valid || !step.MayGrow && compare(candidate, s.Best) >= 0 || slices.Equal(candidate.Text, s.Best.Text) {
		return nil
	}
	key := sha256.Sum256(candidate.Text)
	if s.tried[key] {
		return nil
	}
	if s.tried == nil {
		s.tried = map[[sha256.Size]byte]bool{}
	}
	s.tried[key] = true
	return &attempt[S]{chunk: chunk, candidate: candidate}
}

func (s *Search[S]) test(ctx context.Context, round []*attempt[S]) error {
	group, groupCtx := errgroup.WithContext(ctx)
	for _, a := range round {
		group.Go(func() (err error) {
			if s.Admit != nil && !s.Admit(groupCtx, a.candidate) {
				return nil
			}
			for yeses := 0; a.runs-yeses <= s.Retries && !a.fails && err == nil; a.runs++ {
				var yes bool
				if yes, err = s.Test(groupCtx, a.candidate); yes {
					yeses++
				}
				a.fails = yeses > s.Confirmations
			}
			return err
		})
	}
	err := group.Wait()
	for _, a := range round {
		s.Runs += a.runs
	}
	return cmp.Or(ctx.Err(), err)
}

// cut returns about n chunks, as a stack: the last items are tried first, as
// they are the users of the earlier ones.
func cut(offers []Offer, n int) [][]Offer {
	switch {
	case len(offers) == 0:
		return nil
	case n >= len(offers):
		return slices.Collect(slices.Chunk(offers, 1))
	case n == 1:
		return [][]Offer{offers}
	}
	both := halves(offers)
	return append(cut(both[0], n/2), cut(both[1], n/2)...)
}

// halves splits a chunk by weight. A single item has no halves.
func halves(chunk []Offer) [][]Offer {
	if len(chunk) < 2 {
		return nil
	}
	total := 0
	for _, offer := range chunk {
		total += max(offer.Weight, 1)
	}
	at, sum := 1, max(chunk[0].Weight, 1)
	for ; at < len(chunk)-1 && 2*sum+max(chunk[at].Weight, 1) <= total; at++ {
		sum += max(chunk[at].Weight, 1)
	}
	return [][]Offer{chunk[:at:at], chunk[at:]}
}
