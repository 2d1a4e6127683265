// Package crash reads what a failing LLVM tool prints, and names the failure.
package crash

import (
	"regexp"
	"slices"
	"strings"

	"github.com/ianlancetaylor/demangle"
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
	Pass     string
	Function string // the one being compiled, if the tool names it
	Message  string // in the tool's own words
	Key      string // the same for each input that shows the bug
	// Pins tell the failure from its close relatives, which Key does not. A
	// verifier may report several; the first belongs to Key.
	Pins []string
}

var (
	runningPass  = regexp.MustCompile(`Running pass ['"](.*?)['"] on (?:(function) ['"]@?(.*?)['"]\.?$|.*)`)
	inFunction   = regexp.MustCompile(` ?\(in function: (.*)\)$|^(?:In function|- function): +(.*)`)
	afterPass    = regexp.MustCompile(`^# After (.*)`)
	badMachine   = regexp.MustCompile(`^\*\*\* (Bad machine code: .*?)\.? \*\*\*`)
	brokenModule = regexp.MustCompile(`^LLVM ERROR: Broken (module|function) found`)
	stackFrame   = regexp.MustCompile(`^ *#?\d+ +(?:\S+ +)?0x[0-9a-f]+ (?:in )?([A-Za-z_(].*)|^\S*\((\w+)\+0x[0-9a-f]+\) ?\[`)
	passManager  = regexp.MustCompile(`^[^(]*(PassManager|PassAdaptor|PassModel)`)
	errorLine    = regexp.MustCompile(`(?i)\berror: .*`)

	// messages are tried in order. The group is what identifies the failure.
	messages = []*regexp.Regexp{
		regexp.MustCompile("(Assertion `.*' failed|Assertion failed: .*?)(?:\\.?$|, file )"),
		regexp.MustCompile(`(UNREACHABLE executed.*?)!?$`),
		regexp.MustCompile(`^(LLVM ERROR: .*)`),
		regexp.MustCompile(`ERROR: (\w+Sanitizer: [\w-]+)`),
		regexp.MustCompile(`(runtime error: .*)`),
		regexp.MustCompile(`^(panic: .*|terminate called .*|thread '.*' panicked.*)`),
	}
)

// Read describes a failed run from its stderr and the signal that ended it.
func Read(stderr, signal string) Failure {
	lines := strings.Split(strings.ReplaceAll(stderr, "\r", ""), "\n")
	r := Failure{Kind: Crashed}
	r.locate(lines)
	switch message := findMessage(lines); {
	case r.machineErrors(lines):
		return r
	case brokenModule.MatchString(message):
		r.Kind, r.Message = Invalid, lines[0]
	case strings.Contains(message, "did not reach a fixpoint"): // which LLVM does not count as a bug
		r.Kind, r.Message = Declined, message
	case message != "" && !strings.Contains(message, "Sanitizer"):
		// Such a message names the stage, and only some releases name the pass too.
		if r.Message = inFunction.ReplaceAllString(message, ""); dump.MatchString(message) {
			r.Pass = ""
		}
	case message != "" || signal != "" || strings.Contains(stderr, "Stack dump:"):
		r.Message = strings.TrimSpace(message + " " + signal)
		if top := frames(lines); top != nil {
			r.Message += " in " + strings.Join(top, " < ")
		}
		r.Key, r.Pins = r.Message, []string{r.Pass + r.Message}
		return r
	default:
		r.Kind, r.Message = Declined, errorLine.FindString(stderr)
		if r.Message == "" {
			r.Message, _, _ = strings.Cut(strings.TrimSpace(stderr), "\n")
		}
	}
	r.Key, r.Pins = mask(r.Message, false), []string{r.Pass + mask(r.Message, true)}
	return r
}

func (r *Failure) locate(lines []string) {
	for _, line := range lines {
		if !strings.Contains(line, "Running pass") && !strings.Contains(line, "function") {
			continue
		}
		if m := runningPass.FindStringSubmatch(line); m != nil {
			r.Pass, r.Function = innermost(m[1]), m[3]
		} else if m := inFunction.FindStringSubmatch(line); m != nil {
			r.Function = m[1] + m[2]
		}
	}
}

// innermost returns "licm" for "function(loop(licm<params>))", so that a pass has
// one name however the pipeline was written.
func innermost(pass string) string {
	pass = withoutTemplates(pass)
	if !strings.Contains(pass, " ") {
		pass = strings.TrimRight(pass[strings.LastIndexByte(pass, '(')+1:], ")")
	}
	return pass
}

func findMessage(lines []string) string {
	lines = lines[max(0, len(lines)-1000):]
	for rank, pattern := range messages {
		for i, line := range lines {
			m := pattern.FindStringSubmatch(line)
			switch {
			case m == nil:
			case rank == 1 && i > 0: // llvm_unreachable prints its reason first
				return lines[i-1] + " (" + directories.ReplaceAllString(m[1], "") + ")"
			default:
				return m[1]
			}
		}
	}
	return ""
}

func (r *Failure) machineErrors(lines []string) bool {
	after := ""
	for _, line := range lines {
		if m := afterPass.FindStringSubmatch(line); m != nil {
			after = m[1]
		} else if m := badMachine.FindStringSubmatch(line); m != nil {
			if r.Pins == nil {
				r.Kind, r.Pass, r.Message, r.Key = Invalid, after, m[1], mask(m[1], false)
			}
			r.Pins = append(r.Pins, after+mask(m[1], false))
		} else if instruction, ok := strings.CutPrefix(line, "- instruction: "); ok && r.Pins != nil {
			r.Pins[len(r.Pins)-1] += " " + opcode(instruction)
		}
	}
	return r.Pins != nil
}

var plumbing = []string{
	"PrintStackTrace", "RunSignalHandlers", "SignalHandler", "CleanupOnSignal", "raise", "gsignal", "abort", "pthread_kill",
	"__restore_rt", "report_fatal_error", "__asan", "__interceptor", "__libc_", "_start",
}

// frames returns the top named functions of a stack dump.
func frames(lines []string) (top []string) {
	const wanted = 2
	for _, line := range lines {
		m := stackFrame.FindStringSubmatch(line)
		if m == nil {
			continue
		}
		frame := m[1] + demangle.Filter(m[2], demangle.NoParams, demangle.MaxLength(10)) // LLVM 14 leaves names mangled
		if slices.ContainsFunc(plumbing, func(name string) bool { return strings.Contains(frame, name) }) {
			continue
		}
		if passManager.MatchString(frame) {
			break
		}
		name := strings.ReplaceAll(frame, "(anonymous namespace)::", "")
		if end := strings.IndexAny(name, "(+/"); end >= 0 {
			name = strings.TrimSpace(name[:end])
		}
		if name = withoutTemplates(name); name != "" && !slices.Contains(top, name) {
			top = append(top, name)
		}
		if len(top) == wanted {
			break
		}
	}
	return top
}

func withoutTemplates(name string) string {
	depth := 0
	return strings.Map(func(r rune) rune {
		switch {
		case r == '<':
			depth++
		case r == '>' && depth > 0:
			depth--
		case depth == 0:
			return r
		}
		return -1
	}, name)
}

// ReadHang describes a run that was stopped at a limit, from the stack that it dumped.
func ReadHang(stderr string) Failure {
	return Failure{Kind: Hung, Function: Read(stderr, "").Function}
}

// PassName returns the one name that a pass has in titles and signatures, whichever
// of its names a release printed.
func PassName(printed string) string { return printed }
