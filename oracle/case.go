package oracle

import (
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode"

	"github.com/irsift/irsift/compiler/ir"
	"github.com/irsift/irsift/compiler/ir/text"
	"github.com/irsift/irsift/oracle/internal/interp"
	"github.com/irsift/irsift/oracle/internal/runner"
)

// caseMark starts the first line of a case, before the format's version.
const caseMark, caseVersion = "; irsift-case ", "1"

// noFinding marks a generated case that has one input, which would otherwise record a miscompile.
const noFinding = "none"

// Case is a module with what it takes to judge it again. It is not changed once
// it is in use; [Case.With] makes a copy.
type Case struct {
	Module *ir.Module
	// Target is the compiler under test, as --target takes it.
	Target string
	// Command is a failing command line that is no target, with {} for the file.
	Command string
	Faults  []string
	Seed    uint64
	// Entry is the function that the inputs are for. With none, inputs are chosen.
	Entry string

	inputs []interp.Input
	steps  int64 // if known, enough for the source to finish
	// untried says that the inputs were chosen, and are not known to show anything.
	untried bool
	only    string // if not empty, the one function to run of a case with no entry
	// crashOnly says not to run the output. A file does not keep it.
	crashOnly bool
	// trace gathers what a watched target does with it, over all runs of its batch.
	trace *caseTrace
	other []string // header lines that this release does not know
}

// With returns the case with another module, which takes the same inputs.
func (c *Case) With(m *ir.Module) *Case {
	copied := *c
	copied.Module = m
	return &copied
}

// HasInputs reports whether the case brings its own inputs.
func (c *Case) HasInputs() bool { return len(c.inputs) > 0 }

// recordsMiscompile reports whether the case is there for what its code does on one input, as
// a finding is. To compile it without running it then says nothing.
func (c *Case) recordsMiscompile() bool { return len(c.inputs) == 1 && !c.untried }

func (c *Case) runnable() *runner.Case {
	return &runner.Case{Module: c.Module, Entry: c.Entry, Inputs: c.inputs, Seed: c.Seed, Steps: c.steps, Only: c.only}
}

// WithoutInputs returns the case with its inputs left to be chosen.
func (c *Case) WithoutInputs() *Case {
	bare := c.With(c.Module)
	bare.inputs = nil
	return bare
}

// Text returns the case as a file. A module with nothing to add has no header.
func (c *Case) Text() []byte { return text.Append(c.header(), c.Module) }

// Write writes [Case.Text], without holding all of it.
func (c *Case) Write(w io.Writer) error {
	if _, err := w.Write(c.header()); err != nil {
		return err
	}
	return text.Write(w, c.Module)
}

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

// ParseCase reads a case, or any other module. It does not verify it.
func ParseCase(source text.Source) (*Case, error) {
	c := new(Case)
	if err := c.parseHeader(source); err != nil {
		return nil, err
	}
	var err error
	if c.Module, err = source.Parse(); err != nil {
		return nil, err
	}
	return c, nil
}

func (c *Case) parseHeader(source text.Source) error {
	first, rest, _ := strings.Cut(source.Text, "\n")
	version, isCase := strings.CutPrefix(strings.TrimSpace(first), caseMark)
	if !isCase {
		return nil
	}
	if version != caseVersion {
		return source.ErrorAt(1, fmt.Sprintf("this case has format %s, and this irsift reads format %s; use a newer one", version, caseVersion))
	}
	at := len(first) + 1
	for line := range strings.Lines(rest) {
		if !strings.HasPrefix(line, ";") {
			break
		}
		if err := c.parseLine(strings.TrimSpace(line)); err != nil {
			return source.ErrorAt(ir.Pos(at+1), err.Error())
		}
		at += len(line)
	}
	return nil
}

func (c *Case) parseLine(line string) (err error) {
	key, value, _ := strings.Cut(line[1:], ":")
	value = strings.TrimSpace(value)
	if unquoted, err := strconv.Unquote(value); err == nil && value[0] == '"' {
		value = unquoted
	}
	switch strings.TrimSpace(key) {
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
