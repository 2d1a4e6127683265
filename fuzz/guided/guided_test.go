package guided

import (
	"strings"
	"testing"

	"github.com/irsift/irsift/compiler/ir/verify"
)

// FuzzEmbedded holds for any bytes: the program is valid, and the healthy compiler keeps its meaning.
func FuzzEmbedded(f *testing.F) {
	for target := range byte(3) {
		f.Add([]byte{target})
		f.Add(append([]byte{target}, strings.Repeat("\xff", 500)...))
		f.Add(append([]byte{target}, strings.Repeat("choices of every kind: 0123456789", 40)...))
	}
	targets, err := guidedTargets()
	if err != nil {
		f.Fatal(err)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		target, c := caseFrom(targets, data)
		if err := verify.Module(c.Module); err != nil {
			t.Fatalf("%v\n%s", err, c.Text())
		}
		if v := target.Judge(t.Context(), c); v.IsFinding() {
			t.Fatalf("%s\n%s", v.Title, c.Text())
		}
	})
}
