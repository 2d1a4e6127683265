package interp

import (
	"strings"

	"github.com/irsift/irsift/compiler/ir"
)

var floatReductions = map[string]string{
	"fadd": "fadd", "fmul": "fmul", "fmin": "minnum", "fmax": "maxnum", "fminimum": "minimum", "fmaximum": "maximum",
}

// reduction folds the lanes in order, after the start value if there is one.
func (t *translator) reduction(in instr, at []slot) {
	operation := strings.TrimPrefix(baseName(in.v), "vector.reduce.")
	typ, vector := in.v.Type(), at[len(at)-1]
	switch in.op = ir.OpNamed(operation); {
	case typ.IsFloat():
		in.lane = laneIntrinsic(floatReductions[operation], typ, typ)
	case in.op.Class() == ir.ClassIntBinary:
		in.lane = integerLane
	default:
		in.lane = laneIntrinsic(operation, typ, typ)
	}
	t.emit(in, func(m *machine, in *instr, regs []cell) {
		r, lanes := regs[in.a], regs[vector.first:vector.first+vector.n]
		if len(at) == 1 {
			lanes = lanes[1:]
		}
		for i := range lanes {
			r = in.lane(m, in, &r, &lanes[i], &lanes[i])
		}
		if f := formats[typ]; f != nil && len(lanes) == 0 {
			r = in.lane(m, in, &r, &r, &r) // a lone NaN may still change
		}
		regs[in.dst] = r
	})
}

func (t *translator) rearrange(in instr, at []slot) {
	args := in.v.CallArgs()
	index := int32(args[len(args)-1].Uint())
	from := make([]int32, in.n)
	for i := range in.n {
		switch baseName(in.v) {
		case "vector.reverse":
			from[i] = in.a + in.n - 1 - i
		case "vector.extract":
			from[i] = in.a + index + i
		case "vector.insert":
			if from[i] = in.a + i; i >= index && i < index+at[1].n {
				from[i] = in.b + i - index
			}
		case "vector.interleave2":
			from[i] = at[i%2].first + i/2
		default:
			from[i] = in.a + i%(in.n/2)*2 + i/(in.n/2)
		}
	}
	t.gather(in, from)
}

// laneNumbers translates stepvector and get.active.lane.mask.
func (t *translator) laneNumbers(in instr, at []slot) {
	t.emit(in, func(m *machine, in *instr, regs []cell) {
		for i := range in.n {
			number := small(uint64(i))
			if len(at) == 0 {
				regs[in.dst+i] = known(number.and(ones(in.toWidth)))
				continue
			}
			if regs[in.a].state|regs[in.b].state != 0 {
				unsupported("a lane mask from undef or poison")
			}
			sum, _ := arith(ir.OpAdd, in.width+32, m.certain(&regs[in.a], in.width, "the first lane"), number)
			regs[in.dst+i] = truth(sum.less(m.certain(&regs[in.b], in.width, "the lane count")))
		}
	})
}

// activeLanes lists the lanes of a mask that are set.
func (m *machine) activeLanes(mask []cell, width int) (active []int32) {
	for i, lane := range mask {
		if lane = m.settle(lane, width); lane.isPoison() || lane.isFree() {
			unsupported("a search of a mask that is not determined")
		}
		if !lane.value().isZero() {
			active = append(active, int32(i))
		}
	}
	return active
}

func (t *translator) firstActive(in instr, at []slot) {
	t.emit(in, func(m *machine, in *instr, regs []cell) {
		first := append(m.activeLanes(regs[in.a:in.a+at[0].n], in.width), at[0].n)[0]
		if regs[in.dst] = (cell{bits: uint64(first) & lowBits(in.toWidth)}); first == at[0].n && regs[in.b].bits != 0 {
			regs[in.dst] = poisonCell
		}
	})
}

func (t *translator) lastActive(in instr, at []slot) {
	t.emit(in, func(m *machine, in *instr, regs []cell) {
		regs[in.dst] = regs[in.c]
		for _, lane := range m.activeLanes(regs[in.b:in.b+at[1].n], 1) {
			regs[in.dst] = regs[in.a+lane]
		}
	})
}

// masked describes the memory side of a masked access.
type masked struct {
	pointer, mask slot
	lane          *ir.Type
	size, align   uint64
	scattered     bool // each lane has its own pointer
	compressed    bool // the active lanes are adjacent in memory
}

func (t *translator) masked(in instr, at []slot, pointer int, typ *ir.Type) masked {
	args, name := in.v.CallArgs(), in.v.Intrinsic()
	a := masked{
		pointer: at[pointer], mask: at[pointer+1], lane: typ.Elem(), size: t.layout.StoreSize(typ.Elem()), align: 1,
		scattered: args[pointer].Type().IsVector(), compressed: strings.Contains(name, "expand") || strings.Contains(name, "compress"),
	}
	if next := args[pointer+1]; next.Type().IsInt() { // the alignment, up to LLVM 21
		a.mask, a.align = at[pointer+2], max(next.Uint(), 1)
	}
	if a.size*8 != uint64(t.layout.Bits(a.lane)) {
		unsupported("a masked access to lanes that are not whole bytes")
	}
	return a
}

// each visits the active lanes with their places in memory.
func (a *masked) each(m *machine, in *instr, regs []cell, how access, visit func(lane int32, o *object, at uint64)) {
	var active uint64
	for i := range a.mask.n {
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
		if a.compressed {
			p.bits += active * a.size
		} else if !a.scattered {
			p.bits += uint64(i) * a.size
		}
		o, at := m.touch(in, &p, a.size, 1, how)
		visit(i, o, at)
		active++
	}
}

func (t *translator) maskedLoad(in instr, at []slot) {
	a := t.masked(in, at, 0, in.v.Type())
	in.a = at[len(at)-1].first
	t.emit(in, func(m *machine, in *instr, regs []cell) {
		copyCells(m, in, regs)
		a.each(m, in, regs, reads, func(lane int32, o *object, at uint64) { m.read(o, at, a.lane, regs[in.dst+lane:]) })
	})
}

func (t *translator) maskedStore(in instr, at []slot) {
	a := t.masked(in, at, 1, in.v.CallArgs()[0].Type())
	t.emit(in, func(m *machine, in *instr, regs []cell) {
		a.each(m, in, regs, writes, func(lane int32, o *object, at uint64) { m.write(o, at, a.lane, regs[in.a+lane:]) })
	})
}
