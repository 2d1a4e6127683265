package oracle

import (
	"context"

	"github.com/irsift/irsift/compiler/ir"
	"github.com/irsift/irsift/oracle/internal/driver"
	"github.com/irsift/irsift/oracle/internal/interp"
)

// Inputs is for the tests that need the generator, which imports this package.
func (c *Case) Inputs() []interp.Input { return c.inputs }

// JudgeOutput gives the verdict on a case as if a compiler had made this module of it.
func JudgeOutput(ctx context.Context, c *Case, output *ir.Module) Verdict {
	return judgeOutput(ctx, c, &driver.Output{Code: driver.IR, Module: output})
}

// fixed is an llc that gives the same output for any module.
type fixed struct {
	driver.Driver
	output *driver.Output
}

func (f fixed) Compile(context.Context, driver.Job) (*driver.Output, error) { return f.output, nil }

func judgeOutput(ctx context.Context, c *Case, output *driver.Output) Verdict {
	llc, _ := driver.New("llc", driver.Config{})
	return (&Target{shared: new(shared)}).with(fixed{llc, output}).Judge(ctx, c)
}
