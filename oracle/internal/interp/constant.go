package interp

import "github.com/irsift/irsift/compiler/ir"

func constantBits(c *ir.Value) word {
	if c.Type().Bits() <= 64 {
		return small(c.Uint())
	}
	return fromBig(c.Big())
}

// constant evaluates c into dst.
func (p *Program) constant(c *ir.Value, dst []cell) {
	switch op, t := c.Op(), c.Type(); {
	case len(dst) == 0:
	case op == ir.OpInt || op == ir.OpFloat:
		dst[0] = known(constantBits(c))
	case op == ir.OpNull || op == ir.OpZero:
		clear(dst)
	case op == ir.OpPoison:
		fill(dst, poisonCell)
	case op == ir.OpUndef:
		for i, leaf := range appendLeaves(nil, t) {
			dst[i] = unknown(p.layout.Bits(leaf), undef)
		}
	case op == ir.OpAggregate || op == ir.OpSplat || op == ir.OpString:
		for i := range t.Len() {
			n := p.count(t.Member(i))
			p.constant(c.Member(i), dst[:n])
			dst = dst[n:]
		}
	case op == ir.OpGlobal:
		dst[0] = p.addressOf(c)
	case op == ir.OpBlockAddress:
		dst[0] = p.blockAddress(c)
	case op == ir.OpDSOLocalEquivalent || op == ir.OpNoCFI:
		p.constant(c.Arg(0), dst)
	case op.IsInstruction():
		if p.folder == nil {
			p.folder = new(machine).start(p, Options{Steps: 1 << 62})
		}
		tr := p.newTranslator(nil)
		at := tr.reserve(len(dst))
		tr.operation(c, at)
		for i := range tr.code {
			tr.code[i].run(p.folder, &tr.code[i], tr.fn.template)
		}
		copy(dst, tr.fn.template[at.first:])
	default:
		unsupported(op.String())
	}
}

func fill[T cell | byte](list []T, value T) {
	for i := range list {
		list[i] = value
	}
}

// Constant returns the last value that v had in a traced run. It returns nil if
// v never ran, or if no plain constant can stand for the value.
func (o *Outcome) Constant(v *ir.Value) *ir.Value {
	cells := o.machine.trace[v] // none for a run at a vscale, which has values of its own
	if len(cells) == 0 {
		return nil
	}
	var build func(t *ir.Type) *ir.Value
	build = func(t *ir.Type) *ir.Value {
		if t.IsVector() || t.IsAggregate() {
			members := make([]*ir.Value, t.Len())
			for i := range members {
				if members[i] = build(t.Member(i)); members[i] == nil {
					return nil
				}
			}
			return ir.NewConst(ir.OpAggregate, t, members...)
		}
		c := cells[0]
		switch cells = cells[1:]; {
		case c.isPoison():
			return ir.Poison(t)
		case isHandle(t):
			return nil
		case t.IsPointer() && c != cell{}:
			return o.machine.globalPointer(c, t)
		case t.IsPointer():
			return ir.Zero(t)
		}
		return ir.ConstBig(t, c.value().big())
	}
	return build(v.Type())
}

// globalPointer returns a pointer into a global as a constant, or nil.
func (m *machine) globalPointer(c cell, t *ir.Type) *ir.Value {
	if c.origin == 0 || int(c.origin) >= len(m.symbols) || m.symbols[c.origin].Ref().Type() != t {
		return nil
	}
	s := m.symbols[c.origin]
	if c.bits == s.base {
		return s.Ref()
	}
	if t.Elem() != nil {
		return nil
	}
	gep := ir.NewConst(ir.OpGEP, t, s.Ref(), ir.ConstBits(ir.I64, c.bits-s.base))
	gep.SetElemType(ir.I8)
	return gep
}
