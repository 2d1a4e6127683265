package verify

import (
	"errors"
	"strings"

	"github.com/irsift/irsift/compiler/ir"
	"github.com/irsift/irsift/compiler/ir/intrinsic"
)

// KnowsIntrinsic reports whether calls of the named intrinsic have their types checked.
func KnowsIntrinsic(name string) bool { return intrinsic.Named(ir.IntrinsicBase(name)) != nil }

// intrinsic checks a call. The callee is nil if the module leaves it to LLVM to
// declare.
func (c *checker) intrinsic(v *ir.Value, callee *ir.Func) {
	name, args := v.Intrinsic(), v.CallArgs()
	if callee != nil {
		c.same("the call", v.ElemType(), callee.ValueType())
		for i, list := range callee.CallAttrs().Params {
			if list.Has("immarg") && i < len(args) {
				c.literal(args[i])
			}
		}
	}
	if row := intrinsic.Named(name); row != nil {
		c.intrinsicRow(row, v)
	}
	switch {
	case strings.HasPrefix(name, "lifetime.") && len(args) > 0:
		op := args[len(args)-1].Op()
		c.prefer(lifetimeOfAlloca, op == ir.OpAlloca || op == ir.OpPoison, "a lifetime marker needs an alloca")
	case name == "threadlocal.address" && len(args) == 1:
		g := c.m.Global(args[0].Name())
		c.prefer(threadLocalOperand, args[0].Op() == ir.OpGlobal && g != nil && g.Keywords().Has("thread_local"),
			"llvm.threadlocal.address needs a thread-local global")
	case strings.HasPrefix(name, "dbg.") && len(args) > 0:
		c.debugRecord(v, args, v.Attachments().Get("dbg"))
	}
}

func (c *checker) literal(arg *ir.Value) {
	// An expression passes, as LLVM may fold it to a literal while it reads.
	c.need(arg.IsConst() && !arg.IsUndefOrPoison() && arg.Op() != ir.OpGlobal, "this operand of the intrinsic must be a literal")
}

func (c *checker) intrinsicRow(row *intrinsic.Row, v *ir.Value) {
	refusal := row.Check(v)
	switch {
	case refusal == nil:
	case errors.Is(refusal, intrinsic.ErrType):
		c.fail("@%s cannot have the type %s", v.Callee(), v.ElemType())
	default:
		c.need(false, refusal.Error())
	}
}
