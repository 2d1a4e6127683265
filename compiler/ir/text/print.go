package text

import (
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/irsift/irsift/compiler/ir"
)

// Print returns a module as text.
func Print(m *ir.Module) string { return string(Append(nil, m)) }

// Append appends a module as text.
func Append(dst []byte, m *ir.Module) []byte {
	p := newPrinter(m)
	p.out, p.start = dst, len(dst)
	p.print()
	return p.out
}

// Write writes a module as text, without holding all of it.
func Write(w io.Writer, m *ir.Module) error {
	p := newPrinter(m)
	p.writer = w
	p.print()
	p.flush()
	return p.err
}

// spill is called after each line that is one of many.
func (p *printer) spill() {
	const chunk = 64 << 10
	switch {
	case len(p.out) < chunk:
	case p.writer != nil:
		p.flush()
	case cap(p.out)-len(p.out) < chunk/8: // append alone would grow by only a quarter
		p.out = slices.Grow(p.out, len(p.out))
	}
}

func (p *printer) flush() {
	if p.err == nil {
		_, p.err = p.writer.Write(p.out)
	}
	p.out, p.start = p.out[:0], p.start-len(p.out)
}

func (p *printer) print() {
	m := p.module
	p.header()
	p.section(len(m.Globals()) > 0)
	for _, g := range m.Globals() {
		p.global(g)
		p.spill()
	}
	for _, f := range m.Funcs() {
		p.section(true)
		p.function(f)
		p.spill()
	}
	p.section(len(p.groups) > 0)
	for i, group := range p.groups {
		p.str("attributes #").int(i).str(" = {").str(group).str(" }\n")
	}
	p.metadata()
	p.section(len(m.Header().Verbatim) > 0)
	for _, line := range m.Header().Verbatim {
		p.str(line).str("\n")
	}
}

// Instruction returns one instruction of a module, without its attachments.
func Instruction(m *ir.Module, v *ir.Value) string {
	p := newPrinter(m)
	p.numbers = numberLocals(v.Block().Func())
	p.instruction(v)
	return strings.Join(strings.Fields(string(p.out)), " ")
}

// Constant returns a constant with its type.
func Constant(c *ir.Value) string { return string(newPrinter(new(ir.Module)).typed(c).out) }

type printer struct {
	out     []byte
	start   int       // of the module in out; negative once some has been written
	writer  io.Writer // nil to keep it all
	err     error
	module  *ir.Module
	unnamed map[string]int // the new numbers of unnamed globals
	numbers localNumbers
	labels  map[*ir.Func]map[string]int // the new numbers of blocks whose address is taken

	groups      []string
	groupByText map[string]int
	groupByList map[attrList]int
}

func newPrinter(m *ir.Module) *printer {
	p := &printer{
		module: m, unnamed: map[string]int{}, labels: map[*ir.Func]map[string]int{},
		groupByText: map[string]int{}, groupByList: map[attrList]int{},
	}
	for s := range m.Symbols() {
		if ir.IsUnnamed(s.Name()) {
			p.unnamed[s.Name()] = len(p.unnamed)
		}
	}
	return p
}

func (p *printer) str(s string) *printer {
	p.out = append(p.out, s...)
	return p
}

func (p *printer) int(n int) *printer {
	p.out = strconv.AppendInt(p.out, int64(n), 10)
	return p
}

func (p *printer) quoted(s string) *printer {
	p.out = ir.AppendQuoted(p.out, s)
	return p
}

func (p *printer) name(sigil, name string) *printer {
	p.out = ir.AppendName(append(p.out, sigil...), name)
	return p
}

func (p *printer) typ(t *ir.Type) *printer {
	p.out = t.Append(p.out)
	return p
}

func (p *printer) comma(i int) *printer {
	if i > 0 {
		p.str(", ")
	}
	return p
}

// section leaves an empty line before what follows, unless nothing precedes it.
func (p *printer) section(present bool) {
	if present && len(p.out) > p.start {
		p.str("\n")
	}
}

func (p *printer) header() {
	h := p.module.Header()
	if h.SourceFile != nil {
		p.str("source_filename = ").quoted(*h.SourceFile).str("\n")
	}
	if h.Layout != nil {
		p.str("target datalayout = ").quoted(h.Layout.String()).str("\n")
	}
	if h.Triple != "" {
		p.str("target triple = ").quoted(h.Triple).str("\n")
	}
	p.section(len(h.Asm) > 0)
	for _, line := range h.Asm {
		p.str("module asm ").quoted(line).str("\n")
	}
	p.section(len(h.Types) > 0)
	for _, t := range h.Types {
		p.out = append(t.AppendBody(p.typ(t).str(" = type ").out), '\n')
	}
	p.section(len(h.Comdats) > 0)
	for _, c := range h.Comdats {
		p.name("$", c.Name).str(" = comdat ").str(c.Selection).str("\n")
	}
}

func (p *printer) globalName(name string) *printer {
	if ir.IsUnnamed(name) {
		if n, ok := p.unnamed[name]; ok {
			return p.str("@").int(n)
		}
	}
	return p.name("@", name)
}

func (p *printer) addrSpace(space, implied int) {
	if space != 0 || implied != 0 {
		p.str(" addrspace(").int(space).str(")")
	}
}

func (p *printer) global(g *ir.Global) {
	p.globalName(g.Name()).str(" =")
	words := g.Keywords()
	if g.Init() == nil && !words.Has("external", "extern_weak") {
		p.str(" external")
	}
	late := slices.IndexFunc(words, func(a ir.Attr) bool { return a.Name == "externally_initialized" })
	if late < 0 {
		late = len(words)
	}
	p.attributes(words[:late])
	if g.Kind() < ir.GlobalAlias {
		p.addrSpace(g.Ref().Type().AddrSpace(), 0)
	}
	p.attributes(words[late:]).str(" ").str(globalKinds[g.Kind()]).str(" ").typ(g.ValueType())
	if g.Kind() >= ir.GlobalAlias {
		p.str(", ").typed(g.Init())
	} else if g.Init() != nil {
		p.str(" ").value(g.Init())
	}
	p.options(&g.Symbol, ", ").attachments(g.Attachments(), ", ").group(g.CallAttrs().Func).str("\n")
}

func (p *printer) options(s *ir.Symbol, separator string) *printer {
	for _, option := range s.Options() {
		switch p.str(separator); {
		case option.Name != "comdat":
			p.attribute(option)
		case option.Value == s.Name():
			p.str("comdat")
		default:
			p.name("comdat($", option.Value).str(")")
		}
	}
	return p
}

func (p *printer) function(f *ir.Func) {
	if f.IsDecl() {
		p.str("declare").attachments(f.Attachments(), " ")
	} else {
		p.str("define")
		p.numbers = numberLocals(f)
	}
	p.signature(f)
	for _, data := range f.Data() {
		p.str(" ").str(data.Keyword).str(" ").typed(data.Value)
	}
	if f.IsDecl() {
		p.str("\n")
		return
	}
	p.attachments(f.Attachments(), " ").str(" {\n")
	for i, b := range f.Blocks() {
		p.section(i > 0)
		if i > 0 || !ir.IsUnnamed(b.Name()) {
			p.blockName("", b).str(":\n")
		}
		for _, v := range b.Instrs() {
			p.str("  ").instruction(v)
			p.attachments(v.Attachments(), ", ").str("\n").spill()
		}
	}
	for _, line := range f.UseOrders() {
		p.str("  ").str(line).str("\n")
	}
	p.str("}\n")
}

func (p *printer) signature(f *ir.Func) {
	attrs, words := f.CallAttrs(), f.Keywords()
	late := slices.IndexFunc(words, func(a ir.Attr) bool { return strings.HasSuffix(a.Name, "unnamed_addr") })
	if late < 0 {
		late = len(words)
	}
	p.attributes(words[:late]).callPrefix(attrs).str(" ").typ(f.Result()).str(" ").globalName(f.Name()).str("(")
	for i, param := range f.Params() {
		p.comma(i).typ(param.Type()).attributes(attrs.Param(i))
		if !f.IsDecl() || param.Name() != "" {
			p.str(" ").value(param)
		}
	}
	if f.ValueType().IsVariadic() {
		p.comma(len(f.Params())).str("...")
	}
	p.str(")").attributes(words[late:]).addrSpace(f.Ref().Type().AddrSpace(), p.module.Layout().ProgramSpace())
	p.group(attrs.Func).options(&f.Symbol, " ")
}

// localNumbers holds the numbers of a function's unnamed values and blocks, by ID.
type localNumbers struct{ values, blocks []int32 }

func numberLocals(f *ir.Func) localNumbers {
	n := localNumbers{make([]int32, f.NumValues()), make([]int32, f.NumBlocks())}
	var next int32
	number := func(values []*ir.Value) {
		for _, v := range values {
			if v.Name() == "" && v.Type() != ir.Void {
				n.values[v.ID()] = next
				next++
			}
		}
	}
	number(f.Params())
	for _, b := range f.Blocks() {
		if ir.IsUnnamed(b.Name()) {
			n.blocks[b.ID()] = next
			next++
		}
		number(b.Instrs())
	}
	return n
}

func (p *printer) blockName(sigil string, b *ir.Block) *printer {
	if ir.IsUnnamed(b.Name()) {
		return p.str(sigil).int(int(p.numbers.blocks[b.ID()]))
	}
	return p.name(sigil, b.Name())
}
