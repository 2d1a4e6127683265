package verify

import "github.com/irsift/irsift/compiler/ir"

func (c *checker) field(n *ir.Node, key string) *ir.Node {
	if n == nil {
		return nil
	}
	return c.m.Node(n.Fields().Get(key))
}

// subprogram follows the scopes up from a node.
func (c *checker) subprogram(n *ir.Node) *ir.Node {
	if n == nil || n.Name() == "DISubprogram" {
		return n
	}
	found, seen := c.subprograms[n]
	if !seen {
		if c.subprograms == nil {
			c.subprograms = map[*ir.Node]*ir.Node{}
		}
		c.subprograms[n] = nil // ends a cycle
		found = c.subprogram(c.field(n, "scope"))
		c.subprograms[n] = found
	}
	return found
}

// mostInlined bounds the walk up inlinedAt, which may be a cycle.
const mostInlined = 1000

func (c *checker) location(loc *ir.Node) {
	own := c.m.Node(c.fn.Attachments().Get("dbg"))
	if own == nil {
		return
	}
	for range mostInlined {
		outer := c.field(loc, "inlinedAt")
		if outer == nil {
			break
		}
		loc = outer
	}
	c.prefer(debugInfo, c.subprogram(c.field(loc, "scope")) == own, "the location is in another function's subprogram")
}

func (c *checker) debugRecord(v *ir.Value, args []*ir.Value, location ir.Meta) {
	subject := args[0]
	if len(args) > 2 {
		subject = args[1]
	}
	if v.Text() == "dbg_assign" {
		c.need(len(args) == 7, "#dbg_assign has seven operands")
	}
	loc := c.m.Node(location)
	c.prefer(debugInfo, loc != nil && c.subprogram(c.field(loc, "scope")) == c.subprogram(c.m.Node(subject.Meta())),
		"a variable and its location must be in one subprogram")
	if loc != nil {
		c.location(loc)
	}
}

func (c *checker) inlinableCall(v *ir.Value, callee *ir.Func) {
	hasLocation := func(list ir.Metas) bool { return list.Get("dbg").Kind() != ir.MetaNull }
	c.prefer(debugInfo, callee.IsDecl() || hasLocation(v.Attachments()) || !hasLocation(callee.Attachments()) || !hasLocation(c.fn.Attachments()),
		"a call between functions with debug info needs a location")
}

func (c *checker) subprogramOwners() {
	owned := map[*ir.Node]bool{}
	for _, f := range c.m.Funcs() {
		if sub := c.m.Node(f.Attachments().Get("dbg")); sub != nil && !f.IsDecl() {
			c.symbol, c.pos = f.Name(), f.Pos()
			c.prefer(debugInfo, !owned[sub] && c.field(sub, "unit") != nil, "a definition needs a subprogram of its own, in a unit")
			owned[sub] = true
		}
	}
}

func (c *checker) unitsListed(units []*ir.Node) {
	listed := map[*ir.Node]bool{}
	for _, unit := range units {
		listed[unit] = true
	}
	for _, n := range c.m.Nodes() {
		c.prefer(debugInfo, n.Name() != "DICompileUnit" || listed[n], "!llvm.dbg.cu must list every compile unit")
	}
}
