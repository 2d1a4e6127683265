package gen

import (
	"fmt"
	"strings"

	"github.com/irsift/irsift/compiler/ir"
)

// This file writes DirectX compute shaders, as clang's HLSL front end does.

const (
	threadBytes = 256 // each thread's share of a buffer
	outBuffers  = 6   // results go to u0 and up
)

// resource is a buffer at a register: raw if its element is i8, and otherwise structured.
type resource struct {
	element  *ir.Type
	writable bool
	register int
}

// compute holds the state of a compute shader's entry.
type compute struct {
	handles map[resource]*ir.Value
	share   *ir.Value // where the thread's bytes start in a raw buffer
	source  resource
	own     resource // each thread has one element of it
}

func (g *generator) chooseThreads() {
	const largestValue = 480
	g.items, g.outLimit = oneOf(g.Choices, 8, 6, 12), outBuffers*threadBytes-largestValue
	header := g.module.Header()
	if header.Triple == "" {
		header.Triple = fmt.Sprintf("dxil-pc-shadermodel6.%d-compute", oneOf(g.Choices, 7, 2, 3, 5, 6, 8))
	}
	g.module.SetHeader(header)
}

func computeFeatures() []feature {
	return []feature{{"buffer-load", (*builder).bufferLoad, 2, ""}, {"element-access", (*builder).elementAccess, 3, ""}, {"hlsl-intrinsic", (*builder).hlslIntrinsic, 3, ""}}
}

// hlslFeatures are the statements that HLSL can say too.
func hlslFeatures() []feature {
	return []feature{
		{"shift", single("shl"), 3, ""}, {"division", single("udiv"), 2, ""}, {"comparison", (*builder).comparison, 3, ""},
		{"select", (*builder).selection, 3, ""}, {"float-arithmetic", (*builder).floatArithmetic, 3, floats}, {"lane-access", (*builder).laneAccess, 2, vectors}, {"local-array", (*builder).localArray, 3, ""},
		{"branch", (*builder).branch, 3, ""}, {"switch", (*builder).multiway, 1, ""}, {"loop", (*builder).anyLoop, 3, ""},
	}
}

// hlslType returns a scalar or a vector that a buffer can hold.
func (g *generator) hlslType() *ir.Type {
	t := storable(g.anyType())
	if t.Scalar() == ir.I8 {
		t = t.WithScalar(ir.I16)
	}
	if t.Len() > 4 || t.Len() == 1 {
		return t.Elem()
	}
	return t
}

func (g *generator) computeEntry(size int) *ir.Func {
	b := g.newBuilder(g.config.Prefix+"f", ir.Void, nil, size)
	b.compute = &compute{handles: map[resource]*ir.Value{}, source: resource{element: ir.I8}, own: resource{g.hlslType(), true, outBuffers}}
	if g.oneIn(2) {
		b.own.element = ir.StructType([]*ir.Type{g.hlslType(), g.hlslType(), ir.ArrayType(uint64(g.between(1, 3)), g.hlslType().Scalar())}, false)
	}
	if name := oneOf(g.Choices, "thread.id", "thread.id.in.group", "flattened.thread.id.in.group"); strings.HasPrefix(name, "flattened") {
		b.item = b.emit(b.module.CallIntrinsic("dx."+name, nil, ir.I32))
	} else {
		b.item = b.emit(b.module.CallIntrinsic("dx."+name, nil, ir.I32, ir.Zero(ir.I32)))
	}
	b.most[b.offer(b.item)] = g.items - 1
	b.share = b.binaryInt(ir.OpMul, b.item, threadBytes)
	b.out = b.handle(resource{ir.I8, true, 0})
	for range g.between(1, 4) {
		b.bufferLoad()
	}
	b.entryBody(size)
	b.observe(b.gather(0, []*ir.Type{ir.I32})[0])
	b.emit(ir.NewValue(ir.OpRet, ir.Void))
	b.fn.SetCallAttrs(ir.CallAttrs{Func: ir.Attrs{
		{Name: "hlsl.numthreads", Form: ir.AttrPair, Value: fmt.Sprint(g.items, ",1,1")}, {Name: "hlsl.shader", Form: ir.AttrPair, Value: "compute"},
	}})
	b.module.PutFunc(b.fn)
	return b.fn
}

// handle binds a resource where the function starts.
func (b *builder) handle(r resource) *ir.Value {
	if b.handles[r] == nil {
		flags := []uint64{0, 0}
		if r.writable {
			flags[0] = 1
		}
		t, zero := ir.TargetType("dx.RawBuffer", []*ir.Type{r.element}, flags), ir.Zero(ir.I32)
		b.handles[r] = b.module.CallIntrinsic("dx.resource.handlefrombinding", []*ir.Type{t}, t,
			zero, ir.ConstInt(ir.I32, int64(r.register)), ir.ConstInt(ir.I32, 1), zero, ir.Zero(b.bytePointer(0)))
		b.fn.Entry().Insert(0, b.handles[r])
	}
	return b.handles[r]
}

func (b *builder) loadResource(r resource, t *ir.Type, index, offset *ir.Value) *ir.Value {
	handle := b.handle(r)
	result := ir.StructType([]*ir.Type{t, ir.I1}, false)
	return b.emit(ir.ExtractValue(b.emit(b.module.CallIntrinsic("dx.resource.load.rawbuffer", []*ir.Type{t, handle.Type()}, result, handle, index, offset)), 0))
}

func (b *builder) storeResource(r resource, v, index, offset *ir.Value) {
	handle := b.handle(r)
	b.emit(b.module.CallIntrinsic("dx.resource.store.rawbuffer", []*ir.Type{handle.Type(), v.Type()}, ir.Void, handle, index, offset, v))
}

// bufferLoad reads the thread's share of the input.
func (b *builder) bufferLoad() {
	if b.compute == nil {
		return
	}
	t := b.hlslType()
	unit := int(max(b.layout.Size(t.Scalar()), 4))
	offset := b.bounded(ir.I32, (threadBytes-int(b.layout.StoreSize(t)))/unit+1)
	if offset.IsConst() {
		offset = ir.ConstInt(ir.I32, offset.Int()*int64(unit))
	} else {
		offset = b.binaryInt(ir.OpMul, offset, unit)
	}
	b.offer(b.loadResource(b.source, t, b.binary(ir.OpAdd, b.share, offset), ir.Poison(ir.I32)))
}

// elementAccess reads or writes a member of the thread's element, by a call or through a pointer.
func (b *builder) elementAccess() {
	if b.compute == nil {
		return
	}
	t, offset, stores := b.own.element, uint64(0), b.oneIn(2)
	if b.oneIn(2) {
		handle, pointer := b.handle(b.own), b.bytePointer(0)
		r := region{typ: t, align: b.layout.Align(t)}
		r.pointer = b.emit(b.module.CallIntrinsic("dx.resource.getpointer", []*ir.Type{pointer, handle.Type()}, pointer, handle, b.item))
		if r = b.member(r, 2); stores {
			b.emit(ir.Store(b.operand(r.typ), r.pointer, r.align))
		} else {
			b.offer(b.emit(ir.Load(r.typ, r.pointer, r.align)))
		}
		return
	}
	for t.IsAggregate() {
		i := b.below(t.Len())
		t, offset = t.Member(i), offset+b.layout.Offset(t, i)
	}
	if stores {
		b.storeResource(b.own, b.operand(t), b.item, ir.ConstBits(ir.I32, offset))
	} else {
		b.offer(b.loadResource(b.own, t, b.item, ir.ConstBits(ir.I32, offset)))
	}
}

// storeResult writes a value in pieces that a buffer can hold, as far as there is room.
func (b *builder) storeResult(v *ir.Value) {
	t := v.Type()
	switch width := t.Scalar().Bits(); {
	case t.Len() > 4 || t.Len() == 1:
		for i := range t.Len() {
			b.storeResult(b.emit(ir.NewValue(ir.OpExtractElement, t.Elem(), v, ir.ConstInt(ir.I32, int64(i)))))
		}
	case width > 64:
		b.storeResult(b.emit(ir.NewValue(ir.OpTrunc, t.WithScalar(ir.I64), v)))
		b.storeResult(b.emit(ir.NewValue(ir.OpTrunc, t.WithScalar(ir.IntType(width-64)), b.binaryInt(ir.OpLShr, v, 64))))
	case width != 16 && width != 32 && width != 64:
		b.storeResult(b.castTo(ir.OpZExt, v, t.WithScalar(ir.IntType((width+31)&^31))))
	default:
		at, size := (b.outSize+7)&^7, b.layout.StoreSize(t)
		if at%threadBytes+size > threadBytes {
			at += threadBytes - at%threadBytes
		}
		if b.outSize = at + size; at < outBuffers*threadBytes {
			b.storeResource(resource{ir.I8, true, int(at / threadBytes)}, v, b.binaryInt(ir.OpAdd, b.share, int(at%threadBytes)), ir.Poison(ir.I32))
		}
	}
}

// hlslIntrinsics have a result like their operands, unless one is given.
var hlslIntrinsics = []struct {
	name     string
	operands int
	takes    []*ir.Type
	result   *ir.Type
}{
	{"imad", 3, hlslInts, nil}, {"umad", 3, hlslInts, nil}, {"sclamp", 3, hlslInts, nil}, {"uclamp", 3, hlslInts, nil},
	{"firstbitlow", 1, hlslInts, ir.I32}, {"firstbituhigh", 1, hlslInts, ir.I32}, {"firstbitshigh", 1, hlslInts, ir.I32},
	{"saturate", 1, hlslFloats, nil}, {"nclamp", 3, hlslFloats, nil}, {"frac", 1, hlslFloats[:2], nil},
	{"isinf", 1, hlslFloats[:2], ir.I1}, {"isnan", 1, hlslFloats[:2], ir.I1},
}

var hlslInts, hlslFloats = []*ir.Type{ir.I32, ir.I16, ir.I64}, []*ir.Type{ir.Float, ir.Half, ir.Double}

func (b *builder) hlslIntrinsic() {
	chosen := pick(b.Choices, hlslIntrinsics)
	t := b.hlslType().WithScalar(pick(b.Choices, chosen.takes))
	args, result := []*ir.Value{b.variable(t)}, t
	for len(args) < chosen.operands {
		args = append(args, b.operand(t))
	}
	if chosen.result != nil {
		result = t.WithScalar(chosen.result)
	}
	b.offer(b.targetIntrinsic("dx."+chosen.name, t, result, args...))
}

// localArray accesses an array only by its own elements, as HLSL has no casts of pointers.
func (b *builder) localArray() {
	r := b.someRegion(func(r region) bool { return !r.raw }, func() *ir.Type { return ir.ArrayType(uint64(b.between(2, 6)), b.hlslType()) }, false)
	if part := b.member(r, 1); b.oneIn(2) {
		b.storeTo(part, b.operand(part.typ))
	} else {
		b.offer(b.loadFrom(part))
	}
}
