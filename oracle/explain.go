package oracle

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/irsift/irsift/compiler/ir"
	"github.com/irsift/irsift/compiler/ir/text"
	"github.com/irsift/irsift/oracle/internal/gcn"
	"github.com/irsift/irsift/oracle/internal/interp"
	"github.com/irsift/irsift/oracle/internal/runner"
)

// Explain gives a miscompile whose case has been reduced its final [Failure]: whether a
// value is wrong or only less defined, what the first bad pass did, and to which operations.
func (t *Target) Explain(ctx context.Context, v Verdict) Verdict {
	v = t.Blame(ctx, t.withControl(ctx, v))
	if v.Kind != Miscompile {
		return v
	}
	f := Failure{Kind: Miscompile, Tool: t.traits.Tool, Pass: v.Pass, Message: cmp.Or(v.Failure.Message, v.Title), Key: "value"}
	if f.Message == interp.NewPoison || f.Message == interp.NewUndefined {
		f.Key = "definedness"
	}
	f.Change, f.Operations = "compiles", leftIn(v.Case.Module)
	if before, after := t.aroundBadPass(ctx, v); before != nil && after != nil {
		f.Change, f.Operations = describeChange(before, after)
	}
	if f.Backend = t.traits.CPU; f.Backend != "" && f.Pass == "" {
		f.Suspect = selection
	}
	onGPU := t.traits.Profile.GPU != 0
	switch {
	case slices.Contains(bookkeeping, f.Message):
		f.Key, f.Operations = f.Message, nil
	case onGPU && allocator.MatchString(f.Pass):
		f.Operations = nil
	case onGPU && slices.Equal(f.Operations, []string{branches}) && v.Case.HasInputs() && v.Case.inputs[0].Items > 1:
		f.Operations = []string{"divergent " + branches}
	}
	switch {
	case t.traits.GlobalISel:
		f.Change = globalISel
	case f.Change == "deletes" && f.Key == "value": // one rule may do either, as its operands are constant or not
		f.Change = "rewrites"
	}
	v.describe(f)
	return v
}

// withControl judges a reduced miscompile of a CPU's code in full, so that its detail says what other levels do.
func (t *Target) withControl(ctx context.Context, v Verdict) Verdict {
	if v.Kind != Miscompile || t.traits.CPU == "" {
		return v
	}
	c := v.Case.With(v.Case.Module)
	c.steps = 0
	if full := t.Judge(ctx, c); full.Kind == Miscompile {
		v.Detail = full.Detail
	}
	return v
}

// selection stands for the passes of a backend that cannot be left out.
const selection = "instruction selection"

// globalISel stands for the change in a miscompile of that selector.
const globalISel = "global-isel"

// bookkeeping lists the faults of machine code that any operation can have.
var bookkeeping = []string{gcn.MissingWait, gcn.Undeclared, gcn.BadJump, runner.Clobbered}

// allocator matches the passes that any operations lead to, if they need enough registers.
var allocator = regexp.MustCompile(`(?i)^allocate$|regalloc|register allocator|spill`)

const manyOperations, branches = "many operations", "branches"

// leftIn returns the operations of a case whose output is not IR. One that stays long
// needs register pressure or its control flow, more than any operation.
func leftIn(m *ir.Module) []string {
	const long = 11
	all := operationsOf(slices.Collect(maps.Values(instructionsOf(m, false))), "")
	switch {
	case slices.Contains(all, "br") || slices.Contains(all, "switch"):
		return []string{branches}
	case m.NumInstrs() > long:
		return []string{manyOperations}
	}
	return mostSpecific(all)
}

// form is an instruction without the names of its operands, and how often a module has it.
type form struct {
	v     *ir.Value
	count int
}

func instructionsOf(m *ir.Module, withConstants bool) map[string]form {
	forms := map[string]form{}
	for _, f := range m.Funcs() {
		for v := range f.Instrs() {
			key := fmt.Sprint(v.Op(), v.Pred(), v.Flags()&^ir.Tail, v.Type(), v.Intrinsic())
			for _, arg := range operandsOf(v) {
				if key += "," + arg.Type().String(); withConstants && arg.IsConst() && arg.Op() != ir.OpGlobal {
					key += text.Constant(arg)
				}
			}
			forms[key] = form{v, forms[key].count + 1}
		}
	}
	return forms
}

func operandsOf(v *ir.Value) []*ir.Value {
	if v.Op() == ir.OpCall {
		return v.CallArgs()
	}
	return v.Args()
}

// operationName drops the types that a resource's intrinsics end in.
func operationName(v *ir.Value) string {
	name, _, _ := strings.Cut(cmp.Or(v.Intrinsic(), v.Op().String()), ".tdx.")
	return name
}

func operationsOf(forms []form, mark string) (names []string) {
	for _, f := range forms {
		names = append(names, mark+operationName(f.v))
	}
	return slices.Compact(slices.Sorted(slices.Values(names)))
}

// surplus returns the forms that one module has more of than another.
func surplus(ours, theirs map[string]form) (more []form) {
	for key, f := range ours {
		if f.count > theirs[key].count {
			more = append(more, f)
		}
	}
	return more
}

// describeChange says what a pass did to a reduced case, and to which operations. An
// instruction whose operand has become a constant counts only if nothing else has changed.
func describeChange(before, after *ir.Module) (change string, culprits []string) {
	var removed, added, thinned []form
	var now map[string]form
	for _, withConstants := range []bool{false, true} {
		if old := instructionsOf(before, withConstants); len(removed)+len(added) == 0 {
			now = instructionsOf(after, withConstants)
			removed, added = surplus(old, now), surplus(now, old)
		}
	}
	remaining := operationsOf(slices.Collect(maps.Values(now)), "")
	for _, f := range removed {
		if f.v.Type() != ir.Void && f.v.Op() != ir.OpLoad && f.v.Op() != ir.OpGEP && slices.Contains(remaining, operationName(f.v)) {
			thinned = append(thinned, f)
		}
	}
	culprits = mostSpecific(operationsOf(removed, ""))
	switch {
	case len(removed)+len(added) == 0:
		return "moves", moved(before)
	case len(added) == 0 && len(thinned) == len(removed): // one now stands for another, whatever they compute
		return "merges", nil
	case len(added) == 0:
		return "deletes", culprits
	case len(culprits) == 0 || rankOf(culprits[0]) == carrier: // which says little
		return "rewrites", append(culprits, operationsOf(added, addedMark)...)
	}
	return "rewrites", culprits
}

// moved returns the operations of a case whose instructions differ only in their
// operands, or nothing if it has blocks for them to have moved between.
func moved(before *ir.Module) []string {
	if left := leftIn(before); !slices.Contains(left, branches) {
		return left
	}
	return nil
}

// The ranks of operations, by how much one says about a bug when it is left in its case.
const (
	scaffolding = iota
	carrier     // of a wrong value to where it is seen
	common
	particular
)

var ranks = func() map[string]int {
	table := map[string]int{}
	for rank, names := range []string{
		scaffolding: `ret amdgcn.workitem.id.x dx.thread.id dx.thread.id.in.group dx.flattened.thread.id.in.group
			dx.resource.handlefrombinding dx.resource.load.rawbuffer dx.resource.store.rawbuffer`,
		carrier: "alloca load store getelementptr br phi call extractvalue",
		common:  "add sub mul and or xor icmp select zext sext trunc bitcast extractelement insertelement insertvalue",
	} {
		for name := range strings.FieldsSeq(names) {
			table[name] = rank
		}
	}
	return table
}()

func rankOf(operation string) int {
	if rank, listed := ranks[operation]; listed {
		return rank
	}
	return particular
}

// mostSpecific returns the operations that say most about a bug. A few say more together, but of
// many, most are there only because the case would not shrink.
func mostSpecific(operations []string) []string {
	const few = 3
	for least := carrier; least <= particular; least++ {
		kept := slices.DeleteFunc(slices.Clone(operations), func(op string) bool { return rankOf(op) < least })
		if above := slices.ContainsFunc(kept, func(op string) bool { return rankOf(op) > least }); !above || least > carrier && len(kept) <= few {
			if len(kept) > few && least > carrier {
				return []string{manyOperations}
			}
			return kept
		}
	}
	return nil
}
