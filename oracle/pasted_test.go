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
