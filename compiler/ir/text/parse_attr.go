package text

import (
	"math/bits"
	"slices"
	"strconv"
	"strings"

	"github.com/irsift/irsift/compiler/ir"
	"github.com/irsift/irsift/compiler/ir/internal/keyword"
)

// attribute reads a keyword with its arguments, or a pair of strings.
func (p *parser) attribute() ir.Attr {
	first := p.next()
	a := ir.Attr{Name: first.text}
	switch {
	case first.kind == tString:
		if a.Form = ir.AttrPair; p.accept('=') {
			a.Value = p.str()
		}
	case a.Name == "align":
		a.Form, a.Value = ir.AttrNumber, strconv.FormatUint(p.alignment(), 10)
	case a.Name == "alignstack" && p.accept('='):
		a.Form, a.Value = ir.AttrParens, p.take(tInt, "a number").text
	case p.accept('('):
		if a.Form = ir.AttrParens; p.atType() {
			a.Type = p.typeOrVoid()
		}
		a.Value = p.balanced()
	}
	return a
}

func (p *parser) alignment() uint64 {
	p.accept('=')
	parens := p.accept('(')
	pos := p.tok.pos()
	n := p.uint(33)
	if bits.OnesCount64(n) != 1 {
		p.failAt(pos, "the alignment %d is not a power of two", n)
	}
	if parens {
		p.punct(')')
	}
	return n
}

// valueAttributes reads the attributes of a parameter, an argument or a result.
func (p *parser) valueAttributes() ir.Attrs {
	start := p.tok.start
	p.attrs = p.attrs[:0]
	for p.tok.kind == tString || p.tok.kind == tWord && !p.atType() && !p.atConstantWord() && !p.atWord("addrspace") {
		p.attrs = append(p.attrs, p.attribute())
	}
	if len(p.attrs) == 0 {
		return nil
	}
	list := p.attrLists[p.src[start:p.prevEnd]]
	if list == nil {
		list = slices.Clip(slices.Clone(p.attrs))
		p.attrLists[p.src[start:p.prevEnd]] = list
	}
	return list
}

var afterFuncAttributes = []string{
	"section", "partition", "comdat", "align", "prefalign", "gc", "prefix", "prologue", "personality",
	"to", "tail", "musttail", "notail",
}

// atFuncAttribute takes an unknown word for an attribute only on the line of
// what it follows, so that a mistyped statement is still an error.
func (p *parser) atFuncAttribute() bool {
	if p.tok.kind != tWord {
		return p.tok.kind == tString
	}
	word := p.tok.text
	if slices.Contains(afterFuncAttributes, word) {
		return false
	}
	if _, known := keyword.Attribute(word); known {
		return true
	}
	return p.onSameLine() && ir.OpNamed(word) == ir.OpInvalid && !slices.Contains(entityWords, word)
}

// funcAttributes completes attrs, and gives it to set if it says anything. As
// groups are mostly defined last, that may be at the end of the module.
func (p *parser) funcAttributes(attrs ir.CallAttrs, set func(ir.CallAttrs)) {
	var groups []string
	for {
		if p.tok.kind == tGroup {
			groups = append(groups, p.next().text)
		} else if p.atFuncAttribute() {
			attrs.Func = append(attrs.Func, p.attribute())
		} else {
			break
		}
	}
	if groups != nil {
		p.ungrouped = append(p.ungrouped, func() { set(p.withGroups(attrs, groups)) })
	} else if attrs.Conv != "" || attrs.Result != nil || attrs.Params != nil || attrs.Func != nil {
		set(attrs)
	}
}

// withGroups ignores a group that is not defined, as LLVM does.
func (p *parser) withGroups(attrs ir.CallAttrs, groups []string) ir.CallAttrs {
	for _, group := range groups {
		if attrs.Func == nil {
			attrs.Func = p.groups[group]
		} else {
			attrs.Func = slices.Concat(attrs.Func, p.groups[group])
		}
	}
	return attrs
}

func (p *parser) attributeGroup() {
	id := p.take(tGroup, "an attribute group such as #0").text
	p.punct('=')
	p.punct('{')
	for p.tok.kind == tWord || p.tok.kind == tString {
		p.groups[id] = append(p.groups[id], p.attribute())
	}
	p.punct('}')
}

var conventionPrefixes = []string{"amdgpu_", "ptx_", "spir_", "aarch64_", "cheriot_"}

// convention reads a calling convention. One that it misses is read next, as an
// attribute of the result, and is written back in the same place.
func (p *parser) convention() string {
	if p.tok.kind != tWord {
		return ""
	}
	word := p.tok.text
	if p.acceptWord("cc") {
		return "cc " + p.take(tInt, "a number").text
	}
	hasPrefix := func(prefix string) bool { return strings.HasPrefix(word, prefix) }
	if !strings.HasSuffix(strings.TrimRight(word, "0123456789"), "cc") && !slices.ContainsFunc(conventionPrefixes, hasPrefix) {
		return ""
	}
	if p.next(); p.accept('(') {
		word += "(" + p.balanced() + ")"
	}
	return word
}

func setParamAttrs(attrs *ir.CallAttrs, i int, list ir.Attrs) {
	if list != nil {
		attrs.Params = append(append(attrs.Params, make([]ir.Attrs, i-len(attrs.Params))...), list)
	}
}
