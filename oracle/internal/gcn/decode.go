package gcn

import (
	"cmp"
	"encoding/binary"
	"math"
	"slices"
	"strconv"
	"strings"
)

// This file turns a line of assembly into an [instr]. The mnemonic loses the suffix of its encoding,
// and is respelled so that all generations share one table. Each word after it is tried as an operand,
// then as a label, then as a modifier. An unknown mnemonic or modifier is [Unsupported], never ignored.

type operandKind uint8

const (
	absent operandKind = iota // "off"
	scalarReg
	vectorReg
	integer
	decimal // an inline float constant, whose bits depend on the operand's type
	condition
)

type operand struct {
	kind           operandKind
	first, count   int
	value          uint64
	literal        bool // written in hex, so not an inline constant
	symbolic       bool // a literal that the linker fills in
	aperture       bool // a constant that is read like an SGPR
	shared         bool // its lanes are those that DPP has fetched
	neg, abs, sext bool
	half           uint8 // lowHalf or highHalf, for a register such as v1.h
}

const lowHalf, highHalf = 1, 2

// shift returns where the half that it names starts.
func (o operand) shift() uint64 { return 16 * bit(o.half == highHalf) }

// The numbers of the special scalar registers.
const (
	lastSGPR    = 105
	vcc         = 106
	flatScratch = 108
	ttmp        = 108 // from GFX9
	m0          = 124
	null        = 125
	exec        = 126
	numScalars  = 128
)

var namedOperands = map[string]operand{
	"off": {}, "src_scc": {kind: condition}, "scc": {kind: condition},
	"m0": {kind: scalarReg, first: m0, count: 1}, "null": {kind: scalarReg, first: null, count: 1},
	"src_shared_base":     {kind: integer, value: sharedAperture, aperture: true},
	"src_private_base":    {kind: integer, value: privateAperture, aperture: true},
	"SCRATCH_RSRC_DWORD0": {kind: integer, value: scratchStart & math.MaxUint32, symbolic: true},
	"SCRATCH_RSRC_DWORD1": {kind: integer, value: scratchStart>>32 | swizzled, symbolic: true},
}

func init() {
	for name, first := range map[string]int{"vcc": vcc, "exec": exec, "flat_scratch": flatScratch} {
		namedOperands[name] = operand{kind: scalarReg, first: first, count: 2}
		namedOperands[name+"_lo"] = operand{kind: scalarReg, first: first, count: 1}
		namedOperands[name+"_hi"] = operand{kind: scalarReg, first: first + 1, count: 1}
	}
	for _, n := range []int{7, 8, 9} { // which tell a wave of GFX12 where it is
		namedOperands["ttmp"+strconv.Itoa(n)] = operand{kind: scalarReg, first: ttmp + n, count: 1}
	}
}

// operandList holds as many operands as the text gave, which may be too few.
type operandList []operand

func (l operandList) at(i int) operand {
	if uint(i) >= uint(len(l)) {
		panic(errTooFewOperands) // not through refuse, so that this inlines
	}
	return l[i]
}

// rest returns all but the first.
func (l operandList) rest() operandList { return l[min(1, len(l)):] }

const errTooFewOperands = Unsupported("an instruction with too few operands")

// width returns the bits of a register operand.
func (o operand) width() int {
	if o.count == 0 {
		refuse("a constant where a register belongs")
	}
	return 32 * o.count
}

type instr struct {
	name     string // without the suffix of its encoding
	printed  string // the name before gfx8Names changes it
	suffix   string
	shares   bool // it has DPP
	run      func(*wave, *instr)
	form     *form // once the validator has found one
	operands operandList
	target   int        // of a branch
	pair     []*instr   // the halves of a dual instruction
	mods     []modifier // nil if it has none
}

// modifier is a word such as "offset:4" or "vmcnt(0)", or "clamp" with no value.
type modifier struct{ name, value string }

// table holds every instruction. The files that define them fill it.
var table = map[string]func(*wave, *instr){}

func define(names string, run func(*wave, *instr)) {
	for name := range strings.FieldsSeq(names) {
		table[name] = run
	}
}

var knownMods = strings.Fields(`offset offset0 offset1 offen idxen glc slc dlc clamp mul div op_sel op_sel_hi neg_lo neg_hi
	dst_sel dst_unused src0_sel src1_sel vmcnt lgkmcnt expcnt hwreg gpr_idx sc0 sc1 nt th scope bitop3
	quad_perm row_shl row_shr row_ror wave_shl wave_shr wave_rol wave_ror row_mirror row_half_mirror row_bcast row_share row_newbcast row_xmask
	dpp8 row_mask bank_mask bound_ctrl fi`)

// gfx8Names are the instructions whose name has another meaning from GFX9 on.
var gfx8Names = map[string]string{
	"v_add_u32": "v_add_co_u32", "v_sub_u32": "v_sub_co_u32", "v_subrev_u32": "v_subrev_co_u32",
}

func (m *Module) decode(at int) *instr {
	if x, y, isDual := strings.Cut(m.lines[at], " :: "); isDual {
		single := func(text string) *instr { return m.decodeText(strings.Replace(text, "v_dual_", "v_", 1), at) }
		return &instr{name: dualName, printed: dualName, target: -1, run: runPair, pair: []*instr{single(x), single(y)}}
	}
	return m.decodeText(m.lines[at], at)
}

const dualName = "v_dual"

func (m *Module) decodeText(text string, at int) *instr {
	words := split(make([]string, 0, 16), text)
	if len(words) == 0 {
		refuse("a line with no instruction")
	}
	in := &instr{name: words[0], target: -1, operands: make([]operand, 0, len(words)-1)}
	in.name, in.shares = strings.CutSuffix(in.name, "_dpp")
	for _, suffix := range []string{"_e32", "_e64", "_sdwa"} {
		if name, ok := strings.CutSuffix(in.name, suffix); ok {
			in.name, in.suffix = name, suffix
		}
	}
	if m.arch.Generation >= 11 {
		in.name = olderName(in.name)
	}
	if in.printed = in.name; m.arch.Generation == 8 {
		in.name = cmp.Or(gfx8Names[in.name], in.name)
	}
	if hints[in.name] || len(words) == 2 && words[1] == releasesRegisters {
		in.run = func(*wave, *instr) {}
		return in
	}
	if invalidations[in.name] {
		in.run = func(w *wave, _ *instr) { w.issue(vectorMemory) }
		return in
	}
	if in.run = table[in.name]; in.run == nil {
		r := scalarForm(in.name)
		if r == nil || m.arch.Generation < 12 {
			refuse("the instruction " + in.name)
		}
		in.run = r.runOnScalars
	}
	for _, word := range words[1:] {
		if o, ok := m.operand(word, at); ok {
			in.operands = append(in.operands, o)
		} else if target, ok := m.labels[word]; ok {
			in.target = target
		} else {
			in.addModifier(word)
		}
	}
	if in.shares {
		in.run = withDPP(in)
	}
	return in
}

func (in *instr) addModifier(word string) {
	end := strings.IndexAny(word, ":(")
	if end < 0 {
		end = len(word)
	}
	name := word[:end]
	if !slices.Contains(knownMods, name) {
		refuse("the operand " + name + " of " + in.name)
	}
	in.mods = append(without(in.mods, name), modifier{name, strings.Trim(word[end:], ":()[]")})
}

// without edits the list in place.
func without(list []modifier, name string) []modifier {
	return slices.DeleteFunc(list, func(m modifier) bool { return m.name == name })
}

func (in *instr) has(name string) bool {
	return slices.ContainsFunc(in.mods, func(m modifier) bool { return m.name == name })
}

// text returns a modifier's value, or "" if it is absent.
func (in *instr) text(name string) string {
	for _, m := range in.mods {
		if m.name == name {
			return m.value
		}
	}
	return ""
}

func (in *instr) number(name string) uint64 {
	n, _ := parseInt(in.text(name))
	return n
}

// flag returns entry i of a modifier such as op_sel:[0,1].
func (in *instr) flag(name string, i int, otherwise bool) bool {
	if list := in.text(name); 2*i < len(list) {
		return list[2*i] == '1'
	}
	return otherwise
}

// split appends the words of a line, cut at the spaces and commas that are outside brackets.
func split(words []string, line string) []string {
	depth, start := 0, 0
	for i := range len(line) {
		switch line[i] {
		case '(', '[':
			depth++
		case ')', ']':
			depth--
		case ' ', ',', '\t':
			if depth != 0 {
				break
			}
			if start < i {
				words = append(words, line[start:i])
			}
			start = i + 1
		}
	}
	if start < len(line) {
		words = append(words, line[start:])
	}
	return words
}

func (m *Module) operand(word string, at int) (o operand, ok bool) {
	if o, ok = register(word); ok {
		return o, o.exists()
	}
	if o, ok = namedOperands[word]; ok {
		return o, true
	}
	if n, ok := parseInt(word); ok {
		return operand{kind: integer, value: n, literal: strings.Contains(word, "0x")}, true
	}
	if o, ok = inlineFloat(word); ok {
		return o, true
	}
	for _, wrap := range wrappers {
		if inner, ok := strings.CutPrefix(word, wrap.before); ok && strings.HasSuffix(inner, wrap.after) {
			o, ok = m.operand(strings.TrimSuffix(inner, wrap.after), at)
			o.neg, o.abs, o.sext = o.neg || wrap.neg, o.abs || wrap.abs, o.sext || wrap.sext
			return o, ok
		}
	}
	if symbol, relocation, ok := strings.Cut(word, "@"); ok {
		return operand{kind: integer, value: m.relocate(strings.Trim(symbol, `"`), relocation, at), literal: true, symbolic: true}, true
	}
	return operand{}, false
}

var wrappers = []struct {
	before, after  string
	neg, abs, sext bool
}{
	{before: "-", neg: true}, {before: "neg(", after: ")", neg: true},
	{before: "|", after: "|", abs: true}, {before: "abs(", after: ")", abs: true},
	{before: "sext(", after: ")", sext: true},
}

func inlineFloat(word string) (operand, bool) {
	if !strings.Contains(word, ".") {
		return operand{}, false
	}
	x, err := strconv.ParseFloat(word, 64)
	if x > 0.15 && x < 0.16 { // printed with few digits
		x = math.Float64frombits(0x3fc45f306dc9c882)
	}
	return operand{kind: decimal, value: math.Float64bits(x)}, err == nil
}

// register reads a numbered register or tuple, which need not exist.
func register(word string) (operand, bool) {
	if len(word) < 2 || word[0] != 's' && word[0] != 'v' && word[0] != 'a' || word[1] > '[' {
		return operand{}, false
	}
	o, ok := numbered(word)
	switch word[0] {
	case 's':
		o.kind = scalarReg
	case 'a':
		o.first += firstAGPR
	default:
		if o.first+o.count > firstAGPR {
			o.first += numVectors // which does not exist
		}
	}
	return o, ok
}

// numbered reads what follows a register's letter.
func numbered(word string) (operand, bool) {
	o := operand{kind: vectorReg, count: 1}
	if whole, low := strings.CutSuffix(word, ".l"); low {
		word, o.half = whole, lowHalf
	} else if whole, high := strings.CutSuffix(word, ".h"); high {
		word, o.half = whole, highHalf
	}
	if len(word) < 2 {
		return o, false
	}
	var err error
	if word[1] != '[' {
		o.first, err = strconv.Atoi(word[1:])
		return o, err == nil && o.first >= 0
	}
	from, to, _ := strings.Cut(strings.Trim(word[1:], "[]"), ":")
	o.first, err = strconv.Atoi(from)
	last, lastErr := strconv.Atoi(cmp.Or(to, from))
	o.count = last - o.first + 1
	return o, err == nil && lastErr == nil && o.first >= 0 && o.first <= last && o.count > 0
}

// exists reports whether some GPU has a numbered register.
func (o operand) exists() bool {
	last := o.first + o.count - 1
	return last <= lastSGPR || o.kind == vectorReg && last < numVectors
}

// placeOf returns the address of an instruction's literal, at its true distance from the s_getpc_b64 before it.
func (m *Module) placeOf(at int) uint64 {
	const word, farthest = 4, 8
	distance := uint64(word)
	for before := at - 1; before >= max(0, at-farthest); before-- {
		if strings.HasPrefix(m.lines[before], "s_getpc_b64") {
			return codeStart + instrSize*uint64(before+1) + distance
		}
		distance += word + word*bit(strings.Contains(m.lines[before], "@"))
	}
	return codeStart + instrSize*uint64(at) + word
}

// relocate takes what follows a symbol's "@", such as "rel32@lo+4".
func (m *Module) relocate(symbol, relocation string, at int) uint64 {
	kind, half, _ := strings.Cut(relocation, "@")
	if len(half) < 2 {
		refuse("the relocation " + relocation)
	}
	addend, _ := parseInt(half[2:])
	value, place := m.address(symbol), m.placeOf(at)
	switch kind {
	case "abs32":
		place = 0
	case "gotpcrel32":
		if m.got[symbol] == 0 {
			m.got[symbol] = m.addRegion(binary.LittleEndian.AppendUint64(nil, value)).base
		}
		value = m.got[symbol]
	case "rel32":
	default:
		refuse("the relocation " + kind)
	}
	if value += addend - place; half[:2] == "hi" {
		return value >> 32
	}
	return value & math.MaxUint32
}
