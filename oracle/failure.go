package oracle

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/irsift/irsift/oracle/internal/cause"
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
	// Change is what the compiler did in a vague failure that [Target.Explain] has seen, and Operations
	// are those that it did it to. One that it made starts with "+". Condition is what else the failure
	// needs. Two such failures are taken for one bug if only the operations differ, and those of one are
	// among the other's: a reduction leaves all that a bug needs, and often more.
	Change     string   `json:"change,omitempty"`
	Condition  string   `json:"condition,omitempty"`
	Operations []string `json:"operations,omitempty"`
	// Naming numbers the way in which this was worked out; see [Failure.IsCurrent].
	Naming int `json:"naming,omitempty"`
}

// naming grows whenever stored failures must be read again.
const naming = 1

// IsCurrent reports whether the failure is named as this release would name it. Otherwise [Failure.Reread] does that.
func (f Failure) IsCurrent() bool { return f.Naming >= naming }

// vagueWords match the crashes that say nothing of what the compiler was doing.
var vagueWords = regexp.MustCompile(`^LLVM ERROR: Do not know how to|^SIG[A-Z]+$`)

// IsVague reports whether many bugs fail in this way, so that only their reduced cases can tell them apart.
func (f Failure) IsVague() bool {
	return f.Kind == Miscompile || f.Kind == Crash && f.Backend != "" && vagueWords.MatchString(f.Key)
}

// sharedCode gives the passes that are another's code in another place the name of that.
var sharedCode = map[string]string{
	"attributor-cgscc": "attributor", "attributor-light": "attributor", "attributor-light-cgscc": "attributor",
	"lnicm": "licm", "arm-prera-ldst-opt": "arm-ldst-opt",
}

// Signature is the same for the failures of one bug.
func (f Failure) Signature() string {
	fields := []string{string(f.Kind), f.Tool, cmp.Or(sharedCode[f.Pass], f.Pass), f.Key}
	if f.Condition != "" {
		fields[3] += " with " + f.Condition
	}
	if f.Backend != "" { // lli runs the same backend
		fields[1], fields[3] = "llc", fields[3]+" on "+f.Backend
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
	changed := slices.DeleteFunc(slices.Clone(f.Operations), func(op string) bool { return strings.HasPrefix(op, cause.Added) })
	if len(changed) > 0 {
		title += " from " + strings.Join(changed, ", ")
	}
	if f.Condition != "" {
		title += ", with " + f.Condition
	}
	return plain.Line(title)
}

var failureKinds = map[crash.Kind]Kind{crash.Declined: Inconclusive, crash.Crashed: Crash, crash.Invalid: Invalid, crash.Hung: Hang}

func failureOf(tool string, f *driver.Failure) Failure {
	return Failure{Kind: failureKinds[f.Kind], Tool: tool, Pass: plain.Line(f.Pass), Suspect: f.Suspect, Message: plain.Line(f.Message), Key: f.Key, Backend: f.Backend}
}
