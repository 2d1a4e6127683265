package dxil

import (
	"math"
	"slices"

	"github.com/irsift/irsift/compiler/internal/fault"
	"github.com/irsift/irsift/compiler/internal/lower"
	"github.com/irsift/irsift/compiler/ir"
)

// isArrayCall reports whether v is a memset or memcpy of a few whole words of the
// thread's own memory. Those need no loop, and stay until [Legalise].
func isArrayCall(v *ir.Value) bool {
	const mostBytes = 256
	name := operation(v)
	if name != "memset" && name != "memcpy" || !v.Arg(3).IsUint() || v.Arg(3).Uint()%4 != 0 || v.Arg(3).Uint() > mostBytes {
		return false
	}
	for i, pointer := range v.CallArgs()[:2] {
		align, _ := v.CallAttrs().Param(i).Get("align")
		if v.ElemType().Params()[i].IsPointer() && (align.Uint() < 4 || v.ElemType().Params()[i].AddrSpace() != 0 || inResource(pointer)) {
			return false
		}
	}
	return true
}

// Legalise removes memset, memcpy, fneg and freeze. As there is no freeze to stop
// poison with, it also removes whatever could give poison or undef.
func Legalise(s *Shader, f *ir.Func) bool {
	checkFlow(f)
	old := make([]bool, f.NumValues())
	for v := range f.Instrs() {
		old[v.ID()] = true
		v.MapOperands(defined)
	}
	s.Rewrite(f, func(b *lower.Builder, v *ir.Value) *ir.Value {
		if v.ID() < 0 || !old[v.ID()] {
			return nil
		}
		switch op := v.Op(); {
		case op == ir.OpFreeze && (!v.Type().IsFloat() || !s.Faults.Has(fault.FreezeKept)):
			return v.Arg(0)
		case op == ir.OpFNeg && s.Faults.Has(fault.NegateBySubtraction):
			return b.Op(ir.OpFSub, ir.Zero(v.Type()), v.Arg(0))
		case op == ir.OpFNeg:
			return lower.Expansion(b, v)
		case op.IsDivision() && v.Arg(1).IsZero():
			return v.Arg(1)
		case op.IsShift():
			v.SetArg(1, b.OpInt(ir.OpAnd, v.Arg(1), v.Type().Bits()-1))
		case op == ir.OpFPToSI || op == ir.OpFPToUI:
			v.SetArg(0, inRange(b, v))
		case op == ir.OpCall && isArrayCall(v):
			s.expandArrayCall(b, v)
			return lower.Gone
		}
		return nil
	})
	return true
}

// defined returns an operand with zero for its undef and poison.
func defined(x *ir.Value) *ir.Value {
	if !x.IsConst() || x.Op() != ir.OpAggregate && !x.IsUndefOrPoison() && x.Op() != ir.OpSplat {
		return x
	}
	return ir.MapConst(x, func(c *ir.Value) *ir.Value {
		if c.IsUndefOrPoison() {
			return ir.Zero(c.Type())
		}
		return c
	})
}

// inRange returns the operand of a conversion, or zero if the integer cannot hold it.
func inRange(b *lower.Builder, v *ir.Value) *ir.Value {
	x, t, limit := v.Arg(0), v.Arg(0).Type(), math.Ldexp(1, v.Type().Bits())
	above := b.Cmp(ir.FOGT, x, lower.FloatOf(t, -1))
	if v.Op() == ir.OpFPToSI {
		// A double lies between the least i32 and the next whole number below.
		limit /= 2
		if t == ir.Half || t == ir.Double && v.Type() == ir.I32 {
			above = b.Cmp(ir.FOGT, x, lower.FloatOf(t, -limit-1))
		} else {
			above = b.Cmp(ir.FOGE, x, lower.FloatOf(t, -limit))
		}
	}
	return b.Select(b.Op(ir.OpAnd, above, b.Cmp(ir.FOLT, x, lower.FloatOf(t, limit))), x, ir.Zero(t))
}

// expandArrayCall takes pointers to elements of four bytes, as [Flatten] leaves them.
func (s *Shader) expandArrayCall(b *lower.Builder, call *ir.Value) {
	element := func(first *ir.Value, i int) (*ir.Type, lower.Place) {
		t, array, index := first.ElemType(), first.Arg(0), b.OpInt(ir.OpAdd, first.Arg(2), i)
		if s.Faults.Has(fault.DXILMemGEP) {
			return t.Elem(), lower.Place{Pointer: b.Add(ir.GEP(t.Elem(), 0, array, index)), Align: 4}
		}
		return t.Elem(), lower.Place{Pointer: indexArray(b, t, array, index), Align: 4}
	}
	var x *ir.Value
	if operation(call) == "memset" {
		x = b.OpInt(ir.OpMul, byteValue(b, call.Arg(2)), 0x01010101)
	}
	for i := range int(call.Arg(3).Uint() / 4) {
		if operation(call) == "memcpy" {
			x = b.Load(element(call.Arg(2), i))
		}
		t, to := element(call.Arg(1), i)
		b.Store(b.Cast(ir.OpBitCast, x, t), to)
	}
}

// byteValue looks through the trunc that is all that is left of i8.
func byteValue(b *lower.Builder, x *ir.Value) *ir.Value {
	if x.Op() == ir.OpTrunc {
		return b.OpInt(ir.OpAnd, x.Arg(0), math.MaxUint8)
	}
	return b.Cast(ir.OpZExt, x, ir.I32)
}

// checkFlow refuses a loop with two entries or with no exit.
func checkFlow(f *ir.Func) {
	f.RemoveUnreachable()
	cfg, seen, ends := ir.NewCFG(f), make([]bool, f.NumBlocks()), make([]bool, f.NumBlocks())
	var work []*ir.Block
	for _, b := range cfg.Order() {
		seen[b.ID()] = true
		if slices.ContainsFunc(b.Succs(), func(to *ir.Block) bool { return seen[to.ID()] && !cfg.Dominates(to, b) }) {
			lower.Refuse("irreducible control flow")
		}
		if len(b.Succs()) == 0 {
			work = append(work, b)
		}
	}
	left := len(cfg.Order())
	for ; len(work) > 0; work = work[1:] {
		if b := work[0]; !ends[b.ID()] {
			ends[b.ID()], left, work = true, left-1, append(work, cfg.Preds(b)...)
		}
	}
	if left > 0 {
		lower.Refuse("a loop with no exit")
	}
}
