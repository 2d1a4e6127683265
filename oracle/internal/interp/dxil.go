package interp

import (
	"fmt"
	"math"
	"slices"

	"github.com/irsift/irsift/compiler/ir"
)

// This file runs DXIL's dx.op calls, whose first operand is the opcode.

// dxilArithmetic names each opcode's rule: a shader's own, or else an intrinsic of LLVM.
var dxilArithmetic = map[uint64]string{
	6: "fabs", 7: "saturate", 8: "isnan", 9: "isinf", 10: "isfinite", 11: "isnormal", 22: "frac", 24: "sqrt",
	26: "roundeven", 27: "floor", 28: "ceil", 29: "trunc",
	30: "bitreverse", 31: "ctpop", 32: "firstbitlow", 33: "firstbituhigh", 34: "firstbitshigh",
	35: "maxnum", 36: "minnum", 37: "smax", 38: "smin", 39: "umax", 40: "umin",
	46: "fmuladd", 47: "fma", 48: "imad", 49: "umad", 51: "ibfe", 52: "ubfe",
}

var dxilOperations = map[uint64]shaderOperation{
	57: {4, (*translator).createHandle}, 216: {2, (*translator).annotateHandle}, 217: {3, (*translator).createHandleFromBinding},
	59: {2, (*translator).rowLoad}, 68: {3, (*translator).componentLoad}, 139: {5, (*translator).componentLoad},
	69: {8, (*translator).componentStore}, 140: {9, (*translator).componentStore},
	71: {1, (*translator).isMapped}, 80: {1, (*translator).barrier},
	93: {1, (*translator).threadNumber}, 94: {1, (*translator).groupNumber},
	95: {1, (*translator).threadNumber}, 96: {0, (*translator).threadNumber},
}

func (t *translator) dxilOperation(in instr, at []slot) {
	v := in.v
	if len(at) == 0 {
		unsupported("a call of @" + v.Callee())
	}
	opcode, args, at := constantOperand(v.CallArgs()[0]), v.CallArgs()[1:], at[1:]
	in = t.start(v, slot{in.dst, in.n}, args, at)
	if op, ok := dxilOperations[opcode]; ok && len(at) == op.operands {
		op.translate(t, in, at)
		return
	}
	if t.shaderWave(in, dxilWaveName(opcode, args), at) {
		return
	}
	name := dxilArithmetic[opcode]
	if name == "fmuladd" && v.Attachments().Get("dx.precise").Kind() != ir.MetaNull {
		name = "unfused"
	}
	if t.shaderArithmetic(in, name, args) {
		return
	}
	if isLanewise(v, args) {
		if lane := laneIntrinsic(name, args[0].Type(), v.Type()); lane != nil {
			t.emitLanes(in, lane)
			return
		}
	}
	unsupported(fmt.Sprintf("the DXIL opcode %d, as @%s", opcode, v.Callee()))
}

// The kinds of resources that can run.
const (
	typedBuffer      = 10
	rawBuffer        = 11
	structuredBuffer = 12
	constantBuffer   = 13
)

func strideOf(kind, stride uint64) uint64 {
	switch {
	case kind == rawBuffer || kind == constantBuffer:
		return 0
	case kind != structuredBuffer && kind != typedBuffer:
		unsupported(fmt.Sprintf("a resource of kind %d", kind))
	case stride == 0:
		unsupported("a buffer whose elements have no size")
	}
	return stride
}

func (p *Program) metaFields(list ir.Metas, i int) ir.Metas {
	if i < len(list) {
		if node := p.module.Node(list[i]); node != nil {
			return node.Fields()
		}
	}
	return nil
}

func (p *Program) namedNodes(name string) ir.Metas {
	for _, named := range p.module.Header().Named {
		if named.Name == name {
			return named.Nodes
		}
	}
	return nil
}

// declaredRange finds a range in !dx.resources, which has a list for each class.
func (p *Program) declaredRange(class, id uint64) registers {
	const idAt, symbolAt, spaceAt, firstAt, countAt, kindAt, strideTag = 0, 1, 3, 4, 5, 6, 1
	if class > cbv {
		unsupported("a sampler")
	}
	records := p.metaFields(p.metaFields(p.namedNodes("dx.resources"), 0), int(class))
	for i := range records {
		record := p.metaFields(records, i)
		number := func(at int) uint64 { return constantOperand(record[at].Const()) }
		if len(record) <= kindAt || number(idAt) != id {
			continue
		}
		r := registers{class: class, space: number(spaceAt), first: number(firstAt), count: number(countAt)}
		if class == cbv {
			return r
		}
		var stride uint64
		if symbol := record[symbolAt].Const(); number(kindAt) == typedBuffer && symbol != nil && symbol.Type().Elem() != nil {
			for _, component := range p.numbersIn(symbol.Type().Elem()) {
				stride += p.layout.StoreSize(component)
			}
		}
		for pair := range slices.Chunk(p.metaFields(record, len(record)-1), 2) {
			if len(pair) == 2 && constantOperand(pair[0].Const()) == strideTag {
				stride = constantOperand(pair[1].Const())
			}
		}
		r.stride, r.typed = strideOf(number(kindAt), stride), number(kindAt) == typedBuffer
		return r
	}
	unsupported("a handle for a range that !dx.resources lacks")
	return registers{}
}

// statedRange reads a constant with the first and last registers, the space and the class.
func statedRange(binding *ir.Value) registers {
	if binding.Type().Len() != 4 {
		unsupported("a binding of type " + binding.Type().String())
	}
	number := func(i int) uint64 { return constantOperand(binding.Member(i)) }
	return registers{first: number(0), count: (number(1)-number(0))&math.MaxUint32 + 1, space: number(2), class: number(3)}
}

// emitHandle knows that DXIL's index is a register, not a place in the range.
func (t *translator) emitHandle(in instr, r registers, index slot) {
	t.emit(in, func(m *machine, in *instr, regs []cell) {
		regs[in.dst] = m.open(r, m.certain(&regs[index.first], 32, "the register").low)
	})
}

func (t *translator) createHandle(in instr, at []slot) {
	args := in.v.CallArgs()
	t.emitHandle(in, t.declaredRange(constantOperand(args[1]), constantOperand(args[2])), at[2])
}

func (t *translator) createHandleFromBinding(in instr, at []slot) {
	t.emitHandle(in, statedRange(in.v.CallArgs()[1]), at[1])
}

// componentBytes gives the size of the types of a typed buffer's components that need no conversion.
var componentBytes = map[uint64]uint64{2: 2, 3: 2, 4: 4, 5: 4, 8: 2, 9: 4}

// annotateHandle takes a constant with the kind in its low byte, and then the stride. In its
// place a typed buffer has a byte for the type of its components, and one for their number.
func (t *translator) annotateHandle(in instr, _ []slot) {
	properties := in.v.CallArgs()[2]
	if properties.Type().Len() != 2 {
		unsupported("resource properties of type " + properties.Type().String())
	}
	kind, stride := constantOperand(properties.Member(0))&math.MaxUint8, constantOperand(properties.Member(1))
	if kind == typedBuffer {
		stride = componentBytes[stride&math.MaxUint8] * (stride >> 8 & math.MaxUint8)
	}
	stride = strideOf(kind, stride)
	t.emit(in, func(m *machine, in *instr, regs []cell) {
		regs[in.dst] = resource{m.resource(&regs[in.a]).buffer, stride, kind == typedBuffer}.handle()
	})
}

const components = 4

// usedMembers returns a bit for each member of a struct that the function may use.
func (t *translator) usedMembers(v *ir.Value) uint64 {
	if t.extracted == nil {
		t.extracted = make([]uint8, t.fn.source.NumValues())
		for user := range t.fn.source.Instrs() {
			used := uint8(math.MaxUint8)
			if user.Op() == ir.OpExtractValue {
				used = 1 << user.Indices()[0]
			}
			for _, arg := range user.Args() {
				if arg.IsLocal() {
					t.extracted[arg.ID()] |= used
				}
			}
		}
	}
	return uint64(t.extracted[v.ID()])
}

// componentLoad reads only what is used. BufferLoad has no mask, and would
// otherwise race with the threads that own the next three elements.
func (t *translator) componentLoad(in instr, at []slot) {
	result, mask := in.v.Type(), t.usedMembers(in.v)
	if result.Kind() != ir.KindStruct || result.Len() != components+1 || in.n != components+1 {
		unsupported("a buffer load of " + result.String())
	}
	if len(at) > 3 {
		mask &= constantOperand(in.v.CallArgs()[4])
	}
	typ := result.Member(0)
	t.emit(in, func(m *machine, in *instr, regs []cell) {
		values := regs[in.dst : in.dst+components]
		fill(values, unknown(typ.Bits(), undef))
		m.transferComponents(in, regs, typ, mask, values, reads)
		regs[in.dst+components] = truth(true)
	})
}

func (t *translator) componentStore(in instr, at []slot) {
	args := in.v.CallArgs()
	typ, mask := args[4].Type(), constantOperand(args[4+components])
	if at[3].n != 1 {
		unsupported("a buffer store of " + typ.String())
	}
	t.emit(in, func(m *machine, in *instr, regs []cell) {
		var values [components]cell
		for i := range values {
			values[i] = regs[at[3+i].first]
		}
		m.transferComponents(in, regs, typ, mask, values[:], writes)
	})
}

func (m *machine) transferComponents(in *instr, regs []cell, t *ir.Type, mask uint64, values []cell, how access) {
	if mask&lowBits(components) == 0 {
		return
	}
	r := m.resource(&regs[in.a])
	offset := m.locateIn(r, &regs[in.b], &regs[in.c])
	for i := range uint64(components) {
		if mask>>i&1 != 0 && (!r.typed || i*m.layout.StoreSize(t) < r.stride) {
			m.transfer(in, r, offset+i*m.layout.StoreSize(t), t, values[i:i+1], how)
		}
	}
}

// isMapped tests the status of a load.
func (t *translator) isMapped(in instr, _ []slot) {
	t.emit(in, func(m *machine, in *instr, regs []cell) {
		regs[in.dst] = truth(!m.certain(&regs[in.a], 32, "the status").isZero())
	})
}
