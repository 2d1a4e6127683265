package oracle

import (
	"strings"
	"testing"

	"github.com/irsift/irsift/compiler/ir/text"
)

func FuzzUnquote(f *testing.F) {
	f.Add("It fails:\n\n    ```sh\n    llc -O0 < a.ll\n    ```\n> ```llvm\n> define void @f() {\n> ```\n")
	f.Fuzz(func(t *testing.T, page string) {
		code, err := unquote(text.Source{Text: page})
		if code != "" && (err != nil || !strings.Contains(page, "```") && !strings.Contains(page, "~~~")) {
			t.Fatalf("got %q from no block: %v", code, err)
		}
	})
}

func TestACommandIsFoundAsPeopleQuoteIt(t *testing.T) {
	for page, want := range map[string]string{
		"llc crashes on this.\n$ bin/llc -O0 t.ll 2>&1 | head\n":                    "llc -O0",
		"opt-22 -S \\\n  -passes='default<O2>' < t.ll > out.ll\n":                   "opt-22 '-passes=default<O2>'",
		"0.\tProgram arguments: /opt/bin/llc -o /app/out.s -mtriple=arm <source>\n": "llc -mtriple=arm",
		"Run `llc -global-isel a.ll` to see it.":                                    "llc -global-isel",
	} {
		if got := commandIn(page); got != want {
			t.Errorf("%q gives %q", page, got)
		}
	}
}
