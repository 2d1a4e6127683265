package gen

import (
	"slices"
	"strconv"

	"github.com/irsift/irsift/compiler/ir"
)

// Values that have been through a few operations are seldom at a boundary, so an
// entry takes more inputs as it needs them: parameters, or on a GPU the fields of
// a record for each work-item.

const (
	mostParams  = 24
	mostBuffers = 6
	recordBytes = 640 // for each of 66 work-items, with one more field, in 64 KiB
)

// record is the type of a buffer's elements, which grows while the entry is written.
type record struct {
	pointer *ir.Value
	fields  []*ir.Type
	size    uint64
	geps    []*ir.Value // to be given the whole type
}

// input returns a value that comes straight from the caller, if there can be one.
func (b *builder) input(t *ir.Type) *ir.Value {
	if v := b.newInput(t); v != nil {
		return v
	}
	return b.variable(t)
}

func (b *builder) newInput(t *ir.Type) *ir.Value {
	hasRoom := len(b.params) < mostParams
	switch {
	case b.out == nil && b.hasRoom() && b.oneIn(2):
		return b.offer(b.parameter(t, nil, b.valueMaker(t)))
	case b.out == nil || b.compute != nil:
		return nil
	case b.record == nil && hasRoom:
		return b.offer(b.addParam(t, b.valueAttrs()))
	case b.record == nil:
		return b.oldParam(t)
	case storable(t) != t:
		if v := b.newInput(storable(t)); v != nil {
			return b.offer(b.convert(v, t))
		}
		return nil
	case b.uniform && hasRoom && !b.config.Shader:
		return b.offer(b.addParam(t, nil))
	}
	return b.loadField(t)
}

// hasRoom reports whether a function for a CPU can take one more parameter of any kind.
func (b *builder) hasRoom() bool {
	return b.open && b.isFlat() && (len(b.params) < mostHelperParams || b.out != nil && len(b.params) < mostParams)
}

// describedParam adds a parameter to the entry, whose inputs keep to attributes that it does not have.
func (b *builder) describedParam(t *ir.Type, attrs ir.Attrs) *ir.Value {
	param := b.addParam(t, b.valueAttrs())
	b.hidden[param] = attrs
	return param
}

// within returns a number from least to most. Where it can, it is an input of which the compiler knows nothing.
func (b *builder) within(t *ir.Type, least, most int) *ir.Value {
	var v *ir.Value
	switch {
	case !b.hasRoom():
		if v = b.bounded(t, most-least+1); v.IsConst() {
			return ir.ConstInt(t, v.Int()+int64(least))
		} else if least != 0 {
			v = b.binaryInt(ir.OpAdd, v, least)
		}
	case b.out != nil:
		v = b.describedParam(t, ir.Attrs{rangeAttr(t, int64(least), int64(most)+1)})
	default:
		v = b.parameter(t, nil, func(caller *builder) *ir.Value {
			if caller.oneIn(3) {
				return ir.ConstInt(t, int64(caller.between(least, most)))
			}
			return caller.within(t, least, most)
		})
	}
	if least >= 0 && v.Op() == ir.OpParam {
		b.most[v] = most
	}
	return v
}

// rarely returns a condition that few inputs meet, and never one that none do.
func (b *builder) rarely() *ir.Value { return b.compareInt(ir.EQ, b.within(ir.I32, 0, 7), b.below(8)) }

func (b *builder) never() *ir.Value {
	return b.compareInt(oneOf(b.Choices, ir.UGT, ir.SGT, ir.EQ), b.within(ir.I32, 0, 7), 8)
}

func (b *builder) oldParam(t *ir.Type) *ir.Value {
	params := b.params
	start := b.below(len(params))
	for i := range params {
		if param := params[(start+i)%len(params)]; param.Type() == t {
			return param
		}
	}
	return nil
}

func (g *generator) valueAttrs() ir.Attrs {
	if g.oneIn(3) && g.uses(attributes) {
		return ir.Attrs{{Name: "noundef"}}
	}
	return nil
}

func (b *builder) addParam(t *ir.Type, attrs ir.Attrs) *ir.Value {
	param := ir.NewValue(ir.OpParam, t)
	param.SetName("a" + strconv.Itoa(len(b.params)))
	b.params, b.attrs = append(b.params, param), append(b.attrs, attrs)
	return param
}

// addBuffer gives an entry that is not for a GPU one more buffer. Only raw ones may overlap.
func (b *builder) addBuffer(t *ir.Type, raw bool) region {
	r := region{typ: t, align: max(b.layout.Align(t), oneOf[uint64](b.Choices, 1, 16)), raw: raw, seen: true}
	attrs := describeBuffer(b.layout.Size(t), r.align)
	if b.oneIn(2) || !raw {
		attrs = append(attrs, ir.Attr{Name: "noalias"})
	}
	r.pointer = b.addParam(b.bytePointer(0), attrs)
	b.regions, b.buffers = append(b.regions, r), b.buffers+1
	return r
}

// loadField reads the work-item's own record, or the first, which all then share.
func (b *builder) loadField(t *ir.Type) *ir.Value {
	r, field := b.record, len(b.record.fields)
	if grown := r.size + b.layout.Align(t) + b.layout.Size(t); grown <= recordBytes {
		r.fields, r.size = append(r.fields, t), grown
	} else if field = slices.Index(r.fields, t); field < 0 {
		return nil
	}
	index := b.item
	if b.uniform {
		index = ir.Zero(ir.I32)
	}
	pointer := r.pointer
	if b.config.Dialect.TypedPointers() {
		pointer = b.emit(ir.NewValue(ir.OpBitCast, pointer.Type(), pointer))
	}
	gep := b.emit(ir.NewValue(ir.OpGEP, b.module.PointerTo(t, pointer.Type().AddrSpace()), pointer, index, ir.ConstInt(ir.I32, int64(field))))
	r.geps = append(r.geps, gep)
	v := b.emit(ir.Load(t, gep, min(b.layout.Align(t), outAlign)))
	b.exact[v] = true
	return b.offer(v)
}

// closeRecord returns the size of one record.
func (b *builder) closeRecord() uint64 {
	t := ir.StructType(b.record.fields, false)
	for _, gep := range b.record.geps {
		if gep.SetElemType(t); b.config.Dialect.TypedPointers() {
			gep.Arg(0).SetType(b.module.PointerTo(t, gep.Type().AddrSpace()))
		}
	}
	return b.layout.Size(t)
}
