package amdgpu

import (
	"strings"

	"github.com/irsift/irsift/compiler/internal/lower"
	"github.com/irsift/irsift/compiler/ir"
)

// A kernel's first SGPRs, in the order of the directives that [Print] writes.
const (
	kernelDescriptorAt  = 0
	kernelArgsAt        = 4
	kernelFlatScratchAt = 6
	kernelGroupAt       = 8
	kernelWaveOffsetAt  = 11
)

// entry holds what a kernel was started with.
type entry struct {
	arguments   operand // their address
	implicitAt  uint64  // where the runtime's own follow them
	item, group [3]operand
}

// input copies what the convention has put in some registers, which are then free.
func (s *selector) input(file kind, first, size int) value {
	pinned := make(value, size)
	for i := range pinned {
		pinned[i] = s.pinnedRegister(file, first+i)
	}
	return s.copyTo(s.newValue(file, size), pinned)
}

func (s *selector) takeArguments() {
	attrs := s.fn.CallAttrs()
	if mode, stated := attrs.Func.Pair("denormal-fp-math"); stated && strings.ReplaceAll(mode.Value, "ieee,", "") != "ieee" {
		lower.Refuse(`"denormal-fp-math"="`, mode.Value, `"`)
	}
	if s.fn.ValueType().IsVariadic() {
		lower.Refuse("variable arguments")
	}
	if s.isKernel() {
		s.startKernel()
	}
	for i, param := range s.fn.Params() {
		t := param.Type()
		if !t.IsSized() || t.Kind() == ir.KindTarget || attrs.Param(i).Has("byref", "byval") {
			lower.Refuse("an argument of type ", t.String(), ", passed in this way")
		}
		if s.isKernel() {
			at := alignUp(s.started.implicitAt, Layout.Align(t))
			if s.started.implicitAt = at + Layout.Size(t); s.read[param.ID()] {
				s.values[param.ID()] = s.loadArgument(t, at)
			}
			continue
		}
		file, size := vgpr, sizeOf(t)
		if attrs.Param(i).Has("inreg") {
			file = sgpr
		}
		if eachMember(t, checkInRegisters); s.read[param.ID()] {
			if s.values[param.ID()] = s.input(file, s.inputs[file], size); t == ir.I1 {
				s.values[param.ID()] = s.resize(s.values[param.ID()], 32, 1, false)
			}
		}
		s.inputs[file] += size
	}
	s.needs.kernelArgs = alignUp(s.started.implicitAt, 4)
	s.started.implicitAt = alignUp(s.started.implicitAt, 8)
}

// eachMember visits the scalars and vectors of a type.
func eachMember(t *ir.Type, visit func(*ir.Type)) {
	if !t.IsAggregate() {
		visit(t)
		return
	}
	for i := range t.Len() {
		eachMember(t.Member(i), visit)
	}
}

// checkInRegisters refuses vectors of bytes, which the conventions spread over a register each.
func checkInRegisters(t *ir.Type) {
	if t.IsVector() && laneBits(t) == 8 {
		lower.Refuse("a shader's argument or result of type ", t.String())
	}
}

func (s *selector) startKernel() {
	s.started.arguments = s.tuple(sgpr, s.input(sgpr, kernelArgsAt, 2)...)
	called := map[string]bool{}
	for v := range s.fn.Instrs() {
		called[v.Intrinsic()] = true
	}
	for i, axis := range []string{"x", "y", "z"} {
		if called["amdgcn.workitem.id."+axis] {
			s.started.item[i], s.needs.itemIDs = s.input(vgpr, i, 1)[0], i
		}
		if called["amdgcn.workgroup.id."+axis] {
			s.started.group[i] = s.input(sgpr, kernelGroupAt+i, 1)[0]
		}
	}
	s.inputs = [numFiles]int{sgpr: kernelWaveOffsetAt + 1, vgpr: s.needs.itemIDs + 1}
}

func (s *selector) loadArgument(t *ir.Type, at uint64) (v value) {
	switch size := sizeOf(t); {
	case t.IsAggregate():
		for i := range t.Len() {
			v = append(v, s.loadArgument(t.Member(i), at+Layout.Offset(t, i))...)
		}
	case at%4 != 0 && at%4+Layout.StoreSize(t) > 4:
		lower.Refuse("a kernel's argument with a misaligned member")
	default:
		for chunk := 4; len(v) < size; chunk /= 2 {
			for size-len(v) >= chunk {
				v = append(v, s.scalarLoad(s.started.arguments, uint32(at&^3)+4*uint32(len(v)), chunk)...)
			}
		}
		if v[0] = s.dwordOp("lshr", v[0], number(8*uint32(at%4))); t == ir.I1 {
			return s.resize(v, 8, 1, false)
		}
	}
	return v
}

// aperture returns the high half of flat addresses into the LDS or scratch. GFX8
// has no register for it, and finds it among the runtime's arguments.
func (s *selector) aperture(space int) operand {
	const implicitSize = 256
	name, at := "src_shared_base", uint64(196)
	if space == privateSpace {
		name, at = "src_private_base", 192
	}
	if s.generation >= 9 {
		return s.compute("s_mov_b64", sgpr, 2, named(name)).dword(1)
	}
	s.needs.kernelArgs = s.started.implicitAt + implicitSize
	return s.loadArgument(ir.I32, s.started.implicitAt+at)[0]
}

// giveResults puts a shader's floats in VGPRs, and its other results in SGPRs.
func (s *selector) giveResults(ret *ir.Value) {
	if len(ret.Args()) == 0 {
		s.emit("s_endpgm")
		return
	}
	var results []operand
	var next [numFiles]int
	dwords := s.of(ret.Arg(0))
	eachMember(ret.Arg(0).Type(), func(t *ir.Type) {
		file := sgpr
		if checkInRegisters(t); t.Scalar().IsFloat() {
			file = vgpr
		}
		for range sizeOf(t) {
			results = append(results, s.pinnedRegister(file, next[file]))
			next[file]++
		}
	})
	s.emit(toEpilog, s.copyTo(results, dwords)...)
}

// keepsDenormals is the value of a denormal mode for both sources and results.
const keepsDenormals = 3

func (f *Func) flushesFloats() bool {
	mode, _ := f.fn.CallAttrs().Func.Pair("denormal-fp-math-f32")
	return strings.HasPrefix(mode.Value, "preserve-sign") && !strings.HasSuffix(mode.Value, "ieee")
}
