package cause

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/irsift/irsift/compiler/ir"
	"github.com/irsift/irsift/compiler/ir/verify"
	"github.com/irsift/irsift/oracle/internal/driver"
	"github.com/irsift/irsift/oracle/internal/interp"
	"github.com/irsift/irsift/oracle/internal/runner"
)

// Many a wrong output computes the right thing and promises too much. To find out, each kind of
// promise is taken off the output in turn, and the interpreter is asked again. No compiler runs.

// anyFlag stands for nsw, exact, nnan and their like. A rule that keeps one wrongly mostly keeps them all.
const anyFlag = "flag"

// How a condition starts for a promise that a pass has made, and for one that was true where it stood.
const wrong, kept = "a wrong ", "a kept "

// wrongPromise returns the condition for the kind of promise without which an output is right, or "".
func wrongPromise(ctx context.Context, c *runner.Case, after *ir.Module) string {
	had, has := promisesIn(c.Module), promisesIn(after)
	condition := ""
	for _, kind := range slices.Sorted(maps.Keys(has)) {
		if Compare(ctx, c, without(after, kind)) != Right {
			continue
		}
		if has[kind] > had[kind] || kind == anyFlag || kind == "align" {
			return wrong + kind
		}
		condition = kept + kind
	}
	return condition
}

// Judgement is what the interpreter says of an output.
type Judgement int

// The judgements.
const (
	Unknown Judgement = iota
	Right
	Wrong
	Undefined // is the source
)

// Compare says whether some IR does what a case does on its inputs.
func Compare(ctx context.Context, c *runner.Case, output *ir.Module) Judgement {
	r := runner.For(&driver.Output{Code: driver.IR, Module: output})
	if verify.Module(output) != nil || r.Load(ctx, c.Module, []*runner.Case{c}) != nil {
		return Unknown
	}
	switch result := r.Compare(ctx, c); {
	case result.Mismatch != nil:
		return Wrong
	case result.Total().Compared+result.Total().Free > 0:
		return Right
	case strings.HasPrefix(result.Total().Reason.Text, "the source: "+interp.Undefined.String()):
		return Undefined
	}
	return Unknown
}

func isAccess(v *ir.Value) bool {
	return (v.Op() == ir.OpLoad || v.Op() == ir.OpStore) && !v.Flags().Has(ir.Atomic)
}

// promisesIn counts the flags, attributes and metadata of a module's own functions, by kind.
func promisesIn(m *ir.Module) map[string]int {
	counts := map[string]int{}
	count := func(attrs ir.CallAttrs) {
		for _, attr := range slices.Concat(attrs.Result, attrs.Func, slices.Concat(attrs.Params...)) {
			counts[attr.Name]++
		}
	}
	for _, f := range m.Funcs() {
		if !f.IsDecl() {
			count(f.CallAttrs())
		}
		for v := range f.Instrs() {
			count(v.CallAttrs())
			for _, attachment := range v.Attachments() {
				counts[attachment.Key()]++
			}
			if v.Flags().Has(ir.PoisonFlags | ir.Fast) {
				counts[anyFlag]++
			}
			if isAccess(v) {
				counts["align"]++
			}
		}
	}
	return counts
}

// without returns a copy of a module with no promise of a kind.
func without(m *ir.Module, kind string) *ir.Module {
	strip := func(attrs ir.CallAttrs) ir.CallAttrs {
		attrs.Result, attrs.Func, attrs.Params = attrs.Result.Without(kind), attrs.Func.Without(kind), slices.Clone(attrs.Params)
		for i, list := range attrs.Params {
			attrs.Params[i] = list.Without(kind)
		}
		return attrs
	}
	m = m.Clone()
	for _, f := range m.Funcs() {
		if !f.IsDecl() {
			f.SetCallAttrs(strip(f.CallAttrs()))
		}
		for v := range f.Instrs() {
			if v.Op().IsCall() {
				v.SetCallAttrs(strip(v.CallAttrs()))
			}
			v.SetAttachments(v.Attachments().Without(kind))
			if kind == anyFlag {
				v.SetFlags(v.Flags() &^ (ir.PoisonFlags | ir.Fast))
			}
			if kind == "align" && isAccess(v) {
				v.SetAlign(1)
			}
		}
	}
	return m
}
