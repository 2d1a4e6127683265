package text

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/irsift/irsift/compiler/ir"
)

type parser struct {
	lexer
	module *ir.Module
	header ir.Header
	layout *ir.Layout
	depth  int

	types        map[string]*namedType
	typeUses     []token // the first use of each, in order
	refs         map[string]*ir.Value
	nodes        []numberedNode
	nodeIDs      map[uint32]bool // nil while the numbers only rise
	groups       map[string]ir.Attrs
	ungrouped    []func() // run when all attribute groups are known
	unnamed      uint64   // the least number that the next unnamed global may have
	ints         [512]*ir.Value
	fields       []ir.Meta           // a stack of the node fields being read
	attrs        []ir.Attr           // those of the value being read
	attrLists    map[string]ir.Attrs // by their text, as a few lists come again and again
	record       *ir.Value           // an empty debug record like the last, whose copies share its kind
	noExpression *ir.Value           // !DIExpression(), which most debug records have

	scope  *scope // nil outside a function
	spare  scope
	instrs []*ir.Value // of the block being read
}

// bailout unwinds the parser at its first error.
type bailout struct {
	pos         ir.Pos
	cause       string
	retryOpaque bool
}

func parse(src string, typed bool) (m *ir.Module, bail *bailout) {
	defer func() {
		if r := recover(); r != nil {
			var ours bool
			if bail, ours = r.(*bailout); !ours {
				panic(r)
			}
		}
	}()
	p := &parser{
		lexer: lexer{src: src}, module: new(ir.Module), header: ir.Header{TypedPointers: typed},
		types: map[string]*namedType{}, refs: map[string]*ir.Value{},
		attrLists: map[string]ir.Attrs{}, groups: map[string]ir.Attrs{},
	}
	p.layout = p.module.Layout()
	p.next()
	p.parseModule()
	return p.module, nil
}

func (p *parser) failAt(pos ir.Pos, format string, args ...any) {
	panic(&bailout{pos: pos, cause: fmt.Sprintf(format, args...)})
}

func (p *parser) expected(what string) {
	found := "the end of the file"
	if p.tok.kind != tEOF {
		found = "'" + p.src[p.tok.start:min(p.at, p.tok.start+40)] + "'"
	}
	p.failAt(p.tok.pos(), "expected %s, found %s", what, found)
}

// next returns the current token and moves past it.
func (p *parser) next() token {
	t := p.tok
	p.skip()
	return t
}

func (p *parser) skip() {
	if p.scan(); p.tok.kind == tBad {
		p.failAt(p.tok.pos(), "%s", p.tok.text)
	}
}

func (p *parser) peek() token {
	ahead := p.lexer
	ahead.scan()
	return ahead.tok
}

func (p *parser) accept(k kind) bool {
	if p.tok.kind != k {
		return false
	}
	p.skip()
	return true
}

func (p *parser) punct(k kind) {
	if !p.accept(k) {
		p.expected("'" + string(rune(k)) + "'")
	}
}

func (p *parser) take(k kind, what string) token {
	if p.tok.kind != k {
		p.expected(what)
	}
	return p.next()
}

func (p *parser) atWord(word string) bool { return p.tok.kind == tWord && p.tok.text == word }

func (p *parser) acceptWord(word string) bool { return p.atWord(word) && p.accept(tWord) }

func (p *parser) word(word string) {
	if !p.acceptWord(word) {
		p.expected("'" + word + "'")
	}
}

func (p *parser) str() string { return p.take(tString, "a string").text }

func (p *parser) uint(bits int) uint64 { return p.number(p.take(tInt, "a number"), bits) }

func (p *parser) number(t token, bits int) uint64 {
	if n, ok := shortNumber(t.text); ok && n>>(bits-1) <= 1 {
		return n
	}
	n, err := strconv.ParseUint(t.text, 10, bits)
	if err != nil {
		p.failAt(t.pos(), "expected an unsigned number of at most %d bits", bits)
	}
	return n
}

// shortNumber reads digits that are too few to overflow.
func shortNumber(digits string) (n uint64, ok bool) {
	for i := range len(digits) {
		if digits[i]-'0' > 9 {
			return 0, false
		}
		n = n*10 + uint64(digits[i]-'0')
	}
	return n, len(digits) < 19
}

// list reads items separated by commas, up to and including the closer.
func (p *parser) list(closer kind, item func()) {
	if p.accept(closer) {
		return
	}
	for item(); p.accept(','); {
		item()
	}
	if !p.accept(closer) {
		p.expected("',' or '" + string(rune(closer)) + "'")
	}
}

// balanced moves past the ')' that closes an open parenthesis, and returns the
// text before it.
func (p *parser) balanced() string {
	start := p.tok.start
	for open := 1; ; p.next() {
		switch p.tok.kind {
		case tEOF:
			p.expected("')'")
		case '(':
			open++
		case ')':
			if open--; open == 0 {
				end := max(start, p.prevEnd)
				p.next()
				return p.src[start:end]
			}
		}
	}
}

func (p *parser) onSameLine() bool {
	return strings.IndexByte(p.src[p.prevEnd:p.tok.start], '\n') < 0
}

func (p *parser) enter() {
	if p.depth++; p.depth > MaxDepth {
		p.failAt(p.tok.pos(), "nested deeper than the limit of %d", MaxDepth)
	}
}

func (p *parser) leave() { p.depth-- }
