package cause

import (
	"slices"

	"github.com/irsift/irsift/compiler/ir"
	"github.com/irsift/irsift/compiler/ir/text"
	"github.com/irsift/irsift/oracle/internal/interp"
	"github.com/irsift/irsift/oracle/internal/runner"
)

// trace runs a case's entry in a module on its first input, and keeps each instruction's last value. It returns nil if it cannot.
func trace(m *ir.Module, c *runner.Case) *interp.Outcome {
	source, f := c.Module.Func(c.Entry), m.Func(c.Entry)
	if source == nil || f == nil || f.IsDecl() || len(c.Inputs) == 0 || len(f.Params()) != len(source.Params()) {
		return nil
	}
	input := runner.RenameArgs(c.Inputs[0], source, f)
	return interp.Load(m, interp.Every).Run(f, input, interp.Options{Steps: c.StepLimit(source), Trace: true, Events: input.Items == 0})
}

func hasPoison(c *ir.Value) bool {
	return c != nil && (c.Op() == ir.OpPoison || slices.ContainsFunc(c.Args(), hasPoison))
}

// createsPoison reports whether an instruction gave poison and was given none.
func createsPoison(run *interp.Outcome, v *ir.Value) bool {
	return hasPoison(run.Constant(v)) && !slices.ContainsFunc(operandsOf(v), func(arg *ir.Value) bool {
		return arg.IsConst() && hasPoison(arg) || hasPoison(run.Constant(arg))
	})
}

// Parting returns the instruction at which what a pass has made of a case leaves the source, or "". For new
// poison that is the first to make any. For a wrong value it is the first whose namesake in the source has
// another, which says something only where there is no loop.
func Parting(c *runner.Case, after *ir.Module, isPoison bool) string {
	want, got := trace(c.Module, c), trace(after, c)
	if want == nil || got == nil {
		return ""
	}
	defer want.Release()
	defer got.Release()
	isPlain := controlFlow(after, false) < looping
	for _, f := range after.Funcs() {
		for v := range f.Instrs() {
			wanted := want.Constant(namesake(c.Module, f, v))
			if isPoison && createsPoison(got, v) && !hasPoison(wanted) || !isPoison && isPlain && differs(wanted, got.Constant(v)) {
				return text.Instruction(after, v)
			}
		}
	}
	return ""
}

// namesake returns the instruction of a source that has the name of one in an output, or else what
// the source returns if the output returns this. It returns nil if there is none.
func namesake(source *ir.Module, f *ir.Func, v *ir.Value) *ir.Value {
	twin := source.Func(f.Name())
	if twin == nil {
		return nil
	}
	for other := range twin.Instrs() {
		if !ir.IsUnnamed(v.Name()) && other.Name() == v.Name() {
			return other
		}
	}
	if v == onlyResult(f) {
		return onlyResult(twin)
	}
	return nil
}

func onlyResult(f *ir.Func) (result *ir.Value) {
	for v := range f.Instrs() {
		if v.Op() == ir.OpRet && len(v.Args()) == 1 {
			if result != nil {
				return nil
			}
			result = v.Arg(0)
		}
	}
	return result
}

// differs is false where either is unknown, and for a lane that may be anything.
func differs(want, got *ir.Value) bool {
	switch {
	case want == nil || got == nil || want.Type() != got.Type() || want.Op() == ir.OpPoison:
		return false
	case want.Op() == ir.OpAggregate && got.Op() == ir.OpAggregate:
		return !slices.EqualFunc(want.Args(), got.Args(), func(a, b *ir.Value) bool { return !differs(a, b) })
	}
	return !ir.Same(want, got)
}

// NaNBits is the condition of a case that only copies floats or changes their signs, and needs a NaN among them.
const NaNBits = "the bits of a NaN"

func needsOnlyNaNBits(c *runner.Case, all []*ir.Value) bool {
	isFloat := func(v *ir.Value) bool { return v.Type().Scalar().IsFloat() }
	computes := func(v *ir.Value) bool {
		name := operationName(v)
		keepsBits := rankInCode(name) <= conversion || slices.Contains([]string{"select", "freeze", "fneg", "fabs", "copysign"}, name)
		return (!keepsBits || choosesLane(v)) && (isFloat(v) || slices.ContainsFunc(operandsOf(v), isFloat))
	}
	f, hasNaN := c.Module.Func(c.Entry), false
	if f == nil || len(c.Inputs) == 0 || slices.ContainsFunc(all, computes) {
		return false
	}
	meet := func(_ *ir.Value, kinds interp.FloatKinds) { hasNaN = hasNaN || kinds&interp.NaN != 0 }
	interp.Load(c.Module, interp.One).Run(f, c.Inputs[0], interp.Options{Steps: c.StepLimit(f), Floats: meet}).Release()
	return hasNaN
}
