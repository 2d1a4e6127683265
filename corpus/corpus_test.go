package corpus

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/irsift/irsift/oracle"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func newDB(tb testing.TB) *DB { return must(Create(filepath.Join(tb.TempDir(), "db"))) }

func copyOf(tb testing.TB, path string) *DB {
	copied := filepath.Join(tb.TempDir(), "db")
	must(0, os.WriteFile(copied, must(os.ReadFile(path)), 0o600))
	return must(Create(copied))
}

func sighting(kind oracle.Kind, signature string, instrs int) Sighting {
	return Sighting{
		Kind: kind, Title: signature, Signature: signature, Target: "opt -O2", Version: "LLVM 19.1.7", Instructions: instrs,
		Evidence: Evidence{Case: fmt.Sprintf("; %s\ndefine void @f() {%s ret void }", signature, strings.Repeat(" fence seq_cst", instrs-1))},
	}
}

func wrong(signature string, instrs int) Sighting {
	return sighting(oracle.Miscompile, signature, instrs)
}
func crash(signature string, instrs int) Sighting { return sighting(oracle.Crash, signature, instrs) }

// night files sightings as one run, each with its reduced form if it is given one.
func night(db *DB, programs ...[]Sighting) Report {
	r := db.NewRecorder()
	for _, forms := range programs {
		if must(r.Add(forms[0])); len(forms) > 1 {
			must(r.AddReduced(forms[0], forms[1]))
		}
	}
	must(0, r.Save(&Run{Programs: len(programs)}))
	return r.Report()
}

func program(forms ...Sighting) []Sighting { return forms }

// One bug in a pass used to be new every night, with other operations left.
func TestVariantsOfAMiscompileRunOut(t *testing.T) {
	db, found := newDB(t), wrong("coarse", 9)
	variant := func(n int) Report {
		return night(db, program(found, wrong(fmt.Sprint("miscompile|opt|cse|definedness|rewrites|", n), 2)))
	}
	var last Report
	for n := range mostVariants {
		last = variant(n)
	}
	if r := variant(mostVariants); !last.HasNews() || r.HasNews() || len(must(db.List(Query{}))) != mostVariants {
		t.Fatalf("%+v, and then %+v", last, r)
	}
	must(db.Mark(Mark{Status: Fixed}, last.New[0]))
	if r := variant(mostVariants); len(r.New) != 1 {
		t.Errorf("a fix made no room: %+v", r)
	}
}

func TestSignaturesMergeAndSplitFindings(t *testing.T) {
	db := newDB(t)
	r, big, other := db.NewRecorder(), wrong("coarse", 9), wrong("other", 8)
	first, second := must(r.Add(big)), must(r.Add(other))
	must(r.Add(big))
	if f := must(r.AddReduced(big, wrong("final", 3))); f.ID != first.ID || f.Instructions != 3 || !f.Reduced || f.Hits != 2 {
		t.Errorf("a reduction gives %+v", f)
	}
	must(db.Mark(Mark{Note: new("seen by eye")}, second.ID))
	must(r.AddReduced(other, wrong("final", 2)))
	merged := must(db.Get(second.ID[:5]))
	if merged.ID != first.ID || merged.Hits != 3 || merged.Instructions != 2 || merged.Note != "seen by eye" || len(must(db.List(Query{}))) != 1 {
		t.Errorf("a merge gives %+v", merged)
	}
	if f := must(r.Add(other)); f.ID != first.ID {
		t.Errorf("the merged signature leads to %+v", f)
	}
	if got := string(must(db.Original(merged))); got != big.Evidence.Case {
		t.Errorf("the original is\n%s", got)
	}
	hidden := must(r.AddReduced(big, wrong("second bug", 5)))
	if hidden.ID == first.ID || hidden.Hits != 1 || must(db.Get(first.ID)).Hits != 3 || len(r.Report().New) != 2 {
		t.Errorf("a second bug gives %+v", hidden)
	}
}

func TestWhatIsNewsDependsOnTheStatus(t *testing.T) {
	for status, want := range map[Status]Status{New: New, Confirmed: Confirmed, Ignored: Ignored, Regressed: Regressed, Fixed: Regressed} {
		for _, p := range [][]Sighting{program(crash("a", 9), crash("a", 2)), program(wrong("coarse", 9), wrong("final", 2))} {
			db := newDB(t)
			id := night(db, p).New[0]
			must(db.Mark(Mark{Status: status}, id))
			r := night(db, p)
			if f := must(db.Get(id)); f.Status != want || f.Hits != 2 || len(r.New) > 0 || r.HasNews() != (status == Fixed) {
				t.Errorf("a %s %s becomes %+v, with %+v", status, f.Kind, f, r)
			}
		}
	}
}

func TestAnotherBugInThePassIsNoRegression(t *testing.T) {
	db := newDB(t)
	id := night(db, program(wrong("coarse", 9), wrong("first", 2))).New[0]
	must(db.Mark(Mark{Status: Fixed}, id))
	r := night(db, program(wrong("coarse", 7), wrong("second", 2)))
	if f := must(db.Get(id)); f.Status != Fixed || f.Hits != 1 || len(r.New) != 1 || len(r.Regressed) != 0 {
		t.Errorf("got %+v and %+v", f, r)
	}
}

func TestARegressionReplacesTheCaseThatWasFixed(t *testing.T) {
	db := newDB(t)
	id := night(db, program(crash("a", 9), crash("a", 1))).New[0]
	must(db.Mark(Mark{Status: Fixed}, id))
	if f := night(db, program(crash("a", 8), crash("a", 4))).Findings[0]; f.Instructions != 4 || !f.Reduced {
		t.Errorf("got %+v", f)
	}
}

func TestDuplicates(t *testing.T) {
	db := newDB(t)
	a, b := night(db, program(crash("a", 2))).New[0], night(db, program(crash("b", 2))).New[0]
	must(db.Mark(Mark{Status: Duplicate, Of: a[:4]}, b))
	for _, of := range []string{a, b} {
		if _, err := db.Mark(Mark{Status: Duplicate, Of: of}, a); err == nil {
			t.Errorf("%s may repeat %s", a, of)
		}
	}
	if r := night(db, program(crash("b", 2))); r.HasNews() || r.Findings[0].DuplicateOf != a {
		t.Errorf("a duplicate of an open finding gives %+v", r)
	}
	must(db.Mark(Mark{Status: Fixed}, a))
	if r := night(db, program(crash("b", 2))); !slices.Equal(r.Regressed, []string{b}) {
		t.Errorf("a duplicate of a fixed finding gives %+v", r)
	}
}

func TestQueries(t *testing.T) {
	db, llc := newDB(t), crash("Beta", 1)
	llc.Target = "llc -O0"
	fixed := night(db, program(crash("alpha", 5)), program(crash("alpha", 5)), program(crash("alpha", 5))).New[0]
	night(db, program(llc), program(llc))
	start := time.Now()
	night(db, program(wrong("gamma", 3)))
	must(db.Mark(Mark{Status: Fixed, Note: new("by the vectoriser")}, fixed))
	for want, q := range map[string]Query{
		"gamma Beta alpha": {},
		"alpha Beta gamma": {Sort: "hits"},
		"gamma Beta":       {Statuses: []Status{AnyOpen}, Sort: "first-seen"},
		"Beta gamma alpha": {Sort: "size"},
		"gamma alpha":      {Since: start},
		"gamma":            {Kinds: []oracle.Kind{oracle.Miscompile}},
		"Beta":             {Target: "LLC", Text: "beta"},
		"alpha":            {Text: "vector"},
	} {
		var titles []string
		for _, f := range must(db.List(q)) {
			titles = append(titles, f.Title)
		}
		if got := strings.Join(titles, " "); got != want {
			t.Errorf("%+v gives %s, want %s", q, got, want)
		}
	}
}
