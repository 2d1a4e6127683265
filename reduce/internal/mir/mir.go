// Package mir proposes smaller machine IR. It knows the structure of the text, and nothing of any
// backend's instructions, so llc's machine verifier must accept each proposal before it is tested.
package mir

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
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

var blockStart = regexp.MustCompile(`^bb\.(\d+)(.*):\s*(;.*)?$`)

// Parse reads MIR as llc prints it, or as tests have it. Comments are lost.
func Parse(text string) (*File, error) {
	file, serial := new(File), 0
	for _, document := range documents(text) {
		if strings.Contains(document[0], "|") {
			file.IR = strings.Join(dedent(document[1:]), "\n") + "\n"
			continue
		}
		f := &function{classes: map[string]string{}}
		if err := f.parse(dedent(document[1:]), &serial); err != nil {
			return nil, err
		}
		if f.name != "" {
			file.funcs = append(file.funcs, f)
		}
	}
	if file.funcs == nil {
		return nil, fmt.Errorf("there is no machine function with a name")
	}
	return file, nil
}

// documents returns the lines of each, from its "---".
func documents(text string) (all [][]string) {
	open := false
	for _, line := range dedent(strings.Split(text, "\n")) {
		switch {
		case strings.HasPrefix(line, "---"):
			all, open = append(all, []string{line}), true
		case strings.HasPrefix(line, "..."):
			open = false
		case strings.HasPrefix(line, "#") || line == "":
		case !open:
			all, open = append(all, []string{"---", line}), true
		default:
			all[len(all)-1] = append(all[len(all)-1], line)
		}
	}
	return all
}

func indentOf(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }

func dedent(lines []string) []string {
	least, result := -1, make([]string, len(lines))
	for _, line := range lines {
		if strings.TrimSpace(line) != "" && (least < 0 || indentOf(line) < least) {
			least = indentOf(line)
		}
	}
	for i, line := range lines {
		if strings.TrimSpace(line) != "" {
			result[i] = strings.TrimRight(line[least:], " \t")
		}
	}
	return result
}

func (f *function) parse(lines []string, serial *int) error {
	for len(lines) > 0 {
		n := 1
		for n < len(lines) && (indentOf(lines[n]) > 0 || strings.HasPrefix(lines[n], "- ")) {
			n++
		}
		switch key, value, _ := strings.Cut(lines[0], ":"); key {
		case "name":
			f.name = strings.TrimSpace(value)
		case "body":
			if err := f.parseBody(lines[1:n], serial); err != nil {
				return err
			}
		default:
			f.fields = append(f.fields, parseField(lines[:n]))
		}
		lines = lines[n:]
	}
	f.noteClasses()
	f.noteEdges()
	return nil
}

// parseField joins the lines of what is in braces or brackets.
func parseField(lines []string) field {
	key, value, _ := strings.Cut(lines[0], ":")
	if value = strings.TrimSpace(value); value != "" {
		return field{text: key + ": " + strings.Join(append([]string{value}, trimAll(lines[1:])...), " ")}
	}
	f := field{text: key + ":"}
	for _, line := range dedent(lines[1:]) {
		switch last := len(f.members) - 1; {
		case strings.HasPrefix(strings.TrimSpace(line), "#"):
		case indentOf(line) == 0 || last < 0:
			f.members = append(f.members, line)
		case strings.HasPrefix(f.members[last], "- {"):
			f.members[last] += " " + strings.TrimSpace(line)
		default:
			f.members[last] += "\n  " + line
		}
	}
	return f
}

func trimAll(lines []string) (trimmed []string) {
	for _, line := range lines {
		trimmed = append(trimmed, strings.TrimSpace(line))
	}
	return trimmed
}

func (f *function) parseBody(lines []string, serial *int) error {
	inBundle := false
	for _, line := range trimAll(lines) {
		if m := blockStart.FindStringSubmatch(line); m != nil {
			number, err := strconv.Atoi(m[1])
			if err != nil {
				return fmt.Errorf("the block %s has too large a number", line)
			}
			f.blocks, inBundle = append(f.blocks, block{number: number, label: m[2]}), false
			continue
		}
		if line == "" || line[0] == ';' {
			continue
		}
		if f.blocks == nil {
			return fmt.Errorf("%q is in no block", line)
		}
		b := &f.blocks[len(f.blocks)-1]
		switch key, value, _ := strings.Cut(line, ":"); {
		case inBundle:
			b.instrs[len(b.instrs)-1].text += "\n    " + line
			inBundle = line != "}"
		case key == "successors":
			b.listed, _, _ = strings.Cut(line, ";")
		case key == "liveins":
			b.liveIns = append(b.liveIns, splitList(value)...)
		default:
			*serial++
			b.instrs, inBundle = append(b.instrs, instr{id: *serial, text: line}), strings.HasSuffix(line, "{")
		}
	}
	return nil
}

// splitList cuts at the commas that are outside brackets and quotes.
func splitList(text string) (parts []string) {
	depth, start, quote := 0, 0, byte(0)
	for i := range len(text) {
		switch c := text[i]; {
		case quote != 0:
			if c == quote {
				quote = 0
			}
		case c == '"' || c == '\'' || c == '`':
			quote = c
		case strings.IndexByte("([{<", c) >= 0:
			depth++
		case strings.IndexByte(")]}>", c) >= 0:
			depth--
		case c == ',' && depth == 0:
			parts, start = append(parts, text[start:i]), i+1
		}
	}
	return slices.DeleteFunc(trimAll(append(parts, text[start:])), func(part string) bool { return part == "" })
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
