package lower

import (
	"slices"

	"github.com/irsift/irsift/compiler/ir"
)

// Builder appends instructions to a function that is being rewritten. It folds
// constants as it goes, so one expansion serves constant and variable operands.
type Builder struct {
	*Context
	Layout *ir.Layout

	f       *ir.Func
	block   *ir.Block
	blocks  []*ir.Block
	rule    Rule
	allocas []*ir.Value // for the entry block
	changed bool
}

// A Rule returns what replaces an instruction, nil to keep it, or [Gone]. It sees
// the instructions that it adds too, so an expansion may use what needs expanding.
type Rule func(b *Builder, v *ir.Value) *ir.Value

// Gone replaces an instruction that has no result.
var Gone = ir.Poison(ir.Void)

// smallInt32s are made once, as lanes' indices and DXIL's opcodes are much of what a backend allocates.
var smallInt32s = func() (list [256]*ir.Value) {
	for n := range list {
		list[n] = ir.ConstInt(ir.I32, int64(n))
	}
	return list
}()

// Int32 returns an i32 constant, which may be shared.
func Int32[T int | uint64](n T) *ir.Value {
	if uint64(n) < uint64(len(smallInt32s)) {
		return smallInt32s[n]
	}
	return ir.ConstBits(ir.I32, uint64(n))
}

// Add appends an instruction, and returns what stands for it.
func (b *Builder) Add(v *ir.Value) *ir.Value {
	if folded := fold(v); folded != nil {
		return b.replaced(folded)
	}
	return b.addUnfolded(v)
}

// addUnfolded is for callers that fold first, to spare themselves making an instruction.
func (b *Builder) addUnfolded(v *ir.Value) *ir.Value {
	if b.rule != nil {
		if now := b.rule(b, v); now != nil {
			return b.replaced(now)
		}
	}
	return b.block.Append(v)
}

func (b *Builder) replaced(now *ir.Value) *ir.Value {
	b.changed = true
	return now
}

// Op adds a two-operand instruction.
func (b *Builder) Op(op ir.Op, x, y *ir.Value) *ir.Value {
	if folded := foldBinary(op, x, y); folded != nil {
		return b.replaced(folded)
	}
	return b.addUnfolded(ir.Binary(op, 0, x, y))
}

// OpInt adds a two-operand instruction whose second operand is a number.
func (b *Builder) OpInt(op ir.Op, x *ir.Value, n int) *ir.Value {
	if x.Type() == ir.I32 {
		return b.Op(op, x, Int32(n))
	}
	return b.Op(op, x, ir.ConstInt(x.Type(), int64(n)))
}

// Cmp adds a comparison.
func (b *Builder) Cmp(pred ir.Pred, x, y *ir.Value) *ir.Value { return b.Add(ir.Compare(pred, x, y)) }

// CmpInt adds a comparison with a number.
func (b *Builder) CmpInt(pred ir.Pred, x *ir.Value, n int) *ir.Value {
	return b.Cmp(pred, x, ir.ConstInt(x.Type(), int64(n)))
}

// Select adds a select.
func (b *Builder) Select(cond, x, y *ir.Value) *ir.Value { return b.Add(ir.Select(cond, x, y)) }

// Cast adds a cast, unless x has the type already.
func (b *Builder) Cast(op ir.Op, x *ir.Value, t *ir.Type) *ir.Value {
	if x.Type().Erased() == t.Erased() {
		return x
	}
	if folded := foldCast(op, x, t); folded != nil {
		return b.replaced(folded)
	}
	return b.addUnfolded(ir.NewValue(op, t, x))
}

// Resize truncates an integer, or widens it with a zext or a sext.
func (b *Builder) Resize(widen ir.Op, x *ir.Value, t *ir.Type) *ir.Value {
	if t.Bits() < x.Type().Bits() {
		return b.Cast(ir.OpTrunc, x, t)
	}
	return b.Cast(widen, x, t)
}

// Call adds a call of an intrinsic that is overloaded on its result, which is of
// its first operand's type.
func (b *Builder) Call(name string, args ...*ir.Value) *ir.Value {
	t := args[0].Type()
	return b.Add(b.Module.CallIntrinsic(name, []*ir.Type{t}, t, args...))
}

// Bits returns a scalar's bit pattern.
func (b *Builder) Bits(x *ir.Value) *ir.Value {
	t := ir.IntType(b.Layout.Bits(x.Type()))
	if x.Type().IsPointer() {
		return b.Cast(ir.OpPtrToInt, x, t)
	}
	return b.Cast(ir.OpBitCast, x, t)
}

// FromBits undoes [Builder.Bits].
func (b *Builder) FromBits(x *ir.Value, t *ir.Type) *ir.Value {
	if t.IsPointer() {
		return b.Cast(ir.OpIntToPtr, x, t)
	}
	return b.Cast(ir.OpBitCast, x, t)
}

// Field returns the bits of an integer from an offset on, as a t.
func (b *Builder) Field(x *ir.Value, offset int, t *ir.Type) *ir.Value {
	return b.Resize(ir.OpZExt, b.OpInt(ir.OpLShr, x, offset), t)
}

// Deposit puts an integer into bits of another that are zero.
func (b *Builder) Deposit(into, x *ir.Value, offset int) *ir.Value {
	return b.Op(ir.OpOr, into, b.OpInt(ir.OpShl, b.Resize(ir.OpZExt, x, into.Type()), offset))
}

// Lane returns a lane of a vector.
func (b *Builder) Lane(x *ir.Value, i int) *ir.Value {
	if x.Op() == ir.OpAggregate && i < x.Type().Len() {
		return b.replaced(x.Member(i))
	}
	return b.Add(ir.NewValue(ir.OpExtractElement, x.Type().Elem(), x, Int32(i)))
}

// Vector makes a vector of lanes.
func (b *Builder) Vector(lanes ...*ir.Value) *ir.Value {
	t := ir.VectorType(len(lanes), lanes[0].Type())
	if whole := sourceOf(lanes); whole != nil {
		return whole
	}
	if !slices.ContainsFunc(lanes, func(lane *ir.Value) bool { return !lane.IsConst() }) {
		return ir.NewConst(ir.OpAggregate, t, slices.Clone(lanes)...)
	}
	v := ir.Zero(t)
	for i, lane := range lanes {
		v = b.Add(ir.NewValue(ir.OpInsertElement, t, v, lane, Int32(i)))
	}
	return v
}

// sourceOf returns the vector that these are all the lanes of, in order, or nil.
func sourceOf(lanes []*ir.Value) *ir.Value {
	for i, lane := range lanes {
		if lane.Op() != ir.OpExtractElement || lane.Arg(0) != lanes[0].Arg(0) || !lane.Arg(1).IsUint() || lane.Arg(1).Uint() != uint64(i) {
			return nil
		}
	}
	if whole := lanes[0].Arg(0); whole.Type().Len() == len(lanes) {
		return whole
	}
	return nil
}

// IndexType returns the type of offsets from a pointer.
func (b *Builder) IndexType(pointer *ir.Value) *ir.Type {
	return ir.IntType(b.Layout.IndexBits(pointer.Type()))
}

// Advance adds bytes to a pointer.
func (b *Builder) Advance(pointer, bytes *ir.Value) *ir.Value {
	if bytes.IsZero() {
		return pointer
	}
	return b.Add(ir.GEP(ir.I8, 0, pointer, b.Resize(ir.OpZExt, bytes, b.IndexType(pointer))))
}

// Place is an address with what is known of it.
type Place struct {
	Pointer *ir.Value
	Align   uint64
	Flags   ir.Flags // of its loads and stores
}

// PlaceOf returns where a load or store goes.
func (b *Builder) PlaceOf(v *ir.Value) Place {
	return Place{v.Arg(len(v.Args()) - 1), v.Align(), v.Flags()}
}

// At returns the place so many bytes on.
func (b *Builder) At(p Place, offset uint64) Place {
	if offset == 0 {
		return p
	}
	both := p.Align | offset
	return Place{b.Advance(p.Pointer, ir.ConstBits(b.IndexType(p.Pointer), offset)), both & -both, p.Flags}
}

// Load adds a load.
func (b *Builder) Load(t *ir.Type, p Place) *ir.Value {
	v := ir.Load(t, p.Pointer, p.Align)
	v.SetFlags(p.Flags)
	return b.Add(v)
}

// Store adds a store.
func (b *Builder) Store(x *ir.Value, p Place) {
	v := ir.Store(x, p.Pointer, p.Align)
	v.SetFlags(p.Flags)
	b.Add(v)
}

// Temporary reserves stack for a t.
func (b *Builder) Temporary(t *ir.Type) Place {
	align := b.Layout.Align(t)
	v := ir.Alloca(t, ir.PointerType(nil, b.Layout.AllocaSpace()), align)
	b.allocas = append(b.allocas, v)
	return Place{Pointer: v, Align: align}
}

func (b *Builder) start(block *ir.Block) {
	b.block, b.blocks = block, append(b.blocks, block)
}

// When runs then only if cond holds. It returns what then does, or otherwise.
func (b *Builder) When(cond, otherwise *ir.Value, then func() *ir.Value) *ir.Value {
	switch {
	case cond.IsZero() || cond.IsUndefOrPoison():
		return otherwise
	case cond.Op() == ir.OpInt:
		return then()
	}
	head, arm, join := b.block, b.f.NewBlock(""), b.f.NewBlock("")
	head.Append(ir.Branch(cond, arm, join))
	b.start(arm)
	result := then()
	arm = b.block
	arm.Append(ir.Jump(join))
	if b.start(join); otherwise == Gone {
		return Gone
	}
	phi := join.Append(ir.NewValue(ir.OpPhi, otherwise.Type(), otherwise, result))
	phi.SetBlocks(head, arm)
	return phi
}

// Repeat adds a loop that tests at its end. The body changes the variables, and
// returns whether to go on. Repeat returns their last values.
func (b *Builder) Repeat(body func(variables []*ir.Value) (again *ir.Value), initial ...*ir.Value) []*ir.Value {
	before, head, exit := b.block, b.f.NewBlock(""), b.f.NewBlock("")
	before.Append(ir.Jump(head))
	b.start(head)
	phis := make([]*ir.Value, len(initial))
	for i, x := range initial {
		phis[i] = head.Append(ir.NewValue(ir.OpPhi, x.Type()))
		phis[i].AddIncoming(x, before)
	}
	variables := slices.Clone(phis)
	again := body(variables)
	for i, phi := range phis {
		phi.AddIncoming(variables[i], b.block)
	}
	b.block.Append(ir.Branch(again, head, exit))
	b.start(exit)
	return variables
}
