// Package dxil validates DXIL, read as LLVM text with typed pointers.
//
// It follows the rules of Microsoft's validator that bear on compute shaders with
// raw and structured buffers. What it does not know, such as a texture's
// operations, it accepts.
package dxil

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/irsift/irsift/compiler/ir"
	"github.com/irsift/irsift/compiler/ir/verify"
)

// Triple is the target triple of DXIL. One that names a shader model is the front end's.
const Triple = "dxil-ms-dx"

// Violation is a broken rule.
type Violation struct {
	Code    string // Microsoft's, such as "INSTR.ALLOWED"
	Message string
	Pos     ir.Pos
}

// Validate returns the rules that a module breaks, in the order of its text. The
// module need not be valid IR; if it is not, that is all that is reported.
func Validate(m *ir.Module) []Violation {
	c := &checker{module: m, seen: map[Violation]bool{}, types: map[typeUse]*Violation{}}
	if c.wellTyped(); len(c.found) == 0 {
		c.metadata()
		c.symbols()
		c.recursion()
		c.shaderFlags()
	}
	slices.SortStableFunc(c.found, func(a, b Violation) int { return cmp.Compare(a.Pos, b.Pos) })
	return c.found
}

type checker struct {
	module *ir.Module
	pos    ir.Pos // of what is being checked
	found  []Violation
	seen   map[Violation]bool
	types  map[typeUse]*Violation

	shader
	used uint64 // the shader flags that the module needs
}

// rule is a code, and the format of its message.
type rule struct{ code, format string }

func (r rule) violation(args ...any) *Violation {
	return &Violation{Code: r.code, Message: fmt.Sprintf(r.format, args...)}
}

func (c *checker) report(r rule, args ...any) { c.add(r.violation(args...)) }

func (c *checker) add(broken *Violation) {
	if broken == nil {
		return
	}
	if v := (Violation{broken.Code, broken.Message, c.pos}); !c.seen[v] {
		c.seen[v], c.found = true, append(c.found, v)
	}
}

// wellTyped checks what the reader of LLVM 3.7's bitcode does.
func (c *checker) wellTyped() {
	for _, f := range c.module.Funcs() {
		for v := range f.Instrs() {
			c.pos = v.Pos()
			c.pointees(v)
		}
	}
	if len(c.found) > 0 {
		return
	}
	if broken, ok := errors.AsType[*verify.Error](verify.Module(c.module)); ok {
		c.pos = broken.Pos
		c.report(invalidBitcode, broken.Cause)
	}
}

// pointees compares the pointer types that later releases of LLVM take for one.
func (c *checker) pointees(v *ir.Value) {
	args := v.Args()
	pointsTo := func(pointer *ir.Value, t *ir.Type, r rule) {
		switch p := pointer.Type().Scalar(); {
		case !p.IsPointer():
		case p.Elem() == nil:
			c.report(invalidBitcode, "a pointer is opaque")
		case p.Elem() != t:
			c.report(r)
		}
	}
	same := func(arg *ir.Value, t *ir.Type) {
		if arg.Type() != t {
			c.report(invalidBitcode, fmt.Sprintf("an operand has type %s, not %s", arg.Type(), t))
		}
	}
	switch v.Op() {
	case ir.OpGEP:
		pointsTo(args[0], v.ElemType(), gepPointee)
	case ir.OpLoad:
		pointsTo(args[0], v.Type(), accessPointee)
	case ir.OpStore:
		pointsTo(args[1], args[0].Type(), accessPointee)
	case ir.OpCmpXchg, ir.OpAtomicRMW:
		pointsTo(args[0], args[1].Type(), accessPointee)
	case ir.OpPhi:
		for _, arg := range args {
			same(arg, v.Type())
		}
	case ir.OpSelect:
		same(args[2], args[1].Type())
	case ir.OpICmp:
		same(args[1], args[0].Type())
	case ir.OpCall:
		if callee := c.module.Func(v.Callee()); callee != nil && callee.ValueType() != v.ElemType() {
			c.report(invalidBitcode, fmt.Sprintf("@%s has type %s, not %s", callee.Name(), callee.ValueType(), v.ElemType()))
		}
		for i, param := range v.ElemType().Params() {
			if i < len(v.CallArgs()) {
				same(v.CallArgs()[i], param)
			}
		}
	case ir.OpRet:
		if len(args) > 0 {
			same(args[0], v.Block().Func().Result())
		}
	}
	for _, arg := range args {
		if arg.IsConst() && arg.Op().IsInstruction() {
			c.pointees(arg)
		}
	}
}
