package ir

import (
	"fmt"
	"maps"
	"math"
	"math/bits"
	"strconv"
	"strings"
)

// Layout is a parsed data layout. Sizes and alignments are in bytes, and sizes
// saturate at [math.MaxUint64].
type Layout struct {
	text      string
	bigEndian bool
	pointer0  pointerSpec // of address space 0, and of those that state none
	pointers  map[int]pointerSpec
	scalars   map[scalarKey]alignment
	spaces    map[string]int // by name, or by the letters A, G and P
}

type (
	alignment struct{ abi, preferred uint64 }
	scalarKey struct {
		letter byte
		bits   int
	}
	pointerSpec struct {
		bits, indexBits int
		alignment
	}
	typeLayout struct {
		of      string
		size    uint64
		offsets []uint64
		alignment
	}
)

var defaultLayout = &Layout{
	pointer0: pointerSpec{64, 64, alignment{8, 8}},
	pointers: map[int]pointerSpec{},
	scalars: map[scalarKey]alignment{
		{'i', 1}: {1, 1}, {'i', 8}: {1, 1}, {'i', 16}: {2, 2}, {'i', 32}: {4, 4}, {'i', 64}: {4, 8},
		{'a', 0}: {1, 8},
	},
	spaces: map[string]int{},
}

// ParseLayout parses the string of a "target datalayout" line.
func ParseLayout(text string) (*Layout, error) {
	if text == "" {
		return defaultLayout, nil
	}
	d := defaultLayout
	l := &Layout{text: text, pointer0: d.pointer0, pointers: map[int]pointerSpec{}, scalars: maps.Clone(d.scalars), spaces: map[string]int{}}
	for spec := range strings.SplitSeq(text, "-") {
		if !l.add(spec) {
			return nil, fmt.Errorf("bad specifier %q in the data layout", spec)
		}
	}
	return l, nil
}

func (l *Layout) add(spec string) bool {
	if spec == "" {
		return false
	}
	letter, rest, name := spec[0], spec[1:], spec[:1]
	switch letter {
	case 'e', 'E':
		l.bigEndian = letter == 'E'
		return true
	case 'm', 'n', 'S', 'F', 's':
		return true
	case 'p':
		rest = strings.TrimLeft(rest, "ue")
		if space, after, named := strings.Cut(rest, "("); named {
			name, after, _ = strings.Cut(after, ")")
			rest = space + after
		}
	}
	var n []int
	for field := range strings.SplitSeq(rest, ":") {
		value, err := strconv.ParseUint(field, 10, 24)
		if err != nil && field != "" {
			return false
		}
		n = append(n, int(value))
	}
	switch {
	case strings.IndexByte("AGP", letter) >= 0:
		l.spaces[name] = n[0]
	case letter == 'p' && len(n) >= 3 && n[1] > 0:
		p := pointerSpec{n[1], n[1], alignmentOf(n[2:])}
		if len(n) > 4 && n[4] > 0 {
			p.indexBits = n[4]
		}
		if l.pointers[n[0]], l.spaces[name] = p, n[0]; n[0] == 0 {
			l.pointer0 = p
		}
	case strings.IndexByte("ifva", letter) >= 0 && len(n) >= 2:
		l.scalars[scalarKey{letter, n[0]}] = alignmentOf(n[1:])
	default:
		return false
	}
	return true
}

func alignmentOf(inBits []int) alignment {
	abi := uint64(max(inBits[0]/8, 1))
	if len(inBits) == 1 {
		return alignment{abi, abi}
	}
	return alignment{abi, max(abi, uint64(inBits[1]/8))}
}

// String returns the text that the layout was parsed from.
func (l *Layout) String() string { return l.text }

// BigEndian reports whether the most significant byte comes first.
func (l *Layout) BigEndian() bool { return l.bigEndian }

// AllocaSpace returns the address space of the stack.
func (l *Layout) AllocaSpace() int { return l.spaces["A"] }

// ProgramSpace returns the address space of functions.
func (l *Layout) ProgramSpace() int { return l.spaces["P"] }

// GlobalSpace returns the default address space of global variables.
func (l *Layout) GlobalSpace() int { return l.spaces["G"] }

// NamedSpace returns the address space that addrspace("name") stands for.
func (l *Layout) NamedSpace(name string) (space int, ok bool) {
	space, ok = l.spaces[name]
	return space, ok || name == "A" || name == "G" || name == "P"
}

func (l *Layout) pointer(t *Type) pointerSpec {
	if t.AddrSpace() != 0 {
		if p, ok := l.pointers[t.AddrSpace()]; ok {
			return p
		}
	}
	return l.pointer0
}

// IndexBits returns the width in which offsets from a pointer are computed.
func (l *Layout) IndexBits(pointer *Type) int { return l.pointer(pointer).indexBits }

// Bits returns the width of a scalar or vector, pointers included.
func (l *Layout) Bits(t *Type) int {
	if t.Scalar().IsPointer() {
		return l.pointer(t).bits * max(t.Len(), 1)
	}
	return t.Bits()
}

// StoreSize returns how many bytes a store of t may overwrite.
func (l *Layout) StoreSize(t *Type) uint64 {
	if t.IsAggregate() {
		return l.Size(t)
	}
	return (uint64(l.Bits(t)) + 7) / 8
}

// Size returns the distance between the elements of an array of a sized type.
func (l *Layout) Size(t *Type) uint64 { return l.of(t).size }

// Align returns the ABI alignment of a sized type.
func (l *Layout) Align(t *Type) uint64 { return l.of(t).abi }

// PreferredAlign returns the alignment of a variable that states none.
func (l *Layout) PreferredAlign(t *Type) uint64 { return l.of(t).preferred }

// Offset returns where member i of a struct or array starts.
func (l *Layout) Offset(t *Type, i int) uint64 {
	if t.kind == KindStruct {
		return l.of(t).offsets[i]
	}
	return saturatingMul(l.Size(t.elem), uint64(i))
}

func (l *Layout) of(t *Type) *typeLayout {
	if known := t.layout.Load(); known != nil && known.of == l.text {
		return known
	}
	tl := &typeLayout{of: l.text}
	switch t.kind {
	case KindArray:
		elem := l.of(t.elem)
		tl.size, tl.alignment = saturatingMul(elem.size, t.n), elem.alignment
	case KindStruct:
		l.placeFields(t, tl)
	default:
		tl.alignment = l.scalarAlignment(t)
		tl.size = alignUp(l.StoreSize(t), tl.abi)
		if t.name == "dx.Padding" && len(t.ints) == 1 { // the gaps of a constant buffer
			tl.size = t.ints[0]
		}
	}
	t.layout.Store(tl)
	return tl
}

func (l *Layout) placeFields(t *Type, tl *typeLayout) {
	widest := uint64(1)
	for _, field := range t.fields {
		f := l.of(field)
		if !t.flag {
			widest = max(widest, f.abi)
			tl.size = alignUp(tl.size, f.abi)
		}
		tl.offsets = append(tl.offsets, tl.size)
		tl.size += min(f.size, math.MaxUint64-tl.size)
	}
	least := l.scalars[scalarKey{'a', 0}]
	tl.alignment = alignment{max(widest, least.abi), max(widest, least.preferred)}
	if t.flag {
		tl.abi = 1
	}
	tl.size = alignUp(tl.size, tl.abi)
}

func (l *Layout) scalarAlignment(t *Type) alignment {
	key := scalarKey{'v', l.Bits(t)}
	switch t.kind {
	case KindPointer:
		return l.pointer(t).alignment
	case KindFloat:
		key.letter = 'f'
	case KindInt:
		key = l.nearestInt(key.bits)
	}
	if a, ok := l.scalars[key]; ok {
		return a
	}
	natural := uint64(1) << bits.Len64(max(l.StoreSize(t), 1)-1)
	return alignment{natural, natural}
}

// nearestInt finds the narrowest listed integer of at least this width, or
// else the widest.
func (l *Layout) nearestInt(width int) scalarKey {
	best := 0
	for key := range l.scalars {
		if key.letter == 'i' && (best < width && key.bits > best || key.bits >= width && key.bits < best) {
			best = key.bits
		}
	}
	return scalarKey{'i', best}
}

func alignUp(n, align uint64) uint64 {
	return n + min((align-n%align)%align, math.MaxUint64-n)
}

func saturatingMul(a, b uint64) uint64 {
	if hi, lo := bits.Mul64(a, b); hi == 0 {
		return lo
	}
	return math.MaxUint64
}
