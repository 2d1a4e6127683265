package interp

import (
	"slices"

	"github.com/irsift/irsift/compiler/ir"
)

// A source that breaks its own type-based alias metadata has undefined
// behaviour. Mode Every stops at each load that the metadata might call
// unrelated to the store before it.

// uncheckedMetadata makes promises that a source might break unnoticed.
var uncheckedMetadata = []string{"invariant.group", "invariant.load"}

func (t *translator) typeTag(v *ir.Value) *ir.Node {
	if t.mode != Every {
		return nil
	}
	for _, m := range v.Attachments() {
		if slices.Contains(uncheckedMetadata, m.Key()) {
			unsupported("!" + m.Key())
		}
	}
	tag := t.module.Node(v.Attachments().Get("tbaa"))
	if tag != nil && len(tag.Fields()) > 3 && tag.Fields()[3].Const() != nil && !tag.Fields()[3].Const().IsZero() {
		unsupported("!tbaa that calls memory immutable")
	}
	return tag
}

func (c *contents) setTags(at, size uint64, tag *ir.Node) {
	if c.tags == nil {
		c.tags = make([]*ir.Node, len(c.data))
	}
	for i := range size {
		c.tags[at+i] = tag
	}
}

func (m *machine) checkTags(o *object, at, size uint64, tag *ir.Node) {
	if o.tags == nil {
		return
	}
	for _, stored := range o.tags[at : at+size] {
		if stored != nil && stored != tag && !m.reaches(stored, tag) && !m.reaches(tag, stored) {
			undefined("!tbaa does not let the load see the store before it")
		}
	}
}

func (m *machine) operandNode(n *ir.Node, i int) *ir.Node {
	if n == nil || i >= len(n.Fields()) {
		return nil
	}
	return m.module.Node(n.Fields()[i])
}

// reaches walks from a tag's base type down its fields, and then up the scalar
// types' parents, and reports whether it meets the other tag on the way.
func (m *machine) reaches(tag, other *ir.Node) bool {
	offsetAt := func(n *ir.Node, i int) uint64 {
		if i < len(n.Fields()) && n.Fields()[i].Const() != nil {
			return n.Fields()[i].Const().Uint()
		}
		return 0
	}
	const deepest = 100
	typ, offset := m.operandNode(tag, 0), offsetAt(tag, 2)
	for range deepest {
		if typ == nil || typ == m.operandNode(other, 0) {
			return typ != nil && offset == offsetAt(other, 2)
		}
		field := 1
		for field+2 < len(typ.Fields()) && offsetAt(typ, field+3) <= offset {
			field += 2
		}
		typ, offset = m.operandNode(typ, field), offset-offsetAt(typ, field+1)
	}
	return false
}
