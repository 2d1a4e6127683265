package gen

import (
	"slices"

	"github.com/irsift/irsift/compiler/ir"
)

// Limits that keep programs quick to interpret.
const (
	deepest     = 3
	mostRepeats = 48
	mostWork    = 4000 // instructions run by the calls of one function
)

// join is a block where paths meet, with its phis.
type join struct {
	block *ir.Block
	types []*ir.Type
	phis  []*ir.Value
}

func (b *builder) newJoin(types []*ir.Type) *join {
	j := &join{block: b.fn.NewBlock(""), types: types}
	for _, t := range types {
		j.phis = append(j.phis, j.block.Append(ir.NewValue(ir.OpPhi, t)))
	}
	return j
}

// supply gives the phis their values for an edge from the current block.
func (b *builder) supply(j *join, values []*ir.Value) {
	for i, phi := range j.phis {
		phi.AddIncoming(values[i], b.block)
		b.used[values[i]] = true
	}
}

func (b *builder) operands(types []*ir.Type) []*ir.Value {
	values := make([]*ir.Value, len(types))
	for i, t := range types {
		values[i] = b.operand(t)
	}
	return values
}

func (b *builder) startBlock(block *ir.Block) {
	b.fn.SetBlocks(append(b.fn.Blocks(), block))
	b.block = block
}

func (b *builder) enter(j *join) {
	b.startBlock(j.block)
	b.budget -= len(j.phis)
	b.values = append(b.values, j.phis...)
}

// scope runs fill, and then forgets the values and memory that it made.
func (b *builder) scope(fill func(mark int)) {
	values, regions := len(b.values), len(b.regions)
	b.depth++
	fill(values)
	b.depth--
	b.values, b.regions = b.values[:values], b.regions[:regions]
}

// arm fills a block, and leads it to a join.
func (b *builder) arm(block *ir.Block, j *join, fill func()) {
	b.startBlock(block)
	b.scope(func(mark int) {
		fill()
		b.supply(j, b.gather(mark, j.types))
		b.emit(ir.Jump(j.block))
	})
}

func (b *builder) nested() {
	b.statements(b.below(1 + max(min(b.budget, oneOf(b.Choices, 2, 6, 20)), 1)))
}

func (b *builder) branch() {
	if b.depth < deepest {
		b.ifThen(b.condition(ir.I1), b.valueTypes(b.below(3)), b.nested)
	}
}

func (b *builder) ifThen(cond *ir.Value, types []*ir.Type, fill func()) {
	j, then := b.newJoin(types), b.fn.NewBlock("")
	if b.oneIn(2) {
		b.supply(j, b.operands(types))
		b.emit(ir.Branch(cond, then, j.block))
		b.arm(then, j, fill)
	} else {
		otherwise := b.fn.NewBlock("")
		b.emit(ir.Branch(cond, then, otherwise))
		b.arm(then, j, fill)
		b.arm(otherwise, j, b.nested)
	}
	b.enter(j)
}

func (b *builder) guardedDivision() {
	if b.depth > deepest {
		return
	}
	t := b.dividable().Scalar()
	x, y := b.variable(t), b.variable(t)
	b.ifThen(b.canDivide(y), []*ir.Type{t}, func() { b.offer(b.binary(b.divisionOp(), x, y)) })
}

func (b *builder) multiway() {
	if b.depth >= deepest {
		return
	}
	t := b.indexType()
	value, first, stride := b.bounded(t, b.between(2, 16)), b.between(-1, 2), oneOf(b.Choices, 1, 1, 2, 3)
	if b.oneIn(3) {
		value = b.variable(t)
	}
	j, isTable := b.newJoin(b.valueTypes(b.between(1, 2))), b.oneIn(3)
	arms := make([]*ir.Block, b.between(2, 5))
	exit := ir.NewValue(ir.OpSwitch, ir.Void)
	for i := range arms {
		arms[i] = b.fn.NewBlock("")
	}
	exit.AddIncoming(value, arms[0])
	for i, target := range append(slices.Clone(arms[1:]), pick(b.Choices, arms)) {
		exit.AddIncoming(ir.ConstInt(t, int64(first+i*stride)), target)
	}
	b.emit(exit)
	for _, block := range arms {
		if !isTable {
			b.arm(block, j, b.nested)
			continue
		}
		b.startBlock(block)
		for _, phi := range j.phis {
			phi.AddIncoming(b.constant(phi.Type()), block)
		}
		b.emit(ir.Jump(j.block))
	}
	b.enter(j)
}

// loop counts from zero to a limit that is fixed or computed. It tests at the
// top or at the bottom, and may also leave early.
func (b *builder) loop() {
	most := min(oneOf(b.Choices, 4, 2, 8, 3, 16, 32), mostRepeats/b.repeats)
	if b.depth >= deepest || most < 2 {
		return
	}
	t, carried := b.indexType(), b.valueTypes(b.between(1, 2))
	limit := ir.ConstInt(t, int64(most))
	if b.oneIn(2) {
		limit = b.binaryInt(ir.OpAdd, b.bounded(t, most), 1)
	}
	head, exit := b.newJoin(append([]*ir.Type{t}, carried...)), b.newJoin(carried)
	b.supply(head, append([]*ir.Value{ir.Zero(t)}, b.operands(carried)...))
	b.emit(ir.Jump(head.block))
	b.repeats *= most
	b.scope(func(mark int) {
		b.enter(head)
		counter, testsFirst := head.phis[0], b.oneIn(3)
		b.most[counter], b.used[counter] = most-1, true
		if testsFirst {
			b.leaveUnless(b.stillBelow(counter, limit), exit, head.phis[1:])
		}
		if b.nested(); b.oneIn(4) {
			b.leaveUnless(b.condition(ir.I1), exit, b.operands(carried))
		}
		b.nested()
		next := b.gather(mark, carried)
		step := b.binaryInt(ir.OpAdd, counter, 1)
		if b.supply(head, append([]*ir.Value{step}, next...)); testsFirst {
			b.emit(ir.Jump(head.block))
			return
		}
		b.supply(exit, next)
		b.emit(ir.Branch(b.stillBelow(step, limit), head.block, exit.block))
	})
	b.repeats /= most
	b.enter(exit)
}

func (b *builder) stillBelow(counter, limit *ir.Value) *ir.Value {
	return b.emit(ir.Compare(oneOf(b.Choices, ir.ULT, ir.SLT, ir.NE), counter, limit))
}

func (b *builder) leaveUnless(cond *ir.Value, exit *join, values []*ir.Value) {
	rest := b.fn.NewBlock("")
	b.supply(exit, values)
	b.emit(ir.Branch(cond, rest, exit.block))
	b.startBlock(rest)
}

// helper is a function that later ones may call. Its first parameter may be a
// pointer to raw memory.
type helper struct {
	fn     *ir.Func
	memory *ir.Type
	work   int
}

func (g *generator) addHelper(size int) {
	var h helper
	params := g.valueTypes(g.between(1, 3))
	if g.oneIn(2) && g.layout.AllocaSpace()|g.layout.GlobalSpace() == 0 {
		h.memory, params = ir.ArrayType(uint64(g.between(1, 4)), storable(g.scalarInt())), slices.Insert(params, 0, g.bytePointer(0))
	}
	b := g.newBuilder(g.newName("h"), g.anyType(), params, size)
	if h.memory != nil {
		b.regions = append(b.regions, region{pointer: b.fn.Params()[0], typ: h.memory, align: 1, raw: true})
		b.storeSome()
	}
	b.statements(size)
	if b.finish(); !g.oneIn(3) {
		b.fn.SetLinkage("internal")
	}
	attrs := ir.Attrs{{Name: "norecurse"}}
	if g.oneIn(3) {
		attrs = append(attrs, ir.Attr{Name: "noinline"})
	}
	b.fn.SetCallAttrs(ir.CallAttrs{Func: attrs})
	h.fn, h.work = b.fn, b.work
	g.helpers, g.menu = append(g.helpers, h), append(g.menu, feature{"call", (*builder).call, 1})
}

func (b *builder) call() {
	if len(b.helpers) == 0 {
		return
	}
	h := pick(b.Choices, b.helpers)
	if b.work+h.work*b.repeats > mostWork {
		return
	}
	b.work += h.work * b.repeats
	var args []*ir.Value
	if h.memory != nil {
		args = append(args, b.window(b.rawRegion(b.layout.Size(h.memory), true), h.memory).pointer)
	}
	b.offer(b.emit(ir.Call(h.fn, append(args, b.operands(h.fn.ValueType().Params()[len(args):])...)...)))
}
