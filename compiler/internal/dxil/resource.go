package dxil

import (
	"slices"
	"strings"

	"github.com/irsift/irsift/compiler/internal/fault"
	"github.com/irsift/irsift/compiler/internal/lower"
	"github.com/irsift/irsift/compiler/ir"
)

const (
	bindCall    = "dx.resource.handlefrombinding"
	pointerCall = "dx.resource.getpointer"
	loadCall    = "dx.resource.load.rawbuffer"
	storeCall   = "dx.resource.store.rawbuffer"

	components = 4 // of one access
)

func isHandle(t *ir.Type) bool { return t.Kind() == ir.KindTarget }

// isRaw reports whether a handle's buffer is addressed in bytes, not by elements.
func isRaw(handle *ir.Value) bool {
	return handle.Type().Fields()[0] == ir.I8 || isConstantBuffer(handle)
}

func isTyped(handle *ir.Value) bool { return handle.Type().Name() == "dx.TypedBuffer" }

func isWritable(handle *ir.Value) bool {
	t := handle.Type()
	return strings.HasPrefix(t.String(), `target("`+t.Name()+`", `+t.Fields()[0].String()+", 1")
}

// location is a place in a buffer: bytes into an element, or into a raw buffer.
type location struct{ handle, element, offset *ir.Value }

// Resources leaves as the only uses of a handle loads and stores of up to four
// components, in a type that the shader model can access.
func Resources(s *Shader, f *ir.Func) bool {
	done := map[*ir.Value]bool{}
	changed := s.Rewrite(f, func(b *lower.Builder, v *ir.Value) *ir.Value {
		a := access{s, b, done}
		switch name := operation(v); {
		case done[v]:
		case name == bindCall:
			checkBinding(v)
		case name == "dx.resource.nonuniformindex":
			return v.Arg(1)
		case name == loadCall:
			return a.loadWithStatus(v)
		case name == storeCall:
			a.store(v.Arg(4), locate(v))
			return lower.Gone
		case name == "store" && isHandle(v.Arg(0).Type()): // clang keeps a copy, which nothing reads
			return lower.Gone
		case name == "load" && inResource(v.Arg(0)):
			return a.load(v.Type(), a.follow(v.Arg(0), v.Align(), v.Type()))
		case name == "store" && inResource(v.Arg(1)):
			a.store(v.Arg(0), a.follow(v.Arg(1), v.Align(), v.Arg(0).Type()))
			return lower.Gone
		case isHandle(v.Type()):
			lower.Refuse("a handle from ", lower.Describe(v))
		}
		return nil
	})
	for _, block := range f.Blocks() {
		for _, v := range block.Instrs() {
			if isHandle(v.Type()) && v.Op() == ir.OpPhi || v.Op() != ir.OpGEP && slices.ContainsFunc(v.Args(), inResource) {
				lower.Refuse("a handle, or a pointer into a buffer, in ", lower.Describe(v))
			}
		}
	}
	for _, block := range f.Blocks() {
		block.RemoveIf(inResource)
	}
	return changed
}

func checkBinding(v *ir.Value) {
	t, args := v.Type(), v.CallArgs()
	switch {
	case t.Name() != "dx.RawBuffer" && !isTyped(v) && !isConstantBuffer(v) || len(t.Fields()) != 1 || !t.Fields()[0].IsSized(),
		isTyped(v) && (componentTypes[t.Fields()[0].Scalar()] == 0 || t.Fields()[0].Len() > components):
		lower.Refuse("the type ", t.String())
	case len(args) < 4 || !args[0].IsUint() || !args[1].IsUint() || !args[2].IsUint() || args[2].IsZero():
		lower.Refuse("a binding that is not constant")
	}
	for i, name := range args[4:] {
		v.SetArg(5+i, ir.Zero(name.Type()))
	}
}

func inResource(pointer *ir.Value) bool {
	for pointer.Op() == ir.OpGEP {
		pointer = pointer.Arg(0)
	}
	return pointer.Op() == ir.OpCall && operation(pointer) == pointerCall
}

// locate reads the first operands of a call that takes a handle.
func locate(call *ir.Value) location {
	at := location{call.Arg(1), call.Arg(2), number(0)}
	switch {
	case operation(at.handle) != bindCall || at.element.Type() != ir.I32:
		lower.Refuse("this form of ", lower.Describe(call))
	case isRaw(at.handle):
		at.element, at.offset = nil, at.element
	case operation(call) != pointerCall:
		at.offset = call.Arg(3)
	}
	return at
}

// access builds the calls for one load or store.
type access struct {
	*Shader
	b    *lower.Builder
	done map[*ir.Value]bool
}

// follow returns where a pointer from getpointer leads.
func (a access) follow(pointer *ir.Value, align uint64, t *ir.Type) location {
	if !t.IsAggregate() && align < min(a.b.Layout.StoreSize(t.Scalar()), word) {
		lower.Refuse("a misaligned access of a buffer")
	}
	if pointer.Op() != ir.OpGEP {
		return locate(pointer)
	}
	at := a.follow(pointer.Arg(0), align, t)
	variable, fixed := a.b.Offsets(pointer)
	at.offset = a.b.Op(ir.OpAdd, a.b.Op(ir.OpAdd, at.offset, variable), fixed)
	return at
}

func (a access) advance(at location, bytes uint64) location {
	at.offset = a.b.Op(ir.OpAdd, at.offset, number(bytes))
	return at
}

func (a access) call(name string, overloads []*ir.Type, result *ir.Type, at location, value ...*ir.Value) *ir.Value {
	args := []*ir.Value{at.handle, at.element, at.offset}
	if at.element == nil {
		args[1], args[2] = at.offset, ir.Poison(ir.I32)
	} else if name == loadCall && a.Faults.Has(fault.MemberOffset) {
		args[2] = number(0)
	}
	v := a.Module.CallIntrinsic(name, overloads, result, append(args, value...)...)
	a.done[v] = true
	return a.b.Add(v)
}

// carrier returns the type that a scalar or vector is accessed as.
func (a access) carrier(t *ir.Type) *ir.Type {
	switch {
	case !isScalar(t.Scalar()):
		lower.Refuse(t.String(), " in a buffer")
	case t.Scalar().Bits() == 64 && a.minor < wideRawAccess:
		return ir.VectorType(t.Bits()/32, ir.I32)
	}
	return t
}

// pieceType returns the type of n lanes.
func pieceType(lane *ir.Type, n int) *ir.Type {
	if n == 1 {
		return lane
	}
	return ir.VectorType(n, lane)
}

// loadWithStatus says that the memory is mapped, as only a tiled resource's may not be.
func (a access) loadWithStatus(v *ir.Value) *ir.Value {
	t := v.Type()
	if t.Kind() != ir.KindStruct || t.Len() != 2 || t.Member(1) != ir.I1 {
		lower.Refuse("a buffer load of ", t.String())
	}
	mapped := ir.NewConst(ir.OpAggregate, t, ir.Zero(t.Member(0)), ir.ConstInt(ir.I1, 1))
	return a.b.Add(ir.InsertValue(mapped, a.load(t.Member(0), locate(v)), 0))
}

func (a access) load(t *ir.Type, at location) *ir.Value {
	if t.IsAggregate() {
		whole := ir.Zero(t)
		for i := range t.Len() {
			whole = a.b.Add(ir.InsertValue(whole, a.load(t.Member(i), a.advance(at, a.b.Layout.Offset(t, i))), i))
		}
		return whole
	}
	if element := at.handle.Type().Fields()[0]; isTyped(at.handle) && (t != element || !at.offset.IsZero()) {
		if !at.offset.IsUint() || 8*at.offset.Uint()+uint64(t.Bits()) > uint64(element.Bits()) {
			lower.Refuse("a load from a typed buffer at a variable offset, or past its element")
		}
		whole := a.load(element, location{at.handle, at.element, number(0)})
		return a.b.Field(a.b.Bits(whole), 8*int(at.offset.Uint()), t)
	}
	carrier := a.carrier(t)
	lane, count := carrier.Scalar(), max(carrier.Len(), 1)
	var lanes []*ir.Value
	for len(lanes) < count {
		piece := pieceType(lane, min(count-len(lanes), components))
		result := ir.StructType([]*ir.Type{piece, ir.I1}, false)
		x := a.b.Add(ir.ExtractValue(a.call(loadCall, []*ir.Type{piece, at.handle.Type()}, result, a.advance(at, uint64(len(lanes)*lane.Bits()/8))), 0))
		lanes = append(lanes, lanesOf(a.b, x)...)
	}
	if carrier.IsVector() {
		return a.b.Cast(ir.OpBitCast, a.b.Vector(lanes...), t)
	}
	return lanes[0]
}

func lanesOf(b *lower.Builder, x *ir.Value) []*ir.Value {
	if !x.Type().IsVector() {
		return []*ir.Value{x}
	}
	lanes := make([]*ir.Value, x.Type().Len())
	for i := range lanes {
		lanes[i] = b.Lane(x, i)
	}
	return lanes
}

func (a access) store(x *ir.Value, at location) {
	t := x.Type()
	if !isWritable(at.handle) {
		lower.Refuse("a store to a buffer that is not writable")
	}
	if element := at.handle.Type().Fields()[0]; isTyped(at.handle) {
		if t.Bits() != element.Bits() || !at.offset.IsZero() {
			lower.Refuse("a store to part of a typed buffer's element")
		}
		x, t = a.b.Cast(ir.OpBitCast, x, element), element
	}
	if t.IsAggregate() {
		for i := range t.Len() {
			a.store(a.b.Add(ir.ExtractValue(x, i)), a.advance(at, a.b.Layout.Offset(t, i)))
		}
		return
	}
	for lanes := range slices.Chunk(lanesOf(a.b, a.b.Cast(ir.OpBitCast, x, a.carrier(t))), components) {
		piece := lanes[0]
		if len(lanes) > 1 {
			piece = a.b.Vector(lanes...)
		}
		a.call(storeCall, []*ir.Type{at.handle.Type(), piece.Type()}, ir.Void, at, piece)
		at = a.advance(at, a.b.Layout.StoreSize(piece.Type()))
	}
}
