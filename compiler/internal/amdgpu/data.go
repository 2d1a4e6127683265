package amdgpu

import (
	"cmp"
	"encoding/binary"
	"fmt"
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
	lower.PutConstant(Layout, image, g.Init())
	for dword := range slices.Chunk(image, 4) {
		out = fmt.Appendf(out, "\t.long %#x\n", binary.LittleEndian.Uint32(dword))
	}
	return out
}
