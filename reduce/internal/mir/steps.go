package mir

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/irsift/irsift/reduce/internal/search"
)

// Step is a step of the search over files.
type Step = search.Step[*File]

type item = search.Item

// reduction lists what it could take from a function, and takes any of it from a clone.
type reduction struct {
	list  func(f *function) []item
	apply func(f *function, items []item)
}

// Plan returns the steps to run once, those to repeat while they help, and the last.
func Plan() (opening, cycle []Step, naming Step) {
	naming = step("names", 1, numbers)
	naming.MayGrow = true
	opening = []Step{
		functions, step("ties", 1, debugInfo, linksToIR, defaults), step("flatten", 1, flattening),
		step("blocks", 2, blocks), step("instructions", 2, instructions(isOrdinary)),
	}
	return opening, []Step{
		step("instructions", 2, instructions(isOrdinary)), step("helpers", 1, instructions(instr.isHelper)), step("flatten", 1, flattening),
		step("blocks", search.Singly, blocks), step("branches", search.Singly, branches),
		step("settings", 1, settings, memberSettings, labels, liveIns), step("operands", 1, operands),
	}, naming
}

func isOrdinary(in instr) bool { return !in.isHelper() && !in.isControl() }

var functions = Step{
	Name: "functions", Start: 2,
	List: func(file *File) (offers []search.Offer) {
		for _, f := range file.funcs {
			offers = append(offers, search.Offer{Item: item{Name: f.name}})
		}
		return offers
	},
	Apply: func(file *File, items []item) *File {
		doomed := setOf(items, func(it item) string { return it.Name })
		return &File{file.IR, slices.DeleteFunc(slices.Clone(file.funcs), func(f *function) bool { return doomed[f.name] })}
	},
}

func step(name string, start int, parts ...reduction) Step {
	return Step{Name: name, Start: start, List: func(file *File) (offers []search.Offer) {
		for _, f := range file.funcs {
			for i, part := range parts {
				for _, it := range part.list(f) {
					it.Part, it.Name = i, f.name
					offers = append(offers, search.Offer{Item: it})
				}
			}
		}
		return offers
	}, Apply: func(file *File, items []item) *File {
		now := &File{file.IR, slices.Clone(file.funcs)}
		for at, f := range file.funcs {
			for i, part := range parts {
				if own := slices.DeleteFunc(slices.Clone(items), func(it item) bool { return it.Part != i || it.Name != f.name }); len(own) > 0 {
					now.funcs[at] = now.funcs[at].clone()
					part.apply(now.funcs[at], own)
				}
			}
		}
		return now
	}}
}

func setOf[K comparable](items []item, key func(item) K) map[K]bool {
	set := map[K]bool{}
	for _, it := range items {
		set[key(it)] = true
	}
	return set
}

func idsOf(items []item) map[int]bool { return setOf(items, func(it item) int { return it.A }) }

func textsOf(items []item) map[string]bool {
	return setOf(items, func(it item) string { return it.Text })
}

// once builds a reduction of one item.
func once(apply func(*function)) reduction {
	return reduction{func(f *function) []item { return make([]item, min(len(f.blocks), 1)) }, func(f *function, _ []item) { apply(f) }}
}

var flattening = once(func(f *function) {
	if len(f.blocks) > 1 {
		f.flatten()
	}
})

var blocks = reduction{func(f *function) (items []item) {
	for _, b := range f.blocks[min(1, len(f.blocks)):] {
		items = append(items, item{A: b.number})
	}
	return items
}, func(f *function, items []item) { f.bypass(idsOf(items)) }}

func instructions(fits func(instr) bool) reduction {
	return reduction{func(f *function) (items []item) {
		for in := range f.instrs {
			if fits(*in) {
				items = append(items, item{A: in.id})
			}
		}
		return items
	}, func(f *function, items []item) {
		doomed := idsOf(items)
		f.remove(func(in instr) bool { return doomed[in.id] })
	}}
}

var branches = reduction{instructions(instr.isControl).list, func(f *function, items []item) {
	wasReached, doomed := f.reversePostorder(), idsOf(items)
	for i, b := range f.blocks {
		if n := len(b.instrs); n > 0 && doomed[b.instrs[n-1].id] {
			f.blocks[i].unnamed = nil
		}
	}
	f.remove(func(in instr) bool { return doomed[in.id] })
	f.repairFlow(wasReached)
}}

var (
	debugOperand = regexp.MustCompile(`,? (debug-location !(\d+|DILocation\([^)]*\))|debug-instr-number \d+)`)
	irOperand    = regexp.MustCompile(" (from|into|on) (%ir\\.(\"[^\"]*\"|[\\w.$-]+)|`[^`]*`|@[\\w.$]+)( [-+] \\d+)?|, ![\\w.]+ !\\d+")
	namedObject  = regexp.MustCompile(`(%(?:stack|bb)\.\d+)\.[\w.$-]+`)
	irLabel      = regexp.MustCompile(`^\.("[^"]*"|[\w.$-]+)| \(%ir-block\.("[^"]*"|[\w.$-]+)\)`)
	irAttribute  = regexp.MustCompile(`\(%ir-block\.("[^"]*"|[\w.$-]+), `)
	defaultValue = regexp.MustCompile(`^[\w-]+: +(false|0|''|\[ *\]|\{ *\}|default)$`)
)

// debugInfo also drops the lists that name instructions by their places.
var debugInfo = once(func(f *function) {
	f.remove(instr.isDebug)
	for in := range f.instrs {
		in.text = debugOperand.ReplaceAllString(in.text, "")
	}
	f.fields = slices.DeleteFunc(f.fields, func(field field) bool {
		return slices.Contains([]string{"debugValueSubstitutions", "callSites", "calledGlobals", "entry_values"}, field.key())
	})
	f.dropPairs(func(_, pair string) bool { return strings.HasPrefix(pair, "debug-info-") })
})

// linksToIR lets the function's IR go.
var linksToIR = once(func(f *function) {
	for in := range f.instrs {
		in.text = namedObject.ReplaceAllString(irOperand.ReplaceAllString(in.text, ""), "$1")
	}
	for i, b := range f.blocks {
		f.blocks[i].label = irAttribute.ReplaceAllString(irLabel.ReplaceAllString(b.label, ""), "(")
		f.blocks[i].listed = namedObject.ReplaceAllString(b.listed, "$1")
	}
	f.dropPairs(func(_, pair string) bool { return keyOf(pair) == "name" })
})

// defaults drops the settings that most likely say nothing. The properties that llc works out if they are left out stay.
var defaults = once(func(f *function) {
	isDefault := func(_, setting string) bool {
		return defaultValue.MatchString(setting) && !slices.Contains([]string{"id", "noPhis", "isSSA", "noVRegs", "maxCallFrameSize"}, keyOf(setting))
	}
	f.dropPairs(isDefault)
	f.dropMembers(isDefault)
	f.fields = slices.DeleteFunc(f.fields, func(field field) bool { return isDefault("", field.text) })
})

// pairsOf returns the settings of a member such as "- { id: 0, size: 4 }".
func pairsOf(member string) []string {
	if inner, isInline := strings.CutPrefix(member, "- {"); isInline {
		return splitList(strings.TrimSuffix(inner, "}"))
	}
	return nil
}

func (f *function) dropPairs(doomed func(key, pair string) bool) {
	for i, field := range f.fields {
		f.fields[i].members = slices.Clone(field.members)
		for j, member := range field.members {
			if pairs := pairsOf(member); pairs != nil {
				pairs = slices.DeleteFunc(pairs, func(pair string) bool { return doomed(field.key(), pair) })
				f.fields[i].members[j] = "- { " + strings.Join(pairs, ", ") + " }"
			}
		}
	}
}

// memberKey names a member of a list by its id, and one of a map by its key.
func memberKey(key, member string) string {
	if id := memberID.FindString(member); id != "" {
		return key + id
	}
	return key + " " + member
}

// settings drops keys of the function, and members of those, such as the objects of its frame.
var settings = reduction{func(f *function) (items []item) {
	for _, field := range f.fields {
		if field.members == nil || field.key() == "registers" {
			items = append(items, item{Text: field.key()})
			continue
		}
		for _, member := range field.members {
			items = append(items, item{Text: memberKey(field.key(), member)})
		}
	}
	return items
}, func(f *function, items []item) {
	doomed := textsOf(items)
	f.dropMembers(func(key, member string) bool { return doomed[key] || doomed[memberKey(key, member)] })
	f.fields = slices.DeleteFunc(f.fields, func(field field) bool { return doomed[field.key()] })
}}

// memberSettings drops one key from all members of a list.
var memberSettings = reduction{func(f *function) (items []item) {
	for _, field := range f.fields {
		for _, member := range field.members {
			for _, pair := range pairsOf(member) {
				if it := (item{Text: field.key() + " " + keyOf(pair)}); !slices.Contains(items, it) && !slices.Contains([]string{"id", "class", "reg"}, keyOf(pair)) {
					items = append(items, it)
				}
			}
		}
	}
	return items
}, func(f *function, items []item) {
	doomed := textsOf(items)
	f.dropPairs(func(key, pair string) bool { return doomed[key+" "+keyOf(pair)] })
}}

// labels drops a block's attributes, or its list of successors.
var labels = reduction{func(f *function) (items []item) {
	for _, b := range f.blocks {
		for way, text := range []string{b.label, b.listed} {
			if text != "" {
				items = append(items, item{A: b.number, B: way})
			}
		}
	}
	return items
}, func(f *function, items []item) {
	doomed := setOf(items, func(it item) [2]int { return [2]int{it.A, it.B} })
	for i := range f.blocks {
		for way, text := range []*string{&f.blocks[i].label, &f.blocks[i].listed} {
			if doomed[[2]int{f.blocks[i].number, way}] {
				*text = ""
			}
		}
	}
}}

var liveIns = reduction{func(f *function) (items []item) {
	for _, b := range f.blocks {
		for _, register := range b.liveIns {
			if it := (item{Text: register}); !slices.Contains(items, it) {
				items = append(items, it)
			}
		}
	}
	return items
}, func(f *function, items []item) {
	doomed := textsOf(items)
	for i, b := range f.blocks {
		f.blocks[i].liveIns = slices.DeleteFunc(slices.Clone(b.liveIns), func(register string) bool { return doomed[register] })
	}
}}

var hintWord = regexp.MustCompile(`\b(killed|renamable|dead) `)

// The parts of an instruction that may go, besides its implicit operands.
const itsFlags, itsMemory, itsHints = "flags", "memory", "hints"

var operands = reduction{func(f *function) (items []item) {
	for in := range f.instrs {
		if in.isBundle() || in.isHelper() {
			continue
		}
		p := in.parts()
		for _, part := range [][2]string{{itsFlags, p.flags}, {itsMemory, p.memory}, {itsHints, hintWord.FindString(in.text)}} {
			if part[1] != "" {
				items = append(items, item{A: in.id, Text: part[0]})
			}
		}
		for _, operand := range p.operands {
			if strings.HasPrefix(operand, "implicit") {
				items = append(items, item{A: in.id, Text: hintWord.ReplaceAllString(operand, "")})
			}
		}
	}
	return items
}, func(f *function, items []item) {
	changed, doomed := idsOf(items), setOf(items, func(it item) item { return item{A: it.A, Text: it.Text} })
	for in := range f.instrs {
		if !changed[in.id] {
			continue
		}
		p, goes := in.parts(), func(text string) bool { return doomed[item{A: in.id, Text: hintWord.ReplaceAllString(text, "")}] }
		if p.operands = slices.DeleteFunc(p.operands, goes); goes(itsFlags) {
			p.flags = ""
		}
		if goes(itsMemory) {
			p.memory = ""
		}
		if in.text = p.String(); goes(itsHints) {
			in.text = hintWord.ReplaceAllString(in.text, "")
		}
	}
}}

// numbers counts the registers from zero again, unless the function's settings name them.
var numbers = once(func(f *function) {
	if slices.ContainsFunc(f.fields, func(field field) bool { return field.key() == "registers" || field.key() == "liveins" }) {
		return
	}
	names, classes := map[string]string{}, map[string]string{}
	for in := range f.instrs {
		in.text = mapRegisters(in.text, func(m []string) string {
			if names[m[1]] == "" {
				names[m[1]] = strconv.Itoa(len(names))
				classes[names[m[1]]] = f.classes[m[1]]
			}
			return "%" + names[m[1]] + m[2] + m[3] + m[4]
		})
	}
	f.classes = classes
})
