package gen

import "github.com/irsift/irsift/compiler/ir"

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
	switch b.below(6) {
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

// ownArithmetic lists intrinsics on dwords, by how many they take.
var ownArithmetic = []struct {
	name       string
	operands   int
	overloaded bool
}{
	{"ubfe", 3, true}, {"sbfe", 3, true}, {"perm", 3, false}, {"alignbyte", 3, false}, {"sad.u8", 3, false}, {"sad.u16", 3, false},
	{"mul.u24", 2, true}, {"mul.i24", 2, true}, {"mulhi.u24", 2, false}, {"mulhi.i24", 2, false}, {"cvt.pk.u16", 2, false}, {"cvt.pk.i16", 2, false},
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
