package oracle

import (
	"cmp"
	"slices"
	"strings"

	"github.com/irsift/irsift/oracle/internal/crash"
	"github.com/irsift/irsift/oracle/internal/driver"
	"github.com/irsift/irsift/oracle/internal/plain"
)

// Failure says what went wrong in a finding. Its title and its signature are printed from it.
type Failure struct {
	Kind Kind `json:"kind"`
	// Tool is "opt", "llc", "lli", "filter" or "embedded", or else the name of a command.
	Tool string `json:"tool"`
	// Pass is the one at fault, if known. Suspect is a guess at it, which no signature holds.
	Pass    string `json:"pass,omitempty"`
	Suspect string `json:"suspect,omitempty"`
	// Message is in the tool's own words. Key is what stays of it from one input to the next.
	Message string `json:"message,omitempty"`
	Key     string `json:"key,omitempty"`
	// Backend keeps apart two backends that fail in the same words.
	Backend string `json:"backend,omitempty"`
	// Change is what the pass did in a miscompile that [Target.Explain] has seen, and Operations
	// are those that it did it to. One that it made starts with "+". Two such failures are taken
	// for one bug if only the operations differ, and those of one are among the other's: a
	// reduction leaves all that a bug needs, and often more.
	Change     string   `json:"change,omitempty"`
	Operations []string `json:"operations,omitempty"`
}

// addedMark starts an operation that a pass has made.
const addedMark = "+"

// Signature is the same for the failures of one bug.
func (f Failure) Signature() string {
	fields := []string{string(f.Kind), f.Tool, f.Pass, f.Key}
	if f.Backend != "" {
		fields[3] += " on " + f.Backend
	}
	if f.Change != "" {
		fields = append(fields, f.Change, strings.Join(f.Operations, ", "))
	}
	return strings.Join(fields, "|")
}

func (f Failure) title() string {
	title, culprit := f.Message, cmp.Or(f.Pass, f.Suspect)
	if culprit != "" || f.Kind != Miscompile {
		title = cmp.Or(culprit, f.Tool) + ": " + title
	}
	changed := slices.DeleteFunc(slices.Clone(f.Operations), func(op string) bool { return strings.HasPrefix(op, addedMark) })
	if len(changed) > 0 {
		title += " from " + strings.Join(changed, ", ")
	}
	return plain.Line(title)
}

var failureKinds = map[crash.Kind]Kind{crash.Declined: Inconclusive, crash.Crashed: Crash, crash.Invalid: Invalid, crash.Hung: Hang}

func failureOf(tool string, f *driver.Failure) Failure {
	return Failure{Kind: failureKinds[f.Kind], Tool: tool, Pass: plain.Line(f.Pass), Suspect: f.Suspect, Message: plain.Line(f.Message), Key: f.Key, Backend: f.Backend}
}
