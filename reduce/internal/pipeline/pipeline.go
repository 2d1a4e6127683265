// Package pipeline takes apart the text of opt's -passes option.
package pipeline

import (
	"slices"
	"strings"
)

// Pass is a pass that holds no others.
type Pass struct {
	Text     string // with its parameters
	adaptors []adaptor
}

// adaptor is one use of a pass that holds others, such as function(...).
type adaptor struct {
	text string
	at   int // tells two uses apart
}

// deepest is far more nesting than a pipeline has.
const deepest = 64

// Parse lists the passes of a pipeline, or returns false if it is malformed.
func Parse(text string) (passes []Pass, ok bool) {
	var open []adaptor
	start, angles := 0, 0
	for i, c := range []byte(text + ",") {
		word := text[min(start, i):min(i, len(text))]
		switch {
		case c == '<':
			angles++
			continue
		case angles > 0 && c == '>':
			angles--
			continue
		case angles > 0 || c != '(' && c != ')' && c != ',':
			continue
		case c == '(' && len(open) < deepest:
			open = append(slices.Clip(open), adaptor{word, i})
		case c == '(' || c == ')' && len(open) == 0:
			return nil, false
		case word != "":
			passes = append(passes, Pass{word, open})
		}
		if start = i + 1; c == ')' {
			open = open[:len(open)-1]
		}
	}
	return passes, len(open)+angles == 0
}

// Format writes passes inside the adaptors that they were in.
func Format(passes []Pass) string {
	var out strings.Builder
	var open []adaptor
	for i, pass := range passes {
		shared := 0
		for shared < min(len(open), len(pass.adaptors)) && open[shared] == pass.adaptors[shared] {
			shared++
		}
		if out.WriteString(strings.Repeat(")", len(open)-shared)); i > 0 {
			out.WriteByte(',')
		}
		for _, a := range pass.adaptors[shared:] {
			out.WriteString(a.text + "(")
		}
		out.WriteString(pass.Text)
		open = pass.adaptors
	}
	return out.String() + strings.Repeat(")", len(open))
}

// Bare returns the passes without adaptors, which opt can often infer, and if
// asked without parameters.
func Bare(passes []Pass, parameters bool) (bare []Pass) {
	for _, pass := range passes {
		if !parameters {
			pass.Text, _, _ = strings.Cut(pass.Text, "<")
		}
		bare = append(bare, Pass{Text: pass.Text})
	}
	return bare
}
