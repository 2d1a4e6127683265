package cause

import (
	"context"
	"maps"
	"slices"

	"github.com/irsift/irsift/compiler/ir"
	"github.com/irsift/irsift/compiler/ir/verify"
	"github.com/irsift/irsift/oracle/internal/driver"
	"github.com/irsift/irsift/oracle/internal/runner"
)

// Many a wrong output computes the right thing and promises too much. To find out, each kind of
// promise is taken off the output in turn, and the interpreter is asked again. No compiler runs.

// anyFlag stands for nsw, exact, nnan and their like. A rule that keeps one wrongly mostly keeps them all.
const anyFlag = "flag"

// promise is a kind of them: [anyFlag], [alignment], or the name of an attribute or of metadata.
type promise struct {
	kind string
	// isKept says that the source has as many, so that it was true where it stood.
	isKept bool
}

const alignment = "align"

func (p promise) isAttribute() bool { return p.kind != anyFlag && p.kind != alignment }

func (p promise) String() string {
	switch {
	case p.isKept && p.kind == "noundef":
		return "noundef kept where it does not hold"
	case p.isKept: // the others give poison, and what forgets one forgets them all
		return "an attribute kept where it does not hold"
	case p.isAttribute():
		return "a wrong " + p.kind + " attribute"
	}
	return "a wrong " + p.kind
}

// wrongPromise returns the kind of promise without which an output is right. One that the pass has made comes first.
func wrongPromise(ctx context.Context, c *runner.Case, after *ir.Module) (p promise, found bool) {
	had, now := promisesIn(c.Module), promisesIn(after)
	for _, kind := range slices.Sorted(maps.Keys(now)) {
		if Compare(ctx, c, without(after, kind)) != Right {
			continue
		}
		p, found = promise{kind: kind}, true
		if p.isKept = p.isAttribute() && now[kind] <= had[kind]; !p.isKept {
			break
		}
	}
	return p, found
}

// InPromise describes a pass whose output is shown to be wrong only by what a later one makes of it. It looks for
// the kind of promise that the pass has made, and without which the later one would have had no right.
func InPromise(ctx context.Context, c *runner.Case, output, later *ir.Module) (Cause, bool) {
	had, now := promisesIn(c.Module), promisesIn(output)
	for _, kind := range slices.Sorted(maps.Keys(now)) {
		bare := *c
		bare.Module = without(output, kind)
		if now[kind] > had[kind] && Compare(ctx, &bare, later) == Wrong {
			return Cause{Change: Moves}.blaming(promise{kind: kind}), true
		}
	}
	return Cause{}, false
}

// Judgement is what the interpreter says of an output.
type Judgement int

// The judgements.
const (
	Unknown Judgement = iota
	Right
	Wrong
	// Undecided is for a source that may well be sound, but has too many free choices to be run.
	Undecided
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
	case result.Total().Reason.Chose:
		return Undecided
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
				counts[alignment]++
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
			if kind == alignment && isAccess(v) {
				v.SetAlign(1)
			}
		}
	}
	return m
}
