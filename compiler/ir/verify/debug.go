package verify

import "github.com/irsift/irsift/compiler/ir"

func (c *checker) field(n *ir.Node, key string) *ir.Node {
	if n == nil {
		return nil
	}
	return c.m.Node(n.Fields().Get(key))
}

// follow returns the last node of a chain of fields, or nil if it is a cycle. The
// chains can be very long, and share their tails.
func (c *checker) follow(n *ir.Node, key string, ends *map[*ir.Node]*ir.Node) *ir.Node {
	path := make([]*ir.Node, 0, 8)
	for n != nil && n.Name() != "DISubprogram" {
		next := c.field(n, key)
		if next == nil {
			break
		}
		if end, seen := (*ends)[n]; seen {
			n = end
			break
		}
		if *ends == nil {
			*ends = map[*ir.Node]*ir.Node{}
		}
		(*ends)[n] = nil // ends a cycle
		path, n = append(path, n), next
	}
	for _, passed := range path {
		(*ends)[passed] = n
	}
	return n
}

// subprogram returns the one that a scope is in, or nil.
func (c *checker) subprogram(scope *ir.Node) *ir.Node {
	if end := c.follow(scope, "scope", &c.scopeEnds); end != nil && end.Name() == "DISubprogram" {
		return end
	}
	return nil
}

func (c *checker) location(loc *ir.Node) {
	if own := c.m.Node(c.fn.Attachments().Get("dbg")); own != nil {
		loc = c.follow(loc, "inlinedAt", &c.inliningEnds)
		c.prefer(debugInfo, c.subprogram(c.field(loc, "scope")) == own, "the location is in another function's subprogram")
	}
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
		c.prefer(listedUnits, n.Name() != "DICompileUnit" || listed[n], "!llvm.dbg.cu must list every compile unit")
	}
}
