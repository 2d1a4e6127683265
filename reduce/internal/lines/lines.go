// Package lines reduces text that cannot be parsed as IR.
package lines

import (
	"slices"
	"strings"

	"github.com/irsift/irsift/reduce/internal/search"
)

// Line is a line of the original, with its newline.
type Line struct {
	text   string
	number int
	entity int  // the number of the first line of its function, or its own
	inner  bool // inside a function's braces
}

// Split cuts a text into lines.
func Split(text string) (lines []Line) {
	open := -1
	for line := range strings.Lines(text) {
		l := Line{text: line, number: len(lines), entity: len(lines)}
		switch code := strings.TrimSpace(line); {
		case open >= 0:
			if l.entity, l.inner = open, code != "}"; !l.inner {
				open = -1
			}
		case strings.HasSuffix(code, "{"):
			open = l.number
		}
		lines = append(lines, l)
	}
	return lines
}

// Render joins lines.
func Render(lines []Line) (search.Candidate[[]Line], bool) {
	var text []byte
	for _, l := range lines {
		text = append(text, l.text...)
	}
	return search.Candidate[[]Line]{State: lines, Text: text}, true
}

// Steps returns the steps, from the coarsest.
func Steps() []search.Step[[]Line] {
	return []search.Step[[]Line]{
		step("entities", func(l Line) (int, bool) { return l.entity, true }),
		step("lines", func(l Line) (int, bool) { return l.number, l.inner }),
	}
}

// step removes the lines that have one key together.
func step(name string, key func(Line) (int, bool)) search.Step[[]Line] {
	return search.Step[[]Line]{
		Name: name, Start: 2,
		List: func(lines []Line) (offers []search.Offer) {
			for _, l := range lines {
				if n, ok := key(l); ok {
					offers = append(offers, search.Offer{Item: search.Item{A: n}})
				}
			}
			return slices.Compact(offers)
		},
		Apply: func(lines []Line, items []search.Item) []Line {
			doomed := map[int]bool{}
			for _, it := range items {
				doomed[it.A] = true
			}
			return slices.DeleteFunc(slices.Clone(lines), func(l Line) bool {
				n, ok := key(l)
				return ok && doomed[n]
			})
		},
	}
}
