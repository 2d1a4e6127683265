package signal

import (
	"slices"
	"strings"
	"testing"
)

func recordingOf(passes ...string) *Recording {
	return &Recording{Passes: passes, Owners: map[string]*Trace{"a.f": {}, "b.f": {}}, Rest: new(Trace)}
}

func TestTheLogSaysWhoseTurnItIs(t *testing.T) {
	r := recordingOf()
	turns, rest := r.readLog([]byte(`BISECT: running pass (1) sroa on a.f
BISECT: running pass (2) LICMPass on Loop at depth 1 containing: %l<header>
warning: kept
BISECT: running pass (3) licm on loop %l in function b.f
BISECT: running pass (4) globalopt on [module]
BISECT: running pass (5) X86 DAG->DAG Instruction Selection on function (a.f)
`))
	var got []*Trace
	for _, turn := range turns {
		got = append(got, turn.trace)
	}
	a, b := r.Owners["a.f"], r.Owners["b.f"]
	if !slices.Equal(got, []*Trace{r.Rest, a, b, r.Rest, a}) || string(rest) != "warning: kept\n" {
		t.Errorf("turns %v, and the rest is %q", turns, rest)
	}
}

func TestTheLogSaysWhatAPassChanged(t *testing.T) {
	function := func(name, body string) string { return "define void @" + name + "() #0 {\n  " + body + "\n}\n" }
	around := func(banner, before, after string) string {
		return "*** IR Dump Before " + banner + " ***\n" + before + "*** IR Dump After " + banner + " ***\n" + after
	}
	a, b := function("a.f", "ret void"), function("b.f", "ret void")
	for _, test := range []struct{ name, log, want string }{
		{"no change", around("GVNPass on a.f", a, a), ""},
		{"a function", around("GVNPass on b.f", b, function("b.f", "unreachable")), "b.f gvn"},
		{"one function of a module", around("GlobalOptPass on [module]", a+b, function("a.f", "unreachable")+b), "a.f globalopt"},
		{"a deleted function", around("GlobalOptPass on [module]", a+b, a), "b.f globalopt"},
		{"attributes", around("GlobalOptPass on [module]", a+b, a+"; Function Attrs: nounwind\n"+b), "b.f globalopt"},
		{"only numbers", around("GlobalOptPass on [module]", a, strings.ReplaceAll(a, "#0", "#12")), ""},
		{"a pass that is not in focus", around("SROAPass on a.f", a, ""), ""},
		{"a loop of the last function", "BISECT: running pass (1) x on b.f\n" + around("LICMPass on Loop at depth 1", "l:\n  a\n", "l:\n"), "b.f licm"},
		{"machine code", "# " + around("Machine Common Subexpression Elimination (machine-cse)",
			"# Machine code for function a.f: IsSSA\n  %1 = COPY\n", "# Machine code for function a.f: IsSSA\n"), "a.f machine-cse"},
	} {
		r := recordingOf("gvn", "globalopt", "licm", "machine-cse")
		r.readLog([]byte(test.log))
		var got []string
		for name, trace := range r.Owners {
			for _, pass := range trace.Acted {
				got = append(got, name+" "+pass)
			}
		}
		if strings.Join(got, ", ") != test.want {
			t.Errorf("%s: got %q, want %q", test.name, got, test.want)
		}
	}
}
