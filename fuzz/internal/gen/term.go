package gen

import (
	"math/big"
	"strconv"
	"strings"

	"github.com/irsift/irsift/compiler/ir"
)

// term is a tree of operations over variables and constants, with no types yet.
// It is written as (NAME OPERAND...). The variables are
//
//	x y z w  integers       n m  narrower integers     s  a shift amount
//	f g h    floats         d e  narrower floats       p q  conditions
//
// A constant takes the type of the operand beside it. It is a number or one of
// these, with an optional - or ~ before it, which binds first, and +1 or -1 after:
//
//	C D  any constants          K L  shift amounts      P Q  2^K and 2^L
//	W    its own width          R    W-K                S    its own sign bit
//	T N  the width of x and n   PT PN  2^T and 2^N      ST SN  the sign bit of x and n
type term struct {
	op   *operation
	args []*term

	variable byte
	*literal
	floats, vectors bool // it needs them
}

// literal is a constant of a term.
type literal struct {
	prefix  byte
	name    string // or empty for a number
	number  float64
	integer *big.Int
	plus    int64
}

func newTerm(op *operation, args ...*term) *term {
	t := &term{op: op, args: args, floats: op.needsFloats(), vectors: op.needsVectors()}
	for _, arg := range args {
		t.floats, t.vectors = t.floats || arg.floats, t.vectors || arg.vectors
	}
	return t
}

// terms holds each term once, so that an expression computes a repeated one once.
type terms map[string]*term

var parsed = terms{}

// list reads terms that follow each other. They are our own, so a mistake panics.
func (known terms) list(text string) (list []*term) {
	for text = strings.TrimSpace(text); text != ""; text = strings.TrimSpace(text) {
		end := 0
		for depth := 0; end < len(text) && (depth > 0 || text[end] > ' '); end++ {
			depth += strings.Count(text[end:end+1], "(") - strings.Count(text[end:end+1], ")")
		}
		if known[text[:end]] == nil {
			known[text[:end]] = known.parse(text[:end])
		}
		list, text = append(list, known[text[:end]]), text[end:]
	}
	return list
}

func (known terms) parse(text string) *term {
	switch {
	case text[0] == '(':
		name, rest, _ := strings.Cut(text[1:len(text)-1], " ")
		op, args := operations[name], known.list(rest)
		if op == nil || len(args) != len(op.takes) {
			panic("gen: bad term " + text)
		}
		return newTerm(op, args...)
	case len(text) == 1 && text[0] >= 'a':
		return &term{variable: text[0], floats: 'd' <= text[0] && text[0] <= 'h'}
	}
	var l literal
	if number, err := strconv.ParseFloat(text, 64); err == nil && strings.ContainsAny(text, ".n") {
		l.number, l.integer = number, new(big.Int)
		return &term{literal: &l, floats: true}
	}
	if n, ok := new(big.Int).SetString(text, 0); ok {
		l.number, l.integer = float64(n.Int64()), n
		return &term{literal: &l}
	}
	if text[0] == '-' || text[0] == '~' {
		l.prefix, text = text[0], text[1:]
	}
	if i := strings.IndexAny(text, "+-"); i >= 0 {
		l.plus, _ = strconv.ParseInt(text[i:], 10, 64)
		text = text[:i]
	}
	if l.name = text; namedNumbers[text] == nil && text != "C" && text != "D" {
		panic("gen: bad constant " + text)
	}
	return &term{literal: &l}
}

// draw is the free constants of one lane of an expression.
type draw struct {
	k, l, base, narrow int
	chosen             [2]*ir.Value // C and D, once they are needed
}

func twoTo(n int) *big.Int { return new(big.Int).Lsh(big.NewInt(1), uint(n)) }

func small(n int) *big.Int { return big.NewInt(int64(n)) }

var namedNumbers = map[string]func(d *draw, width int) *big.Int{
	"K":  func(d *draw, _ int) *big.Int { return small(d.k) },
	"L":  func(d *draw, _ int) *big.Int { return small(d.l) },
	"P":  func(d *draw, _ int) *big.Int { return twoTo(d.k) },
	"Q":  func(d *draw, _ int) *big.Int { return twoTo(d.l) },
	"W":  func(_ *draw, width int) *big.Int { return small(width) },
	"R":  func(d *draw, width int) *big.Int { return small(width - d.k) },
	"S":  func(_ *draw, width int) *big.Int { return twoTo(width - 1) },
	"T":  func(d *draw, _ int) *big.Int { return small(d.base) },
	"N":  func(d *draw, _ int) *big.Int { return small(d.narrow) },
	"PT": func(d *draw, _ int) *big.Int { return twoTo(d.base) },
	"PN": func(d *draw, _ int) *big.Int { return twoTo(d.narrow) },
	"ST": func(d *draw, _ int) *big.Int { return twoTo(d.base - 1) },
	"SN": func(d *draw, _ int) *big.Int { return twoTo(d.narrow - 1) },
}

// lane returns one lane of a literal, which misses by so much.
func (g *generator) lane(l *literal, d *draw, t *ir.Type, miss int64) *ir.Value {
	var n *big.Int
	switch {
	case l.name == "" && t.IsFloat():
		return floatOf(t, l.number*[...]float64{-1, 1, 2}[miss+1])
	case l.name == "":
		n = new(big.Int).Set(l.integer)
	case l.name == "C" || l.name == "D":
		c := &d.chosen[l.name[0]-'C']
		if *c == nil || (*c).Type() != t {
			*c = g.constant(t)
		}
		if t.IsFloat() && l.prefix != 0 {
			return ir.ConstBits(t, (*c).Uint()^1<<(t.Bits()-1))
		} else if t.IsFloat() || l.prefix == 0 && l.plus+miss == 0 {
			return *c
		}
		n = (*c).Big()
	default:
		n = namedNumbers[l.name](d, t.Bits())
	}
	switch l.prefix {
	case '-':
		n.Neg(n)
	case '~':
		n.Not(n)
	}
	if n.Add(n, big.NewInt(l.plus+miss)); t.IsFloat() {
		x, _ := n.Float64()
		return floatOf(t, x)
	}
	return constOf(t, n)
}

func constOf(t *ir.Type, n *big.Int) *ir.Value {
	if n.IsInt64() {
		return ir.ConstInt(t, n.Int64())
	}
	return ir.ConstBig(t, n)
}
