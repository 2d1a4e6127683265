// Package lower holds the passes that both backends run, to bring IR down to the
// few operations and types that a GPU has. Each takes IR and leaves IR, so the
// verifier and the interpreter can tell which one went wrong.
package lower

import (
	"fmt"
	"strings"

	"github.com/irsift/irsift/compiler/internal/fault"
	"github.com/irsift/irsift/compiler/ir"
)

// Target says what a backend takes as it is.
type Target struct {
	// Native reports whether an operation on scalars needs no expanding.
	Native func(v *ir.Value) bool
	// Packs, if not nil, reports whether an operation on a vector can be done on
	// two lanes at once.
	Packs func(v *ir.Value) bool
	// Lanewise, if not nil, reports whether an intrinsic of the target's own works
	// lane by lane, and is overloaded on its first operand.
	Lanewise func(name string) bool
	// Keeps, if not nil, reports whether the backend expands a memset or a copy itself.
	Keeps func(call *ir.Value) bool
	// SelectedLanes is the longest vector whose dynamic index becomes a chain of
	// selects. A longer one goes through the stack.
	SelectedLanes int
}

// Context is the state of one compilation.
type Context struct {
	Target
	Module *ir.Module
	Faults fault.Set
}

// Unsupported names a construct that a backend does not take. Passes panic with it.
type Unsupported string

// Refuse gives up on the module.
func Refuse(construct ...string) { panic(Unsupported(strings.Join(construct, ""))) }

// Operation returns an instruction's keyword, or an intrinsic's name with "llvm." and without its types.
func Operation(v *ir.Value) string {
	if v.Op() == ir.OpCall {
		return "llvm." + v.Intrinsic()
	}
	return v.Op().String()
}

// Operands returns a call's arguments, or any other instruction's operands.
func Operands(v *ir.Value) []*ir.Value {
	if v.Op() == ir.OpCall {
		return v.CallArgs()
	}
	return v.Args()
}

// Describe names an instruction for [Refuse].
func Describe(v *ir.Value) string {
	switch {
	case v.Callee() != "":
		return "a call of @" + string(ir.AppendName(nil, v.Callee()))
	case v.Op() == ir.OpCall:
		return "an indirect call, or inline assembly"
	case v.Flags().Has(ir.Atomic):
		return "an atomic " + v.Op().String()
	case v.Op().Class() == ir.ClassCast:
		return fmt.Sprintf("%s from %s to %s", v.Op(), v.Arg(0).Type(), v.Type())
	case v.Type() == ir.Void:
		return v.Op().String()
	}
	return fmt.Sprintf("%s of %s", v.Op(), v.Type())
}
