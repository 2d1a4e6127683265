package dxil

import (
	"math/big"
	"slices"
	"strings"

	"github.com/irsift/irsift/compiler/ir"
)

// allowed are the instructions beside arithmetic on two operands.
var (
	allowed = []ir.Op{
		ir.OpRet, ir.OpBr, ir.OpSwitch, ir.OpPhi, ir.OpSelect, ir.OpCall, ir.OpICmp, ir.OpFCmp, ir.OpExtractValue,
		ir.OpAlloca, ir.OpLoad, ir.OpStore, ir.OpGEP, ir.OpFence, ir.OpCmpXchg, ir.OpAtomicRMW,
		ir.OpTrunc, ir.OpZExt, ir.OpSExt, ir.OpFPTrunc, ir.OpFPExt, ir.OpFPToUI, ir.OpFPToSI, ir.OpUIToFP, ir.OpSIToFP,
		ir.OpBitCast, ir.OpAddrSpaceCast,
	}
	vectorOps = []ir.Op{ir.OpExtractElement, ir.OpInsertElement, ir.OpShuffleVector}
)

func (c *checker) symbols() {
	for _, g := range c.module.Globals() {
		if c.pos = g.Pos(); g.IsInternal() || g.Ref().Type().AddrSpace() == groupShared {
			c.add(c.typeProblem(g.ValueType(), false))
		}
	}
	called := map[string]bool{}
	for _, f := range c.module.Funcs() {
		for v := range f.Instrs() {
			if c.pos = v.Pos(); v.Op() == ir.OpCall {
				called[v.Callee()] = true
			}
			c.instruction(v)
		}
		if !f.IsDecl() {
			c.controlFlow(f)
		}
	}
	for _, f := range c.module.Funcs() {
		switch c.pos = f.Pos(); {
		case !f.IsDecl() || c.isMarker(f.Name()):
		case !strings.HasPrefix(f.Name(), opPrefix) && !c.isLibrary:
			c.report(foreignFunction, f.Name())
		case !called[f.Name()]:
			c.report(unusedFunction, f.Name())
		}
	}
}

const groupShared = 3 // the address space

// isMarker reports an intrinsic of LLVM that may stay. Debug information is
// stripped before Microsoft's validator runs.
func (c *checker) isMarker(name string) bool {
	return strings.HasPrefix(name, "llvm.dbg.") || strings.HasPrefix(name, "llvm.lifetime.") && c.since(66)
}

func (c *checker) isAllowed(op ir.Op) bool {
	switch {
	case slices.Contains(vectorOps, op):
		return c.since(69) || c.isLibrary || c.stage == "ms" || c.stage == "as"
	case op == ir.OpUnreachable: // after an operation that ends a ray's shader
		return c.isLibrary
	}
	return op.IsBinary() || slices.Contains(allowed, op)
}

func (c *checker) instruction(v *ir.Value) {
	switch op := v.Op(); {
	case op == ir.OpDebug:
	case !c.isAllowed(op):
		c.report(notAllowed, op)
		c.noteFlags(v)
	case op == ir.OpCall && strings.HasPrefix(v.Callee(), opPrefix):
		c.operation(v)
		c.noteFlags(v)
	case op == ir.OpCall && c.module.Func(v.Callee()) == nil:
		c.report(notAllowed, "a call of no function")
	case op == ir.OpCall:
	case op == ir.OpBitCast && c.since(66) && v.Type().IsPointer() && v.Type().Elem() == ir.I8: // for a lifetime marker
	default:
		c.operands(v)
		c.specific(v)
		c.noteFlags(v)
	}
}

func (c *checker) operands(v *ir.Value) {
	// A result of several parts may pass through a phi on its way to be taken apart.
	passes := v.Op() == ir.OpExtractValue || v.Op() == ir.OpPhi
	if t := v.Type(); v.Op() != ir.OpCmpXchg && (!passes || !isResultStruct(t)) {
		c.add(c.typeProblem(t, false))
	}
	if isBytes(v.Type()) {
		c.report(usesI8)
	}
	for i, arg := range v.Args() {
		if arg.IsUndefOrPoison() && !mayBeUndef(v.Op(), i) || arg.IsConst() && arg.Op().IsInstruction() && slices.ContainsFunc(arg.Args(), (*ir.Value).IsUndefOrPoison) {
			c.report(readsUndef)
		}
		if arg.Type() == ir.I8 {
			c.report(usesI8)
		}
		if !passes && !arg.Type().IsPointer() { // a pointer was checked where it was made
			c.add(c.typeProblem(arg.Type(), false))
		}
	}
}

func mayBeUndef(op ir.Op, operand int) bool {
	return op == ir.OpPhi || (op == ir.OpStore || op == ir.OpInsertElement) && operand == 0 || op == ir.OpShuffleVector && operand == 1
}

func (c *checker) specific(v *ir.Value) {
	switch op := v.Op(); {
	case op == ir.OpSDiv && v.Arg(1).IsZero():
		c.report(signedByZero)
	case op == ir.OpUDiv && v.Arg(1).IsZero():
		c.report(unsignedByZero)
	case op == ir.OpExtractValue && v.Arg(0).Op() != ir.OpCmpXchg && !isBuiltin(v.Arg(0).Type()):
		c.report(badExtractValue)
	case op == ir.OpGEP && !c.staysInside(v):
		c.report(outOfBounds)
	case op == ir.OpBitCast && v.Type().IsPointer():
		c.pointerCast(v.Arg(0).Type().Elem(), v.Type().Elem())
	}
}

// staysInside reports whether a GEP has a variable index, or else ends within one pointee.
func (c *checker) staysInside(v *ir.Value) bool {
	layout, t, offset := c.module.Layout(), v.ElemType(), new(big.Int)
	size := func(t *ir.Type) *big.Int { return new(big.Int).SetUint64(layout.Size(t)) }
	for i, index := range v.Args()[1:] {
		switch {
		case index.Op() != ir.OpInt:
			return true
		case i > 0 && t.Kind() == ir.KindStruct:
			offset.Add(offset, new(big.Int).SetUint64(layout.Offset(t, int(index.Int()))))
			t = t.Member(int(index.Int()))
			continue
		case i > 0:
			t = t.Elem()
		}
		offset.Add(offset, new(big.Int).Mul(big.NewInt(index.Int()), size(t)))
	}
	return offset.Sign() >= 0 && offset.Add(offset, size(t)).Cmp(size(v.ElemType())) <= 0
}

func (c *checker) pointerCast(from, to *ir.Type) {
	switch layout := c.module.Layout(); {
	case from == nil || to == nil:
	case from.IsSized() && to.IsSized() && layout.Size(from) != layout.Size(to):
		c.report(pointerBitCast)
	case !c.isLibrary && (innermost(from).Kind() == ir.KindStruct || innermost(to).Kind() == ir.KindStruct):
		c.report(structBitCast)
	}
}
