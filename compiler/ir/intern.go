package ir

import (
	"encoding/binary"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"weak"
)

// shape describes a type to be interned.
type shape struct {
	kind   Kind
	flag   bool
	n      uint64
	name   string
	elem   *Type
	fields []*Type
	ints   []uint64
}

// The table is weak, so that a campaign's millions of types do not pile up.
var (
	typesMu    sync.RWMutex
	types      = map[string]weak.Pointer[Type]{}
	lastTypeID atomic.Uint64
)

var smallInts = func() (ints [129]*Type) {
	for bits := range ints {
		ints[bits] = primitive(KindInt, "", uint64(bits))
	}
	return ints
}()

func primitive(kind Kind, name string, n uint64) *Type {
	t := &Type{kind: kind, name: name, n: n, id: lastTypeID.Add(1)}
	t.erased = t
	return t
}

func (s *shape) appendKey(key []byte) []byte {
	key = append(key, byte(s.kind), 0)
	if s.flag {
		key[1] = 1
	}
	var elem uint64
	if s.elem != nil {
		elem = s.elem.id
	}
	for _, n := range [...]uint64{s.n, elem, uint64(len(s.fields)), uint64(len(s.ints))} {
		key = binary.AppendUvarint(key, n)
	}
	for _, field := range s.fields {
		key = binary.AppendUvarint(key, field.id)
	}
	for _, n := range s.ints {
		key = binary.AppendUvarint(key, n)
	}
	return append(key, s.name...)
}

// recent spares most lookups the table's lock, which cores would fight over.
var recent [1 << recentBits]atomic.Pointer[Type]

const recentBits = 13

func intern(s shape) *Type {
	if h := s.home(); h != nil {
		return h.intern(s)
	}
	hash := uint64(s.kind) + s.n<<8
	if s.elem != nil {
		hash += s.elem.id << 20
	}
	const mix = 0x9e3779b97f4a7c15
	for _, field := range s.fields {
		hash = hash*mix + field.id
	}
	cached := &recent[hash*mix>>(64-recentBits)]
	t := cached.Load()
	if t == nil || t.kind != s.kind || t.flag != s.flag || t.n != s.n || t.elem != s.elem || t.name != s.name ||
		!slices.Equal(t.fields, s.fields) || !slices.Equal(t.ints, s.ints) {
		t = lookUp(s)
		cached.Store(t)
	}
	return t
}

func lookUp(s shape) *Type {
	key := s.appendKey(make([]byte, 0, 64))
	typesMu.RLock()
	t := types[string(key)].Value()
	typesMu.RUnlock()
	if t != nil {
		return t
	}
	return register(string(key), s.newType())
}

func (s *shape) newType() *Type {
	t := primitive(s.kind, strings.Clone(s.name), s.n)
	t.flag, t.elem, t.fields, t.ints, t.home = s.flag, s.elem, slices.Clone(s.fields), slices.Clone(s.ints), s.home()
	t.erased = erase(t)
	return t
}

// home interns the types that are made of a named struct, and of none that is newer. They
// die with its module, and so are spared the weak table, which costs the collector dearly.
type home struct {
	id    uint64 // of the struct
	mu    sync.Mutex
	types map[string]*Type
}

// home returns nil if the shape has no named struct in it.
func (s *shape) home() (newest *home) {
	if s.elem != nil {
		newest = s.elem.home
	}
	for _, field := range s.fields {
		if h := field.home; h != nil && (newest == nil || h.id > newest.id) {
			newest = h
		}
	}
	return newest
}

func (h *home) intern(s shape) *Type {
	key := s.appendKey(make([]byte, 0, 64))
	h.mu.Lock()
	t := h.types[string(key)]
	h.mu.Unlock()
	if t != nil {
		return t
	}
	t = s.newType() // which interns its erased twin, perhaps here
	h.mu.Lock()
	defer h.mu.Unlock()
	if raced := h.types[string(key)]; raced != nil {
		return raced
	}
	h.types[string(key)] = t
	return t
}

func register(key string, t *Type) *Type {
	typesMu.Lock()
	defer typesMu.Unlock()
	if raced := types[key].Value(); raced != nil {
		return raced
	}
	types[key] = weak.Make(t)
	runtime.AddCleanup(t, forget, key)
	return t
}

func forget(key string) {
	typesMu.Lock()
	defer typesMu.Unlock()
	if types[key].Value() == nil {
		delete(types, key)
	}
}

func erase(t *Type) *Type {
	typed := func(t *Type) bool { return t != nil && t.erased != t }
	switch {
	case t.kind == KindPointer && t.elem != nil:
		return PointerType(nil, int(t.n))
	case !typed(t.elem) && !slices.ContainsFunc(t.fields, typed):
		return t
	}
	s := shape{kind: t.kind, flag: t.flag, n: t.n, name: t.name, ints: t.ints}
	if t.elem != nil {
		s.elem = t.elem.erased
	}
	for _, field := range t.fields {
		s.fields = append(s.fields, field.erased)
	}
	return intern(s)
}
