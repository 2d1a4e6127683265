package text

import (
	"slices"
	"strconv"

	"github.com/irsift/irsift/compiler/ir"
)

func (p *parser) parseModule() {
	for p.tok.kind != tEOF {
		switch p.tok.kind {
		case tLocal:
			p.typeDefinition()
		case tGlobal:
			p.global()
		case tComdat:
			p.comdat()
		case tMetaName:
			p.namedMeta()
		case '!':
			p.numberedNode()
		case '^':
			p.summaryEntry()
		default:
			p.keywordEntity()
		}
	}
	for _, use := range p.typeUses {
		if !p.types[use.name()].defined {
			p.failAt(use.pos(), "the type %%%s is not defined", use.text)
		}
	}
	depths := map[*ir.Type]int{}
	for _, use := range p.typeUses {
		p.depthOf(p.types[use.name()].typ, depths, use.pos())
	}
	for _, resolve := range p.ungrouped {
		resolve()
	}
	p.module.SetHeader(p.header)
	p.module.SetNodes(func(yield func(uint32, *ir.Node) bool) {
		for _, n := range p.nodes {
			if !yield(n.id, n.node) {
				return
			}
		}
	})
}

var entityWords = []string{
	"define", "declare", "attributes", "target", "source_filename", "module", "uselistorder", "uselistorder_bb",
}

func (p *parser) keywordEntity() {
	if p.tok.kind != tWord || !slices.Contains(entityWords, p.tok.text) {
		p.expected("a function, a global, a type or metadata")
	}
	switch first := p.next(); first.text {
	case "define", "declare":
		p.function(first)
	case "attributes":
		p.attributeGroup()
	case "target":
		p.target()
	case "source_filename":
		p.punct('=')
		p.header.SourceFile = new(p.str())
	case "module":
		p.word("asm")
		p.header.Asm = append(p.header.Asm, p.str())
	default:
		p.header.Verbatim = append(p.header.Verbatim, p.useListOrder(first))
	}
}

func (p *parser) target() {
	if p.acceptWord("triple") {
		p.punct('=')
		p.header.Triple = p.str()
		return
	}
	p.word("datalayout")
	p.punct('=')
	pos := p.tok.pos()
	layout, err := ir.ParseLayout(p.str())
	if err != nil {
		p.failAt(pos, "%v", err)
	}
	p.header.Layout, p.layout = layout, layout
}

func (p *parser) comdat() {
	name := p.next().text
	p.punct('=')
	p.word("comdat")
	p.header.Comdats = append(p.header.Comdats, ir.Comdat{Name: name, Selection: p.take(tWord, "a selection kind").text})
}

func (p *parser) useListOrder(first token) string {
	if first.text == "uselistorder_bb" {
		p.take(tGlobal, "a function")
		p.punct(',')
		p.take(tLocal, "a block")
	} else if p.acceptWord("label") {
		p.take(tLocal, "a block")
	} else {
		p.typedValue()
	}
	p.punct(',')
	p.punct('{')
	p.list('}', func() { p.uint(32) })
	return p.src[first.start:p.prevEnd]
}

func (p *parser) summaryEntry() {
	first := p.next()
	p.uint(32)
	p.punct('=')
	p.take(tLabel, "the kind of a summary entry")
	if p.accept('(') {
		p.balanced()
	} else {
		p.uint(64)
	}
	p.header.Verbatim = append(p.header.Verbatim, p.src[first.start:p.prevEnd])
}

// newSymbol returns the name of a global that is being defined.
func (p *parser) newSymbol(t token) string {
	if t.text == "" {
		t.numbered, t.text = true, strconv.FormatUint(p.unnamed, 10)
	}
	if t.numbered {
		n := p.number(t, 32)
		if n < p.unnamed {
			p.failAt(t.pos(), "the next unnamed global must be @%d or higher", p.unnamed)
		}
		p.unnamed = n + 1
	}
	if p.module.Symbol(t.name()) != nil {
		p.failAt(t.pos(), "@%s is defined twice", t.text)
	}
	return t.name()
}

var globalKinds = []string{
	ir.GlobalVariable: "global", ir.GlobalConstant: "constant", ir.GlobalAlias: "alias", ir.GlobalIFunc: "ifunc",
}

func (p *parser) global() {
	first := p.next()
	name := p.newSymbol(first)
	p.punct('=')
	var words ir.Attrs
	space := 0
	for !slices.ContainsFunc(globalKinds, p.atWord) {
		switch {
		case p.atWord("addrspace"):
			space = p.addrSpace(0)
		case p.tok.kind == tWord && !p.atType():
			words = append(words, p.attribute())
		default:
			p.expected("'global', 'constant', 'alias' or 'ifunc'")
		}
	}
	globalKind := ir.GlobalKind(slices.Index(globalKinds, p.next().text))
	t := p.typ()
	var init *ir.Value
	if globalKind >= ir.GlobalAlias {
		init = p.aliasee()
		space = init.Type().AddrSpace()
	} else if !words.Has("external", "extern_weak") {
		init = p.value(t)
	}
	g := ir.NewGlobal(globalKind, ir.GlobalRef(name, p.pointerTo(t, space)), t, init)
	g.SetPos(first.pos())
	g.SetKeywords(words)
	p.globalTail(g)
	p.module.PutGlobal(g)
}

func (p *parser) aliasee() *ir.Value {
	p.punct(',')
	pos := p.tok.pos()
	var target *ir.Value
	if op := ir.OpNamed(p.tok.text); p.tok.kind == tWord && (op == ir.OpGEP || op.Class() == ir.ClassCast) {
		target = p.constantExpression(op)
	} else {
		target = p.typedValue()
	}
	if !target.Type().IsPointer() {
		p.failAt(pos, "an alias or ifunc needs a pointer, not %s", target.Type())
	}
	return target
}

func (p *parser) globalTail(g *ir.Global) {
	var options ir.Attrs
	var attached ir.Metas
	for p.accept(',') {
		if p.tok.kind == tMetaName {
			attached = append(attached, p.attachment())
		} else {
			options = append(options, p.option(g.Name()))
		}
	}
	g.SetOptions(options)
	g.SetAttachments(attached)
	if p.atWord("align") { // with no comma before it, LLVM reads it as an attribute that aligns nothing
		p.attribute()
	}
	p.funcAttributes(ir.CallAttrs{}, g.SetCallAttrs)
}

// option reads a section, a comdat, an alignment or the like.
func (p *parser) option(symbol string) ir.Attr {
	if p.acceptWord("comdat") {
		if p.accept('(') {
			symbol = p.take(tComdat, "a comdat").text
			p.punct(')')
		}
		return ir.Attr{Name: "comdat", Form: ir.AttrParens, Value: symbol}
	}
	if p.tok.kind != tWord {
		p.expected("a section, a comdat or an alignment")
	}
	option := p.attribute()
	if option.Form == ir.AttrBare && p.tok.kind == tString {
		option.Form, option.Value = ir.AttrText, p.str()
	}
	return option
}
