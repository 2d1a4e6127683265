// Package oracle answers one question: does this compiler treat this case rightly?
package oracle

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
)

// Kind is the kind of a verdict.
type Kind string

// The kinds of verdicts. The last four are findings.
const (
	Pass         Kind = "pass"
	Inconclusive Kind = "inconclusive"
	Crash        Kind = "crash"
	Hang         Kind = "hang"
	Invalid      Kind = "invalid"
	Miscompile   Kind = "miscompile"
)

// Verdict is the judgement of one case.
type Verdict struct {
	Kind Kind
	// Title says in one line what was found, or why nothing can be said.
	Title string
	// Pass is the compiler's pass at fault, if known.
	Pass string
	// Function is the function at fault, if known.
	Function string
	// Signature is the same for the findings of one bug. For a miscompile it is
	// coarse until [Target.Explain] has seen the reduced case.
	Signature string
	// Detail is the compiler's output, or a miscompile's input and values.
	Detail string
	// Inputs counts the inputs tried, and Compared those that gave a comparison.
	Inputs, Compared int
	// Case shows a finding again. It keeps only the input that does.
	Case *Case

	pins     []string
	doubtful bool
	declined bool // by the tool, which costs its batch as a crash does
	timedOut bool
	reach    func() []uint32
}

// IsFinding reports whether the verdict shows a bug.
func (v Verdict) IsFinding() bool { return v.Kind != Pass && v.Kind != Inconclusive && v.Kind != "" }

// Shows reports whether v is the failure that earlier was, on another input.
// A miscompile is not, if its source has begun to read uninitialised memory
// or to branch on a free choice.
func (v Verdict) Shows(earlier Verdict) bool {
	return v.Kind == earlier.Kind && len(earlier.pins) > 0 && slices.Contains(v.pins, earlier.pins[0]) &&
		(earlier.doubtful || !v.doubtful)
}

func inconclusive(why string) Verdict { return Verdict{Kind: Inconclusive, Title: oneLine(why)} }

// finding names a failure by its words, and buckets it by key.
func finding(kind Kind, tool, pass, words, key string) Verdict {
	signature := strings.Join([]string{string(kind), tool, pass, key}, "|")
	return Verdict{
		Kind: kind, Pass: oneLine(pass), Title: oneLine(cmp.Or(pass, tool) + ": " + words),
		Signature: signature, pins: []string{signature},
	}
}

// oneLine makes text from a compiler or a file safe to show in a table.
func oneLine(s string) string {
	const longest = 200
	s = strings.Join(strings.Fields(plainText(s)), " ")
	if len(s) > longest {
		s = strings.ToValidUTF8(s[:longest], "") + "..."
	}
	return s
}

// plainText removes what a terminal would obey.
func plainText(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return -1
		}
		return r
	}, s)
}
