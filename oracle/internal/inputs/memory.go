package inputs

import (
	"encoding/binary"
	"slices"

	"github.com/irsift/irsift/compiler/ir"
	"github.com/irsift/irsift/oracle/internal/interp"
)

// usage says how code reads the memory behind a parameter.
type usage struct {
	loaded []*ir.Type // scalars
	record *ir.Type   // a struct of numbers, if it indexes the memory as an array of one
}

// noteAccess learns from a load or a GEP about the parameter that it starts from.
func (c *Chooser) noteAccess(f *ir.Func, v *ir.Value) {
	base, direct := v.Arg(0), true
	for steps := 0; steps < 8 && (base.Op() == ir.OpGEP || base.Op() == ir.OpBitCast); steps++ {
		base, direct = base.Arg(0), direct && base.Op() == ir.OpBitCast
	}
	i := slices.Index(f.Params(), base)
	switch {
	case i < 0 || i >= len(c.params):
	case v.Op() == ir.OpLoad:
		c.params[i].loaded = append(c.params[i].loaded, v.Type().Scalar())
	case direct && isRecord(v.ElemType()):
		c.params[i].record = v.ElemType()
	}
}

func isRecord(t *ir.Type) bool {
	return t.Kind() == ir.KindStruct && t.Len() > 0 && !slices.ContainsFunc(t.Fields(), func(field *ir.Type) bool {
		width := field.Scalar().Bits()
		return width == 0 || width > 64 || width%8 != 0 || field.IsScalable()
	})
}

var plainElements = []*ir.Type{ir.I8, ir.I32, ir.I64}

// fill repeats a short run of elements, of a type that the code loads.
func (c *Chooser) fill(input *interp.Input, i int, use usage) {
	const longestRun = 256
	buffer, t := &input.Buffers[i], pick(c.Rand, plainElements)
	if use.record != nil && c.style == Tame {
		c.fillRecords(buffer.Data, use.record)
		return
	}
	if len(use.loaded) > 0 && !c.oneIn(4) {
		t = pick(c.Rand, use.loaded)
	} else if len(c.loaded) > 0 && !c.oneIn(8) {
		t = pick(c.Rand, c.loaded)
	}
	if !t.IsPointer() && (t.Bits() == 0 || t.Bits() > 64) { // opaque, or chosen word by word
		t = ir.I64
	}
	size := int(min(c.layout.Size(t), 8))
	for at := 0; at < len(buffer.Data); at += size {
		if at >= longestRun {
			at += copy(buffer.Data[at:], buffer.Data[:at]) - size
			continue
		}
		bits := c.number(t).Bits
		if t.IsPointer() && !c.oneIn(16) {
			to := c.IntN(len(input.Buffers))
			bits = interp.BufferAddress(to) + uint64(input.Buffers[to].Skew+16*c.IntN(4))
		}
		c.put(buffer.Data[at:], bits, size)
	}
	if c.style == Wild && len(buffer.Data) > 0 && c.oneIn(8) {
		buffer.Poison = []int{(usualLead + c.IntN(8)) % len(buffer.Data)}
	}
}

// fillRecords chooses each record as if it were an input of its own.
func (c *Chooser) fillRecords(data []byte, t *ir.Type) {
	offsets := make([]int, t.Len())
	for i := range offsets {
		offsets[i] = int(c.layout.Offset(t, i))
	}
	for size := int(c.layout.Size(t)); len(data) > 0; data = data[min(size, len(data)):] {
		c.startInput()
		for i, field := range t.Fields() {
			for k, width := 0, field.Scalar().Bits()/8; k < max(field.Len(), 1) && offsets[i]+k*width < len(data); k++ {
				c.put(data[offsets[i]+k*width:], c.number(field.Scalar()).Bits, width)
			}
		}
	}
}

// put writes as much of a number as there is room for.
func (c *Chooser) put(data []byte, bits uint64, size int) {
	var bytes [8]byte
	if binary.LittleEndian.PutUint64(bytes[:], bits); c.layout.BigEndian() {
		slices.Reverse(bytes[:size])
	}
	copy(data, bytes[:size])
}
