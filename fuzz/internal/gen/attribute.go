package gen

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/irsift/irsift/compiler/ir"
)

// This file spells attributes and metadata as each release does.

// words returns attributes or keywords that take no argument.
func words(names ...string) (list ir.Attrs) {
	for _, name := range names {
		list = append(list, ir.Attr{Name: name})
	}
	return list
}

func alignAttr(align uint64) ir.Attrs {
	return ir.Attrs{{Name: "align", Form: ir.AttrNumber, Value: strconv.FormatUint(align, 10)}}
}

func numberAttr(name string, n uint64) ir.Attr {
	return ir.Attr{Name: name, Form: ir.AttrParens, Value: strconv.FormatUint(n, 10)}
}

func describeBuffer(size, align uint64) ir.Attrs {
	return append(alignAttr(align), numberAttr("dereferenceable", size))
}

// rangeAttr is for the numbers from least up to, but without, limit.
func rangeAttr(t *ir.Type, least, limit int64) ir.Attr {
	return ir.Attr{Name: "range", Form: ir.AttrParens, Type: t, Value: fmt.Sprint(least, ", ", limit)}
}

// The releases that brought some attributes.
const (
	memorySince    ir.Dialect = 16
	noFPClassSince ir.Dialect = 17
	rangeSince     ir.Dialect = 19
	capturesSince  ir.Dialect = 21
)

// olderMemory has what stood for each form of the memory attribute.
var olderMemory = map[string]string{
	"none": "readnone", "read": "readonly", "write": "writeonly", "inaccessiblemem: readwrite": "inaccessiblememonly",
	"argmem: read": "argmemonly readonly", "argmem: write": "argmemonly writeonly", "argmem: readwrite": "argmemonly",
	"read, argmem: readwrite": "",
}

func (g *generator) memoryAttrs(effects string) ir.Attrs {
	if g.config.Dialect < memorySince {
		return words(strings.Fields(olderMemory[effects])...)
	}
	return ir.Attrs{{Name: "memory", Form: ir.AttrParens, Value: effects}}
}

func (g *generator) noCapture() ir.Attr {
	if g.config.Dialect < capturesSince {
		return ir.Attr{Name: "nocapture"}
	}
	return ir.Attr{Name: "captures", Form: ir.AttrParens, Value: "none"}
}

func tuple(fields ...ir.Meta) ir.Meta { return ir.InlineMeta(ir.NewNode(ir.NodeSpec{Fields: fields})) }

func metaText(text string) ir.Meta { return ir.TextMeta(ir.MetaString, text) }

func metaInt(t *ir.Type, n int64) ir.Meta { return ir.ConstMeta(ir.ConstInt(t, n)) }

// attach leaves an instruction with what it has of that kind.
func attach(v *ir.Value, kind string, meta ir.Meta) {
	if list := v.Attachments(); list.Get(kind).Kind() == ir.MetaNull {
		v.SetAttachments(append(list[:len(list):len(list)], meta.WithKey(kind)))
	}
}

// selfNamed returns a distinct node whose first field is itself, as a loop's is.
func (g *generator) selfNamed(fields ...ir.Meta) ir.Meta {
	id := uint32(len(g.nodes))
	g.nodes[id] = ir.NewNode(ir.NodeSpec{Distinct: true, Fields: append(ir.Metas{ir.RefMeta(id)}, fields...)})
	return ir.RefMeta(id)
}

// declare returns a function of another module. Its name must decide its type and attributes, as a batch shares it.
func (g *generator) declare(name string, t *ir.Type, attrs ir.CallAttrs) *ir.Func {
	f := g.module.Func(name)
	if f == nil {
		f = ir.NewFunc(ir.GlobalRef(name, g.module.PointerTo(t, g.layout.ProgramSpace())), t)
		f.SetCallAttrs(attrs)
		g.module.PutFunc(f)
	}
	return f
}
