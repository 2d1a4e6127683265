package dxil

import (
	"slices"
	"strconv"
	"strings"

	"github.com/irsift/irsift/compiler/internal/lower"
	"github.com/irsift/irsift/compiler/ir"
)

// resource is a range of registers.
type resource struct {
	class               int
	space, first, count uint64
	kind                int
	// extent is a structured buffer's stride, or a constant buffer's size.
	extent uint64
	// A typed buffer's element has lanes of one type, which format names.
	lane          *ir.Type
	lanes, format int
}

// The classes and kinds of resources.
const (
	srv, uav, cbv = 0, 1, 2

	typedBuffer, rawBuffer, structuredBuffer, constantBuffer = 10, 11, 12, 13
)

// componentTypes numbers those of a typed buffer. An unsigned one follows its signed one.
var componentTypes = map[*ir.Type]int{ir.I16: 2, ir.I32: 4, ir.Half: 8, ir.Float: 9}

func (s *Shader) rangeOf(v *ir.Value) resource {
	r := resource{space: v.Arg(1).Uint(), first: v.Arg(2).Uint(), count: v.Arg(3).Uint(), kind: rawBuffer}
	if isWritable(v) {
		r.class = uav
	}
	switch element := v.Type().Fields()[0]; {
	case isConstantBuffer(v):
		r.class, r.kind, r.extent = cbv, constantBuffer, s.Module.Layout().Size(element)
	case isTyped(v):
		r.kind, r.lane, r.lanes, r.format = typedBuffer, element.Scalar(), max(element.Len(), 1), componentTypes[element.Scalar()]
		if r.lane.IsInt() && strings.HasSuffix(v.Type().String(), ", 0)") {
			r.format++
		}
	case !isRaw(v):
		r.kind, r.extent = structuredBuffer, s.Module.Layout().Size(element)
	}
	if r.kind == rawBuffer || r.kind == structuredBuffer {
		s.flags |= flagRawBuffers
	}
	if index := v.Arg(4); index.IsUint() && index.Uint() >= r.count {
		lower.Refuse("the index ", strconv.FormatUint(index.Uint(), 10), ", outside its range of registers")
	}
	if !slices.Contains(s.ranges[r.class], r) {
		s.ranges[r.class] = append(s.ranges[r.class], r)
	}
	return r
}

func (s *Shader) createHandle(b *lower.Builder, r resource, index *ir.Value) *ir.Value {
	const uavBit = 12
	handle, class := s.structNamed("dx.types.Handle", ir.PointerType(ir.I8, 0)), ir.ConstInt(ir.I8, int64(r.class))
	register, divergent := b.Op(ir.OpAdd, index, number(r.first)), ir.Zero(ir.I1)
	if !index.IsConst() {
		divergent = ir.ConstInt(ir.I1, 1)
	}
	if s.minor < annotations {
		return s.call(b, op{code: 57, class: "createHandle"}, nil, handle, class, number(slices.Index(s.ranges[r.class], r)), register, divergent)
	}
	binding := ir.NewConst(ir.OpAggregate, s.structNamed("dx.types.ResBind", ir.I32, ir.I32, ir.I32, ir.I8),
		number(r.first), number(r.first+r.count-1), number(r.space), class)
	if r.count == unbounded {
		binding.SetArg(1, number(uint64(unbounded)))
	}
	properties := ir.NewConst(ir.OpAggregate, s.structNamed("dx.types.ResourceProperties", ir.I32, ir.I32),
		number(r.kind|r.class&uav<<uavBit), number(r.extent|uint64(r.format|r.lanes<<8)))
	bare := s.call(b, op{code: 217, class: "createHandleFromBinding"}, nil, handle, binding, register, divergent)
	return s.call(b, op{code: 216, class: "annotateHandle"}, nil, handle, bare, properties)
}

// unbounded is the size and the last register of a range with no end.
const unbounded = 1<<32 - 1

// declareRanges lists the ranges of each class in the metadata.
func (s *Shader) declareRanges() {
	if len(slices.Concat(s.ranges[:]...)) == 0 {
		return
	}
	lists := make([]ir.Meta, 4) // samplers come last
	for class, ranges := range s.ranges {
		var records []ir.Meta
		for id, r := range ranges {
			records = append(records, s.rangeRecord(id, r))
		}
		if records != nil {
			lists[class] = s.tuple(records...)
		}
	}
	s.resources = s.declare("dx.resources", lists...)
}

func (s *Shader) rangeRecord(id int, r resource) ir.Meta {
	const formatTag, strideTag = 0, 1
	no, access := ir.ConstMeta(ir.Zero(ir.I1)), []string{"", "RW", ""}[r.class]
	// An SRV has a sample count; a UAV is not coherent, has no counter, and is not ordered; a constant buffer has only its size.
	rest := [][]ir.Meta{numbers(uint64(r.kind), 0), append(numbers(uint64(r.kind)), no, no, no), numbers(r.extent)}[r.class]
	name, fields, tags := "struct."+access+"ByteAddressBuffer", []*ir.Type{ir.I32}, ir.Meta{}
	switch r.kind {
	case structuredBuffer:
		name, tags = "class."+access+"StructuredBuffer", s.tuple(numbers(strideTag, r.extent)...)
	case typedBuffer:
		name, fields = "class."+access+"Buffer."+pieceType(r.lane, r.lanes).Mangled(), slices.Repeat([]*ir.Type{r.lane}, r.lanes)
		tags = s.tuple(numbers(formatTag, uint64(r.format))...)
	case constantBuffer:
		name = "CBuffer"
	}
	symbol := ir.ConstMeta(ir.Undef(ir.PointerType(s.structNamed(name, fields...), 0)))
	return s.tuple(slices.Concat(numbers(uint64(id)), []ir.Meta{symbol, ir.TextMeta(ir.MetaString, "")}, numbers(r.space, r.first, r.count), rest, []ir.Meta{tags})...)
}
