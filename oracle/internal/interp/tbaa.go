package interp

import "github.com/irsift/irsift/compiler/ir"

// A source that breaks its own type-based alias metadata has undefined behaviour.
// Mode Every keeps for each byte the tag of its last store and those of the loads
// since, and stops at an access that the metadata might let LLVM move past one of them.

// tagHistory is an immutable list, with the latest access first.
type tagHistory struct {
	tag    *ir.Node
	wrote  bool
	before *tagHistory
}

// taggedField is a part of an access that has a tag of its own, from !tbaa.struct.
type taggedField struct {
	offset, size uint64
	tag          *ir.Node
}

func (t *translator) typeTag(v *ir.Value) *ir.Node {
	if t.mode != Every || len(v.Attachments()) == 0 {
		return nil
	}
	return t.module.Node(v.Attachments().Get("tbaa"))
}

func numberAt(n *ir.Node, i int) uint64 {
	if i < len(n.Fields()) && n.Fields()[i].Const() != nil {
		return n.Fields()[i].Const().Uint()
	}
	return 0
}

// isImmutable also knows the oldest form, in which a type's node is its own tag.
func isImmutable(tag *ir.Node) bool {
	if len(tag.Fields()) > 0 && tag.Fields()[0].Kind() == ir.MetaString {
		return numberAt(tag, 2) != 0
	}
	return numberAt(tag, 3) != 0
}

func (p *Program) taggedFields(list *ir.Node) (fields []taggedField) {
	for i := 0; i+2 < len(list.Fields()); i += 3 {
		if tag := p.operandNode(list, i+2); tag != nil {
			fields = append(fields, taggedField{numberAt(list, i), numberAt(list, i+1), tag})
		}
	}
	return fields
}

func (m *machine) checkTags(o *object, at, size uint64, tag *ir.Node, how access) {
	if o.readOnly {
		return
	}
	if o.tags == nil {
		o.tags = m.tags.take(len(o.data), pooledTags)
	}
	var before, after *tagHistory
	for i, history := range o.tags[at : at+size] {
		if i == 0 || history != before {
			before, after = history, m.extend(tagHistory{tag, how&writes != 0, history})
		}
		o.tags[at+uint64(i)] = after
	}
}

// extend checks the latest access of a history, and returns what must be remembered of it all.
func (p *Program) extend(h tagHistory) *tagHistory {
	if last := h.before; last != nil && last.tag == h.tag && (last.wrote || !h.wrote) {
		return last
	}
	if known := p.histories[h]; known != nil {
		return known
	}
	extended := new(h)
	for earlier := h.before; earlier != nil; earlier = earlier.before {
		if (h.wrote || earlier.wrote) && !p.reaches(earlier.tag, h.tag) && !p.reaches(h.tag, earlier.tag) {
			breaks("!tbaa calls two accesses unrelated that overlap", "tbaa tbaa.struct")
		}
		if earlier.tag == h.tag && !h.wrote {
			extended = h.before
		}
	}
	if h.wrote {
		extended.before = nil
	}
	if p.histories == nil {
		p.histories = map[tagHistory]*tagHistory{}
	}
	// Each distinct list is kept once, so that the table does not grow with the run.
	if same := p.histories[*extended]; same != nil {
		extended = same
	}
	p.histories[h], p.histories[*extended] = extended, extended
	return extended
}

func (p *Program) operandNode(n *ir.Node, i int) *ir.Node {
	if n == nil || i >= len(n.Fields()) {
		return nil
	}
	return p.module.Node(n.Fields()[i])
}

// reaches walks from a tag's base type down its fields, and then up the scalar
// types' parents, and reports whether it meets the other tag on the way.
func (p *Program) reaches(tag, other *ir.Node) bool {
	const deepest = 100
	typ, offset := p.operandNode(tag, 0), numberAt(tag, 2)
	for range deepest {
		if typ == nil || typ == p.operandNode(other, 0) {
			return typ != nil && offset == numberAt(other, 2)
		}
		field := 1
		for field+2 < len(typ.Fields()) && numberAt(typ, field+3) <= offset {
			field += 2
		}
		typ, offset = p.operandNode(typ, field), offset-numberAt(typ, field+1)
	}
	return false
}
