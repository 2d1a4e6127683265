package corpus

import (
	"maps"
	"slices"

	"github.com/irsift/irsift/corpus/internal/store"
)

// tally says which runs a finding's hits came from, so that a merge counts once
// what two copies of a database share. It forgets the oldest runs, and then takes
// any run that old for counted: a merge may count too few, but never too many.
type tally struct {
	Hits    int            `json:"hits"`
	Runs    map[string]int `json:"runs"`
	Horizon string         `json:"horizon,omitempty"` // the latest run that was forgotten
}

// mostTallied is the size of the largest matrix in GitHub Actions.
const mostTallied = 256

// plus adds hits that t has not counted.
func (t tally) plus(other tally) tally {
	sum := tally{t.Hits + other.Hits, map[string]int{}, max(t.Horizon, other.Horizon)}
	maps.Copy(sum.Runs, t.Runs)
	for run, n := range other.Runs {
		sum.Runs[run] += n
	}
	return sum.trimmed()
}

// join adds hits of which t may have counted some.
func (t tally) join(other tally) tally {
	joined := tally{max(t.Hits+t.lacks(other), other.Hits+other.lacks(t)), map[string]int{}, max(t.Horizon, other.Horizon)}
	maps.Copy(joined.Runs, t.Runs)
	for run, n := range other.Runs {
		joined.Runs[run] = max(joined.Runs[run], n)
	}
	return joined.trimmed()
}

func (t tally) lacks(other tally) (hits int) {
	for run, n := range other.Runs {
		if run > t.Horizon {
			hits += max(0, n-t.Runs[run])
		}
	}
	return hits
}

func (t tally) trimmed() tally {
	if over := len(t.Runs) - mostTallied; over > 0 {
		t.Horizon = max(t.Horizon, slices.Sorted(maps.Keys(t.Runs))[over-1])
	}
	maps.DeleteFunc(t.Runs, func(run string, _ int) bool { return run <= t.Horizon })
	return t
}

// count adds hits of a run to a finding, or takes them away.
func count(tx *store.Tx, f *Finding, run string, hits int) {
	t, _ := tallies.Get(tx, f.ID)
	setTally(tx, f, t.plus(tally{Hits: hits, Runs: map[string]int{run: hits}}))
}

func setTally(tx *store.Tx, f *Finding, t tally) {
	f.Hits = t.Hits
	tallies.Put(tx, f.ID, t)
}
