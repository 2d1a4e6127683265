package corpus

import (
	"bytes"
	"fmt"
	"os"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

type failer interface{ Fatalf(string, ...any) }

// mergeTwice holds that the second merge changes no byte.
func mergeTwice(t failer, db *DB, others ...*DB) {
	var once []byte
	for range 2 {
		once = must(os.ReadFile(db.file.Path()))
		for _, other := range others {
			must(db.Merge(other))
		}
	}
	if !bytes.Equal(once, must(os.ReadFile(db.file.Path()))) {
		t.Fatalf("merging again changes the file")
	}
}

func TestMergeJoinsAMatrix(t *testing.T) {
	db := newDB(t)
	shared := night(db, program(crash("shared", 9), crash("shared", 5)), program(crash("shared", 9))).New[0]
	fixed := night(db, program(crash("fixed", 3))).New[0]
	a, b := copyOf(t, db.file.Path()), copyOf(t, db.file.Path())
	must(db.Mark(Mark{Status: Ignored, Note: new("ours")}, shared))
	must(db.Mark(Mark{Status: Fixed}, fixed))
	inA := night(a, program(wrong("coarse", 9), wrong("one", 2)), program(crash("shared", 9), crash("shared", 2))).New[0]
	inB := night(b, program(wrong("coarse", 8), wrong("two", 2))).New[0]
	again := night(b, program(wrong("rough", 7), wrong("one", 3)), program(crash("shared", 9)), program(crash("fixed", 4))).New[0]
	mergeTwice(t, db, a, b, db)

	if f := must(db.Get(shared)); f.Hits != 4 || f.Instructions != 2 || f.Status != Ignored || f.Note != "ours" {
		t.Errorf("what all had becomes %+v", f)
	}
	if f := must(db.Get(fixed)); f.Status != Regressed {
		t.Errorf("what was seen after its fix becomes %+v", f)
	}
	if f := must(db.Get(again)); f.ID != inA || f.Hits != 2 || must(db.Get(inB)).Title != "two" {
		t.Errorf("what two jobs found becomes %+v", f)
	}
	if runs, list := must(db.Runs()), must(db.List(Query{})); len(runs) != 5 || len(list) != 4 {
		t.Errorf("got %+v and %+v", runs, list)
	}
}

// Databases that fuzz, mark and merge in any order keep every ID, and once they
// have been joined, have counted each hit once. Only the hit of a miscompile that one
// of them left unreduced may be counted under two findings.
func TestMergesInAnyOrder(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		dbs, hits := []*DB{newDB(t), newDB(t), newDB(t)}, 0
		anyDB := rapid.IntRange(0, len(dbs)-1)
		var ids []string
		unreduced := 0
		for range rapid.IntRange(4, 12).Draw(r, "steps") {
			db := dbs[anyDB.Draw(r, "db")]
			switch list, step := must(db.List(Query{})), rapid.IntRange(0, 4).Draw(r, "step"); {
			case step == 0:
				mergeTwice(r, db, dbs[anyDB.Draw(r, "other")])
			case step == 1 && len(list) > 0:
				mark := Mark{Status: rapid.SampledFrom(Statuses()).Draw(r, "status")}
				if mark.Status == Duplicate {
					mark.Of = list[0].ID
				}
				_, _ = db.Mark(mark, rapid.SampledFrom(list).Draw(r, "finding").ID) // a cycle is refused
			default:
				bug := rapid.IntRange(0, 3).Draw(r, "bug")
				p := program(wrong(fmt.Sprint("coarse", bug/2), 9+hits), wrong(fmt.Sprint("final", bug), rapid.IntRange(1, 3).Draw(r, "size")))
				if bug == 3 {
					p = program(crash("crash", 9), crash("crash", 2))
				}
				if rapid.Bool().Draw(r, "unreduced") {
					p, unreduced = p[:1], unreduced+1
				}
				ids = append(ids, night(db, p).New...)
				hits++
			}
		}
		mergeTwice(r, dbs[0], dbs[1:]...)
		for _, f := range must(dbs[0].List(Query{})) {
			if hits -= f.Hits; must(dbs[0].Evidence(f)).Case == "" || len(must(dbs[0].Original(f))) == 0 {
				r.Fatalf("%+v has lost a case", f)
			}
		}
		if hits > 0 || hits < -unreduced || slices.ContainsFunc(ids, func(id string) bool { _, err := dbs[0].Get(id); return err != nil }) {
			r.Fatalf("%d hits are missing, or one of %v", hits, ids)
		}
	})
}

func TestTallyStaysSmallAndNeverCountsTwice(t *testing.T) {
	const nights, jobs = 400, 3
	var kept, early tally
	for n := range nights {
		base := kept
		for job := range jobs {
			kept = kept.join(base.plus(tally{Hits: 2, Runs: map[string]int{fmt.Sprintf("%04d-%d", n, job): 2}}))
		}
		if n == 10 {
			early = kept
		}
	}
	for _, got := range []tally{kept, kept.join(early), early.join(kept), kept.join(kept)} {
		if got.Hits != 2*nights*jobs || len(got.Runs) > mostTallied {
			t.Errorf("%d hits from %d runs", got.Hits, len(got.Runs))
		}
	}
}
