package amdgpu

import (
	"github.com/irsift/irsift/compiler/internal/lower"
	"github.com/irsift/irsift/compiler/ir"
)

type gpuIntrinsic struct {
	divergent bool
	arguments int
	selector  func(s *selector, call *ir.Value) value
}

var gpuIntrinsics = map[string]gpuIntrinsic{
	"amdgcn.workitem.id.x": {true, 0, itemID(0)}, "amdgcn.workitem.id.y": {true, 0, itemID(1)}, "amdgcn.workitem.id.z": {true, 0, itemID(2)},
	"amdgcn.workgroup.id.x": {false, 0, groupID(0)}, "amdgcn.workgroup.id.y": {false, 0, groupID(1)}, "amdgcn.workgroup.id.z": {false, 0, groupID(2)},
	"amdgcn.mbcnt.lo": {true, 2, countLanes("v_mbcnt_lo_u32_b32")}, "amdgcn.mbcnt.hi": {true, 2, countLanes("v_mbcnt_hi_u32_b32")},
	"amdgcn.struct.buffer.load.format": {true, 5, formatLoad}, "amdgcn.raw.buffer.load.format": {true, 4, formatLoad},
}

func (i gpuIntrinsic) selectFor(s *selector, call *ir.Value) value {
	if len(call.CallArgs()) != i.arguments || i.arguments == 0 && !s.isKernel() || i.arguments <= 2 && call.Type() != ir.I32 {
		lower.Refuse(lower.Describe(call), " in this form")
	}
	return i.selector(s, call)
}

func itemID(dimension int) func(*selector, *ir.Value) value {
	return func(s *selector, _ *ir.Value) value { return value{s.started.item[dimension]} }
}

func groupID(dimension int) func(*selector, *ir.Value) value {
	return func(s *selector, _ *ir.Value) value { return value{s.started.group[dimension]} }
}

func countLanes(name string) func(*selector, *ir.Value) value {
	return func(s *selector, call *ir.Value) value {
		return value{s.vop3(name, 1, s.of(call.Arg(1))[0], s.of(call.Arg(2))[0])}
	}
}

// formatLoad takes a descriptor, an index if it is structured, two offsets and a cache policy.
func formatLoad(s *selector, call *ir.Value) value {
	args, t := call.CallArgs(), call.Type()
	descriptor, scalarOffset, components, bits := args[0], args[len(args)-2], max(t.Len(), 1), t.Scalar().Bits()
	switch {
	case components > 4 || bits != 16 && bits != 32 || sizeOf(descriptor.Type()) != 4 || !args[len(args)-1].IsZero():
		lower.Refuse(lower.Describe(call), " in this form")
	case s.isDivergent(descriptor) || s.isDivergent(scalarOffset):
		lower.Refuse("a buffer's descriptor or scalar offset that is divergent")
	}
	name, size := "buffer_load_format_", components
	if bits == 16 {
		if name += "d16_"; s.PackedD16 {
			size = sizeOf(t)
		}
	}
	address, modifiers := s.of(args[1]), " offen"
	if len(args) == 5 {
		if modifiers = " idxen"; !args[2].IsZero() {
			address, modifiers = value{address[0], s.of(args[2])[0]}, " idxen offen"
		}
	}
	result := s.newRegister(vgpr, size)
	operands := []operand{result, s.tuple(vgpr, address...), s.tuple(sgpr, s.of(descriptor)...), s.of(scalarOffset)[0]}
	if operands[3].kind != immediate || operands[3].isLiteral() {
		operands[3] = s.tuple(sgpr, operands[3])
	}
	s.keep(instr{name: name + "xyzw"[:components], operands: operands, defines: true, queue: vectorMemory, modifiers: modifiers})
	if size == sizeOf(t) {
		return result.dwords()
	}
	packed := make(value, sizeOf(t))
	for i, component := range result.dwords() {
		if i%2 == 0 {
			packed[i/2] = s.resize(value{component}, 16, 32, false)[0]
		} else {
			packed[i/2] = s.dwordOp("or", packed[i/2], s.dwordOp("shl", component, number(16)))
		}
	}
	return packed
}
