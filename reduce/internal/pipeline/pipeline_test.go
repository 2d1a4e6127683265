package pipeline

import (
	"slices"
	"testing"
)

const nested = "a,function<eager>(b<x;y(1),z>,loop(c,d),e),function<eager>(f),g<>"

func TestSubsetsKeepTheirAdaptors(t *testing.T) {
	passes, ok := Parse(nested)
	if !ok || len(passes) != 7 {
		t.Fatalf("got %v", passes)
	}
	for want, subset := range map[string][]Pass{
		nested: passes,
		"function<eager>(loop(d),e),function<eager>(f)": passes[3:6],
		"b,c": Bare(passes[1:3], false),
	} {
		if got := Format(subset); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(nested)
	f.Add("a(b))")
	f.Fuzz(func(t *testing.T, text string) {
		passes, ok := Parse(text)
		if !ok {
			return
		}
		again, ok := Parse(Format(passes))
		if !ok || !slices.EqualFunc(passes, again, func(a, b Pass) bool { return a.Text == b.Text && len(a.adaptors) == len(b.adaptors) }) {
			t.Fatalf("%q becomes %q", text, Format(passes))
		}
	})
}
