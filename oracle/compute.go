package oracle

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/irsift/irsift/compiler/ir"
	"github.com/irsift/irsift/compiler/ir/text"
	"github.com/irsift/irsift/oracle/internal/dxil"
	"github.com/irsift/irsift/oracle/internal/inputs"
	"github.com/irsift/irsift/oracle/internal/interp"
)

func isComputeTriple(triple string) bool {
	return strings.HasPrefix(triple, "dxil") && strings.HasSuffix(triple, "-compute")
}

// stagesByRule names the stage of the embedded backend that should have seen to a
// rule, by how its code starts. For the others that is "legalise".
var stagesByRule = map[string]string{
	"META.": "metadata", "SM.": "operations", "DECL.": "operations", "TYPES.INTWIDTH": "integers", "INSTR.INBOUNDS": "flatten",
	"INSTR.WRITEMASK": "operations", "INSTR.UNDEFINEDVALUE": "operations", "INSTR.COORDINATE": "operations", "INSTR.O": "operations",
}

// readDXIL validates text that claims to be DXIL. What llc prints does not: it has
// the front end's triple and opaque pointers, which only its bitcode writer mends.
func (t *Target) readDXIL(written []byte) (output, Verdict) {
	source := text.Source{Name: "the output", Text: string(written)}
	m, err := source.Parse()
	if err != nil {
		return output{}, inconclusive("cannot read " + err.Error())
	}
	if m.Header().Triple != dxil.Triple || t.embedded == nil && !m.Header().TypedPointers {
		m, v := t.readOutput(written)
		return output{module: m}, v
	}
	violations := dxil.Validate(m)
	if len(violations) == 0 {
		return output{module: m}, Verdict{Kind: Pass}
	}
	first, stage := violations[0], ""
	for start, name := range stagesByRule {
		if strings.HasPrefix(first.Code, start) {
			stage = name
		}
	}
	if stage = cmp.Or(stage, "legalise"); t.embedded == nil {
		stage = ""
	}
	v := finding(Invalid, t.tool, stage, first.Code+": "+first.Message, first.Code)
	v.Detail = plainText(source.ErrorAt(first.Pos, first.Code+": "+first.Message).Error())
	return output{module: m}, v
}

// chosenThreads are the sizes of the dispatches for a shader that comes with no
// inputs. In some, no threads can race.
var chosenThreads = []int{4, 1, 1, 8, 1, 1, 1, 1}

// compareThreads runs each compute shader of a case beside what a tool made of it.
func compareThreads(ctx context.Context, tool string, c *Case, compiled *interp.Program) Verdict {
	k := newComparer(tool, c.Module, compiled)
	for _, f := range c.Module.Funcs() {
		if stage, _ := f.CallAttrs().Func.Pair("hlsl.shader"); stage.Value != "compute" || f.IsDecl() || c.Entry != "" && c.Entry != f.Name() {
			continue
		}
		if k.try(ctx, c, trial{f, slices.Values(c.dispatchesOf(k.source, f, chosenThreads))}, compiled.Module().Func(f.Name())) {
			break
		}
	}
	return k.concludeCompiled(c)
}

// dispatchesOf returns the case's own dispatches, or else chosen ones of these sizes.
func (c *Case) dispatchesOf(p *interp.Program, f *ir.Func, sizes []int) []interp.Input {
	chosen := slices.DeleteFunc(slices.Clone(c.inputs), func(input interp.Input) bool { return input.Items == 0 })
	if len(chosen) > 0 {
		return chosen
	}
	if chooser, ok := inputs.New(p, f, nil, inputs.Tame, c.Seed); ok {
		for _, items := range sizes {
			chosen = append(chosen, chooser.Dispatch(f, items))
		}
	}
	return chosen
}

// concludeCompiled passes a module that brings no inputs and cannot be run on chosen
// ones: a backend has compiled it, and that is all that can be asked.
func (k *comparer) concludeCompiled(c *Case) Verdict {
	if v := k.conclude(); v.Kind != Inconclusive || c.HasInputs() {
		return v
	}
	return Verdict{Kind: Pass, Title: oneLine("it compiles, and was not run: " + k.verdict.Title)}
}
