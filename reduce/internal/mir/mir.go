// Package mir proposes smaller machine IR. It knows the structure of the text, and nothing of any
// backend's instructions, so llc's machine verifier must accept each proposal before it is tested.
package mir

import (
	"fmt"
	"slices"
	"strings"

	"github.com/irsift/irsift/reduce/internal/search"
)

// File is a module of IR, which may be empty, and the machine code of its functions.
type File struct {
	IR    string
	funcs []*function
}

type function struct {
	name   string
	fields []field
	blocks []block
	// classes has what follows each virtual register where it is defined, such as ":gpr(s32)".
	classes map[string]string
}

// field is a key of a function's YAML, with the lines of its list or map.
type field struct {
	text    string
	members []string
}

func (f field) key() string { return keyOf(f.text) }

func keyOf(line string) string {
	key, _, _ := strings.Cut(strings.TrimSpace(line), ":")
	return key
}

type block struct {
	number int
	label  string // what follows the number
	// listed is the line of successors. If it is empty, llc guesses them.
	listed  string
	succs   []int
	unnamed []int // the successors that no branch names, as of a jump table or a call that unwinds
	liveIns []string
	instrs  []instr
}

// The weights make it a gain to trade an instruction for what stands in for it.
const funcWeight, instrWeight, blockWeight, helperWeight = 4096, 256, 64, 4

// Render prints a file.
func Render(file *File) (search.Candidate[*File], bool) {
	c := search.Candidate[*File]{State: file}
	if file.IR != "" {
		c.Text = append(c.Text, "--- |\n"...)
		for line := range strings.Lines(file.IR) {
			if line != "\n" {
				c.Text = append(append(c.Text, "  "...), line...)
			}
		}
		c.Text = append(c.Text, "...\n"...)
	}
	for _, f := range file.funcs {
		c.Text = fmt.Appendf(c.Text, "---\nname: %s\n", f.name)
		for _, field := range f.fields {
			c.Text = fmt.Appendf(c.Text, "%s\n", strings.Join(append([]string{field.text}, field.members...), "\n  "))
		}
		c.Text, c.Weight = append(c.Text, "body: |\n"...), c.Weight+funcWeight+blockWeight*len(f.blocks)
		for _, b := range f.blocks {
			c.Text = b.appendTo(c.Text)
			for _, in := range b.instrs {
				c.Weight += helperWeight
				if !in.isHelper() {
					c.Weight += instrWeight
				}
			}
		}
		c.Text = append(c.Text, "...\n"...)
	}
	return c, len(file.funcs) > 0
}

func (b block) appendTo(text []byte) []byte {
	text = fmt.Appendf(text, "  bb.%d%s:\n", b.number, b.label)
	if b.listed != "" {
		text = fmt.Appendf(text, "    %s\n", strings.TrimSpace(b.listed))
	}
	if len(b.liveIns) > 0 {
		text = fmt.Appendf(text, "    liveins: %s\n", strings.Join(b.liveIns, ", "))
	}
	for _, in := range b.instrs {
		text = fmt.Appendf(text, "    %s\n", in.text)
	}
	return text
}

// Names lists the machine functions.
func (file *File) Names() (names []string) {
	for _, f := range file.funcs {
		names = append(names, strings.Trim(f.name, `'"`))
	}
	return names
}

// WithIR returns the file with other IR. If only is not empty, it names the file's only function anew.
func (file *File) WithIR(ir, only string) *File {
	now := &File{IR: ir, funcs: file.funcs}
	if only != "" && len(file.funcs) == 1 && only != file.Names()[0] {
		now.funcs = []*function{file.funcs[0].clone()}
		now.funcs[0].name = only
	}
	return now
}

func (f *function) clone() *function {
	now := *f
	now.fields, now.blocks = slices.Clone(f.fields), slices.Clone(f.blocks)
	for i := range now.blocks {
		now.blocks[i].instrs = slices.Clone(now.blocks[i].instrs)
	}
	return &now
}
