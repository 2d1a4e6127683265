// Package lit writes tests for LLVM's lit and FileCheck.
package lit

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/irsift/irsift/oracle"
)

// Test is a file whose one RUN line ends in FileCheck.
type Test struct {
	// Comment starts a comment: ";" in IR and "#" in MIR.
	Comment string
	// Run is a pipeline in which %s is the file. Build its commands with [Command].
	Run string
	// Notes are lines of plain text.
	Notes  []string
	Checks []Check
	Body   string
}

// Check is a directive of FileCheck, such as "-NOT", or "" for a plain one.
type Check struct{ Directive, Pattern string }

var stockTool = regexp.MustCompile(`^(?:.*[/\\])?(opt|llc|lli)(?:-[\d.]+)?(?:\.exe)?$`)

// Unversioned takes the folder and release off a stock tool, as lit's configuration
// chooses those.
func Unversioned(args []string) []string {
	return append([]string{stockTool.ReplaceAllString(args[0], "$1")}, args[1:]...)
}

// Command returns a command line for a RUN line.
func Command(args []string) (string, error) {
	if slices.ContainsFunc(args, func(arg string) bool { return strings.ContainsFunc(arg, unicode.IsControl) }) {
		return "", fmt.Errorf("a RUN line cannot hold the control characters of %q", args)
	}
	return strings.ReplaceAll(oracle.JoinCommand(Unversioned(args)), "%", "%%"), nil
}

// Literal returns a pattern that matches text, with any white space between its
// words, even across lines.
func Literal(text string) string {
	var lines []string
	for line := range strings.Lines(text) {
		if line = strings.Join(strings.Fields(line), " "); line != "" {
			lines = append(lines, metaCharacters.Replace(line))
		}
	}
	return strings.Join(lines, "{{[[:space:]]+}}")
}

// metaCharacters open a pattern or a variable when doubled, or next to one.
var metaCharacters = strings.NewReplacer("{", "{{[{]}}", "[[", "{{[[][[]}}")

// Text returns the file. Neither lit nor FileCheck finds a directive in the notes
// or the body, whatever they say.
func (t Test) Text() []byte {
	var rest strings.Builder
	for _, note := range t.Notes {
		fmt.Fprintf(&rest, "%s %s\n", t.Comment, strings.Join(strings.FieldsFunc(note, unicode.IsControl), " "))
	}
	prefix, option := "CHECK", ""
	for n := 1; strings.Contains(t.Run+rest.String()+t.Body, prefix); n++ {
		prefix = fmt.Sprint("EXPECT", n)
		option = " --check-prefix=" + prefix
	}
	for _, check := range t.Checks {
		fmt.Fprintf(&rest, "%s %s%s: %s\n", t.Comment, prefix, check.Directive, check.Pattern)
	}
	return fmt.Appendf(nil, "%s RUN: %s | FileCheck%s %%s\n%[1]s END.\n%[4]s%s", t.Comment, t.Run, option, &rest, t.Body)
}
