package oracle

import "github.com/irsift/irsift/oracle/internal/interp"

// Inputs is for the tests that need the generator, which imports this package.
func (c *Case) Inputs() []interp.Input { return c.inputs }
