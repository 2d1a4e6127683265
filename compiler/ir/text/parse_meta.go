package text

import (
	"slices"
	"strings"

	"github.com/irsift/irsift/compiler/ir"
)

func (p *parser) namedMeta() {
	name := p.next()
	p.punct('=')
	p.punct('!')
	p.punct('{')
	named := ir.NamedMeta{Name: name.text, Pos: name.pos()}
	p.list('}', func() { named.Nodes = append(named.Nodes, p.nodeOperand()) })
	p.header.Named = append(p.header.Named, named)
}

type numberedNode struct {
	id   uint32
	node *ir.Node
}

func (p *parser) numberedNode() {
	first := p.next()
	id := uint32(p.uint(32))
	p.punct('=')
	if last := len(p.nodes) - 1; p.nodeIDs == nil && last >= 0 && id <= p.nodes[last].id {
		p.nodeIDs = map[uint32]bool{}
		for _, n := range p.nodes {
			p.nodeIDs[n.id] = true
		}
	}
	if p.nodeIDs[id] {
		p.failAt(first.pos(), "!%d is defined twice", id)
	} else if p.nodeIDs != nil {
		p.nodeIDs[id] = true
	}
	p.nodes = append(p.nodes, numberedNode{id, p.node(first.pos())})
}

func (p *parser) attachment() ir.Meta {
	key := p.take(tMetaName, "metadata such as !dbg").text
	return p.nodeOperand().WithKey(key)
}

func (p *parser) nodeOperand() ir.Meta {
	pos := p.tok.pos()
	m := p.meta()
	if m.Kind() != ir.MetaRef && m.Kind() != ir.MetaInline {
		p.failAt(pos, "expected a metadata node")
	}
	return m
}

func (p *parser) meta() ir.Meta {
	pos := p.tok.pos()
	switch {
	case p.accept('!'):
		switch p.tok.kind {
		case tInt:
			return ir.RefMeta(uint32(p.uint(32)))
		case tString:
			return ir.TextMeta(ir.MetaString, p.str())
		}
		return ir.InlineMeta(p.tuple(ir.NodeSpec{Pos: pos}))
	case p.tok.kind == tMetaName || p.atWord("distinct"):
		return ir.InlineMeta(p.node(pos))
	case p.acceptWord("null"):
		return ir.Meta{}
	case !p.atType():
		p.expected("metadata")
	}
	return ir.ConstMeta(p.constant(p.typ()))
}

func (p *parser) node(pos ir.Pos) *ir.Node {
	spec := ir.NodeSpec{Pos: pos, Distinct: p.acceptWord("distinct")}
	if p.accept('!') {
		return p.tuple(spec)
	}
	spec.Name = p.take(tMetaName, "a metadata node").text
	p.punct('(')
	return p.nodeFields(spec, ')', p.field)
}

func (p *parser) tuple(spec ir.NodeSpec) *ir.Node {
	p.punct('{')
	return p.nodeFields(spec, '}', p.meta)
}

func (p *parser) nodeFields(spec ir.NodeSpec, closer kind, field func() ir.Meta) *ir.Node {
	p.enter()
	base := len(p.fields)
	p.list(closer, func() {
		m := field()
		p.fields = append(p.fields, m)
	})
	spec.Fields, p.fields = slices.Clone(p.fields[base:]), p.fields[:base]
	p.leave()
	return ir.NewNode(spec)
}

// field reads an operand of a specialised node, knowing nothing of its meaning.
func (p *parser) field() ir.Meta {
	key := ""
	if p.tok.kind == tLabel {
		key = p.next().text
	}
	switch {
	case p.tok.kind == tString:
		return ir.TextMeta(ir.MetaQuoted, p.str()).WithKey(key)
	case p.tok.kind == '{' && key == bareTupleKey:
		return ir.InlineMeta(p.tuple(ir.NodeSpec{Pos: p.tok.pos()})).WithKey(key)
	case p.tok.kind == tInt || p.tok.kind == tWord && !p.atType() && !p.atWord("null") && !p.atWord("distinct"):
		words := append(make([]string, 0, 4), p.next().text)
		for p.accept('|') {
			if p.tok.kind != tWord && p.tok.kind != tInt {
				p.expected("a flag")
			}
			words = append(words, p.next().text)
		}
		return ir.TextMeta(ir.MetaWord, strings.Join(words, " | ")).WithKey(key)
	}
	return p.meta().WithKey(key)
}

// bareTupleKey is the field of GenericDINode whose tuple has no '!'.
const bareTupleKey = "operands"

// metaOperand reads what follows the type "metadata", or stands in a record.
func (p *parser) metaOperand() *ir.Value {
	switch {
	case p.tok.kind == tMetaName && p.tok.text == "DIArgList":
		p.next()
		p.punct('(')
		var args []*ir.Value
		p.list(')', func() { args = append(args, p.wrappedValue()) })
		return ir.NewValue(ir.OpArgList, ir.Metadata, args...)
	case p.atType():
		return ir.NewValue(ir.OpMetaValue, ir.Metadata, p.wrappedValue())
	}
	m := p.meta()
	if n := m.Inline(); n == nil || n.Name() != "DIExpression" || n.IsDistinct() || len(n.Fields()) > 0 {
		return ir.MetaOperand(m)
	}
	if p.noExpression == nil {
		p.noExpression = ir.MetaOperand(m)
	}
	return p.noExpression
}

func (p *parser) wrappedValue() *ir.Value {
	if p.atWord("metadata") {
		p.expected("a value, not metadata again")
	}
	return p.typedValue()
}
