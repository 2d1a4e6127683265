package ir

import "slices"

// GlobalKind tells the kinds of globals apart.
type GlobalKind uint8

// The kinds of globals.
const (
	GlobalVariable GlobalKind = iota
	GlobalConstant
	GlobalAlias
	GlobalIFunc
	GlobalFunc
)

// Symbol is what variables, aliases and functions have in common.
type Symbol struct {
	kind      GlobalKind
	pos       Pos
	ref       *Value
	valueType *Type
	keywords  Attrs
	options   Attrs
	attrs     CallAttrs
	attached  Metas
}

// Kind returns what the symbol names.
func (s *Symbol) Kind() GlobalKind { return s.kind }

// Name returns the name without its sigil.
func (s *Symbol) Name() string { return s.ref.name }

// Ref returns the symbol's address, as a constant.
func (s *Symbol) Ref() *Value { return s.ref }

// SetRef changes the symbol's name and pointer type, but not its uses. A module
// that holds the symbol must be given its list again.
func (s *Symbol) SetRef(ref *Value) { s.ref = ref }

// ValueType returns the type of the contents, or the function type.
func (s *Symbol) ValueType() *Type { return s.valueType }

// Pos returns where the symbol was read.
func (s *Symbol) Pos() Pos { return s.pos }

// SetPos records where the symbol was read.
func (s *Symbol) SetPos(pos Pos) { s.pos = pos }

// Keywords returns the linkage, visibility and the like, as they were ordered.
func (s *Symbol) Keywords() Attrs { return s.keywords }

// SetKeywords replaces what [Symbol.Keywords] returns.
func (s *Symbol) SetKeywords(words Attrs) { s.keywords = words }

// Options returns the section, comdat, alignment and the like. A comdat's Value
// is its name.
func (s *Symbol) Options() Attrs { return s.options }

// SetOptions replaces what [Symbol.Options] returns.
func (s *Symbol) SetOptions(options Attrs) { s.options = options }

// CallAttrs returns a function's convention and attributes. A variable's
// attributes are in Func.
func (s *Symbol) CallAttrs() CallAttrs { return s.attrs }

// SetCallAttrs replaces what [Symbol.CallAttrs] returns.
func (s *Symbol) SetCallAttrs(attrs CallAttrs) { s.attrs = attrs }

// Attachments returns the attached metadata, labelled by kind.
func (s *Symbol) Attachments() Metas { return s.attached }

// SetAttachments replaces the attached metadata.
func (s *Symbol) SetAttachments(list Metas) { s.attached = list }

// Align returns the stated alignment, or zero.
func (s *Symbol) Align() uint64 {
	align, _ := s.options.Get("align")
	return align.Uint()
}

var linkages = []string{
	"private", "internal", "available_externally", "linkonce", "weak", "common", "appending",
	"extern_weak", "linkonce_odr", "weak_odr", "external",
}

// Linkage returns the linkage keyword, which is "external" if none is stated.
func (s *Symbol) Linkage() string {
	for _, word := range s.keywords {
		if slices.Contains(linkages, word.Name) {
			return word.Name
		}
	}
	return "external"
}

// SetLinkage changes the linkage keyword; "" states none.
func (s *Symbol) SetLinkage(linkage string) {
	s.keywords = s.keywords.Without(linkages...)
	if linkage != "" {
		s.keywords = append(Attrs{{Name: linkage}}, s.keywords...)
	}
}

// IsInternal reports whether other modules cannot see the symbol.
func (s *Symbol) IsInternal() bool { return s.keywords.Has("private", "internal") }

// Global is a global variable, alias or ifunc.
type Global struct {
	Symbol
	init *Value
}

// NewGlobal returns a global at the address ref, made by [GlobalRef].
func NewGlobal(kind GlobalKind, ref *Value, valueType *Type, init *Value) *Global {
	return &Global{Symbol{kind: kind, ref: ref, valueType: valueType}, init}
}

// Init returns the initialiser, aliasee or resolver; nil for a declaration.
func (g *Global) Init() *Value { return g.init }

// WithInit returns a copy of the global with other contents.
func (g *Global) WithInit(init *Value) *Global {
	c := *g
	c.init = init
	if init != nil && g.kind <= GlobalConstant {
		c.valueType = init.typ
	}
	return &c
}

// Comdat is a group of symbols that the linker keeps or drops together.
type Comdat struct {
	Name      string
	Selection string
}
