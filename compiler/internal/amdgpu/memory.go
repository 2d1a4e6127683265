package amdgpu

import (
	"math"
	"slices"
	"strconv"

	"github.com/irsift/irsift/compiler/internal/lower"
	"github.com/irsift/irsift/compiler/ir"
)

// Limits of the hardware, in bytes.
const (
	mostScratch      = 1<<17 - 1<<4 // for each lane
	mostLDS          = 1 << 16
	mostBufferOffset = 1<<12 - 1
)

// accessNames gives the ends of the mnemonics, by the bytes accessed.
var accessNames = map[uint64]struct{ load, store, read, write string }{
	1: {"_load_ubyte", "_store_byte", "ds_read_u8", "ds_write_b8"},
	2: {"_load_ushort", "_store_short", "ds_read_u16", "ds_write_b16"},
	4: {"_load_dword", "_store_dword", "ds_read_b32", "ds_write_b32"},
	8: {"_load_dwordx2", "_store_dwordx2", "ds_read_b64", "ds_write_b64"},
}

func offsetModifier(offset uint32) string {
	if offset == 0 {
		return ""
	}
	return " offset:" + strconv.Itoa(int(offset))
}

// address returns a pointer as a base and a constant of at most limit.
func (s *selector) address(pointer *ir.Value, limit uint64) (value, uint32) {
	if pointer.Op() == ir.OpGEP && pointer.Arg(1).IsUint() && pointer.Arg(1).Uint() <= limit {
		return s.fullAddress(pointer.Arg(0)), uint32(pointer.Arg(1).Uint())
	}
	return s.fullAddress(pointer), 0
}

func (s *selector) fullAddress(pointer *ir.Value) value {
	if pointer.Type().AddrSpace() != constant32Space {
		return s.of(pointer)
	}
	attr, _ := s.fn.CallAttrs().Func.Pair("amdgpu-32bit-address-high-bits")
	high, _ := strconv.ParseUint(attr.Value, 0, 32)
	return value{s.of(pointer)[0], number(uint32(high))}
}

// access selects a load or store that is naturally aligned.
func (s *selector) access(v *ir.Value) value {
	stores, pointer, t := v.Op() == ir.OpStore, v.Arg(len(v.Args())-1), v.Type()
	if stores {
		t = v.Arg(0).Type()
	}
	size, space := Layout.StoreSize(t), pointer.Type().AddrSpace()
	if constant := space == constantSpace || space == constant32Space; constant && !stores && size >= 4 && !anyInVGPR(s.of(pointer)) {
		const mostScalarOffset = 1<<20 - 1
		base, offset := s.address(pointer, mostScalarOffset)
		if offset%4 != 0 { // the low bits of both parts are ignored
			base, offset = s.fullAddress(pointer), 0
		}
		return s.scalarLoad(s.tuple(sgpr, base...), offset, sizeOf(t))
	}
	data, names := s.newRegister(vgpr, sizeOf(t)), accessNames[size]
	if stores {
		data, names.load, names.read = s.tuple(vgpr, s.of(v.Arg(0))...), names.store, names.write
	}
	// emit puts the data first in a load, and after the address in a store.
	emit := func(name string, q queue, limit uint64, after ...operand) {
		base, offset := s.address(pointer, limit)
		operands := append(make([]operand, 0, 2+len(after)), data, s.tuple(vgpr, base...))
		if stores {
			slices.Reverse(operands)
		}
		s.keep(instr{name: name, operands: append(operands, after...), defines: !stores, queue: q, modifiers: offsetModifier(offset)})
	}
	switch global := space == globalSpace || space == constantSpace || space == constant32Space; {
	case space == privateSpace:
		name := accessNames[min(size, 4)].load
		if stores {
			name = accessNames[min(size, 4)].store
		}
		for i, dword := range data.dwords() {
			s.scratchAccess("buffer"+name, !stores, dword, s.scratchAddress(s.of(pointer)[0], uint32(4*i)), uint32(4*i))
		}
	case space == localSpace:
		s.needs.usesLDS = true
		emit(names.read, localMemory, math.MaxUint16)
	case global && s.generation >= 9:
		emit("global"+names.load, vectorMemory, mostBufferOffset, off)
	case global || space == flatSpace:
		emit("flat"+names.load, flatMemory, 0)
	default:
		lower.Refuse("address space ", strconv.Itoa(space))
	}
	return data.dwords()
}

func (s *selector) scalarLoad(base operand, offset uint32, size int) value {
	name := "s_load_dword"
	if size > 1 {
		name += "x" + strconv.Itoa(size)
	}
	result := s.newRegister(sgpr, size)
	s.assign(name, result, base, number(offset)).queue = scalarMemory
	return result.dwords()
}

func (s *selector) scratchAddress(address operand, offset uint32) operand {
	if address.kind == immediate && uint64(address.bits)+uint64(offset) <= mostBufferOffset {
		return address
	}
	return s.toVGPR(address)
}

// scratchAccess reaches a lane's private memory, at a VGPR or a small number plus an offset.
func (f *Func) scratchAccess(name string, loads bool, data, address operand, offset uint32) {
	in := instr{name: name, defines: loads, queue: vectorMemory, modifiers: " offen" + offsetModifier(offset)}
	if address.kind == immediate {
		address, in.modifiers = off, offsetModifier(address.bits+offset)
	}
	in.operands = []operand{data, address, {kind: scratchDescriptor}, {kind: waveOffset}}
	f.keep(in)
	f.needs.scratch = max(f.needs.scratch, firstFrameAddress)
}

// firstFrameAddress keeps objects from comparing equal to null.
const firstFrameAddress = 4

func alignUp(n, align uint64) uint64 { return (n + align - 1) &^ (align - 1) }

func (f *Func) reserveScratch(size, align uint64) uint32 {
	address := alignUp(max(f.needs.scratch, firstFrameAddress), align)
	if f.needs.scratch = alignUp(address+size, 4); size > mostScratch || f.needs.scratch > mostScratch {
		lower.Refuse("a frame of more than ", strconv.Itoa(mostScratch), " bytes")
	}
	return uint32(address)
}

// placeLocalVariables lays out the LDS. Variables of no size come last: the
// runtime adds their room.
func (s *selector) placeLocalVariables() {
	var variables []*ir.Global
	s.lds = map[string]uint32{}
	for v := range s.fn.Instrs() {
		for _, arg := range v.Args() {
			if _, seen := s.lds[arg.Name()]; arg.Op() == ir.OpGlobal && arg.Type().AddrSpace() == localSpace && !seen {
				s.lds[arg.Name()], variables = 0, append(variables, s.variable(arg))
			}
		}
	}
	slices.SortStableFunc(variables, func(a, b *ir.Global) int {
		return int(min(Layout.Size(b.ValueType()), 1)) - int(min(Layout.Size(a.ValueType()), 1))
	})
	for _, g := range variables {
		address, size := alignUp(s.needs.lds, alignmentOf(g)), Layout.Size(g.ValueType())
		if s.lds[g.Name()], s.needs.lds = uint32(address), address+size; size > mostLDS || s.needs.lds > mostLDS {
			lower.Refuse("more than ", strconv.Itoa(mostLDS), " bytes of LDS")
		}
		if g.Init() != nil && !g.Init().IsUndefOrPoison() {
			lower.Refuse("an initialiser in address space 3")
		}
	}
}

func (s *selector) variable(ref *ir.Value) *ir.Global {
	g := s.module.Global(ref.Name())
	if g == nil || g.Kind() > ir.GlobalConstant || !g.ValueType().IsSized() || g.Keywords().Has("thread_local") {
		lower.Refuse("the address of @", string(ir.AppendName(nil, ref.Name())), ", which is no plain variable")
	}
	return g
}

// addressOf goes by the program counter. The relocations count on three
// instructions in a row, so it uses VCC, which is never spilled.
func (s *selector) addressOf(ref *ir.Value) value {
	switch space := ref.Type().AddrSpace(); space {
	case localSpace:
		return value{number(s.lds[ref.Name()])}
	case flatSpace, globalSpace, constantSpace:
	default:
		lower.Refuse("a variable in address space ", strconv.Itoa(space))
	}
	if g := s.variable(ref); !slices.Contains(s.needs.globals, g) {
		s.needs.globals = append(s.needs.globals, g)
	}
	low, high := named("vcc_lo"), named("vcc_hi")
	s.assign("s_getpc_b64", vcc)
	s.assign("s_add_u32", low, low, named(symbol(ref.Name())+"@rel32@lo+4"))
	s.assign("s_addc_u32", high, high, named(symbol(ref.Name())+"@rel32@hi+12"))
	return s.compute("s_mov_b64", sgpr, 2, vcc).dwords()
}

// castPointer knows that a flat pointer into the LDS or scratch has their aperture
// as its high half, and that null is -1 in those.
func (s *selector) castPointer(v *ir.Value) value {
	from, to, x := v.Arg(0).Type().AddrSpace(), v.Type().AddrSpace(), s.fullAddress(v.Arg(0))
	segmented := func(space int) bool { return space == localSpace || space == privateSpace }
	segmentNull := value{number(math.MaxUint32)}
	switch {
	case segmented(from) && to == flatSpace && s.isKernel():
		s.needs.flatScratch = s.needs.flatScratch || from == privateSpace
		return s.choose(condition{ir.NE, ir.I32, x, segmentNull}, value{x[0], s.aperture(from)}, value{zero, zero})
	case from == flatSpace && segmented(to):
		return s.choose(condition{ir.NE, ir.I64, x, value{zero, zero}}, x[:1], segmentNull)
	case segmented(from) || segmented(to) || len(x) < sizeOf(v.Type()):
		lower.Refuse(lower.Describe(v), " in an ", s.fn.CallAttrs().Conv)
	}
	return x[:sizeOf(v.Type())]
}
