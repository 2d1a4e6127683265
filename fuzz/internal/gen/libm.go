package gen

import (
	"slices"
	"strings"

	"github.com/irsift/irsift/compiler/ir"
)

// mathFunctions take one number, or if they are followed by a 2, two.
var mathFunctions = []string{"sqrt", "fabs", "floor", "ceil", "trunc", "round", "rint", "nearbyint", "exp", "exp2", "log", "log2", "log10", "sin", "cos",
	"pow 2", "pow 2", "fmin 2", "fmax 2", "copysign 2", "fmod 2"}

// libraryMaths calls libm by name, often in a wider type than it needs. The result is only bounded, so it is stored and used no further.
func (b *builder) libraryMaths() {
	if !b.mayStorePoison() {
		return
	}
	own, t := oneOf(b.Choices, ir.Float, ir.Double), oneOf(b.Choices, ir.Float, ir.Double, ir.Double)
	operand := func() *ir.Value {
		if b.oneIn(4) {
			return b.castTo(ir.OpSIToFP, b.within(ir.I32, -4, 12), t)
		}
		return b.resize(b.variable(own), t, ir.OpFPExt)
	}
	v := operand()
	for range oneOf(b.Choices, 1, 1, 2) {
		name, _, takesTwo := strings.Cut(pick(b.Choices, mathFunctions), " ")
		args := []*ir.Value{v}
		if takesTwo {
			args = append(args, oneOf(b.Choices, floatOf(t, oneOf(b.Choices, 2, 0.5, -1, 1, 0, 3, 10, -0.5)), operand()))
		}
		if takesTwo && b.oneIn(3) {
			slices.Reverse(args)
		}
		if t == ir.Float {
			name += "f"
		}
		v = b.emit(b.withGuessedFlags(ir.Call(b.declare(name, ir.FuncType(t, typesOf(args), false), ir.CallAttrs{}), args...)))
		if b.guarded[v] = true; b.oneIn(2) { // as with -fno-math-errno
			v.SetCallAttrs(ir.CallAttrs{Func: append(words("nounwind", "willreturn"), b.memoryAttrs("none")...)})
		}
	}
	b.promised = true
	b.note(storedPoison)
	b.observe(b.resize(v, own, ir.OpFPExt))
}
