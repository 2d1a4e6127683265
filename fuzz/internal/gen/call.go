package gen

import (
	"slices"

	"github.com/irsift/irsift/compiler/ir"
)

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
	g.helpers, g.menu = append(g.helpers, h), append(g.menu, &feature{name: "call", generate: (*builder).call})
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
