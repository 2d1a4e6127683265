package dxil

import (
	"slices"
	"strconv"

	"github.com/irsift/irsift/compiler/internal/lower"
	"github.com/irsift/irsift/compiler/ir"
)

// resource is a range of registers.
type resource struct {
	class               int
	space, first, count uint64
	stride              uint64 // zero for a raw buffer
}

// The classes and kinds of resources.
const (
	srv, uav                    = 0, 1
	rawBuffer, structuredBuffer = 11, 12
)

func (r resource) kind() int {
	if r.stride == 0 {
		return rawBuffer
	}
	return structuredBuffer
}

func (s *Shader) rangeOf(v *ir.Value) resource {
	r := resource{space: v.Arg(1).Uint(), first: v.Arg(2).Uint(), count: v.Arg(3).Uint()}
	if isWritable(v) {
		r.class = uav
	}
	if !isRaw(v) {
		r.stride = s.Module.Layout().Size(v.Type().Fields()[0])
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
	properties := ir.NewConst(ir.OpAggregate, s.structNamed("dx.types.ResourceProperties", ir.I32, ir.I32), number(r.kind()|r.class<<uavBit), number(r.stride))
	bare := s.call(b, op{code: 217, class: "createHandleFromBinding"}, nil, handle, binding, register, divergent)
	return s.call(b, op{code: 216, class: "annotateHandle"}, nil, handle, bare, properties)
}

// unbounded is the size and the last register of a range with no end.
const unbounded = 1<<32 - 1

// declareRanges lists the ranges of each class in the metadata.
func (s *Shader) declareRanges() {
	const strideTag = 1
	if len(s.ranges[srv])+len(s.ranges[uav]) == 0 {
		return
	}
	lists, no := make([]ir.Meta, 4), ir.ConstMeta(ir.Zero(ir.I1)) // constant buffers and samplers come last
	for class, ranges := range s.ranges {
		var records []ir.Meta
		for id, r := range ranges {
			name, tags := []string{"struct.", "struct.RW"}[class]+"ByteAddressBuffer", ir.Meta{}
			if r.stride != 0 {
				name, tags = []string{"class.", "class.RW"}[class]+"StructuredBuffer", s.tuple(numbers(strideTag, r.stride)...)
			}
			symbol := ir.ConstMeta(ir.Undef(ir.PointerType(s.structNamed(name, ir.I32), 0)))
			// An SRV has a sample count; a UAV is not coherent, has no counter, and is not ordered.
			rest := [][]ir.Meta{numbers(0), {no, no, no}}[class]
			records = append(records, s.tuple(slices.Concat(
				numbers(uint64(id)), []ir.Meta{symbol, ir.TextMeta(ir.MetaString, "")},
				numbers(r.space, r.first, r.count, uint64(r.kind())), rest, []ir.Meta{tags})...))
		}
		if records != nil {
			lists[class] = s.tuple(records...)
		}
	}
	s.resources = s.declare("dx.resources", lists...)
}
