package interp

import "github.com/irsift/irsift/compiler/ir"

// The front end declares each member of a constant buffer as a variable. A node of !hlsl.cbs lists the
// variable that is given the buffer's handle, and then those, with null for one that is unused.
// DXIL reads the same bytes in rows.

const rowBytes = 16

// constantMember is where the variable of a member lies.
type constantMember struct {
	handle string // the name of a variable
	offset uint64
}

func (c constantMember) align() uint64 { return (c.offset | rowBytes) & -(c.offset | rowBytes) }

// constantMembers returns them by name.
func (p *Program) constantMembers() (members map[string]constantMember) {
	buffers := p.namedNodes("hlsl.cbs")
	if len(buffers) > 0 {
		members = map[string]constantMember{}
	}
	for i := range buffers {
		variables := p.metaFields(buffers, i)
		if len(variables) == 0 || variables[0].Const() == nil {
			continue
		}
		handle := p.module.Global(variables[0].Const().Name())
		if handle == nil || len(handle.ValueType().Fields()) != 1 || !handle.ValueType().Fields()[0].IsSized() {
			continue
		}
		layout := handle.ValueType().Fields()[0]
		for n, field := range layout.Fields() {
			if field.Name() == "dx.Padding" || len(variables) < 2 {
				continue
			}
			if variables = variables[1:]; variables[0].Const() != nil {
				members[variables[0].Const().Name()] = constantMember{handle.Name(), p.layout.Offset(layout, n)}
			}
		}
	}
	return members
}

// fillMember copies a member from the buffer whose handle the module stores.
func (m *machine) fillMember(o *object, member constantMember) {
	for _, f := range m.module.Funcs() {
		for v := range f.Instrs() {
			if v.Op() != ir.OpStore || v.Arg(1).Op() != ir.OpGlobal || v.Arg(1).Name() != member.handle || shaderIntrinsicName(v.Arg(0)) != handleFromBinding {
				continue
			}
			r, index, _ := m.bindingOf(v.Arg(0))
			buffer := m.object(m.buffers[m.resource(new(m.open(r, r.first+constantOperand(index)))).buffer])
			if member.offset+o.size > buffer.size {
				unsupported("a constant buffer that is larger than the input's")
			}
			o.copyFrom(0, &buffer.contents, member.offset, o.size)
			o.readOnly = true
			return
		}
	}
	unsupported("a constant buffer with no register")
}

// Member is a number in a constant buffer.
type Member struct {
	Offset uint64
	Type   *ir.Type
}

func (p *Program) appendMembers(members []Member, at uint64, t *ir.Type) []Member {
	if t.IsInt() || t.IsFloat() {
		return append(members, Member{at, t})
	}
	for i := 0; i < t.Len() && i < MaxBufferSize && at+p.memberOffset(t, i) < MaxBufferSize; i++ {
		members = p.appendMembers(members, at+p.memberOffset(t, i), t.Member(i))
	}
	return members
}

// rowLoad translates CBufferLoadLegacy.
func (t *translator) rowLoad(in instr, _ []slot) {
	row := in.v.Type()
	if row.Kind() != ir.KindStruct || t.layout.Size(row) != rowBytes {
		unsupported("a constant buffer's row of type " + row.String())
	}
	t.emit(in, func(m *machine, in *instr, regs []cell) {
		m.transfer(in, m.resource(&regs[in.a]), m.coordinate(&regs[in.b])*rowBytes, row, regs[in.dst:in.dst+in.n], reads)
	})
}
