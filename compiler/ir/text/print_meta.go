package text

import "github.com/irsift/irsift/compiler/ir"

func (p *printer) metadata() {
	named := p.module.Header().Named
	p.section(len(named) > 0)
	for _, list := range named {
		p.str("!").str(list.Name).str(" = !{").fields(list.Nodes).str("}\n")
	}
	first := true
	for id, node := range p.module.Nodes() {
		p.section(first)
		first = false
		p.str("!").int(int(id)).str(" = ").node(node).str("\n").spill()
	}
}

func (p *printer) attachments(list ir.Metas, separator string) *printer {
	for _, m := range list {
		p.str(separator).str("!").str(m.Key()).str(" ").meta(m)
	}
	return p
}

func (p *printer) meta(m ir.Meta) {
	switch m.Kind() {
	case ir.MetaRef:
		p.str("!").int(int(m.Ref()))
	case ir.MetaString:
		p.str("!").quoted(m.Text())
	case ir.MetaQuoted:
		p.quoted(m.Text())
	case ir.MetaWord:
		p.str(m.Text())
	case ir.MetaConst:
		p.typed(m.Const())
	case ir.MetaInline:
		p.node(m.Inline())
	default:
		p.str("null")
	}
}

func (p *printer) node(n *ir.Node) *printer {
	if n.IsDistinct() {
		p.str("distinct ")
	}
	if n.Name() == "" {
		return p.str("!{").fields(n.Fields()).str("}")
	}
	return p.str("!").str(n.Name()).str("(").fields(n.Fields()).str(")")
}

func (p *printer) fields(list ir.Metas) *printer {
	for i, m := range list {
		if p.comma(i); m.Key() != "" {
			p.name("", m.Key()).str(": ")
		}
		if m.Key() == bareTupleKey && m.Inline() != nil && m.Inline().Name() == "" {
			p.str("{").fields(m.Inline().Fields()).str("}")
		} else {
			p.meta(m)
		}
	}
	return p
}
