package interp

import (
	"regexp"
	"testing"

	"github.com/irsift/irsift/compiler/ir/intrinsic"
)

// uninterpreted gives the reason for each row that makes a run inconclusive, by a pattern of names.
var uninterpreted = map[string]string{
	`vp\.load\.ff`: "how many lanes it loads is a free choice",
	`debugtrap`:    "a debugger decides what follows",
}

func TestEachRowIsInterpretedOrSaysWhyNot(t *testing.T) {
	for row := range intrinsic.All() {
		reason := ""
		for pattern, why := range uninterpreted {
			if regexp.MustCompile(pattern).MatchString(row.Name) {
				reason = why
			}
		}
		switch interpreted := meaningOf(row.Name) != nil || isNoOp(row.Name); {
		case interpreted && reason != "":
			t.Errorf("llvm.%s is interpreted, but is excused: %s", row.Name, reason)
		case !interpreted && reason == "":
			t.Errorf("llvm.%s has neither a meaning nor a reason", row.Name)
		case !interpreted && row.Family != "" && !row.Rare:
			t.Errorf("llvm.%s is generated for every target, but %s", row.Name, reason)
		}
	}
}
