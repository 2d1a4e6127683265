package fuzz

import (
	"encoding/json"
	"path/filepath"
	"testing"

	"github.com/irsift/irsift/corpus"
)

// sendAndReceive keeps what would reach another machine.
func sendAndReceive[T task | result](t *testing.T, value T) (received T) {
	text, err := json.Marshal(value)
	if err == nil {
		err = json.Unmarshal(text, &received)
	}
	if err != nil {
		t.Fatal(err)
	}
	return received
}

func TestKnownFindingsTravelWithoutEvidence(t *testing.T) {
	db, err := corpus.Create(filepath.Join(t.TempDir(), "db"))
	if err != nil {
		t.Fatal(err)
	}
	findings, err := newLedger(db, func(corpus.Finding, bool) {})
	if err != nil {
		t.Fatal(err)
	}
	c := &campaign{batchSize: 4 * batchSize, findings: findings}
	worker, reductions := newTester(t.Context(), embedded(t, "combine-loop"), nil), 0
	g := &guide{target: worker.target, steering: newSteering(400)}
	var last result
	var do func(task) error
	do = func(work task) error {
		r := sendAndReceive(t, worker.do(t.Context(), sendAndReceive(t, work)))
		if work.Batch != nil {
			last = r
		} else {
			reductions++
		}
		return c.accept(t.Context(), g, work, r, do)
	}
	for number := range 3 {
		g.steering = newSteering(400)
		if err := do(task{Batch: c.batch(t.Context(), g, number)}); err != nil {
			t.Fatal(err)
		}
	}
	if all := c.findings.Report().Findings; len(all) != 1 || !all[0].Reduced || reductions != 1 || len(last.Findings) == 0 {
		t.Fatalf("%d reductions, and %+v", reductions, all)
	}
	if sent := last.Findings[0].Evidence; sent.Case != "" {
		t.Errorf("a known finding came with %+v", sent)
	}
}

func TestShorteningKeepsEachSignatureLongest(t *testing.T) {
	var r result
	for _, signature := range []string{"a", "a", "b"} {
		r.Findings = append(r.Findings, found{Sighting: corpus.Sighting{Signature: signature, Evidence: corpus.Evidence{Case: "large"}}})
	}
	if !r.shorten() || len(r.Findings) != 2 || r.Findings[1].Signature != "b" || r.Counts.Inconclusive[tooLarge] != 1 {
		t.Errorf("%+v", r)
	}
}
