package text

import (
	"math/big"
	"strconv"
	"strings"

	"github.com/irsift/irsift/compiler/ir"
)

func (p *parser) typedValue() *ir.Value { return p.value(p.typ()) }

func (p *parser) value(t *ir.Type) *ir.Value {
	switch {
	case p.scope == nil:
	case t == ir.Metadata:
		return p.metaOperand()
	case p.tok.kind == tLocal:
		return p.local(p.next(), t)
	}
	return p.constant(t)
}

func (p *parser) typedConstant() *ir.Value { return p.constant(p.typ()) }

func isHexInt(word string) bool {
	return strings.HasPrefix(word, "u0x") || strings.HasPrefix(word, "s0x")
}

func (p *parser) atConstantWord() bool {
	word := p.tok.text
	return word == "true" || word == "false" || ir.OpNamed(word) != ir.OpInvalid || isHexInt(word)
}

func (p *parser) constant(t *ir.Type) *ir.Value {
	first := p.tok
	if k := t.Kind(); k == ir.KindFunc || k == ir.KindLabel || k == ir.KindMetadata {
		p.failAt(first.pos(), "there is no constant of type %s", t)
	}
	var c *ir.Value
	p.enter()
	switch first.kind {
	case tInt:
		c = p.integer(t)
	case tFloat:
		c = p.float(t)
	case tGlobal:
		c = p.globalRef(t)
	case '[', '{', '<':
		c = p.aggregate(t)
	case tWord:
		c = p.constantWord(t)
	default:
		p.expected("a constant")
	}
	p.leave()
	if c.Type().Erased() != t.Erased() {
		p.failAt(first.pos(), "the constant has type %s, not %s", c.Type(), t)
	}
	return c
}

// demand refuses the current token unless it fits type t.
func (p *parser) demand(fits bool, t *ir.Type) {
	if !fits {
		p.expected("a value of type " + t.String())
	}
}

func (p *parser) integer(t *ir.Type) *ir.Value {
	p.demand(t.IsInt(), t)
	first := p.next()
	if n, err := strconv.ParseInt(first.text, 10, 64); err == nil {
		cached := &p.ints[(uint64(n)*31+uint64(t.Bits()))%uint64(len(p.ints))]
		if c := *cached; c == nil || c.Type() != t || c.Int() != n || t.Bits() > 64 {
			*cached = ir.ConstInt(t, n)
		}
		return *cached
	}
	digits, base := first.text, 10
	if isHexInt(digits) {
		digits, base = digits[3:], 16
	}
	n, ok := new(big.Int).SetString(digits, base)
	if !ok {
		p.failAt(first.pos(), "malformed integer")
	}
	if first.text[0] == 's' && n.Sign() > 0 {
		// LLVM takes the highest set bit for the sign.
		n.Sub(n, new(big.Int).Lsh(big.NewInt(1), uint(n.BitLen())))
	}
	return ir.ConstBig(t, n)
}

func (p *parser) float(t *ir.Type) *ir.Value {
	p.demand(t.IsFloat(), t)
	first := p.next()
	c := parseFloat(t, first.text)
	if c == nil {
		p.failAt(first.pos(), "%s is not exactly a value of type %s", first.text, t)
	}
	return c
}

func (p *parser) globalRef(t *ir.Type) *ir.Value {
	p.demand(p.tok.kind == tGlobal && t.IsPointer(), t)
	name := p.next()
	ref := p.refs[name.name()]
	if ref == nil || ref.Type() != t {
		ref = ir.GlobalRef(name.name(), t)
		ref.SetPos(name.pos())
		p.refs[name.name()] = ref
	}
	return ref
}

func (p *parser) aggregate(t *ir.Type) *ir.Value {
	first := p.tok
	packed := first.kind == '<' && p.peek().kind == '{'
	closer := first.kind + 2 // as ASCII has it for '[', '{' and '<'
	switch {
	case packed:
		p.demand(t.IsPacked(), t)
		p.next()
		closer = '}'
	case first.kind == '{':
		p.demand(t.Kind() == ir.KindStruct && !t.IsPacked(), t)
	case first.kind == '[':
		p.demand(t.Kind() == ir.KindArray, t)
	default:
		p.demand(t.IsVector() && !t.IsScalable(), t)
	}
	p.next()
	var members []*ir.Value
	p.list(closer, func() {
		pos, member := p.tok.pos(), p.typedConstant()
		if i := len(members); i < t.Len() && member.Type().Erased() != t.Member(i).Erased() {
			p.failAt(pos, "member %d of %s cannot have type %s", i, t, member.Type())
		}
		members = append(members, member)
	})
	if packed {
		p.punct('>')
	}
	if len(members) != t.Len() {
		p.failAt(first.pos(), "%s has %d members, not %d", t, t.Len(), len(members))
	}
	return ir.NewConst(ir.OpAggregate, t, members...)
}

func (p *parser) constantWord(t *ir.Type) *ir.Value {
	switch word := p.tok.text; {
	case word == "true" || word == "false":
		if p.next(); word == "true" {
			return ir.ConstBits(ir.I1, 1)
		}
		return ir.Zero(ir.I1)
	case isHexInt(word):
		return p.integer(t)
	}
	switch op := ir.OpNamed(p.tok.text); op {
	case ir.OpUndef, ir.OpPoison:
		p.next()
		return ir.NewConst(op, t)
	case ir.OpNull, ir.OpNone, ir.OpZero:
		p.demand(op == ir.OpZero || op == ir.Zero(t).Op(), t)
		p.next()
		return ir.Zero(t)
	case ir.OpString:
		p.next()
		bytes := p.str()
		c := ir.NewConst(op, ir.ArrayType(uint64(len(bytes)), ir.I8))
		c.SetText(bytes)
		return c
	case ir.OpSplat:
		p.demand(t.IsVector(), t)
		p.next()
		p.punct('(')
		lane := p.typedConstant()
		p.demand(lane.Type().Erased() == t.Elem().Erased(), t)
		p.punct(')')
		return ir.NewConst(op, t, lane)
	case ir.OpBlockAddress, ir.OpDSOLocalEquivalent, ir.OpNoCFI, ir.OpPtrAuth, ir.OpAsm:
		p.demand(t.IsPointer(), t)
		c := ir.NewConst(op, t)
		c.SetPos(p.next().pos())
		p.pointerConstant(c)
		return c
	default:
		return p.constantExpression(op)
	}
}

func (p *parser) pointerConstant(c *ir.Value) {
	switch c.Op() {
	case ir.OpBlockAddress:
		p.punct('(')
		c.SetArgs(p.globalRef(c.Type()))
		p.punct(',')
		c.SetText(p.take(tLocal, "a block").name())
		p.punct(')')
	case ir.OpPtrAuth:
		p.punct('(')
		p.list(')', func() { c.SetArgs(append(c.Args(), p.typedConstant())...) })
	case ir.OpAsm:
		var words ir.Attrs
		for p.tok.kind == tWord {
			words = append(words, ir.Attr{Name: p.next().text})
		}
		c.SetKeywords(words)
		c.SetText(p.str())
		p.punct(',')
		c.SetName(p.str())
	default:
		c.SetArgs(p.globalRef(c.Type()))
	}
}

// constantExpression reads the expressions of all releases: LLVM 12 had one for
// every instruction that touches neither memory nor control flow.
func (p *parser) constantExpression(op ir.Op) *ir.Value {
	if op < ir.OpAdd || op > ir.OpGEP || op == ir.OpPhi || op == ir.OpFreeze {
		p.expected("a constant")
	}
	c := ir.NewConst(op, nil)
	c.SetPos(p.next().pos())
	p.flags(c)
	if p.atWord("inrange") {
		c.SetKeywords(ir.Attrs{p.attribute()})
	}
	if op == ir.OpICmp || op == ir.OpFCmp {
		p.predicate(c)
	}
	p.punct('(')
	p.computation(c)
	p.punct(')')
	return c
}
