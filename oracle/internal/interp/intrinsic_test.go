package interp

import (
	"regexp"
	"testing"

	"github.com/irsift/irsift/compiler/ir/intrinsic"
)

// uninterpreted gives the reason for each row that makes a run inconclusive, by a pattern of names.
var uninterpreted = map[string]string{
	`^(experimental\.)?vp\.`:                                            "no predicated operation is interpreted",
	`^experimental\.constrained\.`:                                      "the floating-point environment is not modelled",
	`^(matrix|loop\.dependence|convert)\.`:                              "no arithmetic is written for it",
	`\.fix|clmul|l+round|l+rint|frexp|modf|fence`:                       "no arithmetic is written for it",
	`fptrunc\.round|unordered\.atomic|memset\.pattern`:                  "no arithmetic is written for it",
	`interleave[3-8]|splice|partial|vector\.(compress|match|histogram)`: "no arithmetic is written for it",
	`vscale|vector\.length`:                                             "scalable vectors are not interpreted",
	`^(a?(sin|cos|tan)|exp(2|10)?$|log|pow)`:                            "its result depends on the C library",
	`debugtrap`:                                                         "a debugger decides what follows",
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
