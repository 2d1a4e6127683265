// Package gcn runs AMDGPU assembly text, as llc prints it, for GFX8 to GFX12.
//
// It is stricter than hardware. Registers and memory that nothing defined hold
// garbage, and it is a [Fault] to touch memory that is not the wave's, to use a
// loaded register before its wait, or to use more registers or scratch than
// declared. Approximate instructions, such as v_rcp_f32, round as
// [Launch.Lean] says. Timing hazards are not modelled.
//
// [Module.Validate] checks the same text without running it.
package gcn

import (
	"encoding/binary"
	"regexp"
	"strconv"
	"strings"

	"github.com/irsift/irsift/oracle/internal/platform"
)

// Arch describes a GPU.
type Arch = platform.GPU

// Module is parsed assembly. It serves one goroutine.
type Module struct {
	arch     Arch
	lines    []string          // the instructions
	decoded  []*instr          // each when first run
	implicit map[int][]operand // what "; implicit-def:" comments name before an instruction
	labels   map[string]int
	data     map[string]*region
	settings map[string]map[string]string // by function: its .amdhsa_ directives and comments
	regions  []*region
	got      map[string]uint64
}

// Every instruction counts as eight bytes; see [Module.placeOf] for where that would show.
const (
	codeStart = 0x7_ffff_0000
	instrSize = 8
	dataStart = 0x9_0000_0000
	dataGap   = 1 << 24 // from one object to the next, and so the largest
)

// Parse reads assembly. What it does not understand is refused when it is reached.
func Parse(text string, arch Arch) *Module {
	p := &parser{Module: &Module{
		arch: arch, labels: map[string]int{}, data: map[string]*region{}, settings: map[string]map[string]string{}, got: map[string]uint64{},
		implicit: map[int][]operand{}, lines: make([]string, 0, strings.Count(text, "\n")+1),
	}, inText: true}
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); line == ".amdgpu_metadata" {
			break
		}
		p.line(line)
	}
	p.lines = append(p.lines, endOfFunction)
	p.decoded = make([]*instr, len(p.lines))
	return p.Module
}

type parser struct {
	*Module
	inText   bool
	function string
	object   *region
}

// endOfFunction stands where a function's code stops.
const endOfFunction = "<end>"

func (p *parser) line(line string) {
	if comment, ok := strings.CutPrefix(line, "; "); ok {
		if key, value, ok := strings.Cut(comment, ": "); key == "implicit-def" || key == "kill" {
			p.implicitDef(value)
		} else if ok && p.function != "" {
			p.settings[p.function][key] = value
		}
		return
	}
	if !strings.HasPrefix(line, ".asci") {
		line, _, _ = strings.Cut(line, ";")
		line = strings.TrimSpace(line)
	}
	switch {
	case line == "":
	case strings.HasSuffix(line, ":"):
		p.label(strings.Trim(line[:len(line)-1], `"`))
	case line[0] == '.':
		end := strings.IndexAny(line+" ", " \t")
		p.directive(line[:end], strings.TrimSpace(line[end:]))
	case p.inText:
		p.lines = append(p.lines, line)
	}
}

var implicitKinds = map[string]operandKind{"sgpr": scalarReg, "vgpr": vectorReg}

// implicitDef reads registers that llc gives a value without an instruction,
// such as "$vgpr0_vgpr1".
func (p *parser) implicitDef(registers string) {
	for word := range strings.FieldsFuncSeq(registers, func(r rune) bool { return r == '$' || r == '_' || r == ' ' }) {
		if kind, ok := implicitKinds[word[:min(len(word), 4)]]; ok {
			first, err := strconv.ParseUint(word[4:], 10, 8)
			if o := (operand{kind: kind, first: int(first), count: 1}); err == nil && o.exists() {
				p.implicit[len(p.lines)] = append(p.implicit[len(p.lines)], o)
			}
		}
	}
}

// innerLabel matches the labels inside a function. Older releases write a block's without ".L".
var innerLabel = regexp.MustCompile(`^(\.L)?BB\d+_\d+$|^\.L(tmp|func_begin|post_getpc)\d+$|\$local$`)

func (p *parser) label(name string) {
	switch {
	case !p.inText:
		p.object = p.addRegion(nil)
		p.data[name] = p.object
	case strings.HasPrefix(name, ".Lfunc_end"):
		p.lines = append(p.lines, endOfFunction)
	default:
		if p.labels[name] = len(p.lines); !innerLabel.MatchString(name) {
			p.function, p.settings[name] = name, map[string]string{}
		}
	}
}

func (m *Module) addRegion(data []byte) *region {
	r := &region{base: dataStart + dataGap*uint64(len(m.regions)), data: data, readOnly: true}
	m.regions = append(m.regions, r)
	return r
}

var dataSizes = map[string]int{".byte": 1, ".short": 2, ".long": 4, ".quad": 8}

func (p *parser) directive(name, rest string) {
	switch o := p.object; {
	case name == ".text" || name == ".section" || name == ".data" || name == ".bss":
		p.inText, p.object = name == ".text" || strings.HasPrefix(rest, ".text"), nil
	case strings.HasPrefix(name, ".amdhsa_") && p.function != "":
		p.settings[p.function][strings.TrimPrefix(name, ".amdhsa_")] = rest
	case o == nil:
	case dataSizes[name] > 0:
		n, ok := parseInt(rest)
		o.data, o.unknown = append(o.data, binary.LittleEndian.AppendUint64(nil, n)[:dataSizes[name]]...), o.unknown || !ok
	case name == ".zero":
		count, filler, _ := strings.Cut(rest, ",")
		n, ok := parseInt(count)
		value, _ := parseInt(filler)
		if o.unknown = o.unknown || !ok || n > dataGap/2; !o.unknown {
			o.data = append(o.data, strings.Repeat(string([]byte{byte(value)}), int(n))...)
		}
	case name == ".ascii" || name == ".asciz":
		s, err := strconv.QuotedPrefix(rest)
		if s, _ = strconv.Unquote(s); name == ".asciz" {
			s += "\x00"
		}
		o.data, o.unknown = append(o.data, s...), o.unknown || err != nil
	case name == ".fill":
		o.unknown = true
	}
}

func parseInt(s string) (uint64, bool) {
	if s == "" || s[0] > '9' { // an error from strconv would be allocated
		return 0, false
	}
	if n, err := strconv.ParseInt(s, 0, 64); err == nil {
		return uint64(n), true
	}
	n, err := strconv.ParseUint(s, 0, 64)
	return n, err == nil
}

// address returns where a function or variable is.
func (m *Module) address(symbol string) uint64 {
	if at, ok := m.labels[symbol]; ok {
		return codeStart + instrSize*uint64(at)
	}
	r := m.data[symbol]
	if r == nil || r.unknown {
		refuse("the symbol " + symbol)
	}
	return r.base
}

// Listing returns the instructions of a function, with its labels.
func (m *Module) Listing(function string) string {
	first, ok := m.labels[function]
	names := map[int]string{}
	for name, at := range m.labels {
		names[at] = max(names[at], name)
	}
	var listing strings.Builder
	for at := first; ok && m.lines[at] != endOfFunction; at++ {
		if names[at] != "" {
			listing.WriteString(names[at] + ":\n")
		}
		listing.WriteString("  " + m.lines[at] + "\n")
	}
	return listing.String()
}
