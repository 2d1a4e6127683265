package amdgpu

import (
	"encoding/binary"
	"slices"

	"github.com/irsift/irsift/compiler/internal/fault"
	"github.com/irsift/irsift/compiler/internal/lower"
	"github.com/irsift/irsift/compiler/ir"
)

// A value is a list of dwords, each a register or a number, so that casts and the
// members of vectors and aggregates mostly cost nothing. A boolean is 0 or 1. The
// spare bits of any other narrow value hold anything.
type value []operand

type selector struct {
	*Func
	values []value // by ID
	// incoming holds the registers that a phi's predecessors write. With the phi's
	// own apart from them, no edge needs splitting and no copies need ordering.
	incoming []value
	// read marks the values that are needed in registers. A comparison that only
	// decides selects and branches of its block is made anew for each.
	read    []bool
	block   block
	lds     map[string]uint32 // the addresses of variables
	started entry
}

// Select writes instructions on virtual registers. An operation goes to the scalar
// unit if that has it and no operand is in a VGPR.
func Select(f *Func) {
	n := f.fn.NumValues()
	s := &selector{Func: f, values: make([]value, n), incoming: make([]value, n), read: make([]bool, n)}
	instrs := 0
	for v := range f.fn.Instrs() {
		instrs++
		for i, arg := range v.Args() {
			if decides := i == 0 && (v.Op() == ir.OpSelect || v.Op() == ir.OpBr); arg.IsLocal() && (!decides || !isComparisonIn(arg, v.Block())) {
				s.read[arg.ID()] = true
			}
		}
		if file := sgpr; v.Op() == ir.OpPhi {
			if f.isDivergent(v) {
				file = vgpr
			}
			s.incoming[v.ID()] = s.newValue(file, sizeOf(v.Type()))
		}
	}
	s.code, s.registers = make([]instr, 0, 2*instrs), slices.Grow(s.registers, 3*instrs/2)
	s.placeLocalVariables()
	s.takeArguments()
	for at, b := range f.blocks {
		s.block = b
		s.keep(instr{label: entryOf(at)})
		for _, v := range b.Instrs() {
			s.values[v.ID()] = s.instruction(v)
		}
	}
	f.noted[trustedUniformity] = f.noted[trustedUniformity] && f.readsFromOutside()
}

// sizeOf returns the dwords of a value. Each member of an aggregate has its own.
func sizeOf(t *ir.Type) (n int) {
	if !t.IsAggregate() {
		return (Layout.Bits(t) + 31) / 32
	}
	for i := range t.Len() {
		n += sizeOf(t.Member(i))
	}
	return n
}

func (s *selector) newValue(file kind, size int) (v value) {
	const longestTuple = 4
	for v = make(value, 0, size); len(v) < size; {
		tuple := s.newRegister(file, min(size-len(v), longestTuple))
		for i := range tuple.count {
			v = append(v, tuple.dword(i))
		}
	}
	return v
}

func (s *selector) copyTo(to, from value) value {
	for i := range to {
		s.move(to[i], from[i])
	}
	return to
}

// of returns an operand's dwords. It may emit code, which changes VCC and SCC.
func (s *selector) of(v *ir.Value) (dwords value) {
	switch t := v.Type(); {
	case v.IsLocal():
		return s.values[v.ID()]
	case v.Op() == ir.OpGlobal:
		return s.addressOf(v)
	case t.IsAggregate():
		for i := range t.Len() {
			dwords = append(dwords, s.of(v.Member(i))...)
		}
		return dwords
	}
	image := make([]byte, 4*sizeOf(v.Type()))
	lower.PutConstant(Layout, image, v)
	for bytes := range slices.Chunk(image, 4) {
		dwords = append(dwords, number(binary.LittleEndian.Uint32(bytes)))
	}
	return dwords
}

func (s *selector) instruction(v *ir.Value) value {
	switch op := v.Op(); op {
	case ir.OpPhi:
		from := s.incoming[v.ID()]
		return s.copyTo(s.newValue(from[0].kind, len(from)), from)
	case ir.OpFreeze, ir.OpBitCast:
		return s.of(v.Arg(0))
	case ir.OpTrunc, ir.OpZExt, ir.OpSExt, ir.OpPtrToInt, ir.OpPtrToAddr, ir.OpIntToPtr:
		return s.resize(s.of(v.Arg(0)), Layout.Bits(v.Arg(0).Type()), Layout.Bits(v.Type()), op == ir.OpSExt)
	case ir.OpICmp, ir.OpFCmp:
		if !s.read[v.ID()] {
			return nil
		}
		return s.choose(s.test(v), value{number(1)}, value{zero})
	case ir.OpSelect:
		return s.choose(s.test(v.Arg(0)), s.of(v.Arg(1)), s.of(v.Arg(2)))
	case ir.OpExtractElement, ir.OpInsertElement, ir.OpShuffleVector:
		return s.lanes(v)
	case ir.OpExtractValue, ir.OpInsertValue:
		return s.members(v)
	case ir.OpAlloca:
		return value{number(s.reserveScratch(Layout.Size(v.ElemType()), v.Align()))}
	case ir.OpGEP:
		return s.integer("add", s.of(v.Arg(0)), s.of(v.Arg(1)))
	case ir.OpAddrSpaceCast:
		return s.castPointer(v)
	case ir.OpLoad, ir.OpStore:
		return s.access(v)
	case ir.OpRet:
		s.giveResults(v)
		return nil
	case ir.OpBr, ir.OpSwitch:
		s.leave(v)
		return nil
	}
	return s.arithmetic(v)
}

func (s *selector) resize(x value, from, to int, signed bool) value {
	x = slices.Clone(x[:min(len(x), (to+31)/32)])
	top, spare := &x[len(x)-1], number(uint32(-from&31))
	switch {
	case to == 1 && from > 1:
		*top = s.dwordOp("and", *top, number(1))
	case to <= from:
	case signed:
		*top = s.dwordOp("ashr", s.dwordOp("shl", *top, spare), spare)
	case from > 1:
		*top = s.dwordOp("and", *top, number(^uint32(0)>>spare.bits))
	}
	for fill := zero; 32*len(x) < to; x = append(x, fill) {
		if signed && fill == zero {
			fill = s.dwordOp("ashr", x[len(x)-1], number(31))
		}
	}
	return x
}

// laneBits returns the width of a vector's lanes, which lie side by side as in memory.
func laneBits(t *ir.Type) int {
	bits := Layout.Bits(t.Elem())
	if !slices.Contains([]int{8, 16, 32, 64}, bits) {
		lower.Refuse("an argument or result of type ", t.String())
	}
	return bits
}

// lanes takes what package lower leaves: constant indices, and pairs from [Pair].
func (s *selector) lanes(v *ir.Value) value {
	vector, index := s.of(v.Arg(0)), v.Arg(len(v.Args())-1)
	if index.Type().IsVector() {
		index = index.Member(0)
	}
	bits := laneBits(v.Arg(0).Type())
	at, shift := int(index.Uint())*bits/32, number(uint32(int(index.Uint())*bits%32))
	switch {
	case v.Op() == ir.OpShuffleVector && shift == zero:
		return vector[at : at+1]
	case v.Op() == ir.OpShuffleVector:
		if v.Arg(0).Op() == ir.OpCall && s.faults.Has(fault.ExtractSubvectorD16) {
			panic("Cannot select: " + v.Type().Mangled() + " = extract_subvector")
		}
		return value{s.vop3("v_alignbit_b32", 1, vector[at+1], vector[at], shift)}
	case v.Op() == ir.OpExtractElement && bits >= 32:
		return vector[at : at+bits/32]
	case v.Op() == ir.OpExtractElement:
		return value{s.dwordOp("lshr", vector[at], shift)}
	}
	lane := s.of(v.Arg(1))
	if bits < 32 {
		kept := s.dwordOp("and", vector[at], number(^((1<<bits - 1) << shift.bits)))
		lane = value{s.dwordOp("or", kept, s.dwordOp("shl", s.resize(lane, bits, 32, false)[0], shift))}
	}
	return slices.Replace(slices.Clone(vector), at, at+len(lane), lane...)
}

func (s *selector) members(v *ir.Value) value {
	whole, t, at := s.of(v.Arg(0)), v.Arg(0).Type(), 0
	for _, member := range v.Indices() {
		for i := range member {
			at += sizeOf(t.Member(i))
		}
		t = t.Member(member)
	}
	if v.Op() == ir.OpExtractValue {
		return whole[at : at+sizeOf(t)]
	}
	return slices.Replace(slices.Clone(whole), at, at+sizeOf(t), s.of(v.Arg(1))...)
}

// leave gives the successors' phis their values, and branches. In a region only
// VCC will do for a condition, as [Structure] makes masks of it.
func (s *selector) leave(exit *ir.Value) {
	targets := exit.Blocks()
	for i, succ := range targets {
		if !slices.Contains(targets[:i], succ) {
			for _, phi := range succ.Phis() {
				to, from := s.incoming[phi.ID()], s.of(phi.Incoming(s.block.Block))
				s.noteIf(!s.isDivergent(phi) && (s.block.masked || anyInVGPR(from)), trustedUniformity)
				s.copyTo(to, from)
			}
		}
	}
	branch := func(c condition, to *ir.Block) {
		s.noteIf(!s.block.masked && anyInVGPR(c.x, c.y), trustedUniformity)
		name := branchIfVCC
		if s.setFlag(c, !s.block.masked) {
			name = branchIfSCC
		}
		s.emit(name).label = entryOf(s.position[to.ID()])
	}
	otherwise := targets[0]
	if exit.Op() == ir.OpSwitch {
		for i, to := range targets[1:] {
			branch(condition{ir.EQ, exit.Arg(0).Type(), s.of(exit.Arg(0)), s.of(exit.Arg(i + 1))}, to)
		}
	} else if len(targets) > 1 {
		branch(s.test(exit.Arg(0)), targets[0])
		otherwise = targets[1]
	}
	s.emit(jump).label = entryOf(s.position[otherwise.ID()])
}
