package driver

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// Split splits a command line into words as a shell would, but expands nothing.
func Split(line string) (args []string, err error) {
	for word, err := range syntax.NewParser().WordsSeq(strings.NewReader(shieldPipelines(line))) {
		if err != nil {
			return nil, fmt.Errorf("cannot split %q into words (%w); quote what a shell would not take literally", line, err)
		}
		for node := range syntax.Preorder(word) {
			switch node.(type) {
			case *syntax.Word, *syntax.Lit, *syntax.SglQuoted, *syntax.DblQuoted:
			default:
				return nil, fmt.Errorf("%q needs a shell to expand it; only a filter: has one", line)
			}
		}
		fields, err := expand.Fields(new(expand.Config), word)
		if err != nil {
			return nil, fmt.Errorf("in %q: %w", line, err)
		}
		args = append(args, fields...)
	}
	return args, nil
}

var barePipeline = regexp.MustCompile(`(^|\s)(--?passes=[^\s'"\\]+)(\s|$)`)

// shieldPipelines quotes -passes=default<O2>, which people write bare inside the
// quotes of --target.
func shieldPipelines(line string) string { return barePipeline.ReplaceAllString(line, "$1'$2'$3") }

var plainWord = regexp.MustCompile(`^([\w@%+=:,./-]+|\{\})$`)

// Join returns a line that [Split] or a shell splits into args.
func Join(args []string) string {
	words := slices.Clone(args)
	for i, arg := range args {
		if !plainWord.MatchString(arg) {
			words[i], _ = syntax.Quote(arg, syntax.LangBash) // which fails only on a NUL, that no argument has
		}
	}
	return strings.Join(words, " ")
}
