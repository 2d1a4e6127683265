package mutate

import (
	"slices"

	"github.com/irsift/irsift/compiler/ir"
)

// A seed keeps the metadata that promises or hints at something, and loses what describes its source code.

// ofValues are the kinds that are written in place, where they can be weakened for one instruction alone.
var ofValues = []string{"range", "align", "dereferenceable", "dereferenceable_or_null", "nofpclass"}

// keptAttachments returns those that a seed keeps, and takes in their nodes.
func (e *extraction) keptAttachments(list ir.Metas) (kept ir.Metas) {
	for _, meta := range list {
		switch node := e.from.Node(meta); {
		case node == nil || e.isDebugInfo(meta):
		case slices.Contains(ofValues, meta.Key()):
			kept = append(kept, ir.InlineMeta(node).WithKey(meta.Key()))
		default:
			kept = append(kept, e.keptMeta(meta))
		}
	}
	return kept
}

func (e *extraction) isDebugInfo(meta ir.Meta) bool {
	node := e.from.Node(meta)
	return node != nil && node.Name() != ""
}

// keptMeta takes in the nodes and symbols that meta leads to.
func (e *extraction) keptMeta(meta ir.Meta) ir.Meta {
	switch meta.Kind() {
	case ir.MetaConst:
		e.follow(meta.Const())
	case ir.MetaInline:
		return ir.InlineMeta(e.keptNode(meta.Inline())).WithKey(meta.Key())
	case ir.MetaRef:
		if _, seen := e.nodes[meta.Ref()]; !seen {
			e.nodes[meta.Ref()] = nil // as it may name itself
			e.nodes[meta.Ref()] = e.keptNode(e.from.Node(meta))
		}
	}
	return meta
}

func (e *extraction) keptNode(node *ir.Node) *ir.Node {
	if node == nil || node.Name() != "" || len(e.nodes) > mostInstrs {
		e.sound = false
		return nil
	}
	var fields ir.Metas
	for _, field := range node.Fields() {
		if !e.isDebugInfo(field) { // a loop's node says where it starts and ends
			fields = append(fields, e.keptMeta(field))
		}
	}
	return node.WithFields(fields)
}
