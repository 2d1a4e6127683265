package gcn

import (
	"cmp"
	"fmt"
	"math"
	"strings"
)

var suffixes = map[string]encoding{"_e32": short | special, "_e64": long, "_sdwa": sdwa}

// encodable checks an instruction in the encoding that it names, or else, as an
// assembler does, in each that it has.
func (v *validator) encodable(in *instr, f *form) (broken *Violation) {
	encodings := f.encodings
	if in.suffix != "" && encodings != unchecked {
		if encodings &= suffixes[in.suffix]; encodings == 0 {
			return violation(ruleMissing, "this GPU has no "+in.printed+in.suffix)
		}
	}
	for ; encodings != 0; encodings &= encodings - 1 {
		e := encoded{instr: in, arch: v.arch, encoding: encodings & -encodings, slots: f.slotsOf(in)}
		problem := e.check()
		if problem == nil {
			return nil
		}
		if broken == nil || e.encoding == long { // the most permissive
			broken = problem
		}
	}
	return broken
}

// slotsOf knows that a comparison or selection may leave VCC unsaid, and a scalar load its offset.
func (f *form) slotsOf(in *instr) []slot {
	switch n := len(f.slots); {
	case len(in.operands) != n-1 || in.suffix == "_e64":
	case f.slots[0].class == maskOut:
		return f.slots[1:]
	case in.printed == "v_cndmask_b32" || f.encodings == smem:
		return f.slots[:n-1]
	}
	return f.slots
}

// encoded is an instruction in one encoding.
type encoded struct {
	*instr
	arch     Arch
	encoding encoding
	slots    []slot
}

func (e *encoded) check() *Violation {
	if e.encoding == unchecked {
		return e.ranges()
	}
	if len(e.operands) != len(e.slots) {
		return violation(ruleCount, fmt.Sprintf("on this GPU %s takes %d operands, not %d", e.printed, len(e.slots), len(e.operands)))
	}
	sources := 0
	for i, s := range e.slots {
		if s.class == anyIn {
			if sources++; e.encoding == short && sources == 2 || e.encoding == sdwa && e.arch.Generation == 8 {
				s.class = vectorIn
			}
		}
		if broken := e.operand(e.operands[i], s); broken != nil {
			broken.What = fmt.Sprintf("operand %d %s", i+1, broken.What)
			return broken
		}
	}
	return cmp.Or(e.modifiers(), e.ranges(), e.constants())
}

// classes gives the kinds of operand that each class takes, a bit for each.
var classes = [...]struct {
	kinds uint8
	name  string
}{
	vectorOut: {1 << vectorReg, "a VGPR"}, vectorIn: {1 << vectorReg, "a VGPR"}, addressIn: {1 << vectorReg, "a VGPR"},
	scalarOut: {1 << scalarReg, "an SGPR"}, scalarIn: {1<<scalarReg | 1<<condition, "an SGPR"},
	maskOut: {1 << scalarReg, "an SGPR"}, maskIn: {1<<scalarReg | 1<<condition, "an SGPR"},
	baseIn:    {1<<scalarReg | 1<<absent, "an SGPR pair or off"},
	uniformIn: {1<<scalarReg | 1<<condition | 1<<integer | 1<<decimal, "an SGPR or a constant"},
	anyIn:     {math.MaxUint8 &^ (1 << absent), "a register or a constant"},
	immediate: {1 << integer, "an integer"}, literalIn: {1<<integer | 1<<decimal, "a constant"},
}

func (e *encoded) operand(o operand, s slot) *Violation {
	dwords := (s.bits + 31) / 32
	if s.class == addressIn {
		if dwords = e.addressDwords(); (dwords == 0 || e.encoding == scratch) && o.kind == absent {
			return nil
		}
	}
	// SDWA has room to name the mask only in a comparison, and only from GFX9.
	needsVCC := e.encoding == short || e.encoding == sdwa && (e.arch.Generation == 8 || e.slots[0].class != maskOut)
	dppHasRoom := e.shares && !e.has("dpp8") && !o.sext // for neg and abs
	switch c := classes[s.class]; {
	case c.kinds>>o.kind&1 == 0 && (!o.aperture || c.kinds>>scalarReg&1 == 0):
		return violation(ruleClass, "must be "+c.name)
	case o.count != dwords && (o.kind == vectorReg || o.kind == scalarReg && o.first != null):
		return violation(ruleWidth, fmt.Sprintf("has %d registers, not %d", o.count, dwords))
	case (s.class == maskIn || s.class == maskOut) && needsVCC && o.first != vcc:
		return violation(ruleClass, "must be VCC in this encoding")
	case e.encoding == smem && s.class == scalarOut && (o.first == m0 || o.first >= exec):
		return violation(ruleClass, "must not be M0 or EXEC")
	case (o.neg || o.abs || o.sext) && o.count > 0 && (e.encoding&(long|sdwa) == 0 && !dppHasRoom || s.class.isWritten()):
		return violation(ruleModifier, "takes no modifier in this encoding")
	case (o.neg || o.abs) && o.count > 0 && e.isInteger():
		return violation(ruleModifier, "is an integer, and takes no neg or abs")
	case s.class == immediate && (int64(o.value) < math.MinInt16 || int64(o.value) > math.MaxUint16):
		return violation(ruleRange, "does not fit 16 bits")
	case o.kind == integer && !o.aperture && !fitsLiteral(o.value, s.bits) && !isInline(o, s.bits):
		return violation(ruleRange, "does not fit 32 bits")
	}
	return nil
}

// isInteger reports whether no operand can be a float.
func (e *encoded) isInteger() bool {
	return !strings.Contains(e.printed, "_f") && !strings.HasPrefix(e.printed, "v_cndmask") && !strings.HasPrefix(e.printed, "v_mov")
}

func (e *encoded) addressDwords() int {
	switch {
	case e.encoding == mubuf:
		return int(bit(e.has("idxen")) + bit(e.has("offen")))
	case e.encoding == flat || e.encoding == global && e.operands[2].kind == absent:
		return 2
	}
	return 1
}

// modifierRules gives the encodings that have a modifier, and the first generation.
var modifierRules = []struct {
	name      string
	encodings encoding
	first     int
}{
	{"clamp", long | sdwa, 8}, {"mul", long | sdwa, 8}, {"div", long | sdwa, 8},
	{"op_sel", long, 9}, {"op_sel_hi", long, 9}, {"neg_lo", long, 9}, {"neg_hi", long, 9},
	{"dst_sel", sdwa, 8}, {"dst_unused", sdwa, 8}, {"src0_sel", sdwa, 8}, {"src1_sel", sdwa, 8},
	{"offset", smem | ds | flat | global | scratch | mubuf, 8}, {"offset0", ds, 8}, {"offset1", ds, 8}, {"offen", mubuf, 8}, {"idxen", mubuf, 8},
	{"glc", smem | vectorAccess, 8}, {"slc", vectorAccess, 8}, {"dlc", smem | vectorAccess, 10},
	{"sc0", vectorAccess, 9}, {"sc1", vectorAccess, 9}, {"nt", vectorAccess, 9}, {"th", smem | vectorAccess, 12}, {"scope", smem | vectorAccess, 12},
}

func (e *encoded) modifiers() *Violation {
	if e.mods == nil {
		return nil
	}
	for _, rule := range modifierRules {
		if (rule.encodings&e.encoding == 0 || e.arch.Generation < rule.first) && e.has(rule.name) {
			return violation(ruleModifier, "this encoding has no "+rule.name)
		}
	}
	switch paired := strings.Contains(e.printed, "2_b") || strings.Contains(e.printed, "2st64"); {
	case e.encoding == sdwa && e.arch.Generation == 8 && (e.has("mul") || e.has("div")):
		return violation(ruleModifier, "SDWA has an output modifier only from GFX9")
	case e.encoding == ds && (paired && e.has("offset") || !paired && (e.has("offset0") || e.has("offset1"))):
		return violation(ruleModifier, "offset is for one address, and offset0 and offset1 are for two")
	}
	return nil
}

type span struct{ least, most int64 }

func unsignedBits(n int) span { return span{0, 1<<n - 1} }
func signedBits(n int) span   { return span{-1 << (n - 1), 1<<(n-1) - 1} }

func (s span) check(name string, value uint64) *Violation {
	if n := int64(value); n < s.least || n > s.most {
		return violation(ruleRange, fmt.Sprintf("%s is %d, not from %d to %d", name, n, s.least, s.most))
	}
	return nil
}

// fields gives the values that a modifier may have, from GFX8 on. The last holds for all later generations.
var fields = []struct {
	encoding encoding
	name     string
	spans    []span
}{
	{smem, "offset", []span{unsignedBits(20), signedBits(21), signedBits(21), signedBits(21), signedBits(24)}},
	{flat, "offset", []span{{}, unsignedBits(12), unsignedBits(11), unsignedBits(12), signedBits(24)}},
	{global | scratch, "offset", []span{{}, signedBits(13), signedBits(12), signedBits(13), signedBits(24)}},
	{mubuf, "offset", []span{unsignedBits(12), unsignedBits(12), unsignedBits(12), unsignedBits(12), unsignedBits(23)}},
	{ds, "offset", []span{unsignedBits(16)}},
	{ds, "offset0", []span{unsignedBits(8)}},
	{ds, "offset1", []span{unsignedBits(8)}},
	{unchecked, "vmcnt", []span{unsignedBits(4), unsignedBits(6)}},
	{unchecked, "lgkmcnt", []span{unsignedBits(4), unsignedBits(4), unsignedBits(6)}},
	{unchecked, "expcnt", []span{unsignedBits(3)}},
}

func (e *encoded) ranges() *Violation {
	for i := range fields {
		if f := &fields[i]; f.encoding&e.encoding != 0 {
			value := e.number(f.name)
			if e.encoding == smem && len(e.operands) > 2 && e.operands[2].kind == integer {
				value = e.operands[2].value
			}
			if broken := f.spans[min(e.arch.Generation-8, len(f.spans)-1)].check(f.name, value); broken != nil {
				return broken
			}
		}
	}
	return nil
}
