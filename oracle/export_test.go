package oracle

import (
	"context"

	"github.com/irsift/irsift/compiler/ir"
	"github.com/irsift/irsift/oracle/internal/interp"
)

// Inputs is for the tests that need the generator, which imports this package.
func (c *Case) Inputs() []interp.Input { return c.inputs }

// JudgeOutput gives the verdict on a case as if a compiler had made this module of it.
func JudgeOutput(ctx context.Context, c *Case, output *ir.Module) Verdict {
	return compare(ctx, "test", c, interp.Load(output, interp.One))
}
