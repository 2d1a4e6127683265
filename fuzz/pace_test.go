package fuzz

import (
	"path/filepath"
	"testing"

	"github.com/irsift/irsift/corpus"
	"github.com/irsift/irsift/oracle"
)

func TestHitsLikeAnEarlierNightsCaseWaitAndOthersDoNot(t *testing.T) {
	db, err := corpus.Create(filepath.Join(t.TempDir(), "db"))
	if err != nil {
		t.Fatal(err)
	}
	hit := func(operation string) found {
		source := "define i8 @f(i8 %x) {\n  %a = add i8 %x, 1\n  %r = " + operation + " i8 9, %a\n  ret i8 %r\n}\n"
		failure := oracle.Failure{Kind: oracle.Miscompile, Tool: "opt", Pass: "gvn", Key: "wrong value"}
		return found{Sighting: corpus.Sighting{Kind: failure.Kind, Signature: failure.Signature(), Failure: failure, Evidence: corpus.Evidence{Case: source}}}
	}
	// night returns how many of some hits are to be reduced.
	night := func(operation string, hits int) (reductions int) {
		l, err := newLedger(db, func(corpus.Finding, bool) {})
		for ; err == nil && hits > 0; hits-- {
			var wanted bool
			if wanted, err = l.add(hit(operation), costs{gapGrowth: 1.7, familiarGrowth: 3}); wanted {
				reductions, err = reductions+1, l.addReduced(hit(operation).Sighting, new(hit(operation).Sighting))
			}
		}
		if err != nil {
			t.Fatal(err)
		}
		return reductions
	}
	night("udiv", 1)
	first, many := night("srem", 1), night("srem", 1000)
	if strange := night("xor", 1); first != 0 || many < 3 || many > 8 || strange != 1 {
		t.Errorf("%d of one familiar hit are reduced, %d of a thousand, and %d of one that is not", first, many, strange)
	}
}
