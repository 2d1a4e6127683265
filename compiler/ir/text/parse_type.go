package text

import (
	"strconv"

	"github.com/irsift/irsift/compiler/ir"
)

type namedType struct {
	typ     *ir.Type
	defined bool
}

var primitives = func() (byInitial [256][]*ir.Type) {
	for _, t := range []*ir.Type{
		ir.Void, ir.Label, ir.Metadata, ir.Token, ir.Half, ir.BFloat, ir.Float, ir.Double,
		ir.X86FP80, ir.FP128, ir.PPCFP128, ir.X86MMX, ir.X86AMX,
	} {
		byInitial[t.Name()[0]] = append(byInitial[t.Name()[0]], t)
	}
	return byInitial
}()

func primitive(word string) *ir.Type {
	for _, t := range primitives[word[0]] {
		if t.Name() == word {
			return t
		}
	}
	return nil
}

func isIntType(word string) bool {
	return len(word) > 1 && word[0] == 'i' && classes[word[1]]&digit != 0
}

func (p *parser) atType() bool {
	switch p.tok.kind {
	case tLocal, '[', '<', '{':
		return true
	case tWord:
		word := p.tok.text
		return isIntType(word) || word == "ptr" || word == "target" || primitive(word) != nil
	}
	return false
}

func (p *parser) pointerTo(t *ir.Type, space int) *ir.Type {
	if !p.header.TypedPointers {
		t = nil
	}
	return ir.PointerType(t, space)
}

// typ reads any type but void.
func (p *parser) typ() *ir.Type {
	pos := p.tok.pos()
	t := p.typeOrVoid()
	if t == ir.Void {
		p.failAt(pos, "only a function's result can be void")
	}
	return t
}

func (p *parser) typeOrVoid() *ir.Type {
	depth := p.depth
	p.enter()
	for t := p.baseType(); ; p.enter() {
		switch {
		case p.tok.kind == '*' || p.atWord("addrspace"):
			space := p.addrSpace(0)
			if t == ir.Void || t == ir.Label || t == ir.Metadata || t == ir.Token {
				p.failAt(p.tok.pos(), "there is no pointer to %s", t)
			}
			p.punct('*')
			t = p.pointerTo(t, space)
		case p.accept('('):
			t = p.funcType(t)
		default:
			p.depth = depth
			return t
		}
	}
}

func (p *parser) baseType() *ir.Type {
	if !p.atType() {
		p.expected("a type")
	}
	switch first := p.next(); {
	case first.kind == tLocal:
		return p.namedType(first).typ
	case first.kind == '{':
		return ir.StructType(p.structFields(false), false)
	case first.kind == '<' && p.accept('{'):
		return ir.StructType(p.structFields(true), true)
	case first.kind == '<':
		return p.vectorType(first)
	case first.kind == '[':
		n := p.uint(64)
		p.word("x")
		t := ir.ArrayType(n, p.memberType())
		p.punct(']')
		return t
	case first.text == "ptr":
		if p.header.TypedPointers {
			panic(&bailout{retryOpaque: true})
		}
		return ir.PointerType(nil, p.addrSpace(0))
	case first.text == "target":
		return p.targetType()
	case isIntType(first.text):
		bits, err := strconv.Atoi(first.text[1:])
		if err != nil || bits < 1 || bits > ir.MaxIntBits {
			p.failAt(first.pos(), "an integer type has from 1 to %d bits", ir.MaxIntBits)
		}
		return ir.IntType(bits)
	default:
		return primitive(first.text)
	}
}

func (p *parser) memberType() *ir.Type {
	pos := p.tok.pos()
	t := p.typ()
	if k := t.Kind(); k == ir.KindLabel || k == ir.KindMetadata || k == ir.KindFunc || k == ir.KindToken {
		p.failAt(pos, "an aggregate cannot hold %s", t)
	}
	return t
}

func (p *parser) structFields(packed bool) (fields []*ir.Type) {
	p.list('}', func() { fields = append(fields, p.memberType()) })
	if packed {
		p.punct('>')
	}
	return fields
}

func (p *parser) vectorType(first token) *ir.Type {
	build := ir.VectorType
	if p.acceptWord("vscale") {
		p.word("x")
		build = ir.ScalableVectorType
	}
	n := p.uint(32)
	p.word("x")
	lane := p.typ()
	p.punct('>')
	if n == 0 {
		p.failAt(first.pos(), "a vector needs at least one lane")
	}
	if n > maxLanes || n*uint64(lane.Bits()) > maxVectorBits {
		p.failAt(first.pos(), "the vector is larger than the limit of %d lanes and %d MiB", maxLanes, maxVectorBits>>23)
	}
	if !lane.IsInt() && !lane.IsFloat() && !lane.IsPointer() && lane.Kind() != ir.KindTarget {
		p.failAt(first.pos(), "a vector cannot hold %s", lane)
	}
	return build(int(n), lane)
}

func (p *parser) funcType(result *ir.Type) *ir.Type {
	var params []*ir.Type
	variadic := p.paramList(func() { params = append(params, p.paramType()) })
	return ir.FuncType(p.checkedResult(result), params, variadic)
}

func (p *parser) checkedResult(t *ir.Type) *ir.Type {
	if k := t.Kind(); k == ir.KindFunc || k == ir.KindLabel || k == ir.KindMetadata {
		p.failAt(p.tok.pos(), "a function cannot return %s", t)
	}
	return t
}

func (p *parser) paramType() *ir.Type {
	pos := p.tok.pos()
	t := p.typ()
	if t.Kind() == ir.KindFunc {
		p.failAt(pos, "a function is not a value; use a pointer to it")
	}
	return t
}

// paramList reads up to the closing parenthesis, and reports a final "...".
func (p *parser) paramList(param func()) (variadic bool) {
	p.list(')', func() {
		if variadic {
			p.expected("')' after '...'")
		}
		if variadic = p.accept(tDots); !variadic {
			param()
		}
	})
	return variadic
}

func (p *parser) targetType() *ir.Type {
	p.punct('(')
	name := p.str()
	var types []*ir.Type
	var ints []uint64
	for p.accept(',') {
		if p.tok.kind == tInt || len(ints) > 0 {
			ints = append(ints, p.uint(32))
		} else {
			types = append(types, p.typeOrVoid())
		}
	}
	p.punct(')')
	return ir.TargetType(name, types, ints)
}

func (p *parser) addrSpace(otherwise int) int {
	if !p.acceptWord("addrspace") {
		return otherwise
	}
	p.punct('(')
	var space int
	if p.tok.kind == tString {
		name := p.next()
		var known bool
		if space, known = p.layout.NamedSpace(name.text); !known {
			p.failAt(name.pos(), "the data layout names no address space %q", name.text)
		}
	} else {
		space = int(p.uint(24))
	}
	p.punct(')')
	return space
}

func (p *parser) namedType(name token) *namedType {
	t := p.types[name.name()]
	if t == nil {
		t = &namedType{typ: ir.NamedStruct(name.name())}
		p.types[name.name()] = t
		p.typeUses = append(p.typeUses, name)
	}
	return t
}

// depthOf applies [MaxDepth] to types that hold each other by name.
func (p *parser) depthOf(t *ir.Type, known map[*ir.Type]int, pos ir.Pos) int {
	depth, seen := known[t]
	if p.depth+depth >= MaxDepth {
		p.failAt(pos, "nested deeper than the limit of %d", MaxDepth)
	}
	if seen || !t.IsAggregate() {
		return depth
	}
	known[t] = 0 // in old releases, a struct may hold itself
	p.enter()
	if t.Kind() == ir.KindArray {
		depth = p.depthOf(t.Elem(), known, pos)
	}
	for _, field := range t.Fields() {
		depth = max(depth, p.depthOf(field, known, pos))
	}
	p.leave()
	known[t] = depth + 1
	return depth + 1
}

// longestAlias bounds the text of a type that is no struct and has a name. It is
// printed in full, and a few lines that each name the last twice would be gigabytes.
const longestAlias = 8000

func (p *parser) typeDefinition() {
	name := p.next()
	p.punct('=')
	p.word("type")
	isStruct := p.atWord("opaque") || p.tok.kind == '{' || p.tok.kind == '<' && p.peek().kind == '{'
	if !isStruct {
		// A name for another type, which LLVM resolves as it reads.
		alias := p.typ()
		if p.types[name.name()] != nil {
			p.failAt(name.pos(), "%%%s is no struct, so it must be defined once, before its uses", name.text)
		}
		if len(alias.String()) > longestAlias {
			p.failAt(name.pos(), "%%%s stands for more than the limit of %d characters", name.text, longestAlias)
		}
		p.types[name.name()] = &namedType{alias, true}
		return
	}
	t := p.namedType(name)
	if t.defined {
		p.failAt(name.pos(), "the type %%%s is defined twice", name.text)
	}
	t.defined = true
	p.header.Types = append(p.header.Types, t.typ)
	if !p.acceptWord("opaque") {
		packed := p.accept('<')
		p.next()
		t.typ.SetBody(p.structFields(packed), packed)
	}
}
