package interp

import (
	"math/big"
	"slices"
	"strconv"

	"github.com/irsift/irsift/compiler/ir"
)

// Input is what a function is called with. It fits any function: a parameter
// with no argument is zero, and lanes are cut or padded with zeros. So it stays
// usable while a reducer changes the function.
type Input struct {
	Args    []Arg
	Buffers []Buffer
	// Items, if not zero, makes the call a GPU dispatch of so many work-items.
	Items int
	Grid  Grid
	World uint64 // chooses the contents of globals that are only declared, and what unknown functions do

	// VScale is how many times its least length a scalable vector has. If it is zero, such a vector cannot be run.
	VScale int
}

// Arg is the argument for the parameter with this [ParamName].
type Arg struct {
	Name  string
	Lanes []Lane
}

// LaneKind tells the kinds of scalar inputs apart.
type LaneKind uint8

// The kinds of scalar inputs.
const (
	Number LaneKind = iota
	Pointer
	Poison
	Undef
)

// Lane is a scalar input.
type Lane struct {
	Kind   LaneKind
	Bits   uint64   // a number's, or a pointer's offset in its buffer
	Wide   *big.Int // replaces Bits
	Buffer int
}

// Buffer is an object that exists before the call.
type Buffer struct {
	Data     []byte
	Skew     int   // its distance from a well aligned address
	Poison   []int // offsets of poison bytes
	Constant bool
	// Align, if above one, is all that is known of its address, as for a variable.
	Align uint64
}

// Limits of an input's buffers.
const (
	MaxBuffers    = 64
	MaxBufferSize = 1 << 16
	MaxItems      = 1024
	MaxSkew       = 1 << 12
)

// BufferAddress returns the address of a buffer with no skew.
func BufferAddress(i int) uint64 { return uint64(i+1) * 2 * MaxBufferSize }

// ParamName returns a parameter's name, or else its position.
func ParamName(f *ir.Func, i int) string {
	if name := f.Params()[i].Name(); name != "" {
		return name
	}
	return strconv.Itoa(i)
}

// Lanes returns the argument with this name, or nil.
func (input Input) Lanes(name string) []Lane {
	if i := slices.IndexFunc(input.Args, func(a Arg) bool { return a.Name == name }); i >= 0 {
		return input.Args[i].Lanes
	}
	return nil
}

// LanesOf returns a constant made of plain numbers as an argument.
func LanesOf(c *ir.Value) (lanes []Lane) {
	switch t := c.Type(); {
	case t.IsVector() || t.IsAggregate():
		for i := range t.Len() {
			lanes = append(lanes, LanesOf(c.Member(i))...)
		}
		return lanes
	case c.Op() == ir.OpPoison:
		return []Lane{{Kind: Poison}}
	}
	bits := constantBits(c)
	if bits.isSmall() {
		return []Lane{{Bits: bits.low}}
	}
	return []Lane{{Bits: bits.low, Wide: bits.big()}}
}

func (m *machine) placeBuffers(input Input) {
	m.worldSeed, m.items = input.World, input.Items
	for _, buffer := range input.Buffers {
		m.placeBuffer(buffer)
	}
}

func (m *machine) placeBuffer(buffer Buffer) {
	size := uint64(len(buffer.Data))
	o := m.newObject()
	*o = object{kind: bufferObject, base: BufferAddress(len(m.buffers)) + uint64(buffer.Skew), size: size, align: max(buffer.Align, 1), readOnly: buffer.Constant}
	o.resize(size, m.storage)
	copy(o.data, buffer.Data)
	clear(o.marks)
	for _, at := range buffer.Poison {
		o.set(uint64(at), 1, poisonCell)
	}
	id := m.newOrigin()
	m.table[id].object, m.buffers = o, append(m.buffers, id)
}

func (m *machine) bind(fn *function, input Input, regs []cell) {
	f, leaves := fn.source, make([]*ir.Type, 0, 16)
	for i, param := range f.Params() {
		lanes, at := m.ItemLanes(f, i, input, m.item), fn.slots[param.ID()]
		leaves = appendLeaves(leaves[:0], param.Type())
		for n, leaf := range leaves {
			var lane Lane
			if n < len(lanes) {
				lane = lanes[n]
			}
			regs[int(at.first)+n] = m.inputCell(lane, leaf)
		}
	}
}

func (m *machine) inputCell(lane Lane, t *ir.Type) cell {
	switch width := m.layout.Bits(t); {
	case lane.Kind == Poison:
		return poisonCell
	case lane.Kind == Undef:
		m.givenUndef = true
		return unknown(width, undef)
	case lane.Kind == Pointer && t.IsPointer():
		id := m.buffers[lane.Buffer]
		p := pointerTo(id, m.object(id).base, m.object(id).size, width)
		p.bits = (p.bits + lane.Bits) & lowBits(width)
		return p
	case lane.Wide != nil:
		return known(wrap(lane.Wide, width))
	default:
		return cell{bits: lane.Bits & lowBits(width)}
	}
}
