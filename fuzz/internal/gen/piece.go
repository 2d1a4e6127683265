package gen

import (
	"math"
	"math/big"

	"github.com/x448/float16"

	"github.com/irsift/irsift/compiler/ir"
)

// piece is a computation, turned back into a term, and the types that it had.
type piece struct {
	root         *term
	ints, floats widths // other than i1
	lanes        int    // the most

	terms  map[*ir.Value]*term
	leaves []*ir.Value
}

type widths struct{ narrowest, widest *ir.Type }

// readPiece makes variables of what lies deeper, or is no operation.
func readPiece(root *ir.Value, depth int) *piece {
	p := &piece{terms: map[*ir.Value]*term{}}
	p.root = p.read(root, depth)
	counts := map[string]int{}
	for _, v := range p.leaves {
		names := "xyzw"
		switch lane := v.Type().Scalar(); {
		case lane == ir.I1:
			names = "pq"
		case lane == p.floats.widest:
			names = "fgh"
		case lane.IsFloat():
			names = "de"
		case lane != p.ints.widest:
			names = "nm"
		}
		p.terms[v].variable = names[counts[names]%len(names)]
		counts[names]++
	}
	return p
}

func (p *piece) read(v *ir.Value, depth int) *term {
	if t := p.terms[v]; t != nil {
		return t
	}
	p.see(v.Type())
	t := &term{floats: v.Type().Scalar().IsFloat()}
	switch op, operands := operationOf(v); {
	case v.IsConst():
		t.literal = literalOf(v)
	case op == nil || depth == 0:
		p.leaves = append(p.leaves, v)
	default:
		args := make([]*term, len(operands))
		for i, operand := range operands {
			args[i] = p.read(operand, depth-1)
		}
		t = newTerm(op, args...)
	}
	p.terms[v] = t
	return t
}

func (p *piece) see(t *ir.Type) {
	lane, w := t.Scalar(), &p.ints
	if p.lanes = max(p.lanes, t.Len()); lane == ir.I1 {
		return
	} else if lane.IsFloat() {
		w = &p.floats
	}
	if w.narrowest == nil || lane.Bits() < w.narrowest.Bits() {
		w.narrowest = lane
	}
	if w.widest == nil || lane.Bits() > w.widest.Bits() {
		w.widest = lane
	}
}

// widthConstants mean the same at another width, where their numbers would not.
var widthConstants = parsed.list("W W-1 S S-1 S+1")

func literalOf(c *ir.Value) *literal {
	if c.Type().IsVector() {
		c = c.SplatLane()
	}
	switch {
	case c == nil || c.Op() != ir.OpInt && c.Op() != ir.OpFloat:
		return &literal{name: "C"}
	case c.Type() == ir.Half:
		return &literal{number: float64(float16.Frombits(uint16(c.Uint())).Float32()), integer: new(big.Int)}
	case c.Type() == ir.Float:
		return &literal{number: float64(math.Float32frombits(uint32(c.Uint()))), integer: new(big.Int)}
	case c.Type() == ir.Double:
		return &literal{number: math.Float64frombits(c.Uint()), integer: new(big.Int)}
	}
	n, width := c.Big(), c.Type().Bits()
	for _, t := range widthConstants {
		if named := namedNumbers[t.name](nil, width); width >= 8 && named.Add(named, big.NewInt(t.plus)).Cmp(n) == 0 {
			return t.literal
		}
	}
	if n.Bit(width-1) == 1 {
		n = new(big.Int).Sub(n, twoTo(width))
	}
	number, _ := n.Float64()
	return &literal{number: number, integer: n}
}
