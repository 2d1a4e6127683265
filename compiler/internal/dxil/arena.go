package dxil

import (
	"cmp"
	"encoding/binary"
	"slices"
	"strconv"

	"github.com/irsift/irsift/compiler/internal/lower"
	"github.com/irsift/irsift/compiler/ir"
)

// largestArena is in bytes.
const largestArena = 1 << 20

// arena is one flat array. It holds all the objects that one pointer may point
// into, as DXIL cannot choose between arrays at run time.
type arena struct {
	merged  *arena // into which, if it has been
	objects []*ir.Value
	// accessed holds the types of its loads and stores.
	accessed []*ir.Type
	written  bool
	shared   bool

	element *ir.Type
	size    uint64
	base    uint64    // its address, for pointers that become numbers
	array   *ir.Value // nil until it is accessed
}

func (a *arena) root() *arena {
	root := a
	for root.merged != nil {
		root = root.merged
	}
	for a != root {
		a.merged, a = root, a.merged
	}
	return root
}

func (a *arena) arrayType() *ir.Type {
	unit := uint64(a.element.Bits() / 8)
	return ir.ArrayType(max((a.size+unit-1)/unit, 1), a.element)
}

// plan says where each pointer of a function leads.
type plan struct {
	*Shader
	f       *ir.Func
	arenas  map[*ir.Value]*arena // of each pointer, with one value for each variable
	offsets map[*ir.Value]uint64 // of each object in its arena
	// zeroed says that a freeze may rely on memory that nothing has written being steady.
	zeroed bool
}

func (p *plan) canonical(pointer *ir.Value) *ir.Value {
	if pointer.Op() != ir.OpGlobal {
		return pointer
	}
	g := p.Module.Global(pointer.Name())
	if g == nil || g.Kind() > ir.GlobalConstant || g.Init() == nil {
		lower.Refuse("the address of @", string(ir.AppendName(nil, pointer.Name())), ", which is no variable of the module")
	}
	return g.Ref()
}

func (p *plan) arenaOf(pointer *ir.Value) *arena {
	pointer = p.canonical(pointer)
	if p.arenas[pointer] == nil {
		p.arenas[pointer] = new(arena)
	}
	return p.arenas[pointer].root()
}

func isObject(v *ir.Value) bool { return v.Op() == ir.OpAlloca || v.Op() == ir.OpGlobal }

// join puts the pointers that an instruction may give in the arena of its result.
func (p *plan) join(v *ir.Value) {
	switch v.Op() {
	case ir.OpAlloca:
	case ir.OpGEP, ir.OpSelect, ir.OpPhi, ir.OpFreeze, ir.OpAddrSpaceCast:
		for _, arg := range v.Args() {
			if !arg.Type().IsPointer() || arg.IsConst() && !isObject(arg) {
				continue
			}
			if from, to := p.arenaOf(arg), p.arenaOf(v); from != to {
				to.merged = from
			}
		}
	default:
		lower.Refuse("a pointer from ", lower.Describe(v))
	}
}

func (p *plan) note(pointer *ir.Value, t *ir.Type, writes bool) {
	if t.IsPointer() {
		lower.Refuse("a pointer in memory")
	}
	a := p.arenaOf(pointer)
	if a.written = a.written || writes; !slices.Contains(a.accessed, t) {
		a.accessed = append(a.accessed, t)
	}
}

func newPlan(s *Shader, f *ir.Func) *plan {
	p := &plan{Shader: s, f: f, arenas: map[*ir.Value]*arena{}, offsets: map[*ir.Value]uint64{}}
	for v := range f.Instrs() {
		if p.zeroed = p.zeroed || v.Op() == ir.OpFreeze; v.Type().IsPointer() {
			p.join(v)
		}
	}
	var order []*arena
	seen := map[*arena]bool{}
	visit := func(v *ir.Value) {
		if !v.Type().IsPointer() {
			return
		}
		a := p.arenaOf(v)
		if !seen[a] {
			seen[a], order = true, append(order, a)
		}
		if _, placed := p.offsets[p.canonical(v)]; isObject(v) && !placed {
			p.place(a, p.canonical(v))
		}
	}
	for v := range f.Instrs() {
		visit(v)
		for _, arg := range lower.Operands(v) {
			visit(arg)
		}
		switch name := operation(v); name {
		case "load":
			p.note(v.Arg(0), v.Type(), false)
		case "store":
			p.note(v.Arg(1), v.Arg(0).Type(), true)
		case "memcpy", "memset":
			p.note(v.Arg(1), ir.Void, true)
			if name == "memcpy" {
				p.note(v.Arg(2), ir.Void, false)
			}
		}
	}
	address := uint64(largestArena)
	for _, a := range order {
		a.chooseElement()
		if a.base, address = address, address+2*largestArena; address >= 1<<32 {
			lower.Refuse("more than ", strconv.Itoa(1<<32/(2*largestArena)-1), " arrays")
		}
	}
	return p
}

// place puts an object after the others of its arena.
func (p *plan) place(a *arena, object *ir.Value) {
	t, align := object.ElemType(), object.Align()
	if object.Op() == ir.OpGlobal {
		g := p.Module.Global(object.Name())
		t, align = g.ValueType(), cmp.Or(g.Align(), p.Module.Layout().PreferredAlign(g.ValueType()))
	}
	shared := object.Type().AddrSpace() == sharedSpace
	switch size, align := p.Module.Layout().Size(t), max(align, 8); {
	case object.Type().AddrSpace() != 0 && !shared:
		lower.Refuse("a variable in address space ", strconv.Itoa(object.Type().AddrSpace()))
	case len(a.objects) > 0 && shared != a.shared:
		lower.Refuse("a pointer that may or may not be into shared memory")
	case size > largestArena || align > largestArena || a.size+size > largestArena:
		lower.Refuse("an array of more than ", strconv.Itoa(largestArena), " bytes")
	default:
		offset := (a.size + align - 1) &^ (align - 1)
		p.offsets[object], a.size = offset, offset+size
	}
	a.objects, a.shared = append(a.objects, object), shared
}

// chooseElement takes the type of all accesses, or else words, of which an access
// may take a part or two. A call, noted as void, moves four bytes at a time.
func (a *arena) chooseElement() {
	types := slices.DeleteFunc(slices.Clone(a.accessed), func(t *ir.Type) bool { return t == ir.Void })
	a.element = ir.I32
	if len(types) == 1 && isScalar(types[0]) && (len(a.accessed) == 1 || types[0].Bits() == 32) {
		a.element = types[0]
	}
	// To store a part of a word would overwrite what another thread puts in the rest.
	if a.shared && slices.ContainsFunc(types, func(t *ir.Type) bool { return t.Bits() < a.element.Bits() }) {
		lower.Refuse("bytes, or values of several sizes, in shared memory")
	}
}

// arrayOf returns an arena's array: an alloca, or a variable if it has a first value.
func (p *plan) arrayOf(b *lower.Builder, a *arena) *ir.Value {
	if a.array != nil {
		return a.array
	}
	t := a.arrayType()
	if !p.zeroed && !slices.ContainsFunc(a.objects, (*ir.Value).IsConst) {
		a.array = b.Temporary(t).Pointer
		return a.array
	}
	kind, space, init := ir.GlobalConstant, 0, ir.Undef(t)
	if a.written || a.shared {
		kind = ir.GlobalVariable
	}
	if a.shared {
		space = sharedSpace
	}
	hasFirstValue := func(object *ir.Value) bool {
		return object.IsConst() && !p.Module.Global(object.Name()).Init().IsUndefOrPoison()
	}
	if !a.shared || slices.ContainsFunc(a.objects, hasFirstValue) {
		init = p.firstValue(a)
	}
	name := "array"
	for n := len(p.Module.Globals()); p.Module.Symbol(name) != nil; n++ {
		name = "array." + strconv.Itoa(n)
	}
	g := ir.NewGlobal(kind, ir.GlobalRef(name, ir.PointerType(nil, space)), t, init)
	g.SetLinkage("internal")
	p.Module.PutGlobal(g)
	a.array = g.Ref()
	return a.array
}

func (p *plan) firstValue(a *arena) *ir.Value {
	t, unit := a.arrayType(), a.element.Bits()/8
	image := make([]byte, t.Len()*unit+8)
	for _, object := range a.objects {
		if object.IsConst() {
			lower.PutConstant(p.Module.Layout(), image[p.offsets[object]:], p.Module.Global(object.Name()).Init())
		}
	}
	if !slices.ContainsFunc(image, func(b byte) bool { return b != 0 }) {
		return ir.Zero(t)
	}
	elements := make([]*ir.Value, t.Len())
	for i := range elements {
		elements[i] = ir.ConstBits(a.element, binary.LittleEndian.Uint64(image[i*unit:]))
	}
	return ir.NewConst(ir.OpAggregate, t, elements...)
}
