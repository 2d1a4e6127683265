package dxil

import (
	"github.com/irsift/irsift/compiler/internal/lower"
	"github.com/irsift/irsift/compiler/ir"
)

// builtins holds the intrinsics of HLSL that are short formulas, with their numbers of operands.
var builtins = map[string]struct {
	operands int
	expand   func(b *lower.Builder, t *ir.Type, args []*ir.Value) *ir.Value
}{
	"dx.sclamp": {3, clamp("smax", "smin")}, "dx.uclamp": {3, clamp("umax", "umin")}, "dx.nclamp": {3, clamp("maxnum", "minnum")},
	"dx.fdot": {2, dot(ir.OpFMul, ir.OpFAdd)}, "dx.sdot": {2, dot(ir.OpMul, ir.OpAdd)}, "dx.udot": {2, dot(ir.OpMul, ir.OpAdd)},
	"dx.any": {1, truthOfLanes(ir.OpOr)}, "dx.all": {1, truthOfLanes(ir.OpAnd)},
	"dx.lerp": {3, func(b *lower.Builder, _ *ir.Type, args []*ir.Value) *ir.Value {
		return b.Op(ir.OpFAdd, args[0], b.Op(ir.OpFMul, args[2], b.Op(ir.OpFSub, args[1], args[0])))
	}},
	"dx.step": {2, func(b *lower.Builder, t *ir.Type, args []*ir.Value) *ir.Value {
		return b.Select(b.Cmp(ir.FOLT, args[1], args[0]), ir.Zero(t), ir.Splat(t, lower.FloatOf(t.Scalar(), 1)))
	}},
	"dx.sign": {1, func(b *lower.Builder, t *ir.Type, args []*ir.Value) *ir.Value {
		less, zero := byKind(args[0], ir.SLT, ir.FOLT), ir.Zero(args[0].Type())
		return b.Op(ir.OpSub, b.Cast(ir.OpZExt, b.Cmp(less, zero, args[0]), t), b.Cast(ir.OpZExt, b.Cmp(less, args[0], zero), t))
	}},
}

// Builtins expands those while their vectors are whole.
func Builtins(s *Shader, f *ir.Func) bool {
	return s.Rewrite(f, func(b *lower.Builder, v *ir.Value) *ir.Value {
		if row, known := builtins[operation(v)]; known && len(v.CallArgs()) == row.operands {
			return row.expand(b, v.Type(), v.CallArgs())
		}
		return nil
	})
}

func byKind(x *ir.Value, ofIntegers, ofFloats ir.Pred) ir.Pred {
	if x.Type().Scalar().IsFloat() {
		return ofFloats
	}
	return ofIntegers
}

func clamp(atLeast, atMost string) func(*lower.Builder, *ir.Type, []*ir.Value) *ir.Value {
	return func(b *lower.Builder, _ *ir.Type, args []*ir.Value) *ir.Value {
		return b.Call(atMost, b.Call(atLeast, args[0], args[1]), args[2])
	}
}

func combineLanes(b *lower.Builder, op ir.Op, x *ir.Value) *ir.Value {
	lanes := lanesOf(b, x)
	for _, lane := range lanes[1:] {
		lanes[0] = b.Op(op, lanes[0], lane)
	}
	return lanes[0]
}

func dot(times, plus ir.Op) func(*lower.Builder, *ir.Type, []*ir.Value) *ir.Value {
	return func(b *lower.Builder, _ *ir.Type, args []*ir.Value) *ir.Value {
		return combineLanes(b, plus, b.Op(times, args[0], args[1]))
	}
}

func truthOfLanes(op ir.Op) func(*lower.Builder, *ir.Type, []*ir.Value) *ir.Value {
	return func(b *lower.Builder, _ *ir.Type, args []*ir.Value) *ir.Value {
		return combineLanes(b, op, b.Cmp(byKind(args[0], ir.NE, ir.FUNE), args[0], ir.Zero(args[0].Type())))
	}
}
