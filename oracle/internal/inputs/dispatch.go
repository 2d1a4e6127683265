package inputs

import (
	"encoding/binary"
	"slices"

	"github.com/irsift/irsift/compiler/ir"
	"github.com/irsift/irsift/oracle/internal/interp"
)

// Dispatch returns an input for a kernel or shader. A shader's first divergent
// parameter gets the number of each work-item, as the hardware's IDs come so. A
// compute shader gets a buffer for each register that it binds.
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
	for _, binding := range c.program.Bindings(f) {
		c.bind(&input, binding)
	}
	return input
}

// OnGrid returns an input for a kernel that finds its own place in a grid. Its buffers are apart, and have room for every work-item.
func (c *Chooser) OnGrid(f *ir.Func, grid interp.Grid) interp.Input {
	const bytesPerItem, align = 64, 16
	usual, items := c.params, grid.Shape[0]*grid.Shape[1]*grid.Shape[2]
	defer func() { c.params = usual }()
	c.params = slices.Clone(usual)
	for i := range c.params {
		c.params[i].align = max(usual[i].align, align)
		c.params[i].noAlias, c.params[i].size = true, max(usual[i].size, usualSize, uint64(bytesPerItem*items*grid.NumGroups()))
	}
	input := c.Dispatch(f, items)
	input.Grid = grid
	return input
}

// threadBytes is each thread's share of a resource.
const threadBytes = 256

// bind gives each thread its own values, so that an access to the wrong share shows.
func (c *Chooser) bind(input *interp.Input, binding interp.Binding) {
	for len(input.Buffers) <= binding.Buffer {
		input.Buffers = append(input.Buffers, interp.Buffer{})
	}
	size := min(max(input.Items, 1)*threadBytes, interp.MaxBufferSize)
	if n := len(binding.Members); n > 0 { // with room for the last row
		size = min(max(size, int(binding.Members[n-1].Offset)+threadBytes), interp.MaxBufferSize)
	}
	data := make([]byte, 0, size+8)
	for len(data) < size {
		c.startInput()
		for end := len(data) + threadBytes; len(data) < end; {
			t := pick(c.Rand, binding.Elements)
			width := t.Bits() / 8
			if len(data)%width != 0 {
				t, width = ir.I16, 2
			}
			data = binary.LittleEndian.AppendUint64(data, c.number(t).Bits)[:len(data)+width]
		}
	}
	for _, member := range binding.Members {
		value := c.number(member.Type).Bits
		if member.Type.IsInt() && !c.oneIn(4) { // as most are counts and indices
			value = uint64(c.IntN(max(input.Items, 1) + 1))
		}
		copy(data[member.Offset:], binary.LittleEndian.AppendUint64(nil, value)[:min(member.Type.Bits()/8, 8)])
	}
	input.Buffers[binding.Buffer].Data = data
}
