package oracle

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/irsift/irsift/compiler/ir"
	"github.com/irsift/irsift/compiler/ir/text"
	"github.com/irsift/irsift/oracle/internal/interp"
)

// A case's header is written as one block of comments at the top. It is read as it may have been pasted:
// anywhere, indented, in any letter case, with blank lines in it, and even without its first line.

// caseMark starts the first line of a case, before the format's version.
const caseMark, caseVersion = "; irsift-case ", "1"

// noFinding marks a generated case that has one input, which would otherwise record a miscompile.
const noFinding = "none"

func (c *Case) header() []byte {
	var lines []string
	add := func(key, value string) {
		if strings.ContainsFunc(value, unicode.IsControl) || strings.HasPrefix(value, `"`) || value != strings.TrimSpace(value) {
			value = strconv.Quote(value)
		}
		if value != "" {
			lines = append(lines, "; "+key+": "+value)
		}
	}
	add("target", c.Target)
	add("command", c.Command)
	add("faults", strings.Join(c.Faults, " "))
	if c.Seed != 0 {
		add("seed", strconv.FormatUint(c.Seed, 10))
	}
	if c.untried && len(c.inputs) == 1 {
		add("finding", noFinding)
	}
	add("entry", c.Entry)
	for _, input := range c.inputs {
		add("input", formatInput(input))
	}
	if lines = append(lines, c.other...); len(lines) == 0 {
		return nil
	}
	return []byte(caseMark + caseVersion + "\n" + strings.Join(lines, "\n") + "\n\n")
}

var headerKeys = []string{"target", "command", "faults", "seed", "finding", "entry", "input"}

// keyOf splits a comment such as "; Entry: f".
func keyOf(comment string) (key, value string) {
	key, value, _ = strings.Cut(strings.TrimLeft(comment, "; \t"), ":")
	return strings.ToLower(strings.TrimSpace(key)), strings.TrimSpace(value)
}

// versionIn returns the format that a line names, if it is the first of a header.
func versionIn(line string) (version string, isMark bool) {
	const name = "irsift-case"
	rest, isComment := strings.CutPrefix(strings.TrimSpace(line), ";")
	if rest = strings.TrimLeft(rest, "; \t"); !isComment || len(rest) <= len(name) || !strings.EqualFold(rest[:len(name)], name) {
		return "", false
	}
	words := strings.Fields(rest)
	return words[len(words)-1], len(words) == 2 && len(words[0]) == len(name)
}

// findHeader returns where the lines of a text's header start, or -1.
func findHeader(source text.Source) (start int, err error) {
	start, at, atTop := -1, 0, true
	var keys []string
	for line := range strings.Lines(source.Text) {
		switch version, isMark := versionIn(line); {
		case isMark && version != caseVersion:
			return -1, source.ErrorAt(ir.Pos(at+1), fmt.Sprintf("this case has format %s, and this irsift reads format %s; use a newer one", version, caseVersion))
		case isMark && start >= 0:
			return -1, source.ErrorAt(ir.Pos(at+1), "this is the header of a second case; give each its own file")
		case isMark:
			start = at + len(line)
		}
		if at += len(line); atTop {
			trimmed := strings.TrimSpace(line)
			key, _ := keyOf(trimmed)
			keys, atTop = append(keys, key), trimmed == "" || trimmed[0] == ';'
		}
	}
	if start < 0 && slices.Contains(keys, "entry") && slices.Contains(keys, "input") {
		start = 0
	}
	return start, nil
}

func (c *Case) parseHeader(source text.Source) error {
	at, err := findHeader(source)
	if at < 0 {
		return err
	}
	// A line that this release does not know is kept only if it surely belongs to the header.
	belongs := at > 0
	for line := range strings.Lines(source.Text[at:]) {
		trimmed := strings.TrimSpace(line)
		key, _ := keyOf(trimmed)
		switch {
		case trimmed == "":
			belongs = false
		case trimmed[0] != ';':
			return nil
		case belongs || slices.Contains(headerKeys, key):
			if err := c.parseLine(trimmed); err != nil {
				return source.ErrorAt(ir.Pos(at+1), err.Error())
			}
		}
		at += len(line)
	}
	return nil
}

func (c *Case) parseLine(line string) (err error) {
	key, value := keyOf(line)
	if unquoted, err := strconv.Unquote(value); err == nil && value[0] == '"' {
		value = unquoted
	}
	switch key {
	case "target":
		c.Target = value
	case "command":
		c.Command = value
	case "faults":
		c.Faults = strings.Fields(value)
	case "seed":
		if c.Seed, err = strconv.ParseUint(value, 10, 64); err != nil {
			return fmt.Errorf("the seed %q is not a number", value)
		}
	case "finding":
		c.untried = value == noFinding
		if !c.untried {
			c.other = append(c.other, line)
		}
	case "entry":
		c.Entry = value
	case "input":
		var input interp.Input
		input, err = parseInput(value)
		c.inputs = append(c.inputs, input)
	default:
		c.other = append(c.other, line)
	}
	return err
}
