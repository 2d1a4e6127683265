package reduce

import (
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/irsift/irsift/oracle"
)

var runLine = regexp.MustCompile(`(?m)^\s*[;#]+\s*RUN:\s*(.*?)\s*$`)

// runCommands returns the command that reads the file in each of lit's RUN lines,
// to be given the file on stdin and to write to stdout.
func runCommands(text string) (commands [][]string) {
	line := ""
	for _, m := range runLine.FindAllStringSubmatch(text, -1) {
		part, continued := strings.CutSuffix(m[1], `\`)
		if line += part + " "; continued {
			continue
		}
		if args := firstCommand(line); args != nil && !slices.ContainsFunc(commands, func(c []string) bool { return slices.Equal(c, args) }) {
			commands = append(commands, args)
		}
		line = ""
	}
	return commands
}

func firstCommand(line string) (args []string) {
	const longest = 1 << 12 // the shell's parser recurses without a limit
	if len(line) > longest || !strings.Contains(line, "%s") {
		return nil
	}
	script, err := syntax.NewParser().Parse(strings.NewReader(line), "")
	if err != nil {
		return nil
	}
	var words []string
	for node := range syntax.Preorder(script) {
		if call, ok := node.(*syntax.CallExpr); ok {
			for _, word := range call.Args {
				words = append(words, line[word.Pos().Offset():word.End().Offset()])
			}
			break
		}
	}
	words, _ = oracle.SplitCommand(strings.Join(words, " ")) // nil if it needs a shell
	for len(words) > 0 && (words[0] == "not" || words[0] == "--crash") {
		words = words[1:]
	}
	words = slices.DeleteFunc(words, func(word string) bool { return word == "%s" })
	if len(words) == 0 {
		return nil
	}
	options := oracle.Command{Args: words}.Options()
	return commandLine(words[0], slices.DeleteFunc(options, func(o oracle.Option) bool { return o.Name == "o" }))
}
