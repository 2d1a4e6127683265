package interp

import (
	"strings"

	"github.com/irsift/irsift/compiler/ir"
)

// Clang reads variable arguments with plain loads, so a va_list must be one that the
// target's ABI could give. va_start lays all the arguments out in memory, and marks the
// registers as used up where the list has fields for them.

// vararg is an argument beyond a function's parameters.
type vararg struct {
	typ   *ir.Type
	cells []cell
}

// listLayout describes a va_list.
type listLayout struct {
	size   uint64
	cursor uint64 // where it holds the address of the next argument
	fields uint64 // where it holds the offsets of the next two registers
	usedUp uint64 // those two
}

// listLayoutAt falls back on a lone pointer where there is no room for more, as in IR written by hand.
func (m *machine) listLayoutAt(in *instr, list *cell) listLayout {
	layout := listLayout{size: m.layout.StoreSize(ir.Ptr)}
	o, at := m.bounds(in, list, layout.size)
	triple := m.module.Header().Triple
	switch room := o.size - at; {
	case layout.size != 8 || m.layout.BigEndian() || strings.Contains(triple, "windows"):
	case room >= 32 && strings.HasPrefix(triple, "aarch64") && !strings.Contains(triple, "apple"):
		return listLayout{size: 32, fields: 24}
	case room >= 24 && (triple == "" || strings.HasPrefix(triple, "x86_64")):
		return listLayout{size: 24, cursor: 8, usedUp: 176<<32 | 48}
	}
	return layout
}

// nextArgument returns where an argument of type t lies, at or after an address, and where it ends.
func (p *Program) nextArgument(address uint64, t *ir.Type) (start, end uint64) {
	word := p.layout.StoreSize(ir.Ptr)
	align := word
	if word == 8 && p.layout.Size(t) > word {
		align = max(word, min(p.layout.Align(t), 16))
	}
	start = (address + align - 1) &^ (align - 1)
	return start, start + (p.layout.Size(t)+word-1)&^(word-1)
}

// argumentArea returns the address of the innermost call's variable arguments.
func (m *machine) argumentArea() cell {
	if len(m.calls) == 1 { // the input has none, so they are the world's
		if !m.events {
			unsupported("variable arguments from outside the module")
		}
		return m.foreignPointer(m.worldSeed, 16)
	}
	args := m.innermost().varargs
	var start, end uint64
	for _, arg := range args {
		_, end = m.nextArgument(end, arg.typ)
	}
	area := m.allocate(stackObject, end, 16, m.layout.Bits(ir.Ptr))
	end = 0
	for _, arg := range args {
		start, end = m.nextArgument(end, arg.typ)
		m.write(m.object(area.origin), start, arg.typ, arg.cells)
	}
	return area
}

func (t *translator) vaStart(in instr, _ []slot) {
	t.emit(in, func(m *machine, in *instr, regs []cell) {
		layout, area := m.listLayoutAt(in, &regs[in.a]), m.argumentArea()
		o, at := m.touch(in, &regs[in.a], layout.size, 1, writes)
		o.set(at, layout.size, cell{})
		if layout.size > 8 {
			m.writeScalar(&o.contents, at+layout.fields, 8, &cell{bits: layout.usedUp})
		}
		m.write(o, at+layout.cursor, ir.Ptr, []cell{area})
	})
}

func (t *translator) vaCopy(in instr, _ []slot) {
	t.emit(in, func(m *machine, in *instr, regs []cell) {
		m.copyMemory(in, &regs[in.a], &regs[in.b], m.listLayoutAt(in, &regs[in.b]).size, true)
	})
}

// vaEnd destroys a source's list. Passes drop it or move it freely, so in an output it does nothing.
func (t *translator) vaEnd(in instr, _ []slot) {
	if t.mode == One {
		return
	}
	t.emit(in, func(m *machine, in *instr, regs []cell) {
		m.setMemory(in, &regs[in.a], poisonCell, m.listLayoutAt(in, &regs[in.a]).size)
	})
}

func (t *translator) vaArg(in instr) {
	typ := in.v.Type()
	t.emit(in, func(m *machine, in *instr, regs []cell) {
		layout := m.listLayoutAt(in, &regs[in.a])
		list, at := m.touch(in, &regs[in.a], layout.size, 1, reads|writes)
		var next [1]cell
		m.read(list, at+layout.cursor, ir.Ptr, next[:])
		start, end := m.nextArgument(next[0].bits, typ)
		next[0].bits = start
		// To the memory attributes, va_arg touches only the list.
		area, from := m.bounds(in, &next[0], m.layout.StoreSize(typ))
		if area.kind == globalObject {
			unsupported("a va_list that va_start did not make")
		}
		m.read(area, from, typ, regs[in.dst:])
		next[0].bits = end
		m.write(list, at+layout.cursor, ir.Ptr, next[:])
	})
}

// extraArguments returns the arguments of a call that its callee has no parameters for.
func (m *machine) extraArguments(in *instr, first int, at []slot, regs []cell) (extra []vararg) {
	for i, arg := range in.v.CallArgs()[first:] {
		place := at[first+i]
		passed := vararg{arg.Type(), regs[place.first : place.first+place.n]}
		if byValue, ok := in.v.CallAttrs().Param(first + i).Get("byval"); ok {
			o, from := m.touch(in, &passed.cells[0], m.layout.StoreSize(byValue.Type), 1, reads)
			passed = vararg{byValue.Type, make([]cell, m.count(byValue.Type))}
			m.read(o, from, passed.typ, passed.cells)
		}
		extra = append(extra, passed)
	}
	return extra
}
