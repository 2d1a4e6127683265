package ir

import (
	"slices"
	"strings"
	"sync/atomic"
)

// Kind tells the families of types apart.
type Kind uint8

// The kinds of types.
const (
	KindVoid Kind = iota
	KindInt
	KindFloat
	KindPointer
	KindVector
	KindArray
	KindStruct
	KindFunc
	KindLabel
	KindMetadata
	KindToken
	KindTarget // target("name", ...), x86_mmx and x86_amx
)

// Type is an LLVM type. Equal types are the same pointer.
type Type struct {
	kind   Kind
	flag   bool // scalable vector, packed struct or variadic function
	named  bool
	opaque bool // a named struct with no body
	n      uint64
	id     uint64
	name   string
	elem   *Type
	fields []*Type
	ints   []uint64 // of a target type
	erased *Type    // the same type with opaque pointers
	home   *home    // nil unless it is a named struct, or is made of one

	facts  atomic.Pointer[typeFacts]
	layout atomic.Pointer[typeLayout]
}

// The types that take no parameters.
var (
	Void     = primitive(KindVoid, "void", 0)
	Label    = primitive(KindLabel, "label", 0)
	Metadata = primitive(KindMetadata, "metadata", 0)
	Token    = primitive(KindToken, "token", 0)
	Half     = primitive(KindFloat, "half", 16)
	BFloat   = primitive(KindFloat, "bfloat", 16)
	Float    = primitive(KindFloat, "float", 32)
	Double   = primitive(KindFloat, "double", 64)
	X86FP80  = primitive(KindFloat, "x86_fp80", 80)
	FP128    = primitive(KindFloat, "fp128", 128)
	PPCFP128 = primitive(KindFloat, "ppc_fp128", 128)
	X86MMX   = primitive(KindTarget, "x86_mmx", 64)
	X86AMX   = primitive(KindTarget, "x86_amx", 8192)
	Ptr      = primitive(KindPointer, "", 0)

	I1  = IntType(1)
	I8  = IntType(8)
	I16 = IntType(16)
	I32 = IntType(32)
	I64 = IntType(64)
)

// MaxIntBits is the width of LLVM's widest integer type.
const MaxIntBits = 1 << 23

// IntType returns the integer type of the given width.
func IntType(bits int) *Type {
	if bits < len(smallInts) {
		return smallInts[bits]
	}
	return intern(shape{kind: KindInt, n: uint64(bits)})
}

// PointerType returns a pointer type: an opaque one if pointee is nil.
func PointerType(pointee *Type, addrSpace int) *Type {
	if pointee == nil && addrSpace == 0 {
		return Ptr
	}
	return intern(shape{kind: KindPointer, n: uint64(addrSpace), elem: pointee})
}

// VectorType returns <n x elem>.
func VectorType(n int, elem *Type) *Type {
	return intern(shape{kind: KindVector, n: uint64(n), elem: elem})
}

// ScalableVectorType returns <vscale x n x elem>.
func ScalableVectorType(n int, elem *Type) *Type {
	return intern(shape{kind: KindVector, n: uint64(n), elem: elem, flag: true})
}

// ArrayType returns [n x elem].
func ArrayType(n uint64, elem *Type) *Type {
	return intern(shape{kind: KindArray, n: n, elem: elem})
}

// StructType returns a literal struct type.
func StructType(fields []*Type, packed bool) *Type {
	return intern(shape{kind: KindStruct, fields: fields, flag: packed})
}

// FuncType returns a function type.
func FuncType(result *Type, params []*Type, variadic bool) *Type {
	return intern(shape{kind: KindFunc, elem: result, fields: params, flag: variadic})
}

// TargetType returns a target extension type.
func TargetType(name string, types []*Type, ints []uint64) *Type {
	return intern(shape{kind: KindTarget, name: name, fields: types, ints: ints})
}

// NamedStruct returns a new struct type, distinct from all others, and opaque
// until [Type.SetBody].
func NamedStruct(name string) *Type {
	t := primitive(KindStruct, strings.Clone(name), 0) // or it would keep a parser's whole text alive
	t.named, t.opaque, t.home = true, true, &home{id: t.id, types: map[string]*Type{}}
	return t
}

// SetBody completes a named struct, before anything asks about its contents.
func (t *Type) SetBody(fields []*Type, packed bool) {
	t.fields, t.flag, t.opaque = slices.Clone(fields), packed, false
}

// Kind returns the type's family.
func (t *Type) Kind() Kind { return t.kind }

// Name returns the name of a named struct, a target type or a primitive type.
func (t *Type) Name() string { return t.name }

// Bits returns the width of an integer or float, or of a vector of them, and
// zero for types whose width depends on the data layout.
func (t *Type) Bits() int {
	switch t.kind {
	case KindInt, KindFloat, KindTarget:
		return int(t.n)
	case KindVector:
		return int(t.n) * t.elem.Bits()
	}
	return 0
}

// Len returns the number of lanes, elements or fields.
func (t *Type) Len() int {
	switch t.kind {
	case KindVector, KindArray:
		return int(min(t.n, 1<<63-1))
	case KindStruct:
		return len(t.fields)
	}
	return 0
}

// Elem returns the element of a vector or array, or a typed pointer's pointee.
func (t *Type) Elem() *Type { return t.elem }

// Member returns the type of lane, element or field i.
func (t *Type) Member(i int) *Type {
	if t.kind == KindStruct {
		return t.fields[i]
	}
	return t.elem
}

// Fields returns a struct's fields, or a target type's type parameters.
func (t *Type) Fields() []*Type { return t.fields }

// Params returns a function type's parameters.
func (t *Type) Params() []*Type { return t.fields }

// Result returns a function type's result.
func (t *Type) Result() *Type { return t.elem }

// AddrSpace returns the address space of a pointer or a vector of pointers.
func (t *Type) AddrSpace() int { return int(t.Scalar().n) }

// Scalar returns a vector's element type, and any other type unchanged.
func (t *Type) Scalar() *Type {
	if t.kind == KindVector {
		return t.elem
	}
	return t
}

// WithScalar returns a type of t's shape, scalar or vector, made of elem.
func (t *Type) WithScalar(elem *Type) *Type {
	if t.kind != KindVector {
		return elem
	}
	return intern(shape{kind: KindVector, n: t.n, elem: elem, flag: t.flag})
}

// Erased returns t with its typed pointers made opaque. Releases that have
// only opaque pointers take types for equal when these are.
func (t *Type) Erased() *Type { return t.erased }

// IsInt reports whether t is a scalar integer.
func (t *Type) IsInt() bool { return t.kind == KindInt }

// IsFloat reports whether t is a scalar floating-point type.
func (t *Type) IsFloat() bool { return t.kind == KindFloat }

// IsPointer reports whether t is a scalar pointer.
func (t *Type) IsPointer() bool { return t.kind == KindPointer }

// IsVector reports whether t is a fixed or scalable vector.
func (t *Type) IsVector() bool { return t.kind == KindVector }

// IsAggregate reports whether t is an array or a struct.
func (t *Type) IsAggregate() bool { return t.kind == KindArray || t.kind == KindStruct }

// IsScalable reports whether t is a scalable vector.
func (t *Type) IsScalable() bool { return t.kind == KindVector && t.flag }

// IsPacked reports whether t is a packed struct.
func (t *Type) IsPacked() bool { return t.kind == KindStruct && t.flag }

// IsVariadic reports whether t is a variadic function type.
func (t *Type) IsVariadic() bool { return t.kind == KindFunc && t.flag }

// IsNamed reports whether t is a named struct.
func (t *Type) IsNamed() bool { return t.named }

// IsOpaque reports whether t is a named struct with no body.
func (t *Type) IsOpaque() bool { return t.opaque }

// IsSized reports whether values of t can be stored in memory.
func (t *Type) IsSized() bool { return t.contents(nil).sized }

// HoldsScalable reports whether t is or contains a scalable vector.
func (t *Type) HoldsScalable() bool { return t.contents(nil).scalable }

type typeFacts struct{ sized, scalable bool }

// contents is memoised because types are DAGs, whose trees can be exponential.
// A struct that contains itself, as old releases allow, is unsized.
func (t *Type) contents(open map[*Type]bool) typeFacts {
	switch t.kind {
	case KindInt, KindFloat, KindPointer, KindTarget, KindVector:
		return typeFacts{sized: true, scalable: t.flag}
	case KindArray:
		return t.elem.contents(open)
	case KindStruct:
	default:
		return typeFacts{}
	}
	if known := t.facts.Load(); known != nil {
		return *known
	}
	if t.opaque || open[t] {
		return typeFacts{}
	}
	if open == nil {
		open = map[*Type]bool{}
	}
	open[t] = true
	facts := typeFacts{sized: true}
	for _, field := range t.fields {
		inner := field.contents(open)
		facts = typeFacts{facts.sized && inner.sized, facts.scalable || inner.scalable}
	}
	t.facts.Store(&facts)
	return facts
}
