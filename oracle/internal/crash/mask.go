package crash

import (
	"regexp"
	"strings"
)

var (
	names   = regexp.MustCompile(`[%@]("[^"]*"|[-\w$.]+)|in function \S+`)
	numbers = regexp.MustCompile(`0x[0-9a-fA-F]+|\d+`)
	// addresses have more digits than a 32-bit constant, which a title may keep.
	addresses = regexp.MustCompile(`\b0x[0-9a-f]{9,}\b`)
)

// mask removes from a message what varies with the input.
func mask(message string) string {
	return numbers.ReplaceAllString(names.ReplaceAllString(message, "_"), "N")
}

// withoutAddresses removes from a message what varies from run to run.
func withoutAddresses(message string) string { return addresses.ReplaceAllString(message, "_") }

// withoutTemplates removes all that is in angle brackets.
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
