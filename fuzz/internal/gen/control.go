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
		b.use(values[i])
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
		b.jump(j, b.gather(mark, j.types)...)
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

func (b *builder) onlyIf(cond *ir.Value, fill func()) {
	j, then := b.newJoin(nil), b.fn.NewBlock("")
	b.emit(ir.Branch(cond, then, j.block))
	b.arm(then, j, fill)
	b.enter(j)
}

// perhaps does something always, or on one path only.
func (b *builder) perhaps(do func()) {
	if b.depth < deepest && b.oneIn(3) {
		b.ifThen(b.condition(ir.I1), b.valueTypes(1), do)
	} else {
		do()
	}
}

// aside has an arm that does not come back, and which fill must end.
func (b *builder) aside(cond *ir.Value, fill func(mark int)) {
	then, rest := b.fn.NewBlock(""), b.fn.NewBlock("")
	b.branchOn(cond, then, rest)
	b.startBlock(then)
	b.scope(fill)
	b.startBlock(rest)
}

func (b *builder) jump(to *join, values ...*ir.Value) {
	b.supply(to, values)
	b.emit(ir.Jump(to.block))
}

// choice takes one of two values, by a select or a phi.
func (b *builder) choice(cond, x, y *ir.Value) *ir.Value {
	if b.oneIn(2) {
		return b.emit(ir.Select(cond, x, y))
	}
	j, then := b.newJoin([]*ir.Type{x.Type()}), b.fn.NewBlock("")
	b.supply(j, []*ir.Value{y})
	b.emit(ir.Branch(cond, then, j.block))
	b.startBlock(then)
	b.jump(j, x)
	b.startBlock(j.block)
	return j.phis[0]
}

func (b *builder) guardedDivision() {
	t, op := b.someInt().Type().Scalar(), pick(b.Choices, divisions)
	if b.depth > deepest || !b.divides(t) || op.feature != "" && !b.uses(op.feature) {
		return
	}
	x, y := b.variable(t), b.variable(t)
	b.ifThen(b.canDivide(y), []*ir.Type{t}, func() { b.offer(b.binary(op.op, x, y)) })
}

// implication computes with variables under a condition on them, which tells an optimiser about their bits.
func (b *builder) implication() {
	if b.depth >= deepest {
		return
	}
	t, facts := b.scalarType(), comparisonShapes
	if t.IsFloat() {
		facts = floatFacts
	}
	e := b.newGuardedExpression(t)
	e.noise = 6
	cond := e.as(e.build(pick(b.Choices, facts), t), ir.I1)
	b.ifThen(cond, []*ir.Type{t}, func() {
		if b.oneIn(4) && b.mayCall("assume") {
			b.intrinsic("assume", ir.Void, cond)
		}
		e.conclude(e.build(e.someTerm(t), t))
	})
}

// multiway is a switch: dense or sparse, with code in its arms or a table of constants.
func (b *builder) multiway() {
	if b.depth >= deepest {
		return
	}
	t, isTable := b.indexType(), b.oneIn(2)
	if !b.config.Compute && b.oneIn(4) {
		t = ir.I8
	}
	n := b.between(2, 5)
	if isTable {
		n = b.between(3, 8)
	}
	first, stride := oneOf(b.Choices, 0, 0, 1, -2, b.between(-128, 127)), oneOf(b.Choices, 1, 1, 1, 2, 3, 8)
	value := b.variable(t)
	if !b.oneIn(4) {
		if value = b.remainder(value, n+b.below(3)); stride > 1 {
			value = b.binaryInt(ir.OpMul, value, stride)
		}
		if first != 0 {
			value = b.binaryInt(ir.OpAdd, value, first)
		}
	}
	j, arms := b.newJoin(b.valueTypes(b.between(1, 2))), make([]*ir.Block, n)
	for i := range arms {
		arms[i] = b.fn.NewBlock("")
	}
	exit, doubles := ir.NewValue(ir.OpSwitch, ir.Void), n < 7 && stride == 1 && b.oneIn(4)
	exit.AddIncoming(value, arms[0])
	for i, target := range append(slices.Clone(arms[1:]), pick(b.Choices, arms), pick(b.Choices, arms))[:n+b.below(2)] {
		if doubles {
			i = 1 << i
		}
		exit.AddIncoming(ir.ConstInt(t, int64(first+i*stride)), target)
	}
	if b.emit(exit); isTable {
		b.table(arms, j)
	} else {
		for _, block := range arms {
			b.arm(block, j, b.nested)
		}
	}
	b.enter(j)
}

// table has each arm give constants, which may lie on a line.
func (b *builder) table(arms []*ir.Block, j *join) {
	isLine, start, step := b.oneIn(3), int64(int8(b.below(256))), oneOf(b.Choices, 1, -1, int64(b.between(-64, 64)), int64(b.Bits()))
	for i, block := range arms {
		b.startBlock(block)
		for _, phi := range j.phis {
			if t := phi.Type(); isLine && t.IsInt() {
				phi.AddIncoming(ir.ConstInt(t, start+int64(i)*step), block)
			} else {
				phi.AddIncoming(b.constant(t), block)
			}
		}
		b.emit(ir.Jump(j.block))
	}
}
