package text

import (
	"slices"
	"strconv"

	"github.com/irsift/irsift/compiler/ir"
)

// scope holds the names of the function being read. Values and blocks share them.
type scope struct {
	fn       *ir.Func
	named    map[string]*slot
	counted  []*slot                 // %0, %1 and so on, as far as they are defined with no gap
	numbered map[string]*slot        // the others
	slots    []slot                  // to allocate from
	unnamed  uint64                  // the least number that the next unnamed value may have
	early    []*slot                 // those used before their definition
	stands   map[*ir.Value]*ir.Value // from a stand-in to its value
}

type slot struct {
	value   *ir.Value
	block   *ir.Block
	defined bool
	use     token
}

func (s *scope) names(t token) map[string]*slot {
	if t.numbered {
		return s.numbered
	}
	return s.named
}

// reset keeps what storage is cheap to clear.
func (s *scope) reset(f *ir.Func) *scope {
	*s = scope{
		fn: f, named: emptied(s.named), numbered: emptied(s.numbered), stands: map[*ir.Value]*ir.Value{},
		counted: s.counted[:0], slots: s.slots[:0], early: s.early[:0],
	}
	return s
}

func emptied(names map[string]*slot) map[string]*slot {
	if names == nil || len(names) > 256 {
		return map[string]*slot{}
	}
	clear(names)
	return names
}

func (s *scope) newSlot(use token) *slot {
	if len(s.slots) == cap(s.slots) {
		s.slots = make([]slot, 0, 2*len(s.slots)+64)
	}
	s.slots = append(s.slots, slot{use: use})
	return &s.slots[len(s.slots)-1]
}

func (s *scope) use(name token) *slot {
	if name.numbered {
		if n, ok := shortNumber(name.text); ok && n < uint64(len(s.counted)) {
			return s.counted[n]
		}
	}
	found := s.names(name)[name.text]
	if found == nil {
		found = s.newSlot(name)
		s.names(name)[name.text], s.early = found, append(s.early, found)
	}
	return found
}

func (p *parser) local(name token, t *ir.Type) *ir.Value {
	s := p.scope.use(name)
	if s.block != nil || t == ir.Label {
		p.failAt(name.pos(), "the block %%%s cannot be used as a value", name.text)
	}
	if s.value == nil {
		s.value = ir.NewValue(ir.OpInvalid, t)
	}
	if s.value.Type().Erased() != t.Erased() {
		p.failAt(name.pos(), "%%%s has type %s, not %s", name.text, s.value.Type(), t)
	}
	return s.value
}

func (p *parser) label() *ir.Block {
	p.word("label")
	return p.blockName()
}

func (p *parser) blockName() *ir.Block {
	name := p.take(tLocal, "a block")
	return p.blockOf(p.scope.use(name), name)
}

func (p *parser) blockOf(s *slot, name token) *ir.Block {
	if s.value != nil {
		p.failAt(name.pos(), "%%%s is a value, not a block", name.text)
	}
	if s.block == nil {
		s.block = p.scope.fn.NewBlock(name.name())
	}
	return s.block
}

// define claims a name, which it first fills in with a number if it is empty.
func (p *parser) define(name *token) *slot {
	s := p.scope
	if name.text == "" {
		name.numbered, name.text = true, strconv.FormatUint(s.unnamed, 10)
	}
	counted := false
	if name.numbered {
		n := p.number(*name, 32)
		if n < s.unnamed {
			p.failAt(name.pos(), "the next unnamed value or block must be %%%d or higher", s.unnamed)
		}
		s.unnamed, counted = n+1, n == uint64(len(s.counted))
	}
	claimed := s.names(*name)[name.text]
	if claimed == nil {
		if claimed = s.newSlot(token{}); !counted {
			s.names(*name)[name.text] = claimed
		}
	}
	if counted {
		s.counted = append(s.counted, claimed)
	}
	if claimed.defined {
		p.failAt(name.pos(), "%%%s is defined twice", name.text)
	}
	claimed.defined = true
	return claimed
}

func (p *parser) defineValue(name token, v *ir.Value) {
	s := p.define(&name)
	if !name.numbered {
		v.SetName(name.text)
	}
	if s.block != nil {
		p.failAt(s.use.pos(), "%%%s is a value, not a block", name.text)
	}
	if s.value != nil {
		if s.value.Type().Erased() != v.Type().Erased() {
			p.failAt(s.use.pos(), "%%%s has type %s, not %s", name.text, v.Type(), s.value.Type())
		}
		p.scope.stands[s.value] = v
	}
	s.value = v
}

var funcPrefixWords = []string{
	"private", "internal", "available_externally", "linkonce", "weak", "common", "appending", "extern_weak",
	"linkonce_odr", "weak_odr", "external", "dso_local", "dso_preemptable", "default", "hidden", "protected",
	"dllimport", "dllexport",
}

func (p *parser) function(first token) {
	attached := p.spacedAttachments()
	f, paramNames := p.signature()
	f.SetPos(first.pos())
	p.funcOptions(f)
	p.module.PutFunc(f)
	if first.text == "declare" {
		for i, name := range paramNames {
			if !name.numbered {
				f.Params()[i].SetName(name.text)
			}
		}
		f.SetAttachments(attached)
		return
	}
	f.SetAttachments(append(attached, p.spacedAttachments()...))
	p.scope = p.spare.reset(f)
	for i, name := range paramNames {
		p.defineValue(name, f.Params()[i])
	}
	p.body(f)
	p.scope = nil
}

func (p *parser) spacedAttachments() (list ir.Metas) {
	for p.tok.kind == tMetaName {
		list = append(list, p.attachment())
	}
	return list
}

func (p *parser) signature() (f *ir.Func, paramNames []token) {
	var words ir.Attrs
	for p.tok.kind == tWord && slices.Contains(funcPrefixWords, p.tok.text) {
		words = append(words, ir.Attr{Name: p.next().text})
	}
	attrs := ir.CallAttrs{Conv: p.convention(), Result: p.valueAttributes()}
	result := p.checkedResult(p.typeOrVoid())
	name := p.newSymbol(p.take(tGlobal, "the function's name"))
	p.punct('(')
	var params []*ir.Type
	variadic := p.paramList(func() {
		paramName := token{start: p.tok.start}
		params = append(params, p.paramType())
		setParamAttrs(&attrs, len(params)-1, p.valueAttributes())
		if p.tok.kind == tLocal {
			paramName = p.next()
		}
		paramNames = append(paramNames, paramName)
	})
	if p.atWord("unnamed_addr") || p.atWord("local_unnamed_addr") {
		words = append(words, ir.Attr{Name: p.next().text})
	}
	t := ir.FuncType(result, params, variadic)
	f = ir.NewFunc(ir.GlobalRef(name, p.pointerTo(t, p.addrSpace(p.layout.ProgramSpace()))), t)
	f.SetKeywords(words)
	if p.atWord("align") { // which may also come before the attributes
		f.SetOptions(ir.Attrs{p.attribute()})
	}
	p.funcAttributes(attrs, f.SetCallAttrs)
	return f, paramNames
}

func (p *parser) funcOptions(f *ir.Func) {
	for p.tok.kind == tWord {
		switch word := p.tok.text; word {
		case "section", "partition", "comdat", "align", "prefalign", "gc":
			f.SetOptions(append(f.Options(), p.option(f.Name())))
		case "prefix", "prologue", "personality":
			p.next()
			f.SetData(append(f.Data(), ir.FuncData{Keyword: word, Value: p.typedConstant()}))
		default:
			return
		}
	}
}

func (p *parser) body(f *ir.Func) {
	p.punct('{')
	if p.tok.kind == '}' {
		p.failAt(p.tok.pos(), "a function's body needs at least one block")
	}
	for p.tok.kind != '}' && !p.atWord("uselistorder") {
		p.block(f)
	}
	for p.atWord("uselistorder") {
		f.SetUseOrders(append(f.UseOrders(), p.useListOrder(p.next())))
	}
	p.punct('}')
	for _, s := range p.scope.early {
		if !s.defined {
			p.failAt(s.use.pos(), "%%%s is not defined", s.use.text)
		}
	}
	if stands := p.scope.stands; len(stands) > 0 {
		f.MapOperands(func(v *ir.Value) *ir.Value {
			if v.Op() == ir.OpInvalid {
				return stands[v]
			}
			return v
		})
	}
}

func (p *parser) block(f *ir.Func) {
	name := token{start: p.tok.start}
	if p.tok.kind == tLabel {
		name = p.next()
	}
	s := p.define(&name)
	b := p.blockOf(s, name)
	f.SetBlocks(append(f.Blocks(), b))
	p.instrs = append(p.instrs[:0], p.statement())
	for !p.instrs[len(p.instrs)-1].Op().IsTerminator() {
		p.instrs = append(p.instrs, p.statement())
	}
	b.SetInstrs(slices.Clone(p.instrs))
}

func (p *parser) statement() *ir.Value {
	name := token{start: p.tok.start}
	switch p.tok.kind {
	case tRecord:
		return p.debugRecord()
	case tLocal:
		name = p.next()
		p.punct('=')
	}
	v := p.instruction(name.pos())
	if v.Type() != ir.Void {
		p.defineValue(name, v)
	} else if name.kind == tLocal {
		p.failAt(name.pos(), "this %s has no result to name", v.Op())
	}
	return v
}

func (p *parser) debugRecord() *ir.Value {
	first := p.next()
	args := make([]*ir.Value, 0, 4)
	p.punct('(')
	p.list(')', func() { args = append(args, p.metaOperand()) })
	if p.record == nil || p.record.Text() != first.text {
		p.record = ir.NewValue(ir.OpDebug, ir.Void)
		p.record.SetText(first.text)
	}
	v := p.record.Copy()
	v.SetArgs(args...)
	v.SetPos(first.pos())
	return v
}
