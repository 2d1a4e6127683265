package mir

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// This file reads MIR by its indentation, with no YAML parser. A field stays text, cut only into
// the members that a reduction may drop, so the settings of any backend and release survive.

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
