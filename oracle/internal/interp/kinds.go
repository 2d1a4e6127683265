package interp

import "github.com/irsift/irsift/compiler/ir"

// FloatKinds is a set of the kinds of float on which hardware may depart from IEEE 754.
type FloatKinds uint8

// The kinds. A value that is not determined has all that it may be.
const (
	AnyFloat FloatKinds = 1 << iota
	Subnormal
	NaN
	SignallingNaN
)

// reportFloats goes through a block that has just run.
func (m *machine) reportFloats(b *ir.Block) {
	for _, v := range b.Instrs() {
		kinds := m.kindsOf(v)
		for _, arg := range v.Args() {
			kinds |= m.kindsOf(arg)
		}
		if kinds != 0 {
			m.onFloats(v, kinds)
		}
	}
}

func (m *machine) kindsOf(v *ir.Value) (kinds FloatKinds) {
	f := formats[v.Type().Scalar()]
	if f == nil {
		return 0
	}
	cells := m.trace[v]
	if v.IsConst() {
		ir.MapConst(v, func(c *ir.Value) *ir.Value {
			if c.Op() == ir.OpFloat {
				cells = append(cells, cell{bits: c.Uint()})
			}
			return c
		})
	}
	kinds = AnyFloat
	for _, c := range cells {
		least, most := c.bits&^c.free, c.bits|c.free
		if least&f.infinity() == 0 && most&(f.quiet()<<1-1) != 0 {
			kinds |= Subnormal
		}
		if f.isNaN(most) {
			kinds |= NaN
		}
		if f.isNaN(most&^f.quiet()) && least&f.quiet() == 0 {
			kinds |= SignallingNaN
		}
	}
	return kinds
}

// BufferByte returns what a run has left in a byte of an input's buffer, and which of its bits are determined.
func (o *Outcome) BufferByte(buffer, at int) (bits, determined byte) {
	c := o.machine.byteAt(&o.machine.object(o.machine.buffers[buffer]).contents, uint64(at))
	return byte(c.bits), ^byte(c.free)
}
