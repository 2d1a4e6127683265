package verify

import (
	"slices"

	"github.com/irsift/irsift/compiler/ir"
)

// requiredFields lists what the parsers of all releases insist on.
var requiredFields = map[string][]string{
	"DILocation": {"scope"}, "DILexicalBlock": {"scope"}, "DILexicalBlockFile": {"scope", "discriminator"},
	"DILocalVariable": {"scope"}, "DILabel": {"scope", "name", "file", "line"}, "DINamespace": {"scope"},
	"DICompileUnit": {"file"}, "DIFile": {"filename", "directory"}, "DISubroutineType": {"types"},
	"DIDerivedType": {"tag", "baseType"}, "DICompositeType": {"tag"}, "DIEnumerator": {"name", "value"},
	"DIGlobalVariableExpression": {"var", "expr"}, "DIImportedEntity": {"tag", "scope"},
	"DITemplateTypeParameter": {"type"}, "DITemplateValueParameter": {"value"}, "GenericDINode": {"tag"},
	"DIModule": {"scope", "name"}, "DIMacro": {"type", "name"}, "DIMacroFile": {"file"}, "DICommonBlock": {"scope"},
}

func (c *checker) metadata() {
	for _, node := range c.m.Nodes() {
		c.node(node)
	}
	var units []*ir.Node
	for _, named := range c.m.Header().Named {
		c.pos = named.Pos
		c.metas(named.Nodes)
		for _, m := range named.Nodes {
			switch node := c.m.Node(m); named.Name {
			case "llvm.module.flags":
				fields := node.Fields()
				c.need(len(fields) == 3 && fields[0].Kind() == ir.MetaConst && fields[1].Kind() == ir.MetaString,
					"a module flag is a behaviour, a name and a value")
			case "llvm.dbg.cu":
				units = append(units, node)
			}
		}
	}
	c.unitsListed(units)
}

func (c *checker) node(n *ir.Node) {
	if n.Pos() != 0 {
		c.pos = n.Pos()
	}
	for _, key := range requiredFields[n.Name()] {
		if !slices.ContainsFunc(n.Fields(), func(m ir.Meta) bool { return m.Key() == key }) {
			c.fail("!%s needs the field %s", n.Name(), key)
		}
	}
	c.metas(n.Fields())
}

func (c *checker) metas(list ir.Metas) {
	for _, m := range list {
		c.meta(m)
	}
}

func (c *checker) meta(m ir.Meta) {
	switch m.Kind() {
	case ir.MetaRef:
		if c.m.Node(m) == nil {
			c.fail("!%d is not defined", m.Ref())
		}
	case ir.MetaInline:
		c.node(m.Inline())
	case ir.MetaConst:
		c.metaConstant(m.Const())
	}
}

// metaConstant lets metadata name an intrinsic.
func (c *checker) metaConstant(v *ir.Value) {
	if v.Op() == ir.OpGlobal {
		c.globalRef(v)
	} else {
		c.constant(v)
	}
}

func (c *checker) attachments(v *ir.Value, list ir.Metas) {
	c.metas(list)
	for _, m := range list {
		node := c.m.Node(m)
		c.need(node != nil, "only a node can be attached")
		switch fields := node.Fields(); m.Key() {
		case "dbg":
			c.location(node)
		case "prof":
			c.branchWeights(v, fields)
		case "range":
			c.need(v.Op() == ir.OpLoad || v.Op().IsCall(), "!range belongs on loads and calls")
			c.need(len(fields) > 0 && len(fields)%2 == 0, "!range holds pairs of bounds")
			for _, bound := range fields {
				c.need(bound.Const() != nil && bound.Const().Type() == v.Type().Scalar(), "the bounds of !range must have the result's type")
			}
		case "nonnull", "align", "dereferenceable", "dereferenceable_or_null":
			c.need(v.Type().IsPointer() && (v.Op() == ir.OpLoad || v.Op() == ir.OpIntToPtr), "this metadata belongs on a load of a pointer")
		case "tbaa":
			c.need(len(fields) > 0, "!tbaa cannot be empty")
		case "fpmath":
			c.need(isFloatLike(v.Type()), "!fpmath needs a floating-point result")
		}
	}
}

func (c *checker) branchWeights(v *ir.Value, fields ir.Metas) {
	if len(fields) == 0 || fields[0].Text() != "branch_weights" || v.Op() != ir.OpBr && v.Op() != ir.OpSwitch {
		return
	}
	weights := 0
	for _, field := range fields {
		if field.Kind() == ir.MetaConst {
			weights++
		}
	}
	if weights != len(v.Blocks()) {
		c.fail("the branch has %d targets but %d weights", len(v.Blocks()), weights)
	}
}
