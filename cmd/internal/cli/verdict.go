package cli

import (
	"fmt"
	"strings"

	"github.com/irsift/irsift/oracle"
)

// titleOf says of a pass how much was compared.
func titleOf(v oracle.Verdict) string {
	if v.Kind == oracle.Pass && v.Compared > 0 {
		return fmt.Sprintf("%d of %s compared", v.Compared, plural(v.Inputs, "input"))
	}
	return v.Title
}

func printVerdict(heading string, v oracle.Verdict) {
	fmt.Println(heading + ": " + titleOf(v))
	if v.Target != "" {
		fmt.Println("target:   " + inline(v.Target))
	}
	if v.Kind == oracle.Pass && v.Compared > 0 && v.Title != "" {
		fmt.Println("the rest: " + v.Title)
	}
	if v.InternalError != "" && v.InternalError != v.Title {
		fmt.Println(v.InternalError)
	}
	if v.Kind != oracle.Pass && v.Detail != "" {
		fmt.Println(strings.TrimRight(v.Detail, "\n"))
	}
}
