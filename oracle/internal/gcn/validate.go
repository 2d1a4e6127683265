package gcn

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/irsift/irsift/oracle/internal/platform"
)

// Violation is a breach of the machine's rules that shows without running the code.
type Violation struct {
	Rule        string // one of a few phrases
	What        string
	Instruction string
}

// The rules of the validator, beside [Undeclared].
const (
	ruleMissing   = "missing instruction"
	ruleCount     = "operand count"
	ruleClass     = "operand class"
	ruleWidth     = "operand width"
	ruleModifier  = "modifier"
	ruleLiteral   = "literal"
	ruleRange     = "immediate range"
	ruleBus       = "constant bus"
	ruleAlignment = "register alignment"
	ruleLimit     = "register limit"
)

// UndefinedRead is the rule against an address that nothing defined.
const UndefinedRead = "undefined register"

func violation(rule, what string) *Violation { return &Violation{Rule: rule, What: what} }

// Validate returns the first violation in the launch's function or in one that it
// calls, or nil. An instruction that it does not know breaks no rule. Of the launch it
// reads only the function, and how many registers a shader gets and returns.
// Its error is an [InternalError].
func (m *Module) Validate(l Launch) (broken *Violation, err error) {
	defer func() { err = errorOf(recover(), l.Function) }()
	return m.validate(l), nil
}

func (m *Module) validate(l Launch) *Violation {
	if m.settings[l.Function] == nil {
		return nil
	}
	v := &validator{Module: m, launch: l, settings: m.settings[l.Function], forms: formsOf(m.arch), functions: []string{l.Function}}
	if v.isKernel() {
		v.registers = kernelRegisters(v.number)
	} else {
		v.scalars = max(v.number("TotalNumSgprs", v.number("NumSgprs", lastSGPR+1)), l.ScalarResults)
		v.vectors = max(v.number("NumVgprs", firstAGPR), l.VectorResults)
	}
	for done := 0; done != len(v.functions); done++ { // the list grows
		for at := m.labels[v.functions[done]]; m.lines[at] != endOfFunction; at++ {
			if broken := v.line(at); broken != nil {
				broken.Instruction = m.lines[at]
				return broken
			}
		}
	}
	return v.undefinedReads()
}

type validator struct {
	*Module
	launch   Launch
	settings map[string]string
	forms    map[string]*form
	registers
	functions []string // the entry, and those whose address it takes
}

func (v *validator) isKernel() bool { return v.settings["kernel"] != "" }

// number reads a setting. One that is absent, or an expression, gives otherwise.
func (v *validator) number(name string, otherwise int) int {
	if n, err := strconv.Atoi(v.settings[name]); err == nil {
		return n
	}
	return otherwise
}

// instruction shares the emulator's decoding. It returns nil for what that refuses.
func (v *validator) instruction(at int) *instr {
	if v.decoded[at] == nil {
		defer func() {
			r := recover()
			_, refused := r.(Unsupported)
			if r != nil && !refused {
				panic(r)
			}
		}()
		v.decoded[at] = v.decode(at)
	}
	return v.decoded[at]
}

func (v *validator) line(at int) *Violation {
	if before, _, ok := strings.Cut(v.lines[at], "@"); ok {
		symbol := strings.Trim(before[strings.LastIndexByte(before, ' ')+1:], `"`)
		if symbol = strings.TrimSuffix(symbol, "$local"); v.Module.settings[symbol] != nil && !slices.Contains(v.functions, symbol) {
			v.functions = append(v.functions, symbol)
		}
	}
	in := v.instruction(at)
	if in == nil {
		for _, word := range split(nil, v.lines[at]) {
			if o, ok := register(strings.Trim(word, "-|")); ok && !o.exists() {
				return violation(ruleLimit, "no GPU has "+word)
			}
		}
		return nil
	}
	if in.pair != nil {
		return cmp.Or(v.single(in.pair[0]), v.single(in.pair[1]), pairing(in.pair[0], in.pair[1], v.arch))
	}
	return v.single(in)
}

// pairing checks the halves of a dual instruction, which must not meet at a bank of the register file.
func pairing(x, y *instr, arch Arch) *Violation {
	const banks = 4
	if arch.WaveSize != 32 || arch.Generation < 11 {
		return violation(ruleMissing, "only a wave of 32 lanes has dual instructions, from GFX11")
	}
	if len(x.operands) < 2 || len(y.operands) < 2 {
		return nil
	}
	if (x.operands[0].first^y.operands[0].first)&1 == 0 {
		return violation(ruleAlignment, "one result of a dual instruction must be in an even VGPR, and one in an odd")
	}
	a, b := x.operands[1], y.operands[1]
	bothMove := arch.Generation >= 12 && x.name == "v_mov_b32" && y.name == "v_mov_b32" // one then uses the port of a third source
	if a.kind == vectorReg && b.kind == vectorReg && a.first%banks == b.first%banks && !bothMove && (a.first != b.first || arch.Generation < 12) {
		return violation(ruleAlignment, "the first sources of a dual instruction are in one bank")
	}
	return nil
}

func (v *validator) single(in *instr) *Violation {
	f, known := v.forms[in.printed]
	if !known {
		return nil
	}
	if f == nil {
		return violation(ruleMissing, "this GPU has no "+in.printed)
	}
	in.form = f
	for _, o := range in.operands {
		if broken := v.register(o); broken != nil {
			return broken
		}
	}
	if in.shares && in.suffix == "" { // DPP is a form of the short encoding, unless it says otherwise
		in = new(*in)
		in.suffix = "_e32"
	}
	return v.encodable(in, f)
}

// register checks that an operand names registers which the function may use.
func (v *validator) register(o operand) *Violation {
	const scalarsBeforeGFX10 = 102
	end, generation := o.first+o.count, v.arch.Generation
	switch {
	case o.kind == vectorReg && o.first >= firstAGPR && !v.arch.Is(platform.CDNA2):
		return violation(ruleLimit, "this GPU has no AGPRs")
	case o.kind == vectorReg && v.lacks(end-1) != "":
		return violation(Undeclared, v.lacks(end-1))
	case o.kind == vectorReg && o.count > 1 && o.first%2 != 0 && v.arch.Is(platform.CDNA2):
		return violation(ruleAlignment, fmt.Sprintf("a tuple of %d VGPRs starts at an odd one", o.count))
	case o.half != 0 && generation < 11:
		return violation(ruleLimit, "half of a VGPR is an operand only from GFX11")
	case o.aperture && generation < 9:
		return violation(ruleLimit, "the apertures are operands only from GFX9")
	case o.kind != scalarReg:
	case o.first == null && generation < 10:
		return violation(ruleLimit, "null is an operand only from GFX10")
	case o.first&^1 == flatScratch && generation >= 10:
		return violation(ruleLimit, "flat_scratch is no operand from GFX10")
	case o.first > lastSGPR:
	case end > scalarsBeforeGFX10 && generation < 10:
		return violation(ruleLimit, fmt.Sprintf("this GPU has no s%d", end-1))
	case o.count == 2 && o.first%2 != 0 || o.count > 2 && o.first%4 != 0:
		return violation(ruleAlignment, fmt.Sprintf("a tuple of %d SGPRs starts at s%d", o.count, o.first))
	case end > v.scalars:
		return violation(Undeclared, fmt.Sprintf("s%d is used, but %d SGPRs are declared", end-1, v.scalars))
	}
	return nil
}
