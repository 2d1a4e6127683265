package lower

import (
	"encoding/binary"
	"math/big"
	"slices"

	"github.com/irsift/irsift/compiler/ir"
)

// PutConstant writes a constant's bytes over zeros, which serve for undef and poison too.
func PutConstant(layout *ir.Layout, image []byte, c *ir.Value) {
	switch t := c.Type(); {
	case c.IsZero() || c.IsUndefOrPoison():
	case t.IsAggregate():
		for i := range t.Len() {
			PutConstant(layout, image[layout.Offset(t, i):], c.Member(i))
		}
	case !t.IsVector() && t.Bits() > 0 && t.Bits() <= 64 && !c.Op().IsInstruction():
		copy(image, binary.LittleEndian.AppendUint64(nil, c.Uint())[:layout.StoreSize(t)])
	default:
		bytes := patternOf(layout, c).Bytes()
		slices.Reverse(bytes)
		copy(image, bytes)
	}
}

func patternOf(layout *ir.Layout, c *ir.Value) *big.Int {
	switch t := c.Type(); {
	case c.Op() == ir.OpInt || c.Op() == ir.OpFloat || c.IsZero() || c.IsUndefOrPoison():
		return c.Big()
	case t.IsVector() && c.Member(0) != nil:
		n := new(big.Int)
		for i := t.Len() - 1; i >= 0; i-- {
			n.Or(n.Lsh(n, uint(layout.Bits(t.Elem()))), patternOf(layout, c.Member(i)))
		}
		return n
	}
	Refuse("an address or an expression inside a constant")
	return nil
}
