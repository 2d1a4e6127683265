package gen

import (
	"slices"
	"strings"

	"github.com/irsift/irsift/compiler/ir"
)

// This file calls functions of other modules, which a judge plays only where it interprets the output too.

func (g *generator) givesIR() bool { return g.config.Arch == "" && g.isFlat() }

// unknown is a kind of declared function.
type unknown struct {
	name   string
	takes  string // v for a value, p for a pointer, b for a pointer that it does not keep
	gives  bool
	memory string // or nothing, for any
	attrs  string
}

// mayThrow is how many of the first are invoked. Two of those say that they do not, which lets the invoke go.
const mayThrow = 7

var unknowns = []unknown{
	{"use", "v", false, "", ""}, {"act", "", false, "", ""}, {"get", "", true, "", ""}, {"map", "vv", true, "", "nounwind"},
	{"take", "p", false, "", ""}, {"borrow", "bv", true, "", "nounwind"}, {"report", "v", false, "", "cold"},
	{"tick", "v", false, "inaccessiblemem: readwrite", "nounwind willreturn"}, {"wait", "", true, "inaccessiblemem: readwrite", ""},
	{"pure", "v", true, "none", "nounwind willreturn"}, {"total", "v", true, "none", "nounwind willreturn speculatable"},
	{"solve", "v", true, "none", "nounwind"}, {"look", "", true, "read", "nounwind willreturn"}, {"search", "v", true, "read", ""},
	{"peek", "b", true, "argmem: read", "nounwind willreturn"}, {"fill", "b", false, "argmem: write", "nounwind willreturn"},
	{"update", "bv", false, "argmem: readwrite", "nounwind willreturn nosync nofree"},
}

// callOfUnknown returns a call that is in no block yet.
func (b *builder) callOfUnknown(u unknown) *ir.Value {
	t, result := b.scalarType(), ir.Void
	b.promised = true // flags must be tried in a world
	if u.gives {
		result = t
	}
	attrs := ir.CallAttrs{Func: words(strings.Fields(u.attrs)...), Params: make([]ir.Attrs, len(u.takes))}
	if u.memory != "" {
		attrs.Func = append(attrs.Func, b.memoryAttrs(u.memory)...)
	}
	args := make([]*ir.Value, len(u.takes))
	for i, kind := range u.takes {
		if kind == 'v' {
			args[i] = b.definite(b.operand(t))
			continue
		}
		if args[i] = b.rawRegion(1, true).pointer; kind == 'b' {
			attrs.Params[i] = ir.Attrs{b.noCapture()}
		}
	}
	return ir.Call(b.declare("ext."+u.name+"."+t.Mangled(), ir.FuncType(result, typesOf(args), false), attrs), args...)
}

func unknownNamed(name string) unknown {
	return unknowns[slices.IndexFunc(unknowns, func(u unknown) bool { return u.name == name })]
}

// callWith returns a call whose first argument is a given pointer.
func (b *builder) callWith(pointer *ir.Value, u unknown) *ir.Value {
	call := b.callOfUnknown(u)
	call.SetArg(1, pointer)
	return call
}

func (b *builder) offerResult(call *ir.Value) {
	if call.Type() != ir.Void {
		b.offer(call)
	}
}

// callUnknown may make the same call twice, or use its result on one path only.
func (b *builder) callUnknown() {
	call := b.emit(b.callOfUnknown(pick(b.Choices, unknowns)))
	if b.oneIn(3) {
		oneOf(b.Choices, b.storeSome, b.loadSome, b.arithmetic)()
		b.perhaps(func() { b.offerResult(b.emit(call.Copy())) })
	}
	b.perhaps(func() { b.offerResult(call) })
}

// try makes calls that may throw, with one handler that goes on, or cleans up and throws again.
func (b *builder) try() {
	if b.depth >= deepest {
		return
	}
	b.setPersonality("__gxx_personality_v0")
	pad, after := b.newJoin(b.valueTypes(b.below(2))), b.newJoin(b.valueTypes(b.below(2)))
	b.scope(func(mark int) {
		for range b.between(1, 3) {
			b.invoke(pad)
			b.statements(b.below(3))
		}
		b.jump(after, b.gather(mark, after.types)...)
	})
	b.scope(func(mark int) {
		b.enter(pad)
		caught := b.emit(ir.NewValue(ir.OpLandingPad, ir.StructType([]*ir.Type{b.bytePointer(0), ir.I32}, false), b.clauses()...))
		b.statements(b.below(4))
		if results := b.gather(mark, after.types); b.oneIn(2) {
			caught.SetArgs(append(caught.Args(), ir.Zero(b.bytePointer(0)))...)
			b.jump(after, results...)
		} else {
			caught.SetFlags(ir.Cleanup)
			b.emit(ir.NewValue(ir.OpResume, ir.Void, caught))
		}
	})
	b.enter(after)
}

func (b *builder) setPersonality(name string) {
	personality := b.declare(name, ir.FuncType(ir.I32, nil, true), ir.CallAttrs{})
	b.fn.SetData([]ir.FuncData{{Keyword: "personality", Value: personality.Ref()}})
}

func (b *builder) invoke(pad *join) {
	if h := b.anyHelper(); b.oneIn(3) && b.affords(h) {
		h.receive(b, b.invokeOf(b.callOf(h), pad))
	} else {
		b.offerResult(b.invokeOf(b.callOfUnknown(pick(b.Choices, unknowns[:mayThrow])), pad))
	}
}

func (b *builder) invokeOf(call *ir.Value, pad *join) *ir.Value {
	b.supply(pad, b.operands(pad.types))
	normal := b.fn.NewBlock("")
	call.SetOp(ir.OpInvoke)
	call.SetBlocks(normal, pad.block)
	b.emit(call)
	b.startBlock(normal)
	return call
}

func (b *builder) anyHelper() *helper {
	if len(b.helpers) == 0 {
		return nil
	}
	return pick(b.Choices, b.helpers)
}

// clauses returns some types to catch, perhaps one twice.
func (b *builder) clauses() (list []*ir.Value) {
	for range b.below(2) * b.below(4) {
		ref := ir.GlobalRef(oneOf(b.Choices, "ext.type.a", "ext.type.b"), b.bytePointer(0))
		b.module.PutGlobal(externalConstant(ref))
		list = append(list, ref)
	}
	return list
}

func externalConstant(ref *ir.Value) *ir.Global {
	global := ir.NewGlobal(ir.GlobalConstant, ref, ir.I8, nil)
	global.SetLinkage("external")
	return global
}

// failure ends the program, or never goes on, under a rare condition.
func (b *builder) failure() {
	if b.depth < deepest {
		b.aside(b.rarely(), func(int) {
			b.statements(b.below(3))
			b.halt()
		})
	}
}

func (b *builder) halt() {
	switch way := b.below(5); {
	case way == 0:
		forever := b.newJoin(nil)
		b.jump(forever)
		b.enter(forever)
		b.jump(forever)
		return
	case way == 1 && b.mayCall("trap"):
		b.intrinsic("trap", ir.Void)
	case way == 2:
		b.callLibrary("abort")
	default:
		b.emit(b.callOfUnknown(unknown{"die", "v", false, "", "noreturn cold"}))
	}
	b.emit(ir.NewValue(ir.OpUnreachable, ir.Void))
}

// escape hands out a pointer to new memory, which any later call may then change.
func (b *builder) escape() {
	r := b.newRegion(b.rawType(), true)
	if b.oneIn(2) {
		b.revisit(r)
	}
	call := b.callWith(r.pointer, unknownNamed("take"))
	b.perhaps(func() { b.emit(call) })
	b.revisit(r)
	b.callUnknown()
	b.load(r)
}
