package interp

import (
	"slices"
	"strings"

	"github.com/irsift/irsift/compiler/ir"
)

// This file has llvm.vp.*. Each takes a mask and a vector length after its own operands.
// A lane is active if it is below that length and its mask is set; the others give poison.

func predicatedMeaning(operation string) intrinsicFunc {
	switch operation {
	case "select", "merge":
		return (*translator).predicatedSelect
	case "load", "gather", "strided.load", "store", "scatter", "strided.store":
		return (*translator).predicatedAccess
	case "load.ff":
		return nil
	case "reverse", "splice":
		return (*translator).predicatedShuffle
	case "cttz.elts":
		return (*translator).predicatedSearch
	}
	if strings.HasPrefix(operation, "reduce.") {
		return (*translator).predicatedReduction
	}
	return (*translator).predicatedLanes
}

func predicatedOperation(v *ir.Value) string {
	_, operation, _ := strings.Cut(baseName(v), "vp.")
	return operation
}

// vectorLength checks an explicit vector length. LangRef does not say what undef or poison does there.
func (m *machine) vectorLength(c *cell, lanes int32) int32 {
	if c.state != 0 && m.mode == One {
		unsupported("a vector length that is undef or poison")
	}
	length := m.certain(c, 32, "the vector length").low
	if length > uint64(lanes) {
		undefined("the vector length is more than the vector has")
	}
	return int32(length)
}

// predicate is the mask and the length of a call.
type predicate struct{ mask, length slot }

func predicateIn(at []slot) predicate { return predicate{at[len(at)-2], at[len(at)-1]} }

// bits returns the mask up to the length.
func (p predicate) bits(m *machine, regs []cell) []cell {
	return regs[p.mask.first : p.mask.first+m.vectorLength(&regs[p.length.first], p.mask.n)]
}

// checkLanes refuses what the signatures of llvm.vp let pass: an operation on floats of integers, or the reverse.
func checkLanes(name string, operand *ir.Type) {
	_, onFloats := floatRules[name]
	onFloats = onFloats || signRules[name] != nil || floatReductions[name] != "" || name == "fcmp" || name == "is.fpclass"
	onIntegers := integerRules[name] != nil || ir.OpNamed(name).Class() == ir.ClassIntBinary
	if lane := operand.Scalar(); onFloats && !lane.IsFloat() || onIntegers && !lane.IsInt() || name == "bswap" && lane.Bits()%16 != 0 {
		unsupported("llvm.vp." + name + " of " + lane.String())
	}
}

func (t *translator) predicatedLanes(in instr, at []slot) {
	name, p := predicatedOperation(in.v), predicateIn(at)
	args := slices.DeleteFunc(slices.Clone(in.v.CallArgs()[:len(at)-2]), func(arg *ir.Value) bool { return arg.Type() == ir.Metadata })
	operand, mayBeInstruction := args[0].Type(), true
	if name == "roundtozero" {
		name, mayBeInstruction = "trunc", false
	}
	if name != "trunc" {
		checkLanes(name, operand)
	}
	t.spreadOperands(&in, args, at)
	in.lane = operationLane(&in, name, mayBeInstruction, operand, in.v.Type())
	t.emit(in, func(m *machine, in *instr, regs []cell) {
		fill(regs[in.dst:in.dst+in.n], poisonCell)
		for lane, bit := range p.bits(m, regs) {
			i := int32(lane)
			switch bit = m.settle(bit, 1); {
			case bit.plain() && bit.bits != 0:
				regs[in.dst+i] = in.lane(m, in, &regs[in.a+i], &regs[in.b+i], &regs[in.c+i])
			case !bit.plain() && m.mode == Every: // it may be active, and divide by zero
				in.lane(m, in, &regs[in.a+i], &regs[in.b+i], &regs[in.c+i])
			}
		}
	})
}

// predicatedSelect is vp.select, whose lanes past the length are undefined, or vp.merge, whose are the last operand's.
func (t *translator) predicatedSelect(in instr, at []slot) {
	merges, choose := predicatedOperation(in.v) == "merge", t.selection(in.v, true)
	undefinedLane := poisonCell
	if t.mode == One {
		undefinedLane = unknown(in.toWidth, undef)
	}
	t.emit(in, func(m *machine, in *instr, regs []cell) {
		length := regs[at[3].first]
		if merges && length.plain() && m.mode == One { // a pivot is not said to be bounded
			length.bits = min(length.bits, uint64(in.n))
		}
		choose(m, in, regs)
		for i := m.vectorLength(&length, in.n); i < in.n; i++ {
			if regs[in.dst+i] = undefinedLane; merges {
				regs[in.dst+i] = regs[in.c+i]
			}
		}
	})
	t.fastMathResult(in.v)
}

func (t *translator) predicatedReduction(in instr, at []slot) {
	operation, p := strings.TrimPrefix(predicatedOperation(in.v), "reduce."), predicateIn(at)
	checkLanes(operation, in.v.Type())
	reductionStep(&in, operation)
	t.emit(in, func(m *machine, in *instr, regs []cell) {
		r, bits := regs[in.a], p.bits(m, regs)
		for i, bit := range bits {
			lane := &regs[in.b+int32(i)]
			switch bit = m.settle(bit, 1); {
			case bit.isPoison():
				r = poisonCell
			case bit.isFree():
				r = m.either(r, in.lane(m, in, &r, lane, lane), in.width)
				r = orUndef(r, bit.state)
			case bit.bits != 0:
				r = in.lane(m, in, &r, lane, lane)
			}
		}
		if in.v.Type().IsFloat() && m.mode == Every { // the inactive lanes may be combined as neutral values
			f := formatOf(in.v.Type())
			neutral := floatRule{operands: 1, compute: first, real: realFirst, monotonic: always, skipsNaN: true}
			r = floatLane(f, f, neutral)(m, in, &r, nil, nil)
		}
		regs[in.dst] = r
	})
}

func orUndef(c cell, s state) cell {
	if c.isFree() {
		c.state |= s & undef
	}
	return c
}

// predicatedAccess takes a pointer that states no alignment to have that of what it accesses. Only a source is held to that.
func (t *translator) predicatedAccess(in instr, at []slot) {
	args, typ, pointer, p := in.v.CallArgs(), in.v.Type(), 0, predicateIn(at)
	if typ == ir.Void {
		typ, pointer = args[0].Type(), 1
	}
	a := t.lanesInMemory(at[pointer], p.mask, typ.Elem())
	a.length, a.scattered = p.length, args[pointer].Type().IsVector()
	accessed := typ
	if strings.HasPrefix(predicatedOperation(in.v), "strided.") {
		a.stride, a.strideWidth = at[pointer+1], args[pointer+1].Type().Scalar().Bits()
	}
	if a.scattered || a.stride.n > 0 {
		accessed = typ.Elem()
	}
	if t.mode == Every && !in.v.CallAttrs().Param(pointer).Has("align") {
		a.align = t.layout.Align(accessed)
	}
	if pointer == 1 {
		t.emit(in, a.store)
		return
	}
	t.poisonResult(in)
	t.emit(in, a.load)
}

// predicatedShuffle is vp.reverse or vp.splice.
func (t *translator) predicatedShuffle(in instr, at []slot) {
	p, splices := predicateIn(at), len(at) == 6
	beyond := poisonCell
	if splices {
		p.mask = at[3]
	}
	if splices && t.mode == One {
		beyond = unknown(in.toWidth, undef)
	}
	t.emit(in, func(m *machine, in *instr, regs []cell) {
		bits := p.bits(m, regs)
		n := int32(len(bits))
		source := func(i int32) int32 { return in.a + n - 1 - i }
		if splices {
			source = spliceSource(in, m.vectorLength(&regs[at[4].first], in.n))
		}
		fill(regs[in.dst:in.dst+in.n], beyond)
		for i := range n {
			regs[in.dst+i] = poisonCell
			if bit := m.settle(bits[i], 1); bit.plain() && bit.bits != 0 {
				regs[in.dst+i] = regs[source(i)]
			}
		}
	})
}

// spliceSource says where each lane of a vp.splice comes from, given the length of its first operand.
func spliceSource(in *instr, length int32) func(int32) int32 {
	offset := in.v.Arg(3).Int()
	if offset < -int64(length) || offset >= int64(length) {
		undefined("the offset of the splice is outside its first operand")
	}
	start := (int32(offset) + length) % length
	return func(i int32) int32 {
		if start+i >= length {
			return in.b + start + i - length
		}
		return in.a + start + i
	}
}

// predicatedSearch counts the lanes before the first that is active and not zero.
func (t *translator) predicatedSearch(in instr, at []slot) {
	p := predicateIn(at)
	t.emit(in, func(m *machine, in *instr, regs []cell) {
		bits := p.bits(m, regs)
		count := int32(len(bits))
		for _, lane := range slices.Backward(m.activeLanes(bits, 1)) {
			if len(m.activeLanes(regs[in.a+lane:in.a+lane+1], in.width)) > 0 {
				count = lane
			}
		}
		regs[in.dst] = cell{bits: uint64(count)}
		if int(count) == len(bits) && regs[in.b].bits != 0 || uint64(count) > lowBits(in.toWidth) {
			regs[in.dst] = poisonCell
		}
	})
}
