package gen

import (
	"math"
	"slices"
	"strings"

	"github.com/irsift/irsift/compiler/ir"
)

// AMDGPU's address spaces.
const (
	flatSpace     = 0
	globalSpace   = 1
	localSpace    = 3
	constantSpace = 4
)

// isTargetsOwn reports whether an intrinsic belongs to a GPU, whose programs cannot do without.
func isTargetsOwn(name string) bool {
	return strings.HasPrefix(name, "amdgcn.") || strings.HasPrefix(name, "dx.")
}

// chooseDispatch mostly takes few work-items, as each costs a run of the interpreter.
func (g *generator) chooseDispatch() {
	const bufferSize, largestValue = 1 << 16, 480
	g.config.Shader = g.config.Shader && (!g.config.Kernel || g.oneIn(2))
	g.items = oneOf(g.Choices, 8, 5, 12, 8, 16, 7, 10, 34, 66)
	if !g.config.Basic && g.items < 16 { // beside the cost of a real backend, more are cheap
		g.items *= 2
	}
	g.outLimit = min(largestOut, bufferSize/uint64(g.items)-largestValue)
}

func (g *generator) gpuFeatures() []feature {
	if g.config.Compute {
		return computeFeatures()
	}
	if g.config.GPU == 0 {
		return nil
	}
	return []feature{
		{"format-load", (*builder).formatLoad, 3, floats}, {"local-memory", (*builder).localMemory, 4, ""},
		{"flat-pointer", (*builder).flatPointer, 3, ""}, {"large-vector", (*builder).largeVector, 2, vectors}, {"pressure", (*builder).pressure, 2, vectors},
	}
}

// signature collects the parameters of a kernel or shader.
type signature struct {
	types []*ir.Type
	attrs []ir.Attrs
	// uniform marks a parameter that all work-items share.
	uniform ir.Attrs
}

func (s *signature) add(t *ir.Type, attrs ir.Attrs) int {
	s.types, s.attrs = append(s.types, t), append(s.attrs, attrs)
	return len(s.types) - 1
}

func (s *signature) buffer(t *ir.Type, size uint64) int { return s.add(t, s.describe(size)) }

func (s *signature) describe(size uint64) ir.Attrs {
	return slices.Concat(s.uniform, describeBuffer(size, outAlign), ir.Attrs{{Name: "noalias"}})
}

func roundUp(size uint64) uint64 { return (size + outAlign - 1) &^ (outAlign - 1) }

// The texels are this many elements of four floats.
const texelCount, texelSize = 16, 16

// gpuEntry gives each work-item a slice of each writable buffer, so that none race.
func (g *generator) gpuEntry(size int) *ir.Func {
	var s signature
	attrs, result := ir.CallAttrs{Conv: "amdgpu_kernel"}, ir.Void
	if g.config.Shader {
		attrs, result = g.shaderSignature(&s)
	}
	out, texels := s.buffer(g.bytePointer(globalSpace), 1), s.buffer(g.bytePointer(globalSpace), texelCount*texelSize)
	own, shared := g.rawType(), g.rawType()
	ownAt := s.buffer(g.bytePointer(globalSpace), roundUp(g.layout.Size(own))*uint64(g.items))
	sharedAt := s.buffer(g.bytePointer(oneOf(g.Choices, constantSpace, globalSpace)), g.layout.Size(shared))
	recordAt := s.buffer(g.bytePointer(oneOf(g.Choices, globalSpace, constantSpace)), 1)
	itemAt := g.valueParams(&s)
	b := g.newBuilder(g.config.Prefix+"f", result, s.types, size)
	params := b.fn.Params()
	b.attrs, b.record = s.attrs, &record{pointer: params[recordAt]}
	if b.texels = params[texels]; g.config.Shader {
		b.item = params[itemAt]
	} else {
		b.item = b.offer(b.emit(b.module.CallIntrinsic("amdgcn.workitem.id.x", nil, ir.I32)))
	}
	b.most[b.item] = g.items - 1
	outOffset := b.emit(ir.Binary(ir.OpMul, 0, b.item, b.item)) // by the size of the results, once that is known
	b.out = b.gep(ir.I8, params[out], outOffset)
	mine := region{pointer: b.slice(params[ownAt], roundUp(g.layout.Size(own))), typ: own, align: outAlign, raw: true, seen: true}
	b.regions = append(b.regions, region{pointer: params[sharedAt], typ: shared, align: outAlign, raw: true, readOnly: true}, mine)
	for range g.between(1, 3) {
		b.load(mine)
	}
	b.entryBody(size)
	b.gpuReturn()
	outOffset.SetArg(1, ir.ConstInt(ir.I32, int64(roundUp(b.outSize))))
	b.attrs[out] = s.describe(roundUp(b.outSize) * uint64(g.items))
	b.attrs[recordAt] = s.describe(max(b.closeRecord()*uint64(g.items), 1))
	if attrs.Params = b.attrs; g.oneIn(4) { // few registers, so that values spill
		attrs.Func = append(attrs.Func, ir.Attr{Name: "amdgpu-num-vgpr", Form: ir.AttrPair, Value: "40"})
	}
	b.fn.SetCallAttrs(attrs)
	b.define()
	return b.fn
}

// slice returns the work-item's part of a buffer.
func (b *builder) slice(pointer *ir.Value, size uint64) *ir.Value {
	return b.gep(ir.ArrayType(size, ir.I8), pointer, b.item)
}

func (g *generator) shaderSignature(s *signature) (ir.CallAttrs, *ir.Type) {
	attrs, scalars := ir.CallAttrs{Conv: "amdgpu_" + oneOf(g.Choices, "ps", "vs", "cs", "hs", "gs")}, g.between(1, 3)
	switch s.uniform = (ir.Attrs{{Name: "inreg"}}); attrs.Conv {
	case "amdgpu_ps": // so that unused inputs keep their registers
		attrs.Func = ir.Attrs{{Name: "InitialPSInputAddr", Form: ir.AttrPair, Value: "65535"}}
	case "amdgpu_hs", "amdgpu_gs": // the sixth is the scratch wave offset
		scalars = g.between(6, 8)
	}
	for range scalars {
		s.add(ir.I32, s.uniform)
	}
	if g.oneIn(2) {
		return attrs, ir.Void
	}
	return attrs, ir.StructType(append(slices.Repeat([]*ir.Type{ir.I32}, g.below(2)), slices.Repeat([]*ir.Type{ir.Float}, g.between(1, 3))...), g.oneIn(2))
}

// valueParams adds the parameters that are no buffers, and returns the one with
// a shader's work-item number.
func (g *generator) valueParams(s *signature) (itemAt int) {
	if !g.config.Shader {
		for _, t := range g.valueTypes(g.between(1, 4)) {
			s.add(storable(t), nil)
		}
		return 0
	}
	word := func() *ir.Type {
		return oneOf(g.Choices, ir.I32, ir.Float, ir.I64, ir.VectorType(2, ir.Float), ir.VectorType(3, ir.I32))
	}
	s.add(word(), s.uniform)
	itemAt = s.add(ir.I32, nil)
	for range g.below(3) {
		s.add(word(), nil)
	}
	return itemAt
}

func (b *builder) gpuReturn() {
	t := b.fn.Result()
	b.observe(b.gather(0, []*ir.Type{ir.I32})[0])
	if t == ir.Void {
		b.emit(ir.NewValue(ir.OpRet, ir.Void))
		return
	}
	result := ir.Zero(t)
	for i, field := range t.Fields() {
		member := b.fn.Params()[0] // an integer goes back in an SGPR, so it must be uniform
		if field == ir.Float {
			member = b.variable(field)
		}
		result = b.emit(ir.InsertValue(result, member, i))
	}
	b.emit(ir.NewValue(ir.OpRet, ir.Void, result))
}

// formatLoad reads one to four halves or floats through a descriptor.
func (b *builder) formatLoad() {
	if b.texels == nil {
		return
	}
	const identity = 0xfac // each component in its own place
	// These are the codes of four floats or halves: up to GFX9, on GFX10, and from GFX11.
	t, formats := ir.Float, [...]int64{119, 77, 63}
	if b.oneIn(2) {
		t, formats = ir.Half, [...]int64{103, 71, 57}
	}
	if n := b.between(1, 4); n > 1 {
		t = ir.VectorType(n, t)
	}
	words := ir.VectorType(4, ir.I32)
	rest := ir.NewConst(ir.OpAggregate, words,
		ir.Zero(ir.I32), ir.ConstInt(ir.I32, texelSize<<16), ir.ConstInt(ir.I32, math.MaxUint32), ir.ConstInt(ir.I32, formats[min(max(b.config.GPU-9, 0), 2)]<<12|identity))
	descriptor := b.emit(ir.NewValue(ir.OpInsertElement, words, rest, b.castTo(ir.OpPtrToInt, b.texels, ir.I32), ir.Zero(ir.I32)))
	zero := ir.Zero(ir.I32)
	v := b.targetIntrinsic("amdgcn.struct.buffer.load.format", t, t, descriptor, b.bounded(ir.I32, texelCount), zero, zero, zero)
	b.exact[b.offer(v)] = true
}

func (b *builder) localMemory() {
	const mostVariables = 8 // of at most 64 bytes for each of 66 work-items, in 64 KiB
	if b.item == nil || b.config.Shader || b.nextIndex >= mostVariables {
		return
	}
	t := ir.ArrayType(uint64(b.between(1, 8)), storable(b.scalarType()))
	size := roundUp(b.layout.Size(t))
	whole := ir.ArrayType(size*uint64(b.items), ir.I8)
	variable := ir.NewGlobal(ir.GlobalVariable, ir.GlobalRef(b.newName("l"), b.module.PointerTo(whole, localSpace)), whole, ir.Undef(whole))
	variable.SetLinkage("internal")
	variable.SetOptions(alignAttr(outAlign))
	b.module.PutGlobal(variable)
	b.initialise(region{pointer: b.slice(variable.Ref(), size), typ: t, align: outAlign, raw: true})
}

// flatPointer needs the apertures, which only a kernel is told.
func (b *builder) flatPointer() {
	if r := b.anyRegion(false); b.item != nil && !b.config.Shader && r.pointer.Type().AddrSpace() != flatSpace {
		r.pointer = b.castTo(ir.OpAddrSpaceCast, r.pointer, b.bytePointer(flatSpace))
		b.regions = append(b.regions, r)
	}
}

// largeVector indexes a vector that is too long for a chain of selects.
func (b *builder) largeVector() {
	t := ir.VectorType(oneOf(b.Choices, 16, 32, 9, 20), oneOf(b.Choices, ir.I32, ir.Float))
	v := b.emit(ir.NewValue(ir.OpInsertElement, t, b.constant(t), b.variable(t.Elem()), b.bounded(ir.I32, t.Len())))
	b.offer(b.emit(ir.NewValue(ir.OpExtractElement, t.Elem(), v, b.bounded(ir.I32, t.Len()))))
}

// pressure keeps many values alive at once: volatile loads stay in their order,
// and are used in the opposite one.
func (b *builder) pressure() {
	if b.repeats > 1 || !b.oneIn(3) {
		return
	}
	t := ir.VectorType(4, ir.I32)
	r := b.rawRegion(b.layout.Size(t), false)
	loads := make([]*ir.Value, b.between(4, 14))
	for i := range loads {
		loads[i] = b.loadFrom(b.window(r, t))
		loads[i].SetFlags(ir.Volatile)
	}
	sum := b.operand(t)
	for _, v := range slices.Backward(loads) {
		sum = b.binary(oneOf(b.Choices, ir.OpMul, ir.OpXor, ir.OpSub), sum, v)
	}
	b.offer(sum)
}
