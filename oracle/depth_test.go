package oracle_test

import (
	"flag"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/irsift/irsift/compiler/ir"
	"github.com/irsift/irsift/fuzz"
	"github.com/irsift/irsift/oracle"
)

// This file measures the depth of generated cases by mutation: a slip is a wrong
// compiler that treats one operation at one type as its nearest neighbour. It is
// caught only if that is generated, run on a value that tells the two apart, and observed.

var (
	depthTarget   = flag.String("depth.target", "embedded:opt", "whose programs TestSlipsAreCaught measures")
	depthPrograms = flag.Int("depth.programs", 12_000, "how many")
)

// neighbours says what each operation is taken for: another, itself with a flag,
// or itself with its poison switch on.
const neighbours = `
	add:nsw add:nuw sub:nsw sub:nuw mul:nsw mul:nuw shl:nsw shl:nuw lshr:exact ashr:exact ashr:lshr udiv:exact sdiv:exact
	sdiv:udiv udiv:sdiv srem:urem urem:srem or:disjoint or:xor xor:or and:or trunc:nsw trunc:nuw zext:nneg sext:zext
	eq:ule ne:ugt ult:ule ule:ult ugt:uge uge:ugt slt:sle sle:slt sgt:sge sge:sgt slt:ult ugt:sgt ult:samesign
	smin:umin smax:umax umin:smin umax:smax sadd.sat:uadd.sat uadd.sat:sadd.sat ssub.sat:usub.sat usub.sat:ssub.sat
	sshl.sat:ushl.sat ushl.sat:sshl.sat fshl:fshr fshr:fshl ctpop:bitreverse bitreverse:ctpop abs:true ctlz:true cttz:true
	sadd.with.overflow:uadd.with.overflow uadd.with.overflow:sadd.with.overflow ssub.with.overflow:usub.with.overflow
	usub.with.overflow:ssub.with.overflow smul.with.overflow:umul.with.overflow umul.with.overflow:smul.with.overflow
	scmp:ucmp ucmp:scmp freeze:nothing
	fadd:nnan fadd:nsz0 fsub:ninf fsub:nsz0 fmul:nnan fmul:nsz0 fdiv:ninf frem:nnan fneg:nsz0 fabs:nnan copysign:nnan sqrt:nsz0 fma:unfused
	foeq:fueq fogt:fugt foge:fogt folt:fole fole:fule fone:fune ford:fone funo:fueq fueq:foeq fugt:fuge fuge:foge fult:folt fule:fult fune:fone
	minnum:minimum maxnum:maximum minimum:minnum maximum:maxnum minimum:nsz0 maximum:nsz0
	floor:llvm.trunc ceil:llvm.trunc llvm.trunc:floor round:roundeven rint:round nearbyint:round roundeven:round
	sitofp:uitofp uitofp:sitofp uitofp:nneg fptosi:fptoui fptoui:fptosi fptosi.sat:fptoui.sat fptoui.sat:fptosi.sat fpext:nnan fptrunc:ninf
	vector.reduce.add:vector.reduce.xor vector.reduce.mul:vector.reduce.and vector.reduce.and:vector.reduce.umin
	vector.reduce.or:vector.reduce.xor vector.reduce.xor:vector.reduce.or vector.reduce.smin:vector.reduce.umin
	vector.reduce.smax:vector.reduce.umax vector.reduce.umin:vector.reduce.smin vector.reduce.umax:vector.reduce.smax
	vector.reduce.fadd:nnan vector.reduce.fmul:ninf vector.reduce.fmin:vector.reduce.fminimum vector.reduce.fmax:vector.reduce.fmaximum`

// site is an operation on a type of operand.
type site struct {
	name string
	t    *ir.Type
}

func siteOf(v *ir.Value) site {
	switch name := v.Intrinsic(); {
	case name == "trunc":
		return site{"llvm.trunc", v.Type()}
	case name != "" && len(v.CallArgs()) > 0:
		if strings.HasPrefix(name, "vector.reduce.") {
			return site{name, v.Arg(len(v.Args()) - 1).Type()}
		}
		return site{name, v.Arg(1).Type()}
	case v.Op() == ir.OpICmp:
		return site{v.Pred().String(), v.Arg(0).Type()}
	case v.Op() == ir.OpFCmp:
		return site{"f" + v.Pred().String(), v.Arg(0).Type()}
	case len(v.Args()) > 0:
		return site{v.Op().String(), v.Arg(0).Type()}
	}
	return site{}
}

var (
	commonInts = []*ir.Type{
		ir.I8, ir.I16, ir.I32, ir.I64, ir.VectorType(4, ir.I8), ir.VectorType(16, ir.I8), ir.VectorType(2, ir.I16), ir.VectorType(4, ir.I16),
		ir.VectorType(8, ir.I16), ir.VectorType(2, ir.I32), ir.VectorType(4, ir.I32), ir.VectorType(8, ir.I32), ir.VectorType(2, ir.I64), ir.VectorType(4, ir.I64),
	}
	commonFloats = []*ir.Type{
		ir.Half, ir.Float, ir.Double, ir.VectorType(2, ir.Half), ir.VectorType(4, ir.Half), ir.VectorType(2, ir.Float), ir.VectorType(4, ir.Float),
		ir.VectorType(8, ir.Float), ir.VectorType(2, ir.Double), ir.VectorType(4, ir.Double),
	}
	floatNames = strings.Fields("sqrt copysign ceil llvm.trunc round rint nearbyint roundeven minnum maxnum minimum maximum")
)

// slips lists the wrong treatments of each site.
func slips() map[site][]string {
	all := map[site][]string{}
	for pair := range strings.FieldsSeq(neighbours) {
		name, wrong, _ := strings.Cut(pair, ":")
		types, short := commonInts, strings.TrimPrefix(name, "vector.reduce.")
		if short[0] == 'f' && !strings.HasPrefix(short, "fsh") && name != "freeze" || slices.Contains(floatNames, name) {
			types = commonFloats
		}
		for _, t := range types {
			lane := t.Scalar()
			impossible := short != name && !t.IsVector() || name == "fpext" && lane == ir.Double || name == "fptrunc" && lane == ir.Half
			if !impossible {
				all[site{name, t}] = append(all[site{name, t}], wrong)
			}
		}
	}
	return all
}

// slip returns the instructions that stand for v, the last giving its value.
func slip(m *ir.Module, v *ir.Value, wrong string) []*ir.Value {
	t, w := v.Type(), v.Copy()
	icmp, isICmp := ir.PredNamed(ir.OpICmp, wrong)
	fcmp, _ := ir.PredNamed(ir.OpFCmp, wrong[1:])
	switch {
	case wrong == "nothing":
		w.SetOp(ir.OpBitCast)
	case wrong == "true":
		w.SetArg(2, ir.ConstInt(ir.I1, 1))
	case wrong == "nsz0": // -0 becomes +0
		return []*ir.Value{w, ir.Binary(ir.OpFAdd, 0, w, ir.Zero(t))}
	case wrong == "unfused":
		product := ir.Binary(ir.OpFMul, 0, v.Arg(1), v.Arg(2))
		return []*ir.Value{product, ir.Binary(ir.OpFAdd, 0, product, v.Arg(3))}
	case ir.FlagNamed(wrong) != 0:
		w.SetFlags(v.Flags() | ir.FlagNamed(wrong))
	case isICmp:
		w.SetPred(icmp)
	case v.Op() == ir.OpFCmp:
		w.SetPred(fcmp)
	case v.Op() != ir.OpCall:
		w.SetOp(ir.OpNamed(wrong))
		w.SetFlags(0)
	default:
		suffix := strings.TrimPrefix(v.Callee(), "llvm."+v.Intrinsic())
		w.SetArg(0, m.CallIntrinsic(strings.TrimPrefix(wrong, "llvm.")+suffix, nil, t, v.CallArgs()...).Arg(0))
	}
	return []*ir.Value{w}
}

func withSlip(m *ir.Module, at site, wrong string) *ir.Module {
	m = m.Clone()
	for _, f := range m.Funcs() {
		replaced := map[*ir.Value]*ir.Value{}
		for _, b := range f.Blocks() {
			for i := len(b.Instrs()) - 1; i >= 0; i-- {
				if v := b.Instrs()[i]; siteOf(v) == at {
					code := slip(m, v, wrong)
					b.Insert(i, code...)
					replaced[v] = code[len(code)-1]
				}
			}
			b.RemoveIf(func(v *ir.Value) bool { return replaced[v] != nil })
		}
		f.MapOperands(func(v *ir.Value) *ir.Value {
			if w := replaced[v]; w != nil {
				return w
			}
			return v
		})
	}
	return m
}

func TestSlipsAreCaught(t *testing.T) {
	target, err := oracle.NewTarget(t.Context(), *depthTarget, oracle.Options{})
	if err != nil {
		t.Fatal(err)
	}
	left, generated := slips(), map[site]int{}
	count := func() (n int) {
		for _, list := range left {
			n += len(list)
		}
		return n
	}
	total := count()
	for seed := 1; seed <= *depthPrograms; seed++ {
		c, sites := fuzz.Generate(fuzz.GenerateOptions{Target: target, Seed: uint64(seed)}), map[site]bool{}
		for _, f := range c.Module.Funcs() {
			for v := range f.Instrs() {
				sites[siteOf(v)] = true
			}
		}
		for at := range sites {
			if len(left[at]) > 0 {
				generated[at]++
				left[at] = slices.DeleteFunc(left[at], func(wrong string) bool {
					return oracle.JudgeOutput(t.Context(), c, withSlip(c.Module, at, wrong)).IsFinding()
				})
			}
		}
		if seed%(*depthPrograms/8) == 0 {
			t.Logf("%d programs catch %d of %d", seed, total-count(), total)
		}
	}
	var missed []string
	for at := range maps.Keys(left) {
		for _, wrong := range left[at] {
			missed = append(missed, fmt.Sprintf("%s %s as %s, in %d programs", at.name, at.t, wrong, generated[at]))
		}
	}
	if slices.Sort(missed); len(missed) > total/100 {
		t.Errorf("%d of %d are missed:\n%s", len(missed), total, strings.Join(missed, "\n"))
	}
}
