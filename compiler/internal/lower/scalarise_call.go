package lower

import (
	"strings"

	"github.com/irsift/irsift/compiler/ir"
	"github.com/irsift/irsift/compiler/ir/intrinsic"
)

// reducingCalls names the step of each reduction that no instruction does.
var reducingCalls = map[string]string{
	"smin": "smin", "smax": "smax", "umin": "umin", "umax": "umax",
	"fmin": "minnum", "fmax": "maxnum", "fminimum": "minimum", "fmaximum": "maximum",
}

func (s scalariser) intrinsic(r *rewriter, v *ir.Value) ([]*ir.Value, bool) {
	name, args := v.Intrinsic(), v.CallArgs()
	if step, reduces := strings.CutPrefix(name, "vector.reduce."); reduces {
		return []*ir.Value{r.reduce(v, step)}, true
	}
	switch row := intrinsic.Named(name); {
	case r.Lanewise != nil && v.Type().IsVector() && r.Lanewise(name):
		return s.lanewise(r, v, args, func(t *ir.Type, args []*ir.Value) *ir.Value {
			return r.Add(r.Module.CallIntrinsic(name, []*ir.Type{args[0].Type()}, t, args...))
		}), true
	case row != nil && row.Lanewise && row.Family != "" && !v.Type().IsAggregate():
		return s.lanewise(r, v, args, func(t *ir.Type, args []*ir.Value) *ir.Value {
			return r.Add(row.Call(r.Module, ir.NewestDialect, t, args...))
		}), true
	case strings.HasSuffix(name, ".with.overflow"):
		xs, ys := r.parts(args[0]), r.parts(args[1])
		parts := make([]*ir.Value, 2*len(xs))
		for i := range xs {
			parts[i], parts[len(xs)+i] = r.withOverflow(name[0] == 's', ir.OpNamed(name[1:4]), xs[i], ys[i])
		}
		return parts, true
	}
	return nil, false
}

// reduce goes in order, from the start value if there is one.
func (r *rewriter) reduce(v *ir.Value, step string) *ir.Value {
	var lanes []*ir.Value
	for _, arg := range v.CallArgs() {
		lanes = append(lanes, r.parts(arg)...)
	}
	x := lanes[0]
	for _, lane := range lanes[1:] {
		switch op := ir.OpNamed(step); {
		case op.IsBinary():
			x = r.Op(op, x, lane)
		case reducingCalls[step] != "":
			x = r.Call(reducingCalls[step], x, lane)
		default:
			Refuse(Describe(v))
		}
	}
	return x
}

// withOverflow returns a sum, difference or product, and whether it wraps.
func (b *Builder) withOverflow(signed bool, op ir.Op, x, y *ir.Value) (result, wraps *ir.Value) {
	if op == ir.OpMul {
		extend, wide := extension(signed), ir.IntType(2*x.Type().Bits())
		product := b.Op(op, b.Cast(extend, x, wide), b.Cast(extend, y, wide))
		result = b.Cast(ir.OpTrunc, product, x.Type())
		return result, b.Cmp(ir.NE, product, b.Cast(extend, result, wide))
	}
	result = b.Op(op, x, y)
	switch {
	case !signed && op == ir.OpAdd:
		return result, b.Cmp(ir.ULT, result, x)
	case !signed:
		return result, b.Cmp(ir.ULT, x, y)
	case op == ir.OpAdd:
		return result, b.Op(ir.OpXor, b.Cmp(ir.SLT, result, x), b.CmpInt(ir.SLT, y, 0))
	}
	return result, b.Op(ir.OpXor, b.Cmp(ir.SLT, result, x), b.CmpInt(ir.SGT, y, 0))
}

func extension(signed bool) ir.Op {
	if signed {
		return ir.OpSExt
	}
	return ir.OpZExt
}
