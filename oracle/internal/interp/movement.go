package interp

import "github.com/irsift/irsift/compiler/ir"

// movement translates the operations that only choose or rearrange cells.
func (t *translator) movement(in instr, at []slot) {
	v := in.v
	switch in.op {
	case ir.OpSelect:
		t.emit(in, t.selection(v, at[0].n > 1))
		t.fastMathResult(v)
	case ir.OpFreeze:
		t.emit(in, t.freeze(v))
	case ir.OpExtractElement:
		width := v.Arg(1).Type().Bits()
		t.emit(in, func(m *machine, in *instr, regs []cell) {
			r := poisonCell
			for n, lane := range m.lanesAt(make([]int32, 0, 4), regs[in.b], width, at[0].n) {
				if n == 0 {
					r = regs[in.a+lane]
				}
				r = m.either(r, regs[in.a+lane], in.width)
			}
			regs[in.dst] = r
		})
	case ir.OpInsertElement:
		width := v.Arg(2).Type().Bits()
		t.emit(in, func(m *machine, in *instr, regs []cell) {
			copyCells(m, in, regs)
			lanes := m.lanesAt(make([]int32, 0, 4), regs[in.c], width, in.n)
			for _, lane := range lanes {
				if regs[in.dst+lane] = regs[in.b]; len(lanes) > 1 {
					regs[in.dst+lane] = m.either(regs[in.a+lane], regs[in.b], in.width)
				}
			}
			if len(lanes) == 0 {
				fill(regs[in.dst:in.dst+in.n], poisonCell)
			}
		})
	case ir.OpShuffleVector:
		t.shuffle(in, at)
	case ir.OpExtractValue:
		in.a += t.pathStart(v)
		t.emit(in, copyCells)
	case ir.OpInsertValue:
		t.emit(in, copyCells)
		in.dst, in.a, in.n = in.dst+t.pathStart(v), in.b, at[1].n
		t.emit(in, copyCells)
	}
}

func (t *translator) widths(typ *ir.Type) []int {
	leaves := appendLeaves(make([]*ir.Type, 0, 16), typ)
	widths := make([]int, len(leaves))
	for i, leaf := range leaves {
		widths[i] = t.laneWidth(leaf)
	}
	return widths
}

func (t *translator) selection(v *ir.Value, perLane bool) runFunc {
	widths := t.widths(v.Type())
	return func(m *machine, in *instr, regs []cell) {
		cond := m.settle(regs[in.a], 1)
		for i := range in.n {
			if perLane {
				cond = m.settle(regs[in.a+i], 1)
			}
			r := &regs[in.dst+i]
			switch {
			case cond.isPoison():
				*r = poisonCell
			case cond.isFree():
				if *r = m.either(regs[in.b+i], regs[in.c+i], widths[i]); r.isFree() {
					r.state |= cond.state
				}
			case cond.bits != 0:
				*r = regs[in.b+i]
			default:
				*r = regs[in.c+i]
			}
		}
	}
}

func (t *translator) freeze(v *ir.Value) runFunc {
	widths := t.widths(v.Type())
	return func(m *machine, in *instr, regs []cell) {
		for i, width := range widths {
			c := regs[int(in.a)+i]
			if c.isPoison() {
				c = unknown(width, 0)
			}
			if c.isFree() {
				c = m.settle(c, width)
			}
			c.state = 0
			regs[int(in.dst)+i] = c
		}
	}
}

// lanesAt appends the lanes that an index may name, or none if it may be out
// of range.
func (m *machine) lanesAt(lanes []int32, index cell, width int, n int32) []int32 {
	index = m.settle(index, width)
	if index.isPoison() || index.state&undef != 0 || !index.most().less(small(uint64(n))) {
		return nil
	}
	for lane := index.bits; lane <= index.bits|index.free; lane++ {
		if lane&^index.free == index.bits {
			lanes = append(lanes, int32(lane))
		}
	}
	return lanes
}

// shuffle gives poison for a lane that the mask leaves out. Up to LLVM 16 that
// was undef, spelled as such in the mask, and mode One keeps to the older rule
// for that spelling, as it is the more defined.
func (t *translator) shuffle(in instr, at []slot) {
	from := make([]int32, in.n)
	for i := range from {
		switch lane := in.v.Arg(2).Member(i); {
		case lane == nil || lane.Op() != ir.OpInt && !lane.IsUndefOrPoison():
			unsupported("a shuffle whose mask is an expression")
		case lane.Op() == ir.OpUndef && t.mode == One:
			from[i] = t.operand(ir.Undef(in.v.Type().Elem())).first
		case lane.IsUndefOrPoison():
			from[i] = t.operand(ir.Poison(in.v.Type().Elem())).first
		case int32(lane.Uint()) < at[0].n:
			from[i] = in.a + int32(lane.Uint())
		default:
			from[i] = in.b + int32(lane.Uint()) - at[0].n
		}
	}
	t.gather(in, from)
}

// gather makes the result from the cells at these places.
func (t *translator) gather(in instr, from []int32) {
	t.emit(in, func(_ *machine, in *instr, regs []cell) {
		for i, at := range from {
			regs[int(in.dst)+i] = regs[at]
		}
	})
}

// pathStart returns the first cell of the member that v extracts or inserts.
func (t *translator) pathStart(v *ir.Value) int32 {
	start, typ := 0, v.Arg(0).Type()
	for _, index := range v.Indices() {
		if typ.Kind() == ir.KindArray {
			start += index * t.count(typ.Elem())
		} else {
			for _, field := range typ.Fields()[:index] {
				start += t.count(field)
			}
		}
		typ = typ.Member(index)
	}
	return int32(start)
}
