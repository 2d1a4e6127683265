// Package plain makes text from a compiler or a file safe to show.
package plain

import (
	"strings"
	"unicode"
)

// Text removes what a terminal would obey.
func Text(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return -1
		}
		return r
	}, s)
}

// Line also makes it one line that fits a table.
func Line(s string) string {
	const longest = 200
	s = strings.Join(strings.Fields(Text(s)), " ")
	if len(s) > longest {
		s = strings.ToValidUTF8(s[:longest], "") + "..."
	}
	return s
}
