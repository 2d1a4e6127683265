package interp

import "github.com/irsift/irsift/compiler/ir"

// note is what an instruction's metadata promises about the memory that it touches.
// It is in force while the instruction runs, so on a call it covers all the callee's
// accesses. Only a source is held to notes: LLVM itself adds scopes that hold for
// one run of a loop, and keeps metadata on the loads that it speculates.
type note struct {
	tag             *ir.Node
	fields          []taggedField
	scopes, noAlias []*ir.Node
	groups          []*ir.Node // of accesses, for parallel loops
	invariant       bool
	invariantGroup  bool
}

// activeNote is a note of an instruction of the call at this depth.
type activeNote struct {
	*note
	depth int
}

// noteOf returns nil if v needs none. Loads and stores check their own !tbaa, which is quicker.
func (t *translator) noteOf(v *ir.Value) *note {
	if t.mode != Every || len(v.Attachments()) == 0 {
		return nil
	}
	var n note
	for _, attached := range v.Attachments() {
		node := t.module.Node(attached)
		if node == nil {
			continue
		}
		switch attached.Key() {
		case "tbaa":
			n.invariant = n.invariant || isImmutable(node)
			if v.Op() != ir.OpLoad && v.Op() != ir.OpStore {
				n.tag = node
			}
		case "tbaa.struct":
			n.fields = t.taggedFields(node)
		case "alias.scope":
			n.scopes = t.members(node)
		case "noalias":
			n.noAlias = t.members(node)
		case "llvm.access.group":
			n.groups = append(t.members(node), node) // it is one group, or a list of them
		case "invariant.load":
			n.invariant = true
		case "invariant.group":
			n.invariantGroup = true
		}
	}
	if n.tag == nil && len(n.fields)+len(n.scopes)+len(n.noAlias)+len(n.groups) == 0 && !n.invariant && !n.invariantGroup {
		return nil
	}
	return new(n)
}

// members returns the nodes that a node lists.
func (p *Program) members(list *ir.Node) (nodes []*ir.Node) {
	for _, field := range list.Fields() {
		if node := p.module.Node(field); node != nil {
			nodes = append(nodes, node)
		}
	}
	return nodes
}

// noted translates an instruction so that it runs under its note.
func (t *translator) noted(v *ir.Value, translate func(*translator, *ir.Value)) {
	n := t.noteOf(v)
	if n == nil {
		translate(t, v)
		return
	}
	t.emit(instr{v: v}, func(m *machine, _ *instr, _ []cell) { m.notes = append(m.notes, activeNote{n, len(m.calls) - 1}) })
	translate(t, v)
	t.emit(instr{v: v}, func(m *machine, _ *instr, _ []cell) { m.notes = m.notes[:len(m.notes)-1] })
	if n.invariantGroup && (v.Op() == ir.OpLoad || v.Op() == ir.OpStore) {
		t.invariantGroup(v)
	}
}

// checkNotes returns how, marked as typed if it has recorded the access's tags.
func (m *machine) checkNotes(o *object, at, size uint64, how access) access {
	for _, n := range m.notes {
		if n.tag != nil {
			m.checkTags(o, at, size, n.tag, how)
			how |= typed
		}
		for _, field := range n.fields {
			if field.offset < size {
				m.checkTags(o, at+field.offset, min(field.size, size-field.offset), field.tag, how)
				how |= typed
			}
		}
		if n.invariant {
			m.assumeUnchanging(o, at, size, how)
		}
		if n.scopes != nil || n.noAlias != nil || n.groups != nil {
			m.checkAliasing(n, o.base+at, size, how)
		}
	}
	return how
}
