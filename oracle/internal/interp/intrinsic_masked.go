package interp

import (
	"cmp"
	"strings"

	"github.com/irsift/irsift/compiler/ir"
)

// This file has the intrinsics that load or store a vector lane by lane.

// masked describes the memory side of such an access.
type masked struct {
	pointer, mask slot
	lane          *ir.Type
	size, align   uint64
	scattered     bool // each lane has its own pointer
	compressed    bool // the active lanes are adjacent in memory
	stride        slot // the distance between lanes, if it is not their size
	strideWidth   int
	length        slot // how many lanes may be active, if not all
}

func (t *translator) lanesInMemory(pointer, mask slot, lane *ir.Type) masked {
	a := masked{pointer: pointer, mask: mask, lane: lane, size: t.layout.StoreSize(lane), align: 1}
	if a.size*8 != uint64(t.layout.Bits(lane)) {
		unsupported("a masked access to lanes that are not whole bytes")
	}
	return a
}

func (t *translator) masked(in instr, at []slot, pointer int, typ *ir.Type) masked {
	args, name := in.v.CallArgs(), in.v.Intrinsic()
	a := t.lanesInMemory(at[pointer], at[pointer+1], typ.Elem())
	a.scattered, a.compressed = args[pointer].Type().IsVector(), strings.Contains(name, "expand") || strings.Contains(name, "compress")
	if next := args[pointer+1]; next.Type().IsInt() { // the alignment, up to LLVM 21, where zero is that of a lane
		a.mask, a.align = at[pointer+2], cmp.Or(next.Uint(), t.layout.Align(a.lane))
	}
	return a
}

// each visits the active lanes with their places in memory.
func (a *masked) each(m *machine, in *instr, regs []cell, how access, visit func(lane int32, o *object, at uint64)) {
	var active uint64
	lanes := a.mask.n
	if a.length.n > 0 {
		lanes = m.vectorLength(&regs[a.length.first], lanes)
	}
	for i := range lanes {
		bit := m.settle(regs[a.mask.first+i], 1)
		if bit.isPoison() && m.mode == One {
			unsupported("a masked access whose mask is poison")
		}
		if m.certain(&bit, 1, "the mask").isZero() {
			continue
		}
		p := regs[a.pointer.lane(i)]
		if !p.isPoison() && !m.aligned(&p, a.align) {
			undefined("the masked access is not aligned as stated")
		}
		switch {
		case a.compressed:
			p.bits += active * a.size
		case a.stride.n > 0:
			stride := m.certain(&regs[a.stride.first], a.strideWidth, "the stride").low
			p.bits = (p.bits + uint64(i)*uint64(signExtend(stride, min(a.strideWidth, 64)))) & lowBits(m.pointerWidth(in))
		case !a.scattered:
			p.bits += uint64(i) * a.size
		}
		o, at := m.touch(in, &p, a.size, 1, how)
		visit(i, o, at)
		active++
	}
}

// pointerWidth is that of the last scalar pointer that a call is given.
func (m *machine) pointerWidth(in *instr) (width int) {
	for _, arg := range in.v.CallArgs() {
		if arg.Type().IsPointer() {
			width = m.layout.Bits(arg.Type())
		}
	}
	return width
}

// load leaves the inactive lanes as they are.
func (a *masked) load(m *machine, in *instr, regs []cell) {
	a.each(m, in, regs, reads, func(lane int32, o *object, at uint64) { m.read(o, at, a.lane, regs[in.dst+lane:]) })
}

func (a *masked) store(m *machine, in *instr, regs []cell) {
	a.each(m, in, regs, writes, func(lane int32, o *object, at uint64) { m.write(o, at, a.lane, regs[in.a+lane:]) })
}

func (t *translator) maskedLoad(in instr, at []slot) {
	a := t.masked(in, at, 0, in.v.Type())
	in.a = at[len(at)-1].first
	t.emit(in, func(m *machine, in *instr, regs []cell) {
		copyCells(m, in, regs)
		a.load(m, in, regs)
	})
}

func (t *translator) maskedStore(in instr, at []slot) {
	a := t.masked(in, at, 1, in.v.CallArgs()[0].Type())
	t.emit(in, a.store)
}

// histogram updates each active lane's counter in turn.
func (t *translator) histogram(in instr, at []slot) {
	typ, operation := in.v.Arg(2).Type(), strings.TrimPrefix(baseName(in.v), "experimental.vector.histogram.")
	if typ.IsVector() || !in.v.Arg(1).Type().Elem().IsPointer() {
		unsupported("a histogram of the type " + in.v.ElemType().String())
	}
	a := t.lanesInMemory(at[0], at[2], typ)
	a.scattered = true
	if t.mode == Every { // LLVM's lowering assumes it
		a.align = t.layout.Align(typ)
	}
	in.width, in.toWidth = typ.Bits(), typ.Bits()
	in.lane = operationLane(&in, operation, true, typ, typ)
	t.emit(in, func(m *machine, in *instr, regs []cell) {
		a.each(m, in, regs, reads|writes, func(_ int32, o *object, at uint64) {
			var counter [1]cell
			m.read(o, at, typ, counter[:])
			counter[0] = in.lane(m, in, &counter[0], &regs[in.b], &regs[in.b])
			m.write(o, at, typ, counter[:])
		})
	})
}

// matrixAccess loads or stores columns that start a stride of elements apart.
func (t *translator) matrixAccess(in instr, at []slot) {
	args, typ, values := in.v.CallArgs(), in.v.Type(), slot{in.dst, in.n}
	how := reads
	if typ == ir.Void {
		how, typ, values = writes, args[0].Type(), at[0]
		args, at = args[1:], at[1:]
	}
	a, rows, strideWidth := t.lanesInMemory(at[0], slot{}, typ.Elem()), args[3].Uint(), args[1].Type().Bits()
	if t.layout.Size(a.lane) != a.size {
		unsupported("a matrix whose elements are padded")
	}
	if t.mode == Every { // LLVM's lowering assumes it, unless the call states an alignment
		a.align = t.layout.Align(a.lane)
	}
	t.emit(in, func(m *machine, in *instr, regs []cell) {
		stride := m.certain(&regs[at[1].first], strideWidth, "the stride")
		if !stride.isSmall() || stride.low < rows || stride.low*uint64(values.n) > min(maxMemory, lowBits(strideWidth-1)) {
			unsupported("a matrix whose stride is too short or too long")
		}
		for i := range uint64(values.n) {
			p := regs[a.pointer.first]
			p.bits += (i/rows*stride.low + i%rows) * a.size
			o, offset := m.touch(in, &p, a.size, a.align, how)
			if lane := regs[values.first+int32(i):]; how == reads {
				m.read(o, offset, a.lane, lane)
			} else {
				m.write(o, offset, a.lane, lane)
			}
		}
	})
}
