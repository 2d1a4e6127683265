package interp

import (
	"slices"
	"strings"

	"github.com/irsift/irsift/compiler/ir"
)

var floatReductions = map[string]string{
	"fadd": "fadd", "fmul": "fmul", "fmin": "minnum", "fmax": "maxnum", "fminimum": "minimum", "fmaximum": "maximum",
}

// reductionStep readies in for the step of a reduction such as "smin".
func reductionStep(in *instr, operation string) {
	typ := in.v.Type().Scalar()
	in.op, in.flags, in.width = ir.OpNamed(operation), in.flags&ir.Fast, in.toWidth
	switch {
	case typ.IsFloat():
		in.lane = laneIntrinsic(floatReductions[operation], typ, typ)
	case in.op.Class() == ir.ClassIntBinary:
		in.lane = integerLane
	default:
		in.lane = laneIntrinsic(operation, typ, typ)
	}
}

// reduction folds the lanes in order, after the start value if there is one.
func (t *translator) reduction(in instr, at []slot) {
	reductionStep(&in, strings.TrimPrefix(baseName(in.v), "vector.reduce."))
	vector := at[len(at)-1]
	t.emit(in, func(m *machine, in *instr, regs []cell) {
		r, lanes := regs[in.a], regs[vector.first:vector.first+vector.n]
		if len(at) == 1 {
			lanes = lanes[1:]
		}
		for i := range lanes {
			r = in.lane(m, in, &r, &lanes[i], &lanes[i])
		}
		if in.v.Type().IsFloat() && len(lanes) == 0 {
			r = in.lane(m, in, &r, &r, &r) // a lone NaN may still change
		}
		regs[in.dst] = r
	})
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
			if regs[in.a].isPoison() || regs[in.b].isPoison() {
				regs[in.dst+i] = poisonCell
				continue
			}
			if regs[in.a].state|regs[in.b].state != 0 {
				unsupported("a lane mask from undef")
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

// compress packs the active lanes, and takes the rest from the third operand.
func (t *translator) compress(in instr, at []slot) {
	t.emit(in, func(m *machine, in *instr, regs []cell) {
		copy(regs[in.dst:in.dst+in.n], regs[in.c:])
		for i, lane := range m.activeLanes(regs[in.b:in.b+at[1].n], 1) {
			regs[in.dst+int32(i)] = regs[in.a+lane]
		}
	})
}

// match looks for each active lane among those of the second operand.
func (t *translator) match(in instr, at []slot) {
	equal := instr{v: in.v, fn: in.fn, pred: ir.EQ, width: in.width}
	or := instr{v: in.v, fn: in.fn, op: ir.OpOr, width: 1}
	t.emit(in, func(m *machine, in *instr, regs []cell) {
		clear(regs[in.dst : in.dst+in.n])
		for _, lane := range m.activeLanes(regs[in.c:in.c+in.n], 1) {
			found := &regs[in.dst+lane]
			m.spend(uint64(at[1].n))
			for i := range at[1].n {
				*found = integerLane(m, &or, found, new(compareLane(m, &equal, &regs[in.a+lane], &regs[in.b+i], nil)), nil)
			}
		}
	})
}

// partialReduction may add each term to any lane. So a source's lanes are free, unless it has only one.
func (t *translator) partialReduction(in instr, at []slot) {
	typ := in.v.Type().Elem()
	in.op, in.lane, in.flags = ir.OpAdd, integerLane, 0
	if typ.IsFloat() {
		in.lane, in.flags = floatLaneNamed("fadd", formatOf(typ)), in.v.Flags()|ir.Reassoc
	}
	t.emit(in, func(m *machine, in *instr, regs []cell) {
		copyCells(m, in, regs)
		sums := regs[in.dst : in.dst+in.n]
		for i := range at[1].n {
			sums[i%in.n] = in.lane(m, in, &sums[i%in.n], &regs[in.b+i], nil)
		}
		switch {
		case m.mode == One || in.n == 1:
		case slices.ContainsFunc(sums, func(c cell) bool { return c.isPoison() }):
			fill(sums, poisonCell)
		case slices.ContainsFunc(sums, func(c cell) bool { return c.state&undef != 0 }):
			fill(sums, unknown(in.width, undef))
		default:
			fill(sums, unknown(in.width, 0))
		}
	})
}

// dependenceMask has the lanes that one vector iteration may take, given how far apart two pointers are.
func (t *translator) dependenceMask(in instr, _ []slot) {
	size, afterWrite := in.v.Arg(3).Uint(), strings.Contains(baseName(in.v), ".raw.")
	subtract := instr{v: in.v, fn: in.fn, op: ir.OpSub, width: in.width}
	t.emit(in, func(m *machine, in *instr, regs []cell) {
		lanes, difference := regs[in.dst:in.dst+in.n], m.settle(integerLane(m, &subtract, &regs[in.b], &regs[in.a], nil), in.width)
		if difference.isPoison() {
			fill(lanes, poisonCell)
			return
		}
		distance := signExtend(difference.bits, in.width)
		if afterWrite {
			distance = max(distance, -distance)
		}
		// LangRef and LLVM differ on a lane that overlaps only in part.
		if difference.isFree() || size == 0 || distance > 0 && uint64(distance)%size != 0 && uint64(distance)/size < uint64(in.n) {
			chose("a dependence mask")
		}
		for i := range lanes {
			lanes[i] = truth(distance <= 0 || uint64(i) < uint64(distance)/size)
		}
	})
}
