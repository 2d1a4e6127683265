package interp

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/irsift/irsift/compiler/ir"
)

// Result says what the run returned, or how else it ended.
func (o *Outcome) Result() string {
	switch {
	case o.End == Exited:
		return "exit(" + strconv.Itoa(o.Status) + ")"
	case o.End != Returned:
		return o.End.String() + ": " + o.Why
	case o.resultType == ir.Void:
		return "void"
	}
	var shown []string
	for i, leaf := range appendLeaves(nil, o.resultType) {
		shown = append(shown, o.machine.show(o.result[i], leaf))
	}
	text := strings.Join(shown, ", ")
	if o.resultType.IsVector() || o.resultType.IsAggregate() {
		text = "(" + text + ")"
	}
	if o.machine.items > 1 {
		text += ", in lane 0"
	}
	return o.resultType.String() + " " + text
}

// Forked reports whether a free choice has decided the path.
func (o *Outcome) Forked() bool { return o.machine.forks > 0 }

// Determined reports whether the path and the result are free of poison and of choices.
func (o *Outcome) Determined() bool {
	return o.machine.forks == 0 && !slices.ContainsFunc(o.result, func(c cell) bool { return c.isPoison() || c.isFree() })
}

func (m *machine) show(c cell, t *ir.Type) string {
	width, f := m.layout.Bits(t), formats[t]
	switch {
	case c.isPoison():
		return "poison"
	case c.state&undef != 0 && c.mask().equal(ones(width)) && c.span() == nil:
		return "undef"
	case c.isFree() && f != nil && f.isNaN(c.bits) && c.free>>(width-1) == 0:
		return fmt.Sprintf("any NaN with the sign bit %d", c.bits>>(width-1))
	case c.isFree() && f != nil && f.isNaN(c.bits):
		return "any NaN"
	case c.span() != nil && f == nil && c.span().format == nil && c.span().lo > c.span().hi && width <= 64: // which wraps
		return fmt.Sprintf("any number from %d to %d", int64(c.span().lo<<(64-width))>>(64-width), c.span().hi)
	case c.span() != nil && c.span().format == f:
		return c.span().String()
	case c.isFree():
		return fmt.Sprintf("%#x with the bits %#x free", c.value().big(), c.mask().big())
	case f != nil:
		return fmt.Sprintf("%v [%#x]", f.decode(c.bits), c.bits)
	case t.IsPointer() || c.origin != 0:
		return m.showPointer(c)
	case wideFormats[t] != nil && wideFormats[t].realOf(c.value()) != nil:
		return fmt.Sprintf("%.21g [%#x]", wideFormats[t].realOf(c.value()), c.value().big())
	case t.IsFloat():
		return fmt.Sprintf("%#x", c.value().big())
	case width == 1:
		return strconv.FormatBool(c.bits != 0)
	}
	return c.value().signed(width).String()
}

func (m *machine) showPointer(c cell) string {
	if c == (cell{}) {
		return "null"
	}
	steps := m.steps
	m.steps = 1 << 62
	o := m.locate(&c)
	m.steps = steps
	if o == nil || m.pageIndex(o.base) >= 0 {
		return fmt.Sprintf("%#x", c.bits)
	}
	return fmt.Sprintf("%s%+d", m.objectName(o), int64(c.bits-o.base))
}

// showAddress shows an address that is the same in a source and its output.
func (m *machine) showAddress(address uint64) string {
	for i, id := range m.buffers {
		if o := m.object(id); address-o.base <= o.size {
			return fmt.Sprintf("&%d%+d", i, address-o.base)
		}
	}
	return fmt.Sprintf("%#x", address)
}

func (m *machine) objectName(o *object) string {
	i := slices.IndexFunc(m.buffers, func(id uint32) bool { return m.object(id) == o })
	switch {
	case o.symbol != nil:
		return string(ir.AppendName([]byte("@"), o.symbol.Name()))
	case i >= 0:
		return "&" + strconv.Itoa(i)
	case o.kind == bufferObject:
		return fmt.Sprintf("%#x", o.base)
	}
	return "local"
}

// ChangedBuffers describes the input's buffers that the run changed.
func (o *Outcome) ChangedBuffers(input Input) (lines []string) {
	for i, id := range o.machine.buffers {
		if buffer := o.machine.object(id); !slices.Equal(buffer.data, input.Buffers[i].Data) {
			lines = append(lines, fmt.Sprintf("&%d = %s", i, o.machine.showBytes(&buffer.contents, 0, buffer.size)))
		}
	}
	return lines
}
