package web

import (
	"strings"
	"sync"

	"github.com/alecthomas/chroma/v2"
	"github.com/aymanbagabas/go-udiff"
)

// lexer serves IR and assembly. Chroma's own set of lexers would add 5 ms to each
// start of irsift, and its LLVM lexer lists keywords that change with each release.
var lexer = sync.OnceValue(func() chroma.Lexer {
	return chroma.Coalesce(chroma.MustNewLexer(&chroma.Config{Name: "llvm"}, func() chroma.Rules {
		const name = `(?:"[^"\n]*"|[-\w$.]+)`
		return chroma.Rules{"root": {
			{Pattern: `;.*`, Type: chroma.Comment},
			{Pattern: `^` + name + `:`, Type: chroma.NameLabel},
			{Pattern: `%` + name + `|\b[sv](?:\d+\b|\[\d+:\d+\])`, Type: chroma.NameVariable},
			{Pattern: `[@!#]` + name, Type: chroma.NameFunction},
			{Pattern: `c?"[^"\n]*"`, Type: chroma.LiteralString},
			{Pattern: `(?:i\d+|ptr|void|half|bfloat|float|double|fp128|x86_fp80|label|token|metadata)\b`, Type: chroma.KeywordType},
			{Pattern: `-?\d(?:[\w.]|(?<=e)[-+])*|(?:true|false|null|undef|poison|zeroinitializer)\b`, Type: chroma.LiteralNumber},
			{Pattern: `(?=[a-z])(?<=^[ \t]*|= )[\w.]+`, Type: chroma.Keyword},
			{Pattern: `[\w.]+|[\s\S]`, Type: chroma.Text},
		}}
	}))
})

// span is text with the class that colours it.
type span struct{ Class, Text string }

// Past this size, text is shown plain, and a download has all of it.
const mostColoured, mostShown = 64 << 10, 1 << 20

func highlight(code string) (spans []span) {
	if len(code) > mostShown {
		return []span{{Text: code[:mostShown]}, {"c", "\n; The rest is left out here."}}
	}
	tokens, err := lexer().Tokenise(&chroma.TokeniseOptions{State: "root"}, code[:min(len(code), mostColoured)])
	if err != nil || len(code) > mostColoured {
		return []span{{Text: code}}
	}
	for _, token := range tokens.Tokens() {
		spans = append(spans, span{chroma.StandardTypes[token.Type], token.Value})
	}
	return spans
}

// diffLine is a line of a unified diff.
type diffLine struct {
	Class, Sign string
	Spans       []span
}

var diffClasses = map[string]string{"+": "added", "-": "removed"}

func diff(before, after string) (lines []diffLine) {
	const context, headerLines, mostLines = 8, 2, 2000
	unified, _ := udiff.ToUnified("before", "after", before, udiff.Lines(before, after), context) // its own edits fit
	all := strings.SplitAfter(unified, "\n")
	for _, line := range all[min(len(all), headerLines):] {
		switch {
		case len(lines) == mostLines:
			return append(lines, diffLine{Class: "gap", Spans: []span{{Text: "The rest is left out here."}}})
		case strings.HasPrefix(line, "@"):
			lines = append(lines, diffLine{Class: "gap", Spans: []span{{Text: line}}})
		case line != "":
			lines = append(lines, diffLine{diffClasses[line[:1]], line[:1], highlight(line[1:])})
		}
	}
	return lines
}
