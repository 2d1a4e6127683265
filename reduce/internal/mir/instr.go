package mir

import (
	"regexp"
	"slices"
	"strings"
)

// Instructions are deleted as in IR. What a deleted one defined gets an IMPLICIT_DEF, and a register
// that loses its last use gets one in empty inline assembly, so that the rest looks to a pass as it did.

// instr is an instruction, or a whole bundle.
type instr struct {
	id   int
	text string
	// ends says that control does not go on from it to the next block.
	ends bool
	// isLost marks a stand-in whose block goes, so that it needs one of its own.
	isLost bool
}

const sinkStart = `INLINEASM &"", 1, implicit `

var (
	virtualName  = regexp.MustCompile(`%([\w$-]+)(\.[\w.$-]+)?(:\w+)?(\((?:[a-z]+\d+|<[^>]*>)\))?`)
	physicalName = regexp.MustCompile(`\$\w+`)
	hasResults   = regexp.MustCompile(`^(?:[a-z-]+ )*[%$]`)
	opcodeWord   = regexp.MustCompile(`^((?:[a-z][a-z-]* )*)(\w+) ?`)
	impliedDef   = regexp.MustCompile(`implicit-def (?:renamable )?(\$\w+)`)
	// notRegisters are the other things that start with a percent sign.
	notRegisters = []string{"bb", "ir", "ir-block", "stack", "fixed-stack", "const", "jump-table", "subreg"}
)

// parts is an instruction cut up.
type parts struct {
	results, flags, opcode string
	operands               []string
	memory                 string
}

func (in instr) parts() (p parts) {
	results, rest := in.sides()
	p.results = results
	rest, p.memory, _ = strings.Cut(rest, " :: ")
	if m := opcodeWord.FindStringSubmatch(rest); m != nil {
		p.flags, p.opcode, rest = m[1], m[2], rest[len(m[0]):]
	}
	p.operands = splitList(rest)
	return p
}

func (p parts) String() string {
	text := strings.TrimSpace(p.flags + p.opcode + " " + strings.Join(p.operands, ", "))
	if p.results != "" {
		text = p.results + " = " + text
	}
	if p.memory != "" {
		text += " :: " + p.memory
	}
	return text
}

func (in instr) isBundle() bool  { return strings.Contains(in.text, "\n") }
func (in instr) isSink() bool    { return strings.HasPrefix(in.text, sinkStart) }
func (in instr) isStandIn() bool { return strings.HasSuffix(in.text, "IMPLICIT_DEF") && !in.isLost }
func (in instr) isHelper() bool  { return in.isSink() || in.isStandIn() }
func (in instr) isDebug() bool   { return strings.HasPrefix(in.text, "DBG_") }
func (in instr) isPhi() bool {
	return strings.Contains(in.text, " PHI ") || strings.Contains(in.text, " G_PHI ")
}

// isControl reports a branch or a return.
func (in instr) isControl() bool { return in.ends || !in.isPhi() && strings.Contains(in.text, "%bb.") }

// mapRegisters replaces each mention of a virtual register, which comes as its name, subregister, class and type.
func mapRegisters(text string, change func(m []string) string) string {
	return virtualName.ReplaceAllStringFunc(text, func(whole string) string {
		if m := virtualName.FindStringSubmatch(whole); !slices.Contains(notRegisters, m[1]) {
			return change(m)
		}
		return whole
	})
}

func registersIn(text string) (names []string) {
	for _, m := range virtualName.FindAllStringSubmatch(text, -1) {
		if !slices.Contains(notRegisters, m[1]) {
			names = append(names, m[1])
		}
	}
	return names
}

// sides returns the text of what an instruction defines, and of the rest.
func (in instr) sides() (results, rest string) {
	if results, rest, found := strings.Cut(in.text, " = "); found && hasResults.MatchString(results) {
		return results, rest
	}
	return "", in.text
}

var listedClass = regexp.MustCompile(`id: (\d+), class: (\w+)`)

func (f *function) noteClasses() {
	classes, types := map[string]string{}, map[string]string{}
	for _, field := range f.fields {
		for _, member := range field.members {
			if m := listedClass.FindStringSubmatch(member); m != nil && field.key() == "registers" {
				classes[m[1]] = ":" + m[2]
			}
		}
	}
	for in := range f.instrs {
		mapRegisters(in.text, func(m []string) string {
			classes[m[1]], types[m[1]] = max(classes[m[1]], m[3]), max(types[m[1]], m[4])
			return ""
		})
	}
	for name, class := range classes {
		f.classes[name] = class + types[name]
	}
}

// instrs yields each, to be changed only in a clone.
func (f *function) instrs(yield func(*instr) bool) {
	for _, b := range f.blocks {
		for i := range b.instrs {
			if !yield(&b.instrs[i]) {
				return
			}
		}
	}
}

func (f *function) isGeneric(register string) bool {
	return strings.HasSuffix(f.classes[register], ")")
}

// defUse says what the instructions that stay do with virtual registers, and which those that go have read.
type defUse struct{ defined, used, wasUsed map[string]bool }

func (f *function) defsAndUses(doomed func(instr) bool) defUse {
	c := defUse{map[string]bool{}, map[string]bool{}, map[string]bool{}}
	for in := range f.instrs {
		results, rest := in.sides()
		for _, name := range registersIn(results) {
			c.defined[name] = c.defined[name] || !doomed(*in)
		}
		for _, name := range registersIn(rest) {
			c.used[name] = c.used[name] || !doomed(*in) && !in.isDebug()
			c.wasUsed[name] = c.wasUsed[name] || doomed(*in) && !in.isHelper() && !in.isDebug()
		}
	}
	return c
}

// remove deletes instructions from a clone. Helpers take their places, with ids from those that they serve.
func (f *function) remove(doomed func(instr) bool) {
	c := f.defsAndUses(doomed)
	for i := range f.blocks {
		b := &f.blocks[i]
		var kept, waiting []instr
		for _, in := range b.instrs {
			if !doomed(in) && !in.isPhi() {
				kept, waiting = append(kept, waiting...), nil
			}
			if !doomed(in) {
				kept, waiting = append(kept, in), append(waiting, c.sinks(in)...)
			} else if !in.isHelper() {
				waiting = f.addStandIns(waiting, in, c)
			}
		}
		if len(b.succs) == 0 { // so nothing reads a physical register any more
			waiting = slices.DeleteFunc(waiting, func(in instr) bool { return in.text[0] == '$' })
		}
		b.instrs = slices.Concat(kept, waiting)
	}
	for in := range f.instrs {
		if results, rest := in.sides(); !in.isBundle() {
			in.text = strings.TrimPrefix(results+" = ", " = ") + f.markUndefined(rest, c.defined)
		}
	}
	f.collectGarbage()
}

// helpersEach is how many helpers of one instruction have ids of their own. Any beyond share one, and so go together.
const helpersEach = 64

func (c defUse) sinks(in instr) (sinks []instr) {
	results, _ := in.sides()
	for n, name := range registersIn(results) {
		if c.wasUsed[name] && !c.used[name] && !in.isHelper() && !in.isControl() {
			c.used[name], sinks = true, append(sinks, instr{id: -(in.id*helpersEach + n), text: sinkStart + "%" + name})
		}
	}
	return sinks
}

func (f *function) addStandIns(list []instr, in instr, c defUse) []instr {
	var texts []string
	results, rest := in.sides()
	for _, name := range registersIn(results) {
		if opcode := "IMPLICIT_DEF"; c.used[name] && !c.defined[name] {
			if c.defined[name] = true; f.isGeneric(name) {
				opcode = "G_" + opcode
			}
			texts = append(texts, "%"+name+f.classes[name]+" = "+opcode)
		}
	}
	physical := physicalName.FindAllString(results, -1)
	for _, m := range impliedDef.FindAllStringSubmatch(rest, -1) {
		physical = append(physical, m[1])
	}
	for _, name := range physical {
		if f.has("tracksRegLiveness: true") {
			texts = append(texts, name+" = IMPLICIT_DEF")
		}
	}
	for n, text := range texts {
		if !slices.ContainsFunc(list, func(other instr) bool { return other.text == text }) {
			list = append(list, instr{id: -(in.id*helpersEach + helpersEach - 1 - n), text: text})
		}
	}
	return list
}

func (f *function) has(setting string) bool {
	return slices.ContainsFunc(f.fields, func(field field) bool { return field.text == setting })
}

// markUndefined says undef of each use of a register that has lost its definition.
func (f *function) markUndefined(operands string, defined map[string]bool) string {
	marked := mapRegisters(operands, func(m []string) string {
		if isDefined, everWas := defined[m[1]]; isDefined || !everWas {
			return m[0]
		}
		return "undef %" + m[1] + m[2] + f.classes[m[1]]
	})
	return strings.NewReplacer("killed undef ", "undef ", "undef undef ", "undef ").Replace(marked)
}

var (
	memberID   = regexp.MustCompile(`^- (?:\{ )?id: +(\d+)`)
	memberLive = regexp.MustCompile(`virtual-reg: '%(\w+)'`)
	reference  = regexp.MustCompile(`%(?:(?:stack|fixed-stack|const|jump-table)\.)?\w+`)
	// sigils says how instructions name the members of each list.
	sigils = map[string]string{"registers": "%", "constants": "%const."}
)

// collectGarbage drops the registers and constants that no instruction names. A frame's objects matter even so.
func (f *function) collectGarbage() {
	named := map[string]bool{}
	for in := range f.instrs {
		for _, name := range reference.FindAllString(in.text, -1) {
			named[name] = true
		}
	}
	f.dropMembers(func(key, member string) bool {
		if m := memberLive.FindStringSubmatch(member); m != nil && key == "liveins" {
			return !named["%"+m[1]]
		}
		m := memberID.FindStringSubmatch(member)
		return m != nil && sigils[key] != "" && !named[sigils[key]+m[1]]
	})
}

// dropMembers drops a list or a map with its last member.
func (f *function) dropMembers(doomed func(key, member string) bool) {
	var fields []field
	for _, old := range f.fields {
		members := slices.DeleteFunc(slices.Clone(old.members), func(member string) bool { return doomed(old.key(), member) })
		if len(members) > 0 || len(old.members) == 0 {
			fields = append(fields, field{old.text, members})
		}
	}
	f.fields = fields
}
