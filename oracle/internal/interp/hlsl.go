package interp

import (
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/irsift/irsift/compiler/ir"
)

// This file runs the llvm.dx intrinsics that clang's HLSL front end writes.

// shaderOperation is an operation of a shader that is not arithmetic on lanes.
type shaderOperation struct {
	operands  int // at least
	translate intrinsicFunc
}

const handleFromBinding = "resource.handlefrombinding"

var shaderIntrinsics = map[string]shaderOperation{
	"thread.id": {1, (*translator).threadNumber}, "thread.id.in.group": {1, (*translator).threadNumber},
	"flattened.thread.id.in.group": {0, (*translator).threadNumber}, "group.id": {1, (*translator).groupNumber},

	handleFromBinding:          {4, (*translator).handleFromBinding},
	"resource.nonuniformindex": {1, (*translator).identity},
	"resource.getpointer":      {2, (*translator).resourcePointer},
	"resource.load.rawbuffer":  {3, (*translator).resourceLoad},
	"resource.store.rawbuffer": {4, (*translator).resourceStore},

	"resource.load.typedbuffer": {2, (*translator).resourceLoad}, "resource.store.typedbuffer": {3, (*translator).resourceStore},

	"group.memory.barrier": {0, (*translator).barrier}, "device.memory.barrier": {0, (*translator).barrier},
	"all.memory.barrier": {0, (*translator).barrier},
}

// olderNames are those of LLVM 19 and 20.
var olderNames = strings.NewReplacer("handle.fromBinding", handleFromBinding, "barrier.with.group.sync", "barrier")

// shaderIntrinsicName returns the name between "llvm.dx." and the types, or "".
func shaderIntrinsicName(v *ir.Value) string {
	name, ok := strings.CutPrefix(v.Intrinsic(), "dx.")
	if !ok {
		return ""
	}
	name, _, _ = strings.Cut(name, ".tdx.")
	return olderNames.Replace(name)
}

func (t *translator) shaderIntrinsic(in instr, at []slot) {
	name := shaderIntrinsicName(in.v)
	if op, ok := shaderIntrinsics[name]; ok && len(at) >= op.operands {
		op.translate(t, in, at)
	} else if !t.shaderWave(in, name, at) && !t.shaderArithmetic(in, name, in.v.CallArgs()) {
		unsupported("llvm.dx." + name)
	}
}

// registersOf returns the class and stride of a handle's type, which is
// target("dx.RawBuffer", element, writable, ordered), the like for a typed buffer, or target("dx.CBuffer", layout).
func (p *Program) registersOf(t *ir.Type) (r registers) {
	if !isHandle(t) || len(t.Fields()) != 1 || !t.Fields()[0].IsSized() {
		unsupported("the type " + t.String())
	}
	element := t.Fields()[0]
	if t.Name() == "dx.CBuffer" {
		return registers{class: cbv}
	}
	if strings.HasPrefix(t.String(), `target("`+t.Name()+`", `+element.String()+", 1") {
		r.class = uav
	}
	if r.typed = t.Name() == "dx.TypedBuffer"; r.typed && element.Bits() > 0 {
		r.stride = p.layout.StoreSize(element)
	} else if element != ir.I8 {
		if r.stride = p.layout.Size(element); r.stride == 0 {
			unsupported("the type " + t.String())
		}
	}
	return r
}

// handleFromBinding takes a space, a range's first register and size, and an index into it.
func (t *translator) handleFromBinding(in instr, at []slot) {
	kind := t.registersOf(in.v.Type())
	t.emit(in, func(m *machine, in *instr, regs []cell) {
		number := func(i int) uint64 { return m.certain(&regs[at[i].first], 32, "the binding").low }
		r := kind
		r.space, r.first, r.count = number(0), number(1), number(2)
		regs[in.dst] = m.open(r, r.first+number(3))
	})
}

func (t *translator) resourcePointer(in instr, _ []slot) {
	t.emit(in, func(m *machine, in *instr, regs []cell) {
		r := m.resource(&regs[in.a])
		if regs[in.dst] = poisonCell; !regs[in.b].isPoison() {
			regs[in.dst] = m.pointerInto(r, m.locateIn(r, &regs[in.b], &cell{}))
		}
	})
}

// accessed returns the resource and offset that a load's or store's first operands name.
func (m *machine) accessed(in *instr, regs []cell, t *ir.Type) (resource, uint64) {
	r := m.resource(&regs[in.a])
	if offset := &regs[in.c]; r.stride == 0 && offset.state == 0 && *offset != (cell{}) {
		unsupported("a raw buffer's second coordinate")
	} else if r.stride != 0 && !r.typed && m.mode == Every && m.coordinate(offset)+m.layout.StoreSize(t) > r.stride {
		undefined("an access crosses the end of a structured buffer's element")
	}
	return r, m.locateIn(r, &regs[in.b], &regs[in.c])
}

// resourceLoad also says that the memory is mapped, which only a tiled resource's is not.
func (t *translator) resourceLoad(in instr, _ []slot) {
	result := in.v.Type()
	if result.Kind() != ir.KindStruct || result.Len() != 2 || result.Member(1) != ir.I1 {
		unsupported("a buffer load of " + result.String())
	}
	t.emit(in, func(m *machine, in *instr, regs []cell) {
		r, offset := m.accessed(in, regs, result.Member(0))
		status := in.dst + in.n - 1
		m.transfer(in, r, offset, result.Member(0), regs[in.dst:status], reads)
		regs[status] = truth(true)
	})
}

func (t *translator) resourceStore(in instr, at []slot) {
	typ, value := in.v.CallArgs()[len(at)-1].Type(), at[len(at)-1]
	t.emit(in, func(m *machine, in *instr, regs []cell) {
		r, offset := m.accessed(in, regs, typ)
		m.transfer(in, r, offset, typ, regs[value.first:value.first+value.n], writes)
	})
}

// Binding is a buffer of the input that a compute shader uses as a resource.
type Binding struct {
	Buffer   int
	Elements []*ir.Type // the numbers that it may hold, each of 2, 4 or 8 bytes
	// Members are the numbers of a constant buffer, in order.
	Members []Member
}

// Bindings returns the buffers that a function and its callees bind, in order.
// Where the index into a range is not constant, that is the whole range.
func (p *Program) Bindings(f *ir.Func) (bindings []Binding) {
	elements, members, loaded := map[int][]*ir.Type{}, map[int][]Member{}, []*ir.Type{ir.I32}
	for funcs, next := []*ir.Func{f}, 0; next < len(funcs); next++ {
		for v := range funcs[next].Instrs() {
			if v.Op() != ir.OpCall {
				continue
			}
			if callee := p.module.Func(v.Callee()); callee != nil && !callee.IsDecl() && !slices.Contains(funcs, callee) {
				funcs = append(funcs, callee)
			}
			attempt(func() { // what cannot run needs no buffer
				if shaderIntrinsicName(v) == "resource.load.rawbuffer" || strings.HasPrefix(v.Type().Name(), "dx.types.ResRet.") {
					loaded = append(loaded, p.numbersIn(v.Type().Member(0))...)
				}
				r, index, numbers := p.bindingOf(v)
				if index != nil && index.IsUint() {
					r.first, r.count = r.first+index.Uint(), 1
				}
				for i := range min(r.count, MaxBuffers) {
					if buffer, ok := bufferFor(r.class, r.space, r.first+i); ok {
						elements[buffer] = append(elements[buffer], numbers...)
						if r.class == cbv && isHandle(v.Type()) {
							members[buffer] = p.appendMembers(nil, 0, v.Type().Fields()[0])
						}
					}
				}
			})
		}
	}
	for _, buffer := range slices.Sorted(maps.Keys(elements)) {
		if len(elements[buffer]) == 0 { // it has no type of its own
			elements[buffer] = loaded
		}
		bindings = append(bindings, Binding{buffer, elements[buffer], members[buffer]})
	}
	return bindings
}

// bindingOf returns the range from which a call makes a handle; it is empty for any
// other call. The front end's calls also give an index and the element's numbers.
func (p *Program) bindingOf(v *ir.Value) (r registers, index *ir.Value, numbers []*ir.Type) {
	args := v.CallArgs()
	switch {
	case shaderIntrinsicName(v) == handleFromBinding:
		r = p.registersOf(v.Type())
		r.space, r.first, r.count = constantOperand(args[0]), constantOperand(args[1]), constantOperand(args[2])
		return r, args[3], p.numbersIn(v.Type().Fields()[0])
	case v.Callee() == "dx.op.createHandle":
		r = p.declaredRange(constantOperand(args[1]), constantOperand(args[2]))
	case v.Callee() == "dx.op.createHandleFromBinding":
		r = statedRange(args[1])
	}
	return r, nil, nil
}

func (p *Program) numbersIn(t *ir.Type) []*ir.Type {
	leaves, _ := p.Leaves(t)
	return slices.DeleteFunc(leaves, func(leaf *ir.Type) bool { return leaf.Bits() != 16 && leaf.Bits() != 32 && leaf.Bits() != 64 })
}

func constantOperand(v *ir.Value) uint64 {
	if v == nil || !v.IsUint() || v.Uint() > math.MaxUint32 {
		unsupported("an operand of a shader's operation that is not a constant")
	}
	return v.Uint()
}
