package inputs

import (
	"github.com/irsift/irsift/compiler/ir"
	"github.com/irsift/irsift/oracle/internal/interp"
)

// Dispatch returns an input for a kernel or shader. A shader's first divergent
// parameter gets the number of each work-item, as the hardware's IDs come so.
func (c *Chooser) Dispatch(f *ir.Func, items int) interp.Input {
	input, numbered := c.next(), false
	input.Items = items
	for i, p := range c.params {
		if !interp.IsDivergent(f, i) {
			continue
		}
		var lanes []interp.Lane
		for item := range items {
			c.startInput()
			for _, leaf := range p.leaves {
				if lanes = append(lanes, c.number(leaf)); !numbered {
					lanes[len(lanes)-1] = interp.Lane{Bits: uint64(item)}
				}
			}
		}
		input.Args[i].Lanes, numbered = lanes, true
	}
	return input
}
