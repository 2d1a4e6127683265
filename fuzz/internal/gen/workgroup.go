package gen

import (
	"cmp"

	"github.com/irsift/irsift/compiler/ir"
)

// This file has what makes work-items depend on each other, and AMDGPU's own arithmetic. The embedded backend has none of it.

// waveSince is the release from which all of these intrinsics have today's names and types.
const waveSince ir.Dialect = 19

func (g *generator) workgroupFeatures() []feature {
	if g.config.GPU == 0 || g.config.Basic || g.config.Dialect < waveSince {
		return nil
	}
	return []feature{
		{"exchange", (*builder).exchange, 2, ""}, {"across-lanes", (*builder).acrossLanes, 2, intrinsics},
		{"gpu-arithmetic", (*builder).gpuArithmetic, 2, intrinsics}, {"atomic", (*builder).atomic, 2, ""},
		{"gpu-floats", (*builder).gpuFloats, 1, intrinsics}, {"gpu-dot", (*builder).dotProduct, 1, intrinsics},
	}
}

// isConverged reports whether all work-items of a kernel come to the current block, and only once.
func (b *builder) isConverged() bool {
	return b.item != nil && !b.config.Shader && b.depth == 0 && b.repeats == 1
}

func (b *builder) callOwn(name string, overloads []*ir.Type, result *ir.Type, args ...*ir.Value) *ir.Value {
	return b.emit(b.module.CallIntrinsic("amdgcn."+name, overloads, result, args...))
}

func (b *builder) barrier() {
	fence := func(order string) {
		v := ir.NewValue(ir.OpFence, ir.Void)
		v.SetKeywords(ir.Attrs{{Name: "syncscope", Form: ir.AttrParens, Value: `"workgroup"`}, {Name: order}})
		b.emit(v)
	}
	fence("release")
	b.callOwn("s.barrier", nil, ir.Void)
	fence("acquire")
}

// commutingUpdates give the same in any order.
var commutingUpdates = []string{"add", "sub", "and", "or", "xor", "min", "max", "umin", "umax"}

// exchange has each work-item put a value in the LDS and take another's, at times after all have updated a few.
func (b *builder) exchange() {
	if !b.isConverged() || !b.uses("global") {
		return
	}
	t := oneOf(b.Choices, ir.I32, ir.I32, b.or(ir.I64, ir.I32), storable(b.scalarType()))
	all := ir.ArrayType(uint64(b.items), t)
	lds := ir.NewGlobal(ir.GlobalVariable, ir.GlobalRef(b.newName("g"), b.module.PointerTo(all, localSpace)), all, ir.Poison(all))
	lds.SetKeywords(words("internal"))
	lds.SetOptions(alignAttr(b.layout.Align(t)))
	b.module.PutGlobal(lds)
	slot := func(index *ir.Value) region {
		return region{pointer: b.gep(t, lds.Ref(), index), typ: t, align: b.layout.Align(t)}
	}
	b.storeTo(slot(b.item), b.definite(b.variable(t)))
	if b.barrier(); (t == ir.I32 || t == ir.I64) && b.oneIn(2) {
		update := ir.NewValue(ir.OpAtomicRMW, t, slot(b.bounded(ir.I32, 4)).pointer, b.operand(t))
		update.SetText(pick(b.Choices, commutingUpdates))
		update.SetKeywords(words("monotonic"))
		b.emit(update)
		b.barrier()
	}
	mirrored := b.emit(ir.Binary(ir.OpSub, 0, ir.ConstInt(ir.I32, int64(b.items-1)), b.item))
	b.offer(b.loadFrom(slot(oneOf(b.Choices, mirrored, mirrored, b.bounded(ir.I32, b.items)))))
}

func (b *builder) acrossLanes() {
	if !b.isConverged() {
		return
	}
	word, all := []*ir.Type{ir.I32}, ir.ConstInt(ir.I32, -1)
	lane := func() *ir.Value {
		return b.callOwn("mbcnt.hi", nil, ir.I32, all, b.callOwn("mbcnt.lo", nil, ir.I32, all, ir.Zero(ir.I32)))
	}
	switch b.below(9) {
	case 6, 7, 8:
		b.permuteLanes()
	case 0:
		b.offer(b.callOwn("ballot", []*ir.Type{ir.I64}, ir.I64, b.condition(ir.I1)))
	case 1:
		t := oneOf(b.Choices, ir.I32, b.or(ir.I64, ir.I32), b.or(ir.Float, ir.I32))
		b.offer(b.callOwn("readfirstlane", []*ir.Type{t}, t, b.variable(t)))
	case 2:
		b.offer(b.callOwn("readlane", word, ir.I32, b.variable(ir.I32), ir.Zero(ir.I32)))
	case 3: // a lower lane of its own half, which is sure to be there
		from := b.binaryInt(ir.OpAnd, lane(), 32|b.below(32))
		b.offer(b.callOwn("ds.bpermute", nil, ir.I32, b.binaryInt(ir.OpShl, from, 2), b.variable(ir.I32)))
	case 4:
		name := oneOf(b.Choices, "umin", "umax")
		if b.config.Dialect >= ir.NewestDialect {
			name = oneOf(b.Choices, name, "add", "and", "or", "xor", "min", "max")
		}
		b.offer(b.callOwn("wave.reduce."+name, word, ir.I32, b.operand(ir.I32), ir.Zero(ir.I32)))
	default:
		b.offer(b.callOwn("mbcnt.lo", nil, ir.I32, b.operand(ir.I32), b.operand(ir.I32)))
	}
}

// dppControl returns a pattern that the GPU has, with the rows in which it is defined.
func (b *builder) dppControl() (control, rows int) {
	switch b.below(6) {
	case 0, 1:
		return b.below(0x100), 0xf
	case 2, 3: // shifts and rotations of a row
		return oneOf(b.Choices, 0x100, 0x110, 0x120) + 1 + b.below(15), 0xf
	case 4: // mirrors
		return 0x140 + b.below(2), 0xf
	}
	if b.config.GPU >= 10 {
		return 0x150 + b.below(32), 0xf
	}
	control = oneOf(b.Choices, 0x130, 0x134, 0x138, 0x13c, 0x142, 0x143)
	return control, cmp.Or(map[int]int{0x142: 0xe, 0x143: 0xc}[control], 0xf)
}

// foldedInDPP are the operations that a backend joins with the move before them, each with the old value that lets it.
var foldedInDPP = []struct {
	op       ir.Op
	identity int64
}{{ir.OpAdd, 0}, {ir.OpSub, 0}, {ir.OpAnd, -1}, {ir.OpOr, 0}, {ir.OpXor, 0}, {ir.OpMul, 1}}

func (b *builder) permuteLanes() {
	t := oneOf(b.Choices, ir.I32, ir.I32, ir.I32, b.or(ir.Float, ir.I32), b.or(ir.I64, ir.I32))
	overloads, source, old := []*ir.Type{t}, b.definite(b.variable(t)), b.operand(t)
	number := func(n int) *ir.Value { return ir.ConstInt(ir.I32, int64(n)) }
	bound := ir.ConstInt(ir.I1, int64(b.below(2)))
	switch way := b.below(8); {
	case way == 0:
		b.offer(b.callOwn("ds.swizzle", nil, ir.I32, b.variable(ir.I32), number(oneOf(b.Choices, b.below(0x8000), 0x8000+b.below(0x100), 31+b.below(32)<<10))))
	case way == 1 && b.config.GPU >= 10:
		b.offer(b.callOwn("mov.dpp8", []*ir.Type{ir.I32}, ir.I32, b.variable(ir.I32), number(b.below(1<<24))))
	case way == 2 && b.config.GPU >= 10:
		selectors := func() *ir.Value { return number(b.below(1<<16)<<16 | b.below(1<<16)) }
		b.offer(b.callOwn(oneOf(b.Choices, "permlane16", "permlanex16"), overloads, t, old, source, selectors(), selectors(), ir.Zero(ir.I1), bound))
	default:
		control, rows := b.dppControl()
		banks, fold := 0xf, pick(b.Choices, foldedInDPP)
		if b.oneIn(3) {
			rows, banks = rows&b.below(16), b.below(16)
		}
		if t.IsInt() && b.oneIn(2) {
			old = ir.ConstInt(t, fold.identity)
		}
		moved := b.callOwn("update.dpp", overloads, t, old, source, number(control), number(rows), number(banks), bound)
		if t.IsInt() && b.oneIn(2) {
			operands := []*ir.Value{moved, b.variable(t)}
			first := b.below(2)
			moved = b.emit(ir.Binary(fold.op, 0, operands[first], operands[1-first]))
		}
		b.offer(moved)
	}
}

// gpuFloats writes AMDGPU's own operations on floats.
func (b *builder) gpuFloats() {
	t, halves := b.or(ir.Float, ir.I32), ir.VectorType(2, ir.Half)
	switch way := b.below(3); {
	case !t.IsFloat():
	case way == 0:
		b.offer(b.callOwn("fmed3", []*ir.Type{t}, t, b.variable(t), b.operand(t), b.operand(t)))
	case way == 1:
		t = oneOf(b.Choices, t, b.or(ir.Half, t), b.or(ir.Double, t))
		b.offer(b.callOwn("class", []*ir.Type{t}, ir.I1, b.variable(t), oneOf(b.Choices, ir.ConstInt(ir.I32, int64(b.below(1<<10))), b.operand(ir.I32))))
	case b.allows(halves):
		b.offer(b.callOwn("cvt.pkrtz", nil, halves, b.operand(t), b.operand(t)))
	}
}

// dotProduct writes those that every GPU with any has.
func (b *builder) dotProduct() {
	if b.config.Dot {
		name := oneOf(b.Choices, "udot4", "udot8", "sdot4", "sdot8")
		b.offer(b.callOwn(name, nil, ir.I32, b.variable(ir.I32), b.operand(ir.I32), b.operand(ir.I32), ir.ConstInt(ir.I1, int64(b.below(2)))))
	}
}

// ownArithmetic lists intrinsics on dwords, by how many they take.
var ownArithmetic = []struct {
	name       string
	operands   int
	overloaded bool
}{
	{"ubfe", 3, true}, {"sbfe", 3, true}, {"perm", 3, false}, {"alignbyte", 3, false}, {"sad.u8", 3, false}, {"sad.u16", 3, false},
	{"mul.u24", 2, true}, {"mul.i24", 2, true}, {"mulhi.u24", 2, false}, {"mulhi.i24", 2, false}, {"cvt.pk.u16", 2, false}, {"cvt.pk.i16", 2, false},
	{"sad.hi.u8", 3, false}, {"msad.u8", 3, false}, {"lerp", 3, false}, {"sffbh", 1, true},
}

func (b *builder) gpuArithmetic() {
	row, result := pick(b.Choices, ownArithmetic), ir.I32
	args := []*ir.Value{b.variable(ir.I32), b.operand(ir.I32), b.operand(ir.I32)}[:row.operands]
	switch row.name {
	case "ubfe", "sbfe": // a field that lies within the dword
		args[1], args[2] = b.bounded(ir.I32, 16), b.bounded(ir.I32, 16)
	case "alignbyte": // GPUs differ in how many bits of this they read
		args[2] = b.bounded(ir.I32, 4)
	case "cvt.pk.u16", "cvt.pk.i16":
		if result = ir.VectorType(2, ir.I16); !b.allows(result) {
			return
		}
	}
	var overloads []*ir.Type
	if row.overloaded {
		overloads = []*ir.Type{ir.I32}
	}
	b.offer(b.callOwn(row.name, overloads, result, args...))
}
