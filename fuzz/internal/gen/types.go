package gen

import (
	"math"
	"math/big"
	"slices"

	"github.com/x448/float16"

	"github.com/irsift/irsift/compiler/ir"
)

// palette is the few types and operations of one program, so that its values often combine.
type palette struct {
	ints, floats []*ir.Type
	lanes        []int // zero for a scalar
	usesFloats   bool
	operations   []*operation
}

// The common types by width, and those that a sweep takes, each as often as it is likely.
var (
	commonInts   = []*ir.Type{ir.I1, ir.I8, ir.I16, ir.I32, ir.I64, i128}
	commonFloats = []*ir.Type{ir.Half, ir.Float, ir.Double}
	sweptInts    = append(slices.Repeat([]*ir.Type{ir.I32, ir.I8, ir.I16, ir.I64}, 4), ir.I32, ir.I1, i128)
	sweptFloats  = []*ir.Type{ir.Float, ir.Double, ir.Half, ir.Float, ir.Double}

	i128 = ir.IntType(128)
)

const mostBits, mostLanes = 160, 17

func (g *generator) choosePalette() {
	for range g.between(1, 3) {
		width := oneOf(g.Choices, 32, 8, 16, 64, 32)
		if g.oneIn(6) {
			width = oneOf(g.Choices, 1, 24, 128, 33, g.between(2, 64), g.between(2, 9), g.between(65, mostBits))
		}
		g.ints = append(g.ints, g.or(ir.IntType(width), ir.I32))
	}
	for range g.between(1, 2) {
		g.floats = append(g.floats, g.or(oneOf(g.Choices, ir.Float, ir.Double, ir.Half), ir.Float))
	}
	g.lanes = []int{0, 0}
	for range g.below(3) {
		if !g.avoids(vectors) {
			g.lanes = append(g.lanes, g.laneCount())
		}
	}
	if g.usesFloats = g.oneIn(3) && !g.avoids(floats); g.config.HLSL {
		g.ints, g.lanes = []*ir.Type{ir.I32, pick(g.Choices, hlslInts)}, []int{0, 0, g.between(2, 4)}
	}
}

func (g *generator) laneCount() int {
	if g.config.HLSL {
		return g.between(2, 4)
	}
	return g.or(ir.VectorType(oneOf(g.Choices, 4, 2, 3, 8, 4, 2, oneOf(g.Choices, 16, g.between(1, mostLanes), g.between(1, mostLanes))), ir.I8), ir.VectorType(4, ir.I8)).Len()
}

// commonType returns an integer type whatever the palette. A vector often fills a register.
func (g *generator) commonType() *ir.Type {
	t := g.or(pick(g.Choices, sweptInts), ir.I32)
	if t == i128 || g.oneIn(2) {
		return t
	}
	register := 128
	if g.config.GPU != 0 && g.oneIn(3) {
		register = 32
	}
	return g.or(ir.VectorType(oneOf(g.Choices, 4, 2, 4, 2, oneOf(g.Choices, 8, 8, 3), min(max(register/t.Bits(), 2), 16)), t), t)
}

func (g *generator) shaped(scalar *ir.Type) *ir.Type {
	if n := pick(g.Choices, g.lanes); n > 0 {
		return ir.VectorType(n, scalar)
	}
	return scalar
}

func (g *generator) scalarInt() *ir.Type { return pick(g.Choices, g.ints) }

func (g *generator) intType() *ir.Type { return g.shaped(g.scalarInt()) }

func (g *generator) floatType() *ir.Type { return g.shaped(pick(g.Choices, g.floats)) }

func (g *generator) scalarType() *ir.Type {
	if g.usesFloats && g.oneIn(2) {
		return pick(g.Choices, g.floats)
	}
	return g.scalarInt()
}

func (g *generator) anyType() *ir.Type { return g.shaped(g.scalarType()) }

// storable returns a type like t whose lanes are 1, 2, 4 or 8 whole bytes.
func storable(t *ir.Type) *ir.Type {
	width := 8
	for width < min(t.Scalar().Bits(), 64) {
		width *= 2
	}
	if width == t.Scalar().Bits() {
		return t
	}
	return t.WithScalar(ir.IntType(width))
}

// rawType returns an array with no padding, whose bytes can be read as anything.
func (g *generator) rawType() *ir.Type {
	return ir.ArrayType(uint64(oneOf(g.Choices, 4, 8, 16, 32, g.between(1, 20))), storable(g.scalarType()))
}

func (g *generator) aggregateType(depth int) *ir.Type {
	member := func() *ir.Type {
		if depth > 0 && g.oneIn(3) {
			return g.aggregateType(depth - 1)
		}
		return storable(g.anyType())
	}
	if g.oneIn(3) {
		return ir.ArrayType(uint64(g.between(1, 4)), member())
	}
	fields := make([]*ir.Type, g.between(1, 4))
	for i := range fields {
		fields[i] = member()
	}
	return ir.StructType(fields, g.oneIn(6))
}

func (g *generator) constant(t *ir.Type) *ir.Value {
	switch {
	case t.IsInt():
		return g.intConstant(t)
	case t.IsFloat():
		return g.floatConstant(t)
	case t.IsVector() && !g.oneIn(3):
		return ir.Splat(t, g.constant(t.Elem()))
	case g.oneIn(8):
		return ir.Zero(t)
	}
	return g.each(t, g.constant)
}

// each builds a constant from its lanes or members.
func (g *generator) each(t *ir.Type, member func(*ir.Type) *ir.Value) *ir.Value {
	switch {
	case t.Len() == 0:
		return member(t)
	case t.IsVector() && g.oneIn(2):
		return ir.Splat(t, member(t.Elem()))
	}
	members := make([]*ir.Value, t.Len())
	for i := range members {
		members[i] = member(t.Member(i))
	}
	return ir.NewConst(ir.OpAggregate, t, members...)
}

func (g *generator) intConstant(t *ir.Type) *ir.Value {
	width := t.Bits()
	power := func(exponent int, plus int64, shift int) *ir.Value {
		if width <= 64 {
			return ir.ConstInt(t, (1<<exponent+plus)<<shift)
		}
		n := twoTo(exponent)
		return ir.ConstBig(t, n.Lsh(n.Add(n, big.NewInt(plus)), uint(shift)))
	}
	switch g.below(10) {
	case 0, 1, 2:
		return ir.ConstInt(t, int64(g.between(-3, 9)))
	case 3:
		return power(width-1, int64(g.between(-2, 1)), 0)
	case 4, 5:
		return power(g.below(width), oneOf[int64](g.Choices, 0, 0, -1, 1), 0)
	case 6: // a run of ones
		return power(g.between(1, width), -1, g.below(width))
	case 7:
		return ir.ConstInt(t, int64(g.between(-128, 255)))
	case 8:
		return ir.ConstInt(t, oneOf(g.Choices, int64(uint64(g.below(256))*0x0101010101010101), int64(int16(g.Bits()))))
	}
	return ir.ConstInt(t, int64(g.Bits()))
}

func (g *generator) floatConstant(t *ir.Type) *ir.Value {
	x := float64(g.between(-8, 16)) / float64(oneOf(g.Choices, 1, 2, 8, 3))
	switch g.below(8) {
	case 4, 5:
		x = oneOf(g.Choices, 0, math.Copysign(0, -1), 1, -1, math.Inf(1), math.Inf(-1), math.NaN())
	case 6:
		x = math.Ldexp(x, oneOf(g.Choices, 7, 15, 23, 31, 63, 126, -14, -24, -126, -149, -1022))
	case 7:
		x = math.Ldexp(float64(int64(g.Bits())), -g.below(70))
	}
	return floatOf(t, x)
}

func floatOf(t *ir.Type, x float64) *ir.Value {
	pattern := math.Float64bits(x)
	switch t.Scalar() {
	case ir.Half:
		pattern = uint64(float16.Fromfloat32(float32(x)))
	case ir.Float:
		pattern = uint64(math.Float32bits(float32(x)))
	}
	return ir.Splat(t, ir.ConstBits(t.Scalar(), pattern))
}
