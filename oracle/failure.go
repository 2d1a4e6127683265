package oracle

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/irsift/irsift/compiler/ir/text"
	"github.com/irsift/irsift/oracle/internal/crash"
	"github.com/irsift/irsift/oracle/internal/driver"
	"github.com/irsift/irsift/oracle/internal/plain"
	"github.com/irsift/irsift/oracle/internal/platform"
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

var signalName = regexp.MustCompile(`\bSIG[A-Z]+\b`)

// Reread returns a failure that an earlier release has stored, as this one would name it.
// It takes the text of its case, and the [Verdict.Detail] that came with it.
func (f Failure) Reread(caseText, detail string) Failure {
	f.Pass = crash.PassName(f.Pass)
	c, err := ParseCase(text.Source{Text: caseText})
	if err != nil {
		return f
	}
	d, err := driver.New(c.Target, driver.Config{})
	if err != nil {
		return f
	}
	if tool, ok := d.(driver.Tunable); ok && f.Backend != "" {
		f.Backend = platform.ParseOptions(tool.Args()[1:]).Machine(cmp.Or(c.Module.Header().Triple, f.Backend)).Arch.Backend
	}
	_, hasStderr := d.(driver.Process)
	switch {
	case f.Change != "" && d.Traits().GlobalISel:
		f.Change = globalISel
	case f.Kind == Hang && hasStderr:
		f.Pass = plain.Line(crash.ReadHang(detail).Pass)
	case f.Kind == Crash && hasStderr:
		now := crash.Read(detail, signalName.FindString(f.Key))
		lostItsStart := now.Pass == "" && f.Pass != "" // as only the end of a long report is stored
		if now.Kind == crash.Crashed && !lostItsStart {
			f.Pass, f.Message, f.Key = plain.Line(now.Pass), plain.Line(now.Message), now.Key
		}
	}
	return f
}
