package cause

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/irsift/irsift/compiler/ir"
	"github.com/irsift/irsift/compiler/ir/text"
	"github.com/irsift/irsift/oracle/internal/runner"
)

// What a pass can do to a case.
const (
	Rewrites = "rewrites"
	Deletes  = "deletes"
	Moves    = "moves"
	Merges   = "merges"
	Outlines = "outlines"
)

// InChange describes what a pass has done to a case.
func InChange(ctx context.Context, c *runner.Case, after *ir.Module) Cause {
	cause, all := Cause{MakesPoison: Parting(c, after, true) != ""}, instructions(c.Module)
	cause.Change, cause.Operations = describeChange(c.Module, after)
	p, promisesTooMuch := wrongPromise(ctx, c, after)
	switch {
	case promisesTooMuch:
		if p.isKept { // a rule that only changes an operation's operands does so to any
			cause.Operations = slices.DeleteFunc(cause.Operations, func(op string) bool { return has(after, op) || strings.HasPrefix(op, Added) })
		}
		return cause.blaming(p)
	case cause.Change == Moves: // which takes along whatever is there
	case slices.ContainsFunc(all, func(v *ir.Value) bool { return v.Flags().Has(ir.Volatile) }):
		cause.Condition = "a volatile access"
		cause.Operations = slices.DeleteFunc(cause.Operations, func(op string) bool { return op != "call" && !strings.HasPrefix(op, Added) })
	case !slices.Contains(cause.Operations, "getelementptr") && needsOnlyNaNBits(c, all): // a wrong address shows in any value
		cause.Condition = NaNBits
	}
	return cause
}

func has(m *ir.Module, operation string) bool {
	return slices.ContainsFunc(instructions(m), func(v *ir.Value) bool {
		return operationName(v) == operation || siblings[operationName(v)] == operation
	})
}

// blaming returns the cause with a wrong promise, and without the operations that only happen to bear it.
func (c Cause) blaming(p promise) Cause {
	if p.isKept && (c.Change == Moves || c.Change == Outlines) { // which takes along any
		p.kind = ""
	}
	c.Condition = p.String()
	if c.Change == Moves {
		c.Operations = nil
	} else if p.isAttribute() {
		c.Operations = slices.DeleteFunc(c.Operations, func(op string) bool { return rankOf(strings.TrimPrefix(op, Added)) <= carrier })
	}
	return c
}

// form is an instruction without the names of its operands, and how often a module has it.
type form struct {
	v     *ir.Value
	count int
}

func keyOf(v *ir.Value, withConstants bool) string {
	key := fmt.Sprint(v.Op(), v.Pred(), v.Flags()&^ir.Tail, v.Type(), v.Intrinsic())
	for _, arg := range operandsOf(v) {
		if key += "," + arg.Type().String(); withConstants && arg.IsConst() && arg.Op() != ir.OpGlobal {
			key += text.Constant(arg)
		}
	}
	return key
}

func formsOf(m *ir.Module, withConstants bool) map[string]form {
	forms := map[string]form{}
	for _, v := range instructions(m) {
		key := keyOf(v, withConstants)
		forms[key] = form{v, forms[key].count + 1}
	}
	return forms
}

func operationsOf(forms []form, mark string) (names []string) {
	for _, f := range forms {
		name := operationName(f.v)
		if name == "ctlz" || name == "cttz" { // which one rule serves
			name = siblings[name]
		}
		names = append(names, mark+name)
	}
	return distinct(names)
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

func definitions(m *ir.Module) int {
	return len(slices.DeleteFunc(slices.Clone(m.Funcs()), (*ir.Func).IsDecl))
}

// describeChange says what a pass did to a reduced case, and to which operations. An
// instruction whose operand has become a constant counts only if nothing else has changed.
func describeChange(before, after *ir.Module) (change string, culprits []string) {
	var removed, added, thinned []form
	var now map[string]form
	for _, withConstants := range []bool{false, true} {
		if len(removed)+len(added) == 0 {
			old := formsOf(before, withConstants)
			now = formsOf(after, withConstants)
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
	case definitions(after) > definitions(before):
		return Outlines, nil
	case len(removed)+len(added) == 0:
		return Moves, rewired(before, after, remaining)
	case len(added) == 0 && len(thinned) == len(removed): // one now stands for another, whatever they compute
		return Merges, nil
	case len(added) == 0:
		return Deletes, culprits
	case len(culprits) == 0 || rankOf(culprits[0]) == carrier: // which says little
		culprits = append(culprits, operationsOf(added, Added)...)
		if slices.Contains(culprits, "load") || slices.Contains(culprits, "store") { // which may or may not need an offset
			culprits = slices.DeleteFunc(culprits, func(op string) bool { return strings.HasSuffix(op, "getelementptr") })
		}
	}
	return Rewrites, culprits
}

// rewired returns the operations of a case whose instructions differ only in their operands. It
// returns none if they are in another order, or have blocks to have moved between.
func rewired(before, after *ir.Module, operations []string) []string {
	sameForm := func(a, b *ir.Value) bool { return keyOf(a, true) == keyOf(b, true) }
	if controlFlow(before, false) != straight || !slices.EqualFunc(instructions(before), instructions(after), sameForm) {
		return nil
	}
	return mostSpecific(operations)
}

// mostSpecific returns the operations that say most about a pass's bug. A few say more together.
func mostSpecific(operations []string) []string {
	atLeast := func(rank int) []string {
		return slices.DeleteFunc(slices.Clone(operations), func(op string) bool { return rankOf(op) < rank })
	}
	switch telling, rare := atLeast(conversion), atLeast(particular); {
	case len(telling) == 0:
		return atLeast(carrier)
	case len(telling) <= few:
		return telling
	case len(rare) > 0 && len(rare) <= few:
		return rare
	}
	return []string{manyOperations}
}
