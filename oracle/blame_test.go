package oracle_test

import (
	"os"
	"strings"
	"testing"
)

// loop-vectorize is right, but its checks of addresses leave its output too many ways to go for it to be judged as a source.
func TestAPassIsNotBlamedForOutputThatCannotBeJudged(t *testing.T) {
	need(t, "opt-22")
	source, err := os.ReadFile("testdata/blame.ll")
	if err != nil {
		t.Fatal(err)
	}
	if got := describeFinding(t, "blame.ll", source); !strings.Contains(got, "title:   slp-vectorizer: ") {
		t.Error(got)
	}
}
