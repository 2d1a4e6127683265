package shrink

import (
	"slices"
	"strconv"
	"strings"

	"github.com/irsift/irsift/compiler/ir"
)

// body is an edit of one function. A reduction deletes and rewires freely, and
// finish makes the function whole again.
//
// A deleted value that is still used becomes a new parameter, and a value that
// loses its last use is stored through one. What is left is then as opaque and
// as alive to the compiler as it was, so a failure tends to survive any deletion
// that spares its cause. In a case that is executed, a deleted value becomes
// what it was in the failing run.
type body struct {
	*edit
	f            *ir.Func
	values       []*ir.Value // by ID, as they were
	blocks       []*ir.Block
	original     []*ir.Value // the same values in the state
	wasUsed      []bool
	wasReachable map[*ir.Block]bool

	gone     map[*ir.Value]*ir.Value // to its replacement, or nil for a stand-in
	standIns map[*ir.Value]*ir.Value
	added    []*ir.Value
	names    map[string]bool
	result   *ir.Type

	reshaped  bool                       // the control flow changed
	via       map[[2]*ir.Block]*ir.Block // the old predecessor that a new edge stands for
	constants bool                       // stand-ins are constants, not parameters
	prunes    bool                       // values that lose their last use go too
}

func (e *edit) body(name string) *body {
	f := e.m.Edit(name)
	b := &body{
		edit: e, f: f, values: valuesByID(f), original: valuesByID(e.from.module().Func(name)), wasUsed: usedValues(f),
		blocks: make([]*ir.Block, f.NumBlocks()), wasReachable: reachableBlocks(f), result: f.Result(), prunes: e.from.executed,
		gone: map[*ir.Value]*ir.Value{}, standIns: map[*ir.Value]*ir.Value{}, via: map[[2]*ir.Block]*ir.Block{},
	}
	for _, block := range f.Blocks() {
		b.blocks[block.ID()] = block
	}
	return b
}

func valuesByID(f *ir.Func) []*ir.Value {
	values := make([]*ir.Value, f.NumValues())
	for _, param := range f.Params() {
		values[param.ID()] = param
	}
	for v := range f.Instrs() {
		values[v.ID()] = v
	}
	return values
}

// usedValues leaves out the uses by debug records.
func usedValues(f *ir.Func) []bool {
	used := make([]bool, f.NumValues())
	for v := range f.Instrs() {
		for _, arg := range v.Args() {
			if arg.IsLocal() && arg != v {
				used[arg.ID()] = true
			}
		}
	}
	return used
}

func reachableBlocks(f *ir.Func) map[*ir.Block]bool {
	live := map[*ir.Block]bool{}
	for _, block := range f.ReversePostorder() {
		live[block] = true
	}
	return live
}

func (b *body) remove(v *ir.Value) { b.gone[v] = nil }

func (b *body) isGone(v *ir.Value) bool {
	_, gone := b.gone[v]
	return gone
}

// replace leaves v alone if it would come to stand for itself.
func (b *body) replace(v, with *ir.Value) {
	for next := with; next != nil; next = b.gone[next] {
		if next == v {
			return
		}
	}
	b.gone[v] = with
}

func (b *body) newParam(prefix string, t *ir.Type) *ir.Value {
	if b.names == nil {
		b.names = map[string]bool{}
		for _, v := range b.values {
			if v != nil {
				b.names[v.Name()] = true
			}
		}
	}
	name := prefix
	for n := b.f.NumValues() + len(b.added); b.names[name] || name == prefix; n++ {
		name = prefix + strconv.Itoa(n)
	}
	param := ir.NewValue(ir.OpParam, t)
	param.SetName(name)
	b.names[name], b.added = true, append(b.added, param)
	return param
}

// observed returns what v was in the failing run, or nil.
func (b *body) observed(v *ir.Value) *ir.Value {
	if !v.IsLocal() || v.ID() >= len(b.original) || b.original[v.ID()] == nil {
		return nil
	}
	return b.from.valueOf(b.original[v.ID()])
}

func (b *body) standIn(v *ir.Value) *ir.Value {
	if b.standIns[v] != nil {
		return b.standIns[v]
	}
	t := v.Type()
	with := ir.Zero(t)
	switch seen := b.from.executed; {
	case seen && b.f.Name() == b.c.Entry && !b.c.HasInputs() && !b.constants && isNumbers(t):
		with = b.newParam(inputPrefix, t)
	case seen && b.observed(v) == nil:
	case seen && (b.constants || b.f.Name() != b.c.Entry || !isNumbers(t)):
		with = b.observed(v)
	case seen:
		with = b.newParam(inputPrefix, t)
		b.c = b.c.WithArg(with.Name(), b.observed(v))
	case !b.constants && t != ir.Token:
		with = b.newParam(inputPrefix, t)
	}
	b.standIns[v] = with
	return with
}

func isNumbers(t *ir.Type) bool { return t.Scalar().IsInt() || t.Scalar().IsFloat() }

func (b *body) resolve(v *ir.Value) *ir.Value {
	for b.isGone(v) {
		if b.gone[v] == nil {
			return b.standIn(v)
		}
		v = b.gone[v]
	}
	return v
}

// isOrphaned reports whether v has no purpose without one of its operands.
func (b *body) isOrphaned(v *ir.Value) bool {
	deleted := func(arg *ir.Value) bool { return b.isGone(arg) && b.gone[arg] == nil }
	if isSink(v) || v.Op() == ir.OpCall && strings.HasPrefix(v.Intrinsic(), "lifetime.") {
		return slices.ContainsFunc(v.Args(), deleted)
	}
	return !v.Op().IsTerminator() && slices.ContainsFunc(v.Args(), func(arg *ir.Value) bool { return arg.Type() == ir.Token && deleted(arg) })
}

func (b *body) sweep() {
	for v := range b.f.Instrs() {
		if b.isOrphaned(v) {
			b.remove(v)
		}
	}
	for _, block := range b.f.Blocks() {
		block.RemoveIf(b.isGone)
	}
	b.f.MapOperands(b.resolve)
}

func (b *body) finish() {
	if b.reshaped {
		b.repairEdges()
	}
	b.sweep()
	if b.reshaped {
		b.repairDominance()
	}
	if b.prunes {
		b.prune()
	} else {
		b.keepAlive()
	}
	used := map[*ir.Value]bool{}
	eachOperand(b.f, func(v *ir.Value) { used[v] = v.Op() == ir.OpParam })
	params := keepIf(slices.Concat(b.f.Params(), b.added), func(p *ir.Value) bool {
		return !b.isGone(p) && (used[p] || !strings.HasPrefix(p.Name(), addedPrefix))
	})
	if b.result != b.f.Result() || !slices.Equal(params, b.f.Params()) {
		b.changeSignature(b.f, b.result, params)
	}
}

func isRemovable(v *ir.Value) bool {
	return !v.HasEffects() || v.Op() == ir.OpCall && v.Type() != ir.Void && v.Intrinsic() != ""
}

func (b *body) hadUses(v *ir.Value) bool { return v.ID() < len(b.wasUsed) && b.wasUsed[v.ID()] }

func (b *body) prune() {
	uses := make([]int, b.f.NumValues())
	var work []*ir.Value
	count := func(v *ir.Value, change int) {
		for _, arg := range v.Args() {
			if arg.IsLocal() && arg != v {
				if uses[arg.ID()] += change; change < 0 {
					work = append(work, arg)
				}
			}
		}
	}
	for v := range b.f.Instrs() {
		if count(v, 1); b.hadUses(v) {
			work = append(work, v)
		}
	}
	for len(work) > 0 {
		v := work[len(work)-1]
		if work = work[:len(work)-1]; uses[v.ID()] == 0 && v.Op() != ir.OpParam && isRemovable(v) && !b.isGone(v) {
			b.remove(v)
			count(v, -1)
		}
	}
	b.constants = true // for debug records
	b.sweep()
}

func (b *body) keepAlive() {
	used := usedValues(b.f)
	for _, block := range b.f.Blocks() {
		var instrs, sinks []*ir.Value
		for _, v := range block.Instrs() {
			if v.Op() != ir.OpPhi && !v.Op().IsPad() {
				instrs, sinks = append(instrs, sinks...), nil
			}
			if instrs = append(instrs, v); b.hadUses(v) && !used[v.ID()] && isRemovable(v) && v.Type().IsSized() {
				sinks = append(sinks, ir.Store(v, b.newParam(sinkPrefix, b.m.PointerTo(v.Type(), 0)), 0))
			}
		}
		block.SetInstrs(instrs)
	}
}
