package gen

import (
	"slices"

	"github.com/irsift/irsift/compiler/ir"
)

// A helper is written before its callers, and like an entry it takes parameters as it needs them.
// Each comes with a maker, by which any caller supplies an argument that keeps the helper safe:
// memory of the right size, a number in range, a function of the right type.

// maker returns an argument.
type maker func(caller *builder) *ir.Value

// helper is a function that later ones may call.
type helper struct {
	fn     *ir.Func
	twin   *ir.Func // of the same type and nearly the same body, or nil
	makers []maker
	// receive puts what a call gives in the caller's scope.
	receive func(caller *builder, call *ir.Value)
	work    int
}

const (
	mostHelpers, mostHelperParams = 6, 7
	mostFuel                      = 3 // how deep a helper recurses
)

// parameter adds one to a helper.
func (b *builder) parameter(t *ir.Type, attrs ir.Attrs, supply maker) *ir.Value {
	b.makers = append(b.makers, supply)
	return b.addParam(t, attrs)
}

// valueMaker may give the same constant at each call, or one of two, which invites specialisation.
func (g *generator) valueMaker(t *ir.Type) maker {
	if constants := []*ir.Value{g.constant(t), g.constant(t)}[:g.between(1, 2)]; g.oneIn(4) {
		return func(caller *builder) *ir.Value { return pick(caller.Choices, constants) }
	}
	return func(caller *builder) *ir.Value { return caller.operand(t) }
}

// addHelper writes a helper, which fill gives its body.
func (g *generator) addHelper(size int, fill func(b *builder, h *helper)) *helper {
	h, params := new(helper), g.valueTypes(g.between(1, 2))
	b := g.newBuilder(g.newName("h"), ir.Void, params, size)
	b.attrs, b.open = make([]ir.Attrs, len(params)), g.isFlat()
	for _, t := range params {
		b.makers = append(b.makers, g.valueMaker(t))
	}
	g.unfinished++
	b.describeHelper()
	b.chooseResult(h)
	fill(b, h)
	b.leave(0)
	b.define()
	g.unfinished--
	h.fn, h.makers, h.work = b.fn, b.makers, b.work
	g.helpers, g.menu = append(g.helpers, h), append(g.menu, &callFeature)
	return h
}

var callFeature = feature{name: "call"}

func plainBody(b *builder, _ *helper) {
	if b.open && b.oneIn(2) {
		t, raw := b.memoryType()
		b.revisit(b.borrowed(t, raw))
	}
	b.statements(b.budget)
}

func (b *builder) describeHelper() {
	var attrs ir.CallAttrs
	if b.oneIn(3) {
		attrs.Func = words("noinline")
	}
	b.fn.SetLinkage(oneOf(b.Choices, "internal", "internal", ""))
	if b.isFlat() && b.oneIn(3) && b.uses(attributes) {
		b.fn.SetLinkage(oneOf(b.Choices, "internal", "private", "linkonce_odr", "weak_odr", "internal", "weak"))
		attrs.Conv = oneOf(b.Choices, "", "fastcc")
		attrs.Func = oneOf(b.Choices, attrs.Func, attrs.Func, words("alwaysinline"), words("cold"), words("inlinehint"), words("noinline", "optsize"))
	}
	b.fn.SetCallAttrs(attrs)
}

// chooseResult says how a helper returns, and what its callers make of that.
func (b *builder) chooseResult(h *helper) {
	way := 0
	if b.open && b.oneIn(3) {
		way = b.between(1, 4)
	}
	switch way {
	case 0:
		b.returnValue(b.anyType())
		h.receive = func(caller *builder, call *ir.Value) { caller.offer(call) }
	case 1:
		b.returnStruct(ir.StructType(b.valueTypes(b.between(2, 3)), false))
		h.receive = (*builder).offerMembers
	case 2:
		r := b.returnPointer()
		h.receive = func(caller *builder, call *ir.Value) { caller.revisit(caller.keep(r.through(call))) }
	case 3: // as C does for a second result
		r := b.borrowed(storable(b.anyType()), false)
		b.leave = func(mark int) { b.storeAndReturn(r, mark) }
		h.receive = func(*builder, *ir.Value) {}
	default:
		r := b.returnInMemory(b.aggregateType(1))
		h.receive = func(caller *builder, call *ir.Value) {
			caller.load(caller.keep(r.through(caller.erased(call.CallArgs()[0]))))
		}
	}
}

func (b *builder) ret(result ...*ir.Value) { b.emit(ir.NewValue(ir.OpRet, ir.Void, result...)) }

// returnValue has the function return a digest of what nothing has used.
func (b *builder) returnValue(t *ir.Type) {
	b.result, b.leave = t, func(mark int) { b.ret(b.gather(mark, []*ir.Type{t})...) }
}

func (b *builder) returnStruct(t *ir.Type) {
	b.result, b.leave = t, func(mark int) {
		whole := ir.Poison(t)
		for i, member := range b.gather(mark, t.Fields()) {
			whole = b.emit(ir.InsertValue(whole, member, i))
		}
		b.ret(whole)
	}
}

// returnPointer has the function store a digest in memory that outlives it, and return where.
func (b *builder) returnPointer() region {
	t := storable(b.scalarInt())
	var whole region
	if list := ir.ArrayType(uint64(b.between(1, 4)), t); b.config.Hosted && b.oneIn(2) && b.uses("heap") {
		whole = b.initialise(b.allocate(list, true).region)
	} else {
		whole = b.borrowed(list, true)
	}
	b.result, b.leave = whole.pointer.Type(), func(mark int) {
		part := b.member(whole, 1)
		b.storeTo(part, b.gather(mark, []*ir.Type{t})[0])
		b.ret(part.pointer)
	}
	return region{typ: t, align: b.layout.Align(t)}
}

func (b *builder) storeAndReturn(r region, mark int) {
	part := b.member(r, 3)
	b.storeTo(part, b.gather(mark, []*ir.Type{part.typ})[0])
	b.ret()
}

func (b *builder) returnInMemory(t *ir.Type) region {
	r := region{typ: t, align: b.layout.Align(t), seen: true}
	attrs := ir.Attrs{{Name: "noalias"}, {Name: "sret", Form: ir.AttrParens, Type: t}}
	r.pointer = b.erased(b.parameter(b.module.PointerTo(t, 0), attrs, func(caller *builder) *ir.Value {
		return caller.typed(caller.reserve(t, false).pointer, t)
	}))
	toFront(b.params)
	toFront(b.attrs)
	toFront(b.makers)
	b.initialise(r)
	b.leave = func(mark int) { b.storeAndReturn(r, mark) }
	return r
}

// toFront swaps the last element with the first.
func toFront[T any](list []T) { list[0], list[len(list)-1] = list[len(list)-1], list[0] }

// recursiveBody ends by calling itself while its fuel lasts, directly or through another function.
func recursiveBody(b *builder, h *helper) {
	plainBody(b, h)
	fuel := b.parameter(ir.I32, nil, func(caller *builder) *ir.Value { return caller.within(ir.I32, 0, mostFuel) })
	b.close()
	callee := b.fn
	if b.oneIn(3) {
		callee = b.forwarder(b.fn)
	}
	b.aside(b.compareInt(oneOf(b.Choices, ir.SGT, ir.NE), fuel, 0), func(mark int) {
		args := slices.Clone(b.params)
		for i := range args[:len(args)-1] {
			if b.oneIn(3) || b.attrs[i].Has("sret") {
				args[i] = b.makers[i](b)
			}
		}
		args[len(args)-1] = b.stepped(ir.OpAdd, fuel, ir.ConstInt(ir.I32, -1))
		switch call := b.emit(callWithABI(callee, args)); {
		case b.result.IsInt() && b.oneIn(3):
			b.ret(b.binary(b.arithmeticOp(), call, b.operand(b.result)))
		case b.result != ir.Void && b.oneIn(2):
			b.ret(call)
		default:
			h.receive(b, call)
			b.leave(mark)
		}
	})
	b.work *= mostFuel + 1
}

// forwarder returns a function that only calls another.
func (g *generator) forwarder(to *ir.Func) *ir.Func {
	b := g.newBuilder(g.newName("h"), to.Result(), to.ValueType().Params(), 0)
	b.fn.SetCallAttrs(to.CallAttrs())
	b.fn.SetLinkage("internal")
	b.attrs = slices.Clone(to.CallAttrs().Params)
	if call := b.emit(callWithABI(to, b.params)); to.Result() == ir.Void {
		b.ret()
	} else {
		b.ret(call)
	}
	b.define()
	return b.fn
}

// callWithABI repeats the attributes on which a call and its callee must agree.
func callWithABI(callee *ir.Func, args []*ir.Value) *ir.Value {
	call := ir.Call(callee, args...)
	attrs := call.CallAttrs()
	for i, list := range callee.CallAttrs().Params {
		if list.Has("byval", "sret", "signext", "zeroext") {
			attrs.Params = append(append(attrs.Params, make([]ir.Attrs, i-len(attrs.Params))...), list)
		}
	}
	if result := callee.CallAttrs().Result; result.Has("signext", "zeroext") {
		attrs.Result = result
	}
	call.SetCallAttrs(attrs)
	return call
}

// twinOf copies a helper, with or without its flags and a last small difference.
func (g *generator) twinOf(h *helper) *ir.Func {
	if h.twin != nil {
		return h.twin
	}
	h.twin = h.fn.Clone()
	h.twin.SetRef(ir.GlobalRef(g.newName("h"), h.fn.Ref().Type()))
	originals, plainer := slices.Collect(h.fn.Instrs()), g.oneIn(3)
	for i, v := range slices.Collect(h.twin.Instrs()) {
		if g.guarded[originals[i]] {
			g.guarded[v] = true
		} else if plainer {
			v.SetFlags(v.Flags() &^ ir.PoisonFlags)
		}
	}
	last := h.twin.Blocks()[len(h.twin.Blocks())-1]
	if ret := last.Terminator(); ret.Op() == ir.OpRet && h.fn.Result().IsInt() && g.oneIn(2) {
		changed := ir.Binary(ir.OpXor, 0, ret.Arg(0), g.constant(h.fn.Result()))
		last.Insert(len(last.Instrs())-1, changed)
		ret.SetArg(0, changed)
	}
	g.module.PutFunc(h.twin)
	return h.twin
}
