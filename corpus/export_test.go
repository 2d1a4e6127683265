package corpus

import (
	"bytes"
	"encoding/xml"
	"errors"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/renderer/html"

	"github.com/irsift/irsift/oracle"
)

// FuzzReportsKeepText holds that whatever a compiler says, a real Markdown parser
// finds no markup in it, and a real XML parser reads the JUnit report.
func FuzzReportsKeepText(f *testing.F) {
	for _, seed := range []string{"", "<img src=x>", "` <img> `", "a|<img>|b", `\|<img>`, "\n```\n<img>\n````\n", "\r[a](b)\r", "]]>\x00\xff&", "www.example.org"} {
		f.Add(seed)
	}
	db, parser := newDB(f), goldmark.New(goldmark.WithExtensions(extension.GFM), goldmark.WithRendererOptions(html.WithUnsafe()))
	f.Fuzz(func(t *testing.T, said string) {
		s := crash("a", 1)
		s.Title, s.Target, s.Version, s.Pass, s.Signature = said, said, said, said, said
		s.Evidence.Detail, s.Evidence.Command, s.Evidence.After = said, said, said
		r := night(db, program(s))
		for _, page := range [][]byte{r.Markdown(said), must(db.Export(t.Context(), r.Findings[0], ExportOptions{Format: "markdown"}))} {
			var rendered bytes.Buffer
			must(0, parser.Convert(page, &rendered))
			if got := rendered.String(); strings.Contains(got, "<img") || strings.Contains(got, "<a ") {
				t.Errorf("%s\nbecomes\n%s", page, got)
			}
		}
		var read struct {
			Suite junitSuite `xml:"testsuite"`
		}
		if err := xml.Unmarshal(must(db.JUnit(r, 1, errors.New(said))), &read); err != nil || len(read.Suite.Cases) != 2 {
			t.Errorf("got %+v: %v", read, err)
		}
	})
}

func TestRecheckClosesNothingOnAnOlderRelease(t *testing.T) {
	for version, want := range map[string]int{"LLVM 9.0.1": -1, "LLVM 19.1.0": -1, "LLVM 19.1.7": 0, "LLVM 19.10.0git": 1, "irsift v1": 0} {
		if got := max(-1, min(1, compareVersions(version, "LLVM 19.1.7"))); got != want {
			t.Errorf("%s gives %d", version, got)
		}
	}
	db, s := newDB(t), crash("a", 1)
	s.Evidence.Case = "; irsift-case 1\n; target: embedded:opt\n" + s.Evidence.Case
	r := newReplayer(oracle.Options{})
	must(r.load(t.Context(), s.Evidence.Case))
	for key, ready := range r.ready {
		ready.version = "LLVM 14.0.6"
		r.ready[key] = ready
	}
	if o := r.observe(t.Context(), night(db, program(s)).Findings[0], []string{s.Evidence.Case}); !strings.Contains(o.doubt, "the later LLVM 19") {
		t.Errorf("got %+v", o)
	}
}
