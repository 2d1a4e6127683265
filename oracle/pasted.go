package oracle

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	mdtext "github.com/yuin/goldmark/text"

	"github.com/irsift/irsift/compiler/ir/text"
)

// This file takes the IR out of Markdown, such as a bug report.

// block is a fenced block of a page.
type block struct {
	language, text string
	line           int // how many lie before it
}

const (
	longestPage = 16 << 20
	// deepestPage bounds the quotes and lists that start a line, which cost the parser the square of their number.
	deepestPage = 200
)

var (
	fenceLine   = regexp.MustCompile("(?m)^[> \t]*(```|~~~)")
	lineOpeners = regexp.MustCompile(`(?m)^[-+*>.)\d \t]+`)
	codeLine    = regexp.MustCompile(`(?m)^\s*(define .*@.*\(|[@%][\w.$"-]+ = (\w+ )*(global|constant|type) |body: +\|)`)
	// toolLine matches a command at a prompt, in a stack dump or in a span of code, up to any redirection of its output.
	toolLine = regexp.MustCompile("(?m)(?:^[ \\t]*(?:\\$ )?|Program arguments: |`)(?:[^\\s`]*/)?((?:opt|llc)(?:-\\d+)? (?:[^|>&`\\n]|\\S>)*?)(?: \\d?>|[|&`]|$)")
	// foldLine matches the HTML that folds a block away, which would hide a fence right below it.
	foldLine = regexp.MustCompile(`(?im)^[ \t]*</?(details|summary)\b.*`)
)

func fencedBlocks(page string, before int) (blocks []block) {
	source, line, counted := []byte(page), before, 0
	_ = ast.Walk(goldmark.DefaultParser().Parse(mdtext.NewReader(source)), func(n ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering || n.Kind() != ast.KindFencedCodeBlock && n.Kind() != ast.KindCodeBlock || n.Lines().Len() == 0 {
			return ast.WalkContinue, nil
		}
		start, content := n.Lines().At(0).Start, string(n.Lines().Value(source))
		line, counted = line+strings.Count(page[counted:start], "\n"), start
		if fenced, ok := n.(*ast.FencedCodeBlock); ok {
			blocks = append(blocks, block{strings.ToLower(string(fenced.Language(source))), content, line})
		} else if n.Kind() == ast.KindCodeBlock && fenceLine.MatchString(content) { // the page was indented
			blocks = append(blocks, fencedBlocks(content, line)...)
		}
		return ast.WalkSkipChildren, nil
	})
	return blocks
}

func (b block) isCode() bool { return codeLine.MatchString(b.text) }

// isOutput reports a language in which a tool's output is quoted, though that may hold IR.
func (b block) isOutput() bool {
	return slices.Contains([]string{"text", "console", "diff", "sh"}, b.language)
}

func (b block) hasHeader() bool {
	start, err := findHeader(text.Source{Text: b.text})
	return start >= 0 || err != nil
}

// unquote returns the IR of a page, with its lines where they were, or "" if the text is no page that has any.
// The header is the one that the page has, or else names the page's first opt or llc command.
func unquote(page text.Source) (string, error) {
	if len(page.Text) > longestPage || !strings.Contains(page.Text, "```") && !strings.Contains(page.Text, "~~~") || !fenceLine.MatchString(page.Text) {
		return "", nil
	}
	if slices.ContainsFunc(lineOpeners.FindAllString(page.Text, -1), func(s string) bool { return len(s) > deepestPage }) {
		return "", fmt.Errorf("%s nests its Markdown deeper than the limit of %d columns", page.Name, deepestPage)
	}
	blocks := fencedBlocks(foldLine.ReplaceAllString(page.Text, ""), 0)
	code := slices.DeleteFunc(slices.Clone(blocks), func(b block) bool { return !b.isCode() })
	if isMeant := func(b block) bool { return !b.isOutput() }; slices.ContainsFunc(code, isMeant) {
		code = slices.DeleteFunc(code, block.isOutput)
	}
	if len(code) == 0 {
		return "", nil
	}
	chosen := code[max(0, slices.IndexFunc(code, block.hasHeader))]
	if len(code) > 1 && !chosen.hasHeader() && !strings.Contains(page.Text, "### To reproduce") {
		return "", fmt.Errorf("%s has blocks of IR at lines %d and %d; save the one that fails in a file of its own", page.Name, code[0].line+1, code[1].line+1)
	}
	header := ""
	if i := slices.IndexFunc(blocks, block.hasHeader); i >= 0 && !chosen.hasHeader() {
		header = blocks[i].text
	} else if target := commandIn(page.Text); i < 0 && target != "" && !isMIR(chosen.text) {
		header = string((&Case{Target: target}).header())
	}
	return header + strings.Repeat("\n", max(0, chosen.line-strings.Count(header, "\n"))) + chosen.text, nil
}

// commandIn returns a page's first opt or llc command, without its files.
func commandIn(page string) string {
	for _, m := range toolLine.FindAllStringSubmatch(strings.ReplaceAll(page, "\\\n", " "), -1) {
		args, err := SplitCommand(strings.NewReplacer("< ", "", "<source>", "").Replace(m[1]))
		if err != nil || len(args) < 2 || !slices.ContainsFunc(args, func(arg string) bool { return strings.HasPrefix(arg, "-") }) {
			continue // such as a sentence that starts with "llc"
		}
		words := []string{args[0]}
		for _, option := range (Command{Args: args}).Options() {
			if option.Role != FileOption {
				words = append(words, option.Words...)
			}
		}
		return JoinCommand(words)
	}
	return ""
}
