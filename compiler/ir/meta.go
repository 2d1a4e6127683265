package ir

import "slices"

// MetaKind tells the forms of metadata apart.
type MetaKind uint8

// The forms of metadata.
const (
	MetaNull   MetaKind = iota
	MetaRef             // !7, a node of the module
	MetaString          // !"text"
	MetaQuoted          // "text", in a specialised node
	MetaWord            // a number, an enumerator or flags, as written
	MetaConst           // i32 7
	MetaInline          // a node written in place
)

// Meta is an immutable metadata operand. The zero Meta is null.
type Meta struct {
	kind  MetaKind
	ref   uint32
	key   string
	text  string
	value *Value
	node  *Node
}

// RefMeta returns a reference to the module's node with this number.
func RefMeta(id uint32) Meta { return Meta{kind: MetaRef, ref: id} }

// TextMeta returns a MetaString, MetaQuoted or MetaWord.
func TextMeta(kind MetaKind, text string) Meta { return Meta{kind: kind, text: text} }

// ConstMeta returns a constant as metadata.
func ConstMeta(c *Value) Meta { return Meta{kind: MetaConst, value: c} }

// InlineMeta returns a node written in place.
func InlineMeta(n *Node) Meta { return Meta{kind: MetaInline, node: n} }

// Kind returns the operand's form.
func (m Meta) Kind() MetaKind { return m.kind }

// Ref returns the number of the node that a MetaRef names.
func (m Meta) Ref() uint32 { return m.ref }

// Text returns a string's or word's text.
func (m Meta) Text() string { return m.text }

// Const returns the constant of a MetaConst, or nil.
func (m Meta) Const() *Value { return m.value }

// Inline returns the node of a MetaInline, or nil.
func (m Meta) Inline() *Node { return m.node }

// Key returns the operand's label: the name of a specialised node's field, or
// the kind of an attachment.
func (m Meta) Key() string { return m.key }

// WithKey returns the operand under another label.
func (m Meta) WithKey(key string) Meta {
	m.key = key
	return m
}

// Map applies fn to m, and first to every operand of nodes written inside it.
func (m Meta) Map(fn func(Meta) Meta) Meta {
	if m.node != nil {
		m.node = m.node.Map(fn)
	}
	return fn(m).WithKey(m.key)
}

// Metas is an immutable list of operands: a node's fields, or the attachments
// of an instruction or global.
type Metas []Meta

// Get returns the first operand with this label, or null.
func (list Metas) Get(key string) Meta {
	for i := range list {
		if list[i].key == key {
			return list[i]
		}
	}
	return Meta{}
}

// Without returns the list less the operands with these labels.
func (list Metas) Without(keys ...string) Metas {
	return slices.DeleteFunc(slices.Clone(list), func(m Meta) bool { return slices.Contains(keys, m.key) })
}

// Map applies [Meta.Map] to each operand, copying the list only if it changes.
func (list Metas) Map(fn func(Meta) Meta) Metas {
	mapped, _ := mapSlice(list, func(m Meta) Meta { return m.Map(fn) })
	return mapped
}

// Node is an immutable metadata node: a tuple, or a name with labelled fields.
type Node struct {
	name     string
	distinct bool
	pos      Pos
	fields   Metas
}

// NodeSpec describes a node.
type NodeSpec struct {
	Name     string // such as "DILocation"; empty for a tuple
	Distinct bool
	Fields   Metas
	Pos      Pos
}

// NewNode returns a node.
func NewNode(s NodeSpec) *Node {
	return &Node{name: s.Name, distinct: s.Distinct, fields: s.Fields, pos: s.Pos}
}

// Name returns a specialised node's name, and "" for a tuple.
func (n *Node) Name() string { return n.name }

// IsDistinct reports whether the node has an identity beyond its contents.
func (n *Node) IsDistinct() bool { return n.distinct }

// Fields returns the node's operands.
func (n *Node) Fields() Metas { return n.fields }

// Pos returns where the node was read.
func (n *Node) Pos() Pos { return n.pos }

// WithFields returns a copy of the node with other operands.
func (n *Node) WithFields(fields Metas) *Node {
	c := *n
	c.fields = fields
	return &c
}

// Map applies [Meta.Map] to each field, and returns n itself if none changes.
func (n *Node) Map(fn func(Meta) Meta) *Node {
	if fields, changed := mapSlice(n.fields, func(m Meta) Meta { return m.Map(fn) }); changed {
		return n.WithFields(fields)
	}
	return n
}

// NamedMeta is a module-level list of nodes, such as !llvm.module.flags.
type NamedMeta struct {
	Name  string
	Nodes Metas
	Pos   Pos
}

// mapSlice applies fn to each item, copying the slice only if one changes.
func mapSlice[S ~[]E, E comparable](list S, fn func(E) E) (mapped S, changed bool) {
	for i, old := range list {
		if item := fn(old); item != old {
			if !changed {
				list, changed = slices.Clone(list), true
			}
			list[i] = item
		}
	}
	return list, changed
}
