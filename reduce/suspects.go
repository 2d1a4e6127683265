package reduce

import (
	"slices"

	"github.com/irsift/irsift/oracle"
)

// Suspects returns the targets that a file may fail on: that of its case's header,
// else those of its RUN lines, else the usual ones among the tools. They are
// someone else's text.
func Suspects(file *oracle.File, c *oracle.Case, tools oracle.Tools) (targets []string) {
	if c.Target != "" {
		return []string{c.Target}
	} else if c.Command != "" {
		return []string{c.Command}
	}
	for _, args := range runCommands(file.Text) {
		if spec := oracle.JoinCommand(args); oracle.Supports(spec, compilerCommand) {
			targets = append(targets, spec)
		}
	}
	if targets != nil {
		return targets
	}
	for _, guess := range guesses(tools) {
		targets = append(targets, guess.target)
	}
	return slices.DeleteFunc(targets, func(target string) bool { return target == "" })
}
