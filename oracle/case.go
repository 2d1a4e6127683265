package oracle

import (
	"io"

	"github.com/irsift/irsift/compiler/ir"
	"github.com/irsift/irsift/compiler/ir/text"
	"github.com/irsift/irsift/oracle/internal/interp"
	"github.com/irsift/irsift/oracle/internal/runner"
)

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
