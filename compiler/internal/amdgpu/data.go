package amdgpu

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"math/big"
	"math/bits"
	"slices"
	"strconv"

	"github.com/irsift/irsift/compiler/internal/lower"
	"github.com/irsift/irsift/compiler/ir"
)

// largestVariable is in bytes.
const largestVariable = 1 << 22

func alignmentOf(g *ir.Global) uint64 { return cmp.Or(g.Align(), Layout.PreferredAlign(g.ValueType())) }

// appendVariable defines a variable, unless it is external.
func appendVariable(out []byte, g *ir.Global) []byte {
	if g.Init() == nil {
		return out
	}
	size := Layout.Size(g.ValueType())
	if size > largestVariable {
		lower.Refuse("a variable of more than ", strconv.Itoa(largestVariable), " bytes")
	}
	section := ".data"
	if g.Kind() == ir.GlobalConstant {
		section = ".rodata"
	}
	out = fmt.Appendf(out, "\t.section %s\n\t.p2align %d\n%s:\n", section, bits.TrailingZeros64(alignmentOf(g)), symbol(g.Name()))
	if g.Init().IsZero() {
		return fmt.Appendf(out, "\t.zero %d\n", size)
	}
	image := make([]byte, alignUp(size, 4))
	putConstant(image, g.Init())
	for dword := range slices.Chunk(image, 4) {
		out = fmt.Appendf(out, "\t.long %#x\n", binary.LittleEndian.Uint32(dword))
	}
	return out
}

// putConstant writes a constant's bytes over zeros, which serve for undef and poison too.
func putConstant(image []byte, c *ir.Value) {
	switch t := c.Type(); {
	case c.IsZero() || c.IsUndefOrPoison():
	case t.IsAggregate():
		for i := range t.Len() {
			putConstant(image[Layout.Offset(t, i):], c.Member(i))
		}
	case !t.IsVector() && t.Bits() > 0 && t.Bits() <= 64 && !c.Op().IsInstruction():
		copy(image, binary.LittleEndian.AppendUint64(nil, c.Uint())[:Layout.StoreSize(t)])
	default:
		bytes := patternOf(c).Bytes()
		slices.Reverse(bytes)
		copy(image, bytes)
	}
}

func patternOf(c *ir.Value) *big.Int {
	switch t := c.Type(); {
	case c.Op() == ir.OpInt || c.Op() == ir.OpFloat || c.IsZero() || c.IsUndefOrPoison():
		return c.Big()
	case t.IsVector() && c.Member(0) != nil:
		n := new(big.Int)
		for i := t.Len() - 1; i >= 0; i-- {
			n.Or(n.Lsh(n, uint(Layout.Bits(t.Elem()))), patternOf(c.Member(i)))
		}
		return n
	}
	lower.Refuse("an address or an expression inside a constant")
	return nil
}
