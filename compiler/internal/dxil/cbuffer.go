package dxil

import (
	"slices"

	"github.com/irsift/irsift/compiler/internal/lower"
	"github.com/irsift/irsift/compiler/ir"
)

// rowBytes is what one load takes from a constant buffer.
const rowBytes = 16

func isConstantBuffer(handle *ir.Value) bool { return handle.Type().Name() == "dx.CBuffer" }

// ConstantBuffers makes the variable of each member a pointer into its buffer, which is then read as a raw one is.
func ConstantBuffers(s *Shader, f *ir.Func) bool {
	pointers, start := map[string]*ir.Value{}, []*ir.Value(nil)
	for _, variables := range s.cbuffers {
		handle := boundTo(f, variables[0].Const())
		if handle == nil {
			continue
		}
		handle = handle.Copy()
		start = append(start, handle)
		layout, members := handle.Type().Fields()[0], variables[1:]
		for i, field := range layout.Fields() {
			if field.Name() == "dx.Padding" || len(members) == 0 {
				continue
			}
			if member := members[0].Const(); member != nil {
				offset := number(s.Module.Layout().Offset(layout, i))
				pointers[member.Name()] = s.Module.CallIntrinsic(pointerCall, []*ir.Type{member.Type(), handle.Type()}, member.Type(), handle, offset)
				start = append(start, pointers[member.Name()])
			}
			members = members[1:]
		}
	}
	f.MapOperands(func(v *ir.Value) *ir.Value {
		if v.Op() == ir.OpGlobal && pointers[v.Name()] != nil {
			return pointers[v.Name()]
		}
		return v
	})
	f.Entry().Insert(0, start...)
	return len(start) > 0
}

// boundTo returns the handle of a constant buffer that f stores in a variable, or nil.
func boundTo(f *ir.Func, variable *ir.Value) *ir.Value {
	for v := range f.Instrs() {
		if v.Op() != ir.OpStore || variable == nil || !ir.Same(v.Arg(1), variable) || operation(v.Arg(0)) != bindCall {
			continue
		}
		handle := v.Arg(0)
		if checkBinding(handle); !isConstantBuffer(handle) || slices.ContainsFunc(handle.Args(), (*ir.Value).IsLocal) {
			lower.Refuse("this binding of a constant buffer")
		}
		return handle
	}
	return nil
}

// constantBuffersOf returns the nodes of !hlsl.cbs. Each lists the variable of a handle, and then those of the members.
func constantBuffersOf(m *ir.Module) (buffers []ir.Metas) {
	for _, named := range m.Header().Named {
		for _, node := range named.Nodes {
			if fields := m.Node(node).Fields(); named.Name == "hlsl.cbs" && len(fields) > 0 {
				buffers = append(buffers, fields)
			}
		}
	}
	return buffers
}

var rowLoad = op{code: 59, class: "cbufferLoadLegacy"}

// loadConstant loads the row that a number lies in, and picks it out.
func (s *Shader) loadConstant(b *lower.Builder, t *ir.Type, handle, offset *ir.Value) *ir.Value {
	size, name := t.Bits()/8, "dx.types.CBufRet."+t.Mangled()
	if size == 2 {
		name += ".8"
	}
	rowType := s.structNamed(name, slices.Repeat([]*ir.Type{t}, rowBytes/size)...)
	row := s.call(b, rowLoad, t, rowType, handle, b.OpInt(ir.OpLShr, offset, 4))
	within := b.OpInt(ir.OpAnd, offset, rowBytes-1)
	if within.IsUint() {
		return b.Add(ir.ExtractValue(row, int(within.Uint())/size))
	}
	picked := b.Add(ir.ExtractValue(row, 0))
	for i := 1; i < rowType.Len(); i++ {
		picked = b.Select(b.CmpInt(ir.EQ, within, i*size), b.Add(ir.ExtractValue(row, i)), picked)
	}
	return picked
}
