// Package markdown puts other people's text into Markdown so that it stays text.
package markdown

import (
	"strings"
	"unicode"
)

func fence(text string, least int) string {
	run := 0
	for _, r := range text {
		if run++; r != '`' {
			run = 0
		}
		least = max(least, run+1)
	}
	return strings.Repeat("`", least)
}

func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return -1
		}
		return r
	}, text)
}

// Code returns text as a span of code on one line. Unlike escaping, that also keeps
// a forge from linking an @name or a #number.
func Code(text string) string {
	if text = strings.Join(strings.Fields(printable(text)), " "); text == "" {
		return ""
	}
	ticks := fence(text, 1)
	if len(ticks) > 1 {
		text = " " + text + " "
	}
	return ticks + text + ticks
}

// Cell is [Code] for a table.
func Cell(text string) string { return strings.ReplaceAll(Code(text), "|", `\|`) }

// Block returns text as a fenced block.
func Block(language, text string) string {
	text = strings.Trim(printable(text), "\n")
	ticks := fence(text, 3)
	return ticks + language + "\n" + text + "\n" + ticks + "\n"
}
