// Package crash reads what a failing compiler prints, and names the failure.
//
// A report has up to three parts: a message (forms.go, verifier.go), the passes that
// were running (pass.go) and a stack (stack.go). From them [Read] makes a key, which
// must be the same for each input that shows a bug and for each build that has it. So
// a key holds no address, directory, line number or name from the input (mask.go).
//
// To read a new form of report, add a row to forms and a fixture to testdata.
package crash

import (
	"cmp"
	"regexp"
	"strings"
)

// Kind says what a report shows.
type Kind uint8

// The kinds of reports.
const (
	Declined Kind = iota // an ordinary error message
	Crashed
	Invalid // the tool's own verifier refused its work
	Hung    // it went over a limit of time, memory or output
)

// Failure is what a tool said as it failed.
type Failure struct {
	Kind     Kind
	Pass     string   // as [PassName] gives it
	Function string   // the one being compiled, if the tool names it
	Message  string   // for a title: the tool's words, without addresses
	Place    string   // in the tool's source, as "Casting.h:578", if it says
	Frames   []string // the top named functions of its stack, innermost first
	Key      string   // the same for each input that shows the bug
	// Pins tell the failure from its close relatives, which Key does not. A
	// verifier may report several; the first belongs to Key.
	Pins []string
}

// tailSize is how much of the end of stderr a finding stores. A message there wins
// over an earlier one, so that the stored text gives the key that the run gave. The
// text before it counts only for a report that is itself longer.
const tailSize = 16 << 10

// A report is the stderr of a run, in lines.
type report struct {
	lines []string
	tail  int // the first line that is whole in the last tailSize bytes
}

func newReport(stderr string) report {
	before := stderr[:max(0, len(stderr)-tailSize)]
	r := report{lines: strings.Split(strings.ReplaceAll(stderr, "\r", ""), "\n"), tail: strings.Count(before, "\n")}
	if before != "" && !strings.HasSuffix(before, "\n") {
		r.tail++
	}
	return r
}

var errorLine = regexp.MustCompile(`(?i)\berror: .*`)

// Read describes a failed run from its stderr and the signal that ended it.
func Read(stderr, signal string) Failure {
	r := newReport(stderr)
	f := Failure{Kind: Crashed}
	f.Pass, f.Function = r.running()
	if f.readMachineErrors(r) {
		return f
	}
	m, at, found := r.findMessage()
	if found {
		f.Frames = frames(r.lines[at:])
		f.describe(m)
		return f
	}
	crashed := signal != "" || strings.Contains(stderr, "Stack dump:")
	if signal == "" {
		signal, found = r.driverSignal()
	}
	if crashed || found {
		f.Frames = frames(r.lines)
		f.describe(message{kind: Crashed, text: signal, key: signal, needsCallers: true})
		return f
	}
	text := errorLine.FindString(stderr)
	if text == "" {
		text, _, _ = strings.Cut(strings.TrimSpace(stderr), "\n")
	}
	f.describe(message{kind: Declined, text: text, key: mask(text)})
	return f
}

// ReadHang describes a run that was stopped at a limit, from the stack that it dumped.
// It has no key: where in a pass the run was stopped is chance.
func ReadHang(stderr string) Failure {
	r := newReport(stderr)
	f := Failure{Kind: Hung, Frames: frames(r.lines)}
	f.Pass, f.Function = r.running()
	return f
}

// keyFrames is how many frames a key holds. One is often an accessor that many bugs
// share; a third splits a bug by the ways that lead to it.
const keyFrames = 2

// describe fills in what follows from the message and the frames.
func (f *Failure) describe(m message) {
	callers := ""
	if m.needsCallers && len(f.Frames) > 0 {
		callers = " in " + strings.Join(f.Frames[:min(len(f.Frames), keyFrames)], " < ")
	}
	if m.pass != "" {
		f.Pass = m.pass
	}
	f.Kind, f.Place = m.kind, m.place.String()
	f.Message = withoutAddresses(m.text) + callers
	f.Key = m.key + callers
	f.Pins = []string{cmp.Or(m.pin, f.Pass+f.Key)}
}
