package cause

import (
	"cmp"
	"slices"
	"strings"

	"github.com/irsift/irsift/compiler/ir"
	"github.com/irsift/irsift/oracle/internal/runner"
)

// Compiles is the change of a compiler whose output is not IR.
const Compiles = "compiles"

// Divergent is the condition of a case whose lanes take different paths.
const Divergent = "divergent branches"

// InCode describes a case that a backend gets wrong. The first of these that it has decides:
//
//  1. a way to pass arguments that has its own lowering, a NaN that is only moved, or a poison lane;
//  2. divergent branches, or other branches unless an intrinsic or an odd type is left too;
//  3. a parameter that is there only for the place that it takes, or more values than there are registers;
//  4. its oddest type, the operations of the highest rank that have such a type, and whether it needs a call, a fast-math flag or a variable lane.
func InCode(c *runner.Case, onGPU bool) Cause {
	const long = 11 // instructions; a case that stays longer needs register pressure
	all := instructions(c.Module)
	odd, shape := oddestType(all), shapes[controlFlow(c.Module, onGPU)]
	operations, rank := topOperations(slices.DeleteFunc(slices.Clone(all), func(v *ir.Value) bool { return odd != "" && oddityOf(v) == 0 }))
	switch {
	case passes(all, "byval"):
		return Cause{Condition: "byval", Change: Compiles}
	case slices.ContainsFunc(all, func(v *ir.Value) bool { return v.Intrinsic() == "va_start" }):
		return Cause{Condition: "variadic arguments", Change: Compiles}
	case shape == "" && needsOnlyNaNBits(c, all):
		return Cause{Condition: NaNBits, Change: Compiles, Operations: operations}
	case len(operations) == 1 && makesPoisonLane(c, all):
		return Cause{Condition: "a poison lane", Change: Compiles}
	case shape == Divergent, shape != "" && odd == "" && !slices.ContainsFunc(all, isParticularIntrinsic):
		return Cause{Condition: shape, Change: Compiles}
	case !onGPU && hasPlaceholder(c.Module):
		return Cause{Condition: join("many arguments", extension(all)), Change: Compiles}
	case !onGPU && slices.ContainsFunc(c.Module.Funcs(), isCrowded):
		return Cause{Condition: "register pressure", Change: Compiles}
	case odd != "" && rank <= conversion:
		operations = nil
	case len(operations) > few+1 || len(all) > long && shape == "" && odd == "" && rank < particular:
		operations = []string{manyOperations}
	}
	if slices.ContainsFunc(all, func(v *ir.Value) bool { return v.Op().IsCall() && v.Intrinsic() == "" }) {
		odd = join("a call", odd, extension(all))
	}
	if slices.ContainsFunc(all, func(v *ir.Value) bool { return v.Flags().Has(ir.Fast) }) {
		odd = join(odd, "a fast-math flag")
	}
	if rank <= conversion && slices.ContainsFunc(all, choosesLane) {
		odd = join(odd, "a variable lane")
	}
	return Cause{Condition: odd, Change: Compiles, Operations: operations}
}

// InCrash describes a case on which a backend crashes without saying why. That is mostly a type that it cannot legalise.
func InCrash(m *ir.Module) Cause {
	all := instructions(m)
	isHalf := func(v *ir.Value) bool { return v.Type().Scalar().IsFloat() && v.Type().Scalar().Bits() == 16 }
	why := InCode(&runner.Case{Module: m}, false)
	switch odd := oddestType(all); {
	case odd != "":
		why.Condition = odd
	case slices.ContainsFunc(all, func(v *ir.Value) bool { return isHalf(v) || slices.ContainsFunc(operandsOf(v), isHalf) }):
		why.Condition, why.Operations = "floats of 16 bits", nil
	}
	return why
}

// isCrowded reports whether a reduction has left a function several results, and more parameters than most CPUs have registers for.
func isCrowded(f *ir.Func) bool {
	const registers = 8
	lanes := 0
	for _, p := range f.Params() {
		if lanes++; p.Type().IsVector() {
			lanes += p.Type().Len() - 1
		}
	}
	results := 0
	for v := range f.Instrs() {
		if v.Op() == ir.OpStore || v.Op() == ir.OpRet && len(v.Args()) > 0 {
			results++
		}
	}
	return len(f.Params()) > 2 && lanes > registers && results > 1
}

func join(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), ", ")
}

// siblings are lowered by the same code in most backends.
var siblings = func() map[string]string {
	table := map[string]string{"sdiv": "div/rem", "udiv": "div/rem", "srem": "div/rem", "urem": "div/rem"}
	for pair := range strings.FieldsSeq(`fptosi/fptoui sitofp/uitofp fptosi.sat/fptoui.sat minimum/maximum minnum/maxnum
		minimumnum/maximumnum smin/smax umin/umax fshl/fshr uadd.sat/usub.sat sadd.sat/ssub.sat scmp/ucmp ctlz/cttz`) {
		for name := range strings.SplitSeq(pair, "/") {
			table[name] = pair
		}
	}
	return table
}()

// lesserInCode has the operations that say less of a backend than they do of a pass, which rewrites only what it is about.
var lesserInCode = map[string]int{
	"switch": carrier, "unreachable": carrier, "ptrtoint": conversion, "inttoptr": conversion, "shufflevector": conversion,
	"fcmp": common, "shl": common, "lshr": common, "ashr": common, "fadd": common, "fsub": common, "fmul": common,
}

func rankInCode(operation string) int { return cmp.Or(lesserInCode[operation], rankOf(operation)) }

const waveReduce = "amdgcn.wave.reduce"

func topOperations(all []*ir.Value) (names []string, top int) {
	for _, v := range all {
		name := operationName(v)
		rank := rankInCode(name)
		if isLaneOffset(v) {
			continue
		}
		if rank > top {
			names, top = nil, rank
		}
		if strings.HasPrefix(name, waveReduce) {
			name = waveReduce
		}
		if rank == top && rank > carrier {
			names = append(names, cmp.Or(siblings[name], name))
		}
	}
	return distinct(names), top
}

func isParticularIntrinsic(v *ir.Value) bool {
	return v.Intrinsic() != "" && rankOf(operationName(v)) == particular
}

func choosesLane(v *ir.Value) bool {
	return (v.Op() == ir.OpExtractElement || v.Op() == ir.OpInsertElement) && !v.Arg(len(v.Args())-1).IsConst()
}

func isLaneNumber(v *ir.Value) bool { return strings.HasPrefix(v.Intrinsic(), "amdgcn.workitem.id") }

// isLaneOffset recognises what only gives each work-item its own memory.
func isLaneOffset(v *ir.Value) bool {
	return (v.Op() == ir.OpAdd || v.Op() == ir.OpMul) && v.Arg(1).IsConst() && (isLaneNumber(v.Arg(0)) || isLaneOffset(v.Arg(0)))
}

// oddities name the integers that must be legalised in ways of their own, the oddest last.
var oddities = []string{"", "i128", "an odd width", "lanes of an odd width"}

// oddityOf returns the place among those of a value's type, or of an operand's.
func oddityOf(v *ir.Value) (oddest int) {
	for _, value := range append([]*ir.Value{v}, operandsOf(v)...) {
		switch lane := value.Type().Scalar(); {
		case !lane.IsInt() || slices.Contains([]int{1, 8, 16, 32, 64}, lane.Bits()):
		case lane.Bits() == 128:
			oddest = max(oddest, 1)
		case !value.Type().IsVector():
			oddest = max(oddest, 2)
		default:
			oddest = 3
		}
	}
	return oddest
}

func oddestType(all []*ir.Value) string {
	oddest := 0
	for _, v := range all {
		oddest = max(oddest, oddityOf(v))
	}
	return oddities[oddest]
}

// passes reports whether a call has an attribute on an argument or on its result.
func passes(all []*ir.Value, names ...string) bool {
	return slices.ContainsFunc(all, func(v *ir.Value) bool {
		attrs := v.CallAttrs()
		return attrs.Result.Has(names...) || slices.ContainsFunc(attrs.Params, func(list ir.Attrs) bool { return list.Has(names...) })
	})
}

func extension(all []*ir.Value) string {
	if passes(all, "signext", "zeroext") {
		return "signext or zeroext"
	}
	return ""
}

// hasPlaceholder reports whether a function keeps a parameter that it does not use.
func hasPlaceholder(m *ir.Module) bool {
	for _, f := range m.Funcs() {
		used := map[*ir.Value]bool{}
		for v := range f.Instrs() {
			for _, arg := range v.Args() {
				used[arg] = true
			}
		}
		if !f.IsDecl() && slices.ContainsFunc(f.Params(), func(p *ir.Value) bool { return !used[p] }) {
			return true
		}
	}
	return false
}

// makesPoisonLane reports whether an operation on sound vectors gives poison in some lanes only.
func makesPoisonLane(c *runner.Case, all []*ir.Value) bool {
	run := trace(c.Module, c)
	if run == nil {
		return false
	}
	defer run.Release()
	return slices.ContainsFunc(all, func(v *ir.Value) bool {
		if !v.Type().IsVector() || v.Op() == ir.OpShuffleVector || v.Op() == ir.OpLoad {
			return false
		}
		return createsPoison(run, v) && run.Constant(v).Op() != ir.OpPoison
	})
}

func isForGPU(f *ir.Func) bool { return strings.HasPrefix(f.CallAttrs().Conv, "amdgpu_") }

// Marks lists what is particular about a program. If those of a reduced case are among them, it may well have that bug.
func Marks(m *ir.Module) []string {
	all := instructions(m)
	marks := []string{oddestType(all)}
	if shape := controlFlow(m, slices.ContainsFunc(m.Funcs(), isForGPU)); shape >= irreducible {
		marks = append(marks, shapes[shape])
	}
	if passes(all, "byval") {
		marks = append(marks, "byval")
	}
	for _, v := range all {
		if name := operationName(v); rankInCode(name) == particular {
			marks = append(marks, cmp.Or(siblings[name], name))
		}
	}
	return slices.DeleteFunc(distinct(marks), func(mark string) bool { return mark == "" })
}

// Spell returns operations with each family of siblings replaced by those of its members that a module has.
func Spell(operations []string, m *ir.Module) (spelt []string) {
	for _, operation := range operations {
		var members []string
		for _, v := range instructions(m) {
			if name := operationName(v); siblings[name] == operation {
				members = append(members, name)
			}
		}
		spelt = append(spelt, cmp.Or(strings.Join(distinct(members), ", "), operation))
	}
	return spelt
}
