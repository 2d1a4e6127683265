package corpus

import (
	"time"

	"github.com/irsift/irsift/corpus/internal/store"
	"github.com/irsift/irsift/oracle"
)

// Run is the record of one campaign.
type Run struct {
	// ID starts with the time, so IDs sort in the order of their runs.
	ID      string    `json:"id"`
	Start   time.Time `json:"start"`
	Seconds float64   `json:"seconds"`
	Targets []string  `json:"targets"`
	Seed    uint64    `json:"seed"`
	// Programs counts all that were judged, and Instructions the size of those
	// whose results were compared.
	Programs     int `json:"programs"`
	Instructions int `json:"instructions"`
	// Reach counts the forms that outside tools' output has shown.
	Reach int `json:"reach,omitempty"`
	// Parts has the blocks of its compilers that this and earlier runs have reached, if it had coverage.
	Parts []oracle.Part `json:"parts,omitempty"`
	// Tested says how much of each target was compared. The first release did not record that.
	Tested []Tested `json:"tested,omitempty"`
	// Error says why the campaign failed, if it did.
	Error string `json:"error,omitempty"`
	// Findings counts those that were hit, of which some were New or Regressed.
	Findings  int `json:"findings"`
	New       int `json:"new"`
	Regressed int `json:"regressed"`
}

// mostRuns is how many of the latest runs are kept.
const mostRuns = 2000

// Runs returns the latest campaigns, the oldest first.
func (db *DB) Runs() (list []Run, err error) {
	err = db.file.View(func(tx *store.Tx) error {
		list = runs.All(tx, "")
		return nil
	})
	return list, err
}

func trimRuns(tx *store.Tx) {
	ids := tx.Keys(store.Bucket(runs), "")
	for _, id := range ids[:max(0, len(ids)-mostRuns)] {
		tx.Delete(store.Bucket(runs), id)
	}
}
