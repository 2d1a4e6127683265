package web

import (
	"html/template"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/irsift/irsift/corpus"
	"github.com/irsift/irsift/oracle"
)

var functions = template.FuncMap{
	"kinds": corpus.Kinds, "sorts": corpus.Sorts, "backends": oracle.Backends, "terms": func() []term { return terms }, "meaning": meaning,
	"join": strings.Join, "has": slices.Contains[[]string], "itoa": strconv.Itoa, "highlight": highlight, "diff": diff, "total": total, "news": newsOf,
	"time": func(t time.Time) string { return t.Local().Format("2006-01-02 15:04") },
	"marks": func() []corpus.Status {
		return []corpus.Status{corpus.New, corpus.Confirmed, corpus.Fixed, corpus.Ignored}
	},
}

type term struct{ Word, Meaning string }

var terms = []term{
	{"miscompile", "The output computes something that the source does not allow."},
	{"crash", "The compiler died on valid IR."},
	{"invalid", "The compiler's output breaks a verifier's rule."},
	{"hang", "The compiler went over its limit of time, memory or output."},
	{"open", "New, confirmed or regressed."},
	{"new", "Nobody has marked it yet."},
	{"confirmed", "Somebody has read it, and it is a bug."},
	{"fixed", "It no longer shows. If a campaign hits it again, it regresses."},
	{"regressed", "It was fixed, and has shown again."},
	{"duplicate", "It has the same cause as another finding."},
	{"ignored", "Its hits are counted, and never make news."},
	{"flaky", "It shows on only some runs."},
	{"hits", "How many programs have shown it."},
	{"instrs", "How many instructions its smallest case has."},
	{"conclusive", "Programs whose results were compared with the interpreter's."},
	{"compiled only", "Programs whose code was not run, so that only a failure of the compiler could show."},
}

func meaning(word string) string {
	if i := slices.IndexFunc(terms, func(t term) bool { return t.Word == word }); i >= 0 {
		return terms[i].Meaning
	}
	return ""
}
