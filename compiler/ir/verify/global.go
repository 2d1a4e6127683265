package verify

import (
	"strings"

	"github.com/irsift/irsift/compiler/ir"
)

func (c *checker) enter(s *ir.Symbol, isDecl bool) {
	c.symbol, c.pos = s.Name(), s.Pos()
	words := s.Keywords()
	if s.IsInternal() {
		c.need(!words.Has("hidden", "protected"), "a private or internal symbol must have default visibility")
	}
	if linkage := s.Linkage(); isDecl {
		c.need(linkage == "external" || linkage == "extern_weak", "a declaration's linkage is external or extern_weak")
	} else {
		c.need(linkage != "extern_weak", "a definition cannot be extern_weak")
		c.need(!words.Has("dllimport") || linkage == "available_externally", "a definition cannot be dllimport")
	}
	if comdat, ok := s.Options().Get("comdat"); ok {
		c.need(!isDecl, "a declaration cannot be in a comdat")
		if !c.hasComdat(comdat.Value) {
			c.fail("the comdat $%s is not defined", comdat.Value)
		}
	}
	c.metas(s.Attachments())
}

func (c *checker) hasComdat(name string) bool {
	if c.comdats == nil {
		c.comdats = map[string]bool{}
		for _, comdat := range c.m.Header().Comdats {
			c.comdats[comdat.Name] = true
		}
	}
	return c.comdats[name]
}

func (c *checker) global(g *ir.Global) {
	c.enter(&g.Symbol, g.Init() == nil)
	if g.Init() != nil {
		c.constant(g.Init())
	}
	switch g.Kind() {
	case ir.GlobalAlias:
		c.pointsTo(g.Init().Type(), g.ValueType())
		c.aliasee(g.Ref(), 0)
	case ir.GlobalIFunc:
		resolver := g.Init()
		for len(resolver.Args()) > 0 {
			resolver = resolver.Arg(0)
		}
		f := c.m.Func(resolver.Name())
		c.prefer(resolverDefined, c.m.Global(resolver.Name()) != nil || f != nil && !f.IsDecl() && f.Result().IsPointer(),
			"an ifunc's resolver must be a defined function that returns a pointer")
	default:
		c.variable(g)
	}
}

// longestAliasChain keeps all that follows aliases by recursion within its stack.
const longestAliasChain = 2000

// aliasee returns through how many aliases the target leads, having come through some.
func (c *checker) aliasee(target *ir.Value, passed int) (length int) {
	for _, arg := range target.Args() {
		length = max(length, c.aliasee(arg, passed))
	}
	if target.Op() != ir.OpGlobal {
		return length
	}
	f, g := c.m.Func(target.Name()), c.m.Global(target.Name())
	c.need(f != nil && !f.IsDecl() || g != nil && g.Init() != nil, "an alias must point to a definition")
	if g == nil || g.Kind() != ir.GlobalAlias {
		return 0
	}
	length, seen := c.aliases[g]
	c.need(!seen || length > 0, "aliases cannot form a cycle")
	if passed+max(length, 1) > longestAliasChain {
		c.fail("a chain of aliases is longer than the limit of %d", longestAliasChain)
	}
	if !seen {
		c.aliases[g] = 0
		length = 1 + c.aliasee(g.Init(), passed+1)
		c.aliases[g] = length
	}
	return length
}

func (c *checker) variable(g *ir.Global) {
	t, init := g.ValueType(), g.Init()
	switch t.Kind() {
	case ir.KindFunc, ir.KindLabel, ir.KindMetadata, ir.KindToken:
		c.fail("a global cannot hold %s", t)
	}
	c.need(!t.IsScalable() && (init == nil || !t.HoldsScalable()), "a global cannot hold a scalable vector")
	if init == nil {
		return
	}
	c.same("the initialiser", init.Type(), t)
	switch g.Linkage() {
	case "common":
		c.need(init.IsZero() && g.Kind() == ir.GlobalVariable, "a common global must be a variable that starts as zero")
		c.need(!g.Options().Has("comdat"), "a common global cannot be in a comdat")
	case "appending":
		c.need(t.Kind() == ir.KindArray, "only an array can have appending linkage")
	}
	if ir.IsIntrinsic(g.Name()) {
		c.specialVariable(g)
	}
}

func (c *checker) specialVariable(g *ir.Global) {
	isUsed := g.Name() == "llvm.used" || g.Name() == "llvm.compiler.used"
	isStructors := strings.HasPrefix(g.Name(), "llvm.global_") && strings.HasSuffix(g.Name(), "tors")
	if !isUsed && !isStructors {
		return
	}
	c.need(g.Linkage() == "appending", "this list must have appending linkage")
	if isUsed {
		c.need(g.Init().Op() == ir.OpAggregate || g.ValueType().Len() == 0, "a list of used symbols must name them")
		for _, member := range g.Init().Args() {
			for len(member.Args()) > 0 {
				member = member.Arg(0)
			}
			c.need(member.Op() == ir.OpGlobal && !ir.IsUnnamed(member.Name()), "a list of used symbols must name them")
		}
	}
}

func (c *checker) constant(v *ir.Value) {
	switch v.Op() {
	case ir.OpGlobal:
		c.need(!ir.IsIntrinsic(v.Name()) || c.m.Func(v.Name()) == nil, "an intrinsic can only be called")
		c.globalRef(v)
		return
	case ir.OpBlockAddress:
		c.blockAddress(v)
		return
	case ir.OpDSOLocalEquivalent, ir.OpNoCFI:
		if c.m.Symbol(v.Arg(0).Name()) == nil {
			c.globalRef(v.Arg(0))
		}
		return
	case ir.OpAsm:
		c.fail("inline assembly can only be called")
	case ir.OpAggregate:
		c.need(len(v.Args()) == v.Type().Len(), "a constant has the wrong number of members")
		for i, member := range v.Args() {
			c.same("a member of the constant", member.Type(), v.Type().Member(i))
		}
	}
	for _, arg := range v.Args() {
		c.need(arg.IsConst(), "a constant cannot use an instruction")
		c.constant(arg)
	}
	if v.Op().IsInstruction() {
		c.computation(v)
	}
}

func (c *checker) globalRef(v *ir.Value) {
	s := c.m.Symbol(v.Name())
	if s == nil {
		c.pos = max(c.pos, v.Pos())
		c.fail("@%s is not defined", ir.AppendName(nil, v.Name()))
		return
	}
	c.same("the use of a global", v.Type(), s.Ref().Type())
}

func (c *checker) blockAddress(v *ir.Value) {
	f := c.m.Func(v.Arg(0).Name())
	c.need(f != nil && !f.IsDecl(), "blockaddress needs a defined function")
	if c.labels == nil {
		c.labels = map[*ir.Func]map[string]*ir.Block{}
	}
	if c.labels[f] == nil {
		c.labels[f] = map[string]*ir.Block{}
		for _, b := range f.Blocks() {
			c.labels[f][b.Name()] = b
		}
	}
	b := c.labels[f][v.Text()]
	c.need(b != nil, "blockaddress names no block of that function")
	c.need(b != f.Entry(), "the entry block's address cannot be taken")
}
