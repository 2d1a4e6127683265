package gcn

import (
	"math"
	"math/bits"
	"strings"
)

// This file runs the vector ALU's instructions. A [row] gives only types, traits and the arithmetic of
// one lane, and [row.run] does the rest for all of them: it fetches each source with its modifiers,
// computes the active lanes, scales, clamps and rounds, and puts the result in its part of the register.
// All sources are read before any result is written, as they may share registers.

// valueType is the type of a vector instruction's operand.
type valueType struct {
	bits          int
	signed, float bool
	rawFloat      bool // a float that is taken as its bits
}

var (
	u16, u24, u32, u64 = valueType{bits: 16}, valueType{bits: 24}, valueType{bits: 32}, valueType{bits: 64}
	i16, i24           = valueType{bits: 16, signed: true}, valueType{bits: 24, signed: true}
	i32, i64           = valueType{bits: 32, signed: true}, valueType{bits: 64, signed: true}
	f16, f32, f64      = valueType{bits: 16, float: true}, valueType{bits: 32, float: true}, valueType{bits: 64, float: true}
)

func (t valueType) extend(value uint64) uint64 {
	if t.signed {
		return signExtend(value, uint64(t.bits))
	}
	return value & lowBits(uint64(t.bits))
}

// lane is the state of one lane during an instruction. Integers are extended to
// 64 bits, and floats are the bits of a float64.
type lane struct {
	a, b, c uint64
	number  int
	table   uint64 // the instruction's truth table, if it has one
	flag    bool   // the lane's bit of a mask, coming in and going out
}

// alu is the room that one instruction works in. Only the active lanes mean anything.
type alu struct {
	sources [3][mostLanes]uint64
	results [2][mostLanes]uint64
	lane    lane
	shared  [2][mostLanes]uint32

	addresses [mostLanes]uint64
}

type traits uint16

const (
	masksOut     traits = 1 << iota // the operand after the result takes lane.flag
	masksIn                         // the last operand gives lane.flag
	onlyMask                        // there is no result but the mask
	setsExec                        // and it goes to EXEC too
	accumulates                     // the result is also the third source
	keepsHigh                       // on GFX9, a 16-bit result leaves the other half
	packed                          // it works on both halves
	mixed                           // op_sel_hi says which sources are f16
	highResult                      // its 16 bits go to the high half
	flushes                         // denormals, whatever the mode
	approximates                    // its f32 may be either neighbour of the exact result
)

// row describes a vector ALU instruction.
type row struct {
	result  valueType
	sources []valueType
	traits  traits
	compute func(*lane) uint64
}

// rows holds the vector instructions that have one.
var rows = map[string]*row{}

func (r row) define(names string) {
	define(names, r.run)
	for name := range strings.FieldsSeq(names) {
		rows[name] = &r
	}
}

func (r row) with(t traits) row {
	r.traits |= t
	return r
}

func (r *row) has(t traits) bool { return r.traits&t != 0 }

func (r *row) run(w *wave, in *instr) {
	operands := in.operands
	var dst, maskOut operand
	if !r.has(onlyMask) {
		if w.isIndexed(operands.at(0), "DST") && !w.reaches(operands.at(0)) {
			return
		}
		dst, operands = w.index(operands.at(0), "DST"), operands.rest()
	}
	if r.has(masksOut) && len(operands) > len(r.sources) {
		maskOut, operands = operands.at(0), operands.rest()
	}
	var maskIn, flags uint64
	if r.has(masksIn) {
		from := w.maskIn(vcc)
		if len(operands) > len(r.sources) {
			from = operands.at(len(r.sources))
		}
		maskIn = w.uniform(from, 64)
	}
	if r.has(accumulates) {
		operands = append(operands[:0:0], operands.at(0), operands.at(1), dst)
	}
	halves := 1 + int(bit(r.has(packed)))
	sources, results, l := &w.alu.sources, &w.alu.results, &w.alu.lane
	l.table = in.number("bitop3")
	for half := range halves {
		for i := range r.sources {
			r.fetch(w, in, w.index(operands.at(i), sourceNames[i]), i, half == 1, &sources[i])
		}
		for i := len(r.sources); i < len(sources); i++ {
			clear(sources[i][:bits.Len64(w.exec())])
		}
		finish := r.finisher(w, in)
		for mask := w.exec(); mask != 0; mask &= mask - 1 {
			n := bits.TrailingZeros64(mask)
			l.a, l.b, l.c, l.number, l.flag = sources[0][n], sources[1][n], sources[2][n], n, maskIn>>n&1 != 0
			if results[half][n] = r.compute(l); finish != nil {
				results[half][n] = finish(results[half][n])
			}
			flags |= bit(l.flag) << n
		}
	}
	if !r.has(onlyMask) {
		r.put(w, in, dst, results)
	}
	if maskOut.kind != absent {
		w.setScalar(maskOut, flags)
	}
	if r.has(setsExec) {
		w.setScalar(w.maskIn(exec), flags)
	}
}

var (
	sourceNames = [...]string{"SRC0", "SRC1", "SRC2"}
	selectNames = [...]string{"src0_sel", "src1_sel", ""}
)

func (w *wave) isIndexed(o operand, role string) bool {
	return o.kind == vectorReg && w.indexed != "" && strings.Contains(w.indexed, role)
}

// index applies s_set_gpr_idx_on.
func (w *wave) index(o operand, role string) operand {
	if w.isIndexed(o, role) {
		return w.moved(o)
	}
	return o
}

// selections gives the offset and width of each part that SDWA can name.
var selections = map[string][2]uint64{
	"BYTE_0": {0, 8}, "BYTE_1": {8, 8}, "BYTE_2": {16, 8}, "BYTE_3": {24, 8}, "WORD_0": {0, 16}, "WORD_1": {16, 16}, "DWORD": {0, 32},
}

// reader applies a source's modifiers to its raw bits.
type reader struct {
	valueType
	part             [2]uint64 // its offset and width
	cleared, flipped uint64    // the sign bit, under abs and under neg
	sext, denormals  bool
}

func (r *reader) read(raw uint64) uint64 {
	raw = bitField(raw, r.part[0], r.part[1], r.sext)&^r.cleared ^ r.flipped
	if r.float {
		return math.Float64bits(decode(r.bits, flush(r.bits, raw&lowBits(uint64(r.bits)), r.denormals)))
	}
	return r.extend(raw)
}

// reader returns that of source i.
func (r *row) reader(w *wave, in *instr, o operand, i int, high bool) reader {
	t, part := r.sources[i], [2]uint64{0, 64}
	if r.has(mixed) && in.flag("op_sel_hi", i, false) {
		t = f16
	}
	if in.mods != nil || high {
		selector, negator := "op_sel", "neg_lo"
		if high {
			selector, negator = "op_sel_hi", "neg_hi"
		}
		if selection, ok := selections[in.text(selectNames[i])]; ok {
			part = selection
		} else if (t.bits == 16 || r.has(packed)) && in.flag(selector, i, high) {
			part = [2]uint64{uint64(t.bits), uint64(t.bits)}
		}
		o.neg = o.neg || in.flag(negator, i, false)
	}
	if o.half != 0 {
		part = [2]uint64{o.shift(), 16}
	}
	sign := uint64(1) << (t.bits - 1)
	return reader{
		valueType: t, part: part, cleared: sign & -bit(o.abs), flipped: sign & -bit(o.neg),
		sext: o.sext, denormals: !r.has(flushes) && w.denormals(t.bits)&1 != 0,
	}
}

// fetch reads source i of every lane, with its modifiers.
func (r *row) fetch(w *wave, in *instr, o operand, i int, high bool, values *[mostLanes]uint64) {
	source := r.reader(w, in, o, i, high)
	t := source.valueType
	if o.kind != vectorReg {
		value := source.read(w.constant(o, t))
		for n := range bits.Len64(w.exec()) {
			values[n] = value
		}
		return
	}
	low, second := w.vector(o.first), w.vector(o.first+o.count-1)
	if o.shared {
		low, second = &w.alu.shared[0], &w.alu.shared[1]
	}
	if in.mods == nil && !high && !t.float && !o.neg && !o.abs && !o.sext && o.count == 1 && o.half == 0 { // as most are
		for n := range bits.Len64(w.exec()) {
			values[n] = t.extend(uint64(low[n]))
		}
		return
	}
	for mask := w.exec(); mask != 0; mask &= mask - 1 {
		n := bits.TrailingZeros64(mask)
		values[n] = source.read(uint64(low[n]) | uint64(second[n])<<32&-bit(o.count > 1))
	}
}

// constant returns the bits of a scalar source.
func (w *wave) constant(o operand, t valueType) uint64 {
	switch {
	case (t.float || t.rawFloat) && t.bits == 64 && o.literal && o.value <= math.MaxUint32: // the high half of a double
		return o.value << 32
	case t.float || t.rawFloat || t.bits == 64:
		return w.uniform(o, t.bits)
	}
	return w.uniform(o, 32)
}

// denormals returns the mode for a width: bit 0 keeps them in sources, bit 1 in results.
func (w *wave) denormals(width int) uint32 {
	return w.mode >> (modeDenormShift + 2*bit(width != 32)) & 3
}

// finisher returns what scales, clamps and rounds a result, or nil if nothing does.
func (r *row) finisher(w *wave, in *instr) func(uint64) uint64 {
	t, clamps := r.result, in.has("clamp")
	if !t.float && !clamps {
		return nil
	}
	if !t.float {
		least, most := int64(0), int64(lowBits(uint64(t.bits)))
		if t.signed {
			least, most = -1<<(t.bits-1), most>>1
		}
		if t.bits == 64 {
			refuse("clamp on " + in.name)
		}
		return func(value uint64) uint64 { return uint64(max(least, min(most, int64(value)))) }
	}
	if w.mode&modeRounding != 0 {
		refuse("a rounding mode other than to nearest")
	}
	scale, denormals := float64(max(in.number("mul"), 1))/float64(max(in.number("div"), 1)), !r.has(flushes) && w.denormals(t.bits)&2 != 0
	return func(value uint64) uint64 {
		x := math.Float64frombits(value)
		if r.has(approximates) {
			x = w.leaning(x)
		}
		if scale != 1 {
			x = decode(t.bits, encode(t.bits, x)) * scale
		}
		if clamps && (!math.IsNaN(x) || w.mode&modeDX10Clamp != 0) {
			x = minNum(maxNum(x, 0), 1)
		}
		return flush(t.bits, encode(t.bits, x), denormals)
	}
}

// leaning rounds to f32 in the launch's direction. It leaves what is no normal number alone.
func (w *wave) leaning(x float64) float64 {
	nearest := float32(x)
	if size := math.Abs(float64(nearest)); float64(nearest) == x || !(size > 0x1p-126 && size < math.MaxFloat32) {
		return x
	}
	if w.Approximated != nil {
		*w.Approximated = true
	}
	if isLarger := math.Abs(float64(nearest)) > math.Abs(x); w.Lean != 0 && isLarger != (w.Lean > 0) {
		// The manuals' own sequence for division needs the nearest reciprocal of a significand that is all ones.
		if other := math.Nextafter32(nearest, float32(math.Copysign(math.Inf(1), x-float64(nearest)))); math.Float32bits(other)<<9 != 0 {
			nearest = other
		}
	}
	return float64(nearest)
}

// put writes the results of the active lanes.
func (r *row) put(w *wave, in *instr, dst operand, results *[2][mostLanes]uint64) {
	if dst.kind != vectorReg {
		refuse(in.name + " into an SGPR")
	}
	part, unused := [2]uint64{0, 32}, in.text("dst_unused")
	value := lowBits(uint64(r.result.bits))
	if selection, ok := selections[in.text("dst_sel")]; ok {
		part = selection
	} else if dst.half != 0 {
		part, unused = [2]uint64{dst.shift(), 16}, "UNUSED_PRESERVE"
	} else if generation := w.arch.Generation; r.result.bits == 16 && !r.has(packed) && (generation > 9 || generation == 9 && r.has(keepsHigh|mixed)) {
		part, unused = [2]uint64{16 * bit(r.has(highResult) || !r.has(mixed) && in.flag("op_sel", len(r.sources), false)), 16}, "UNUSED_PRESERVE"
	}
	low, second := w.vector(dst.first), w.vector(dst.first+dst.count-1)
	if in.mods == nil && r.result.bits == 32 && dst.count == 1 && dst.half == 0 { // as most are
		for mask := w.exec(); mask != 0; mask &= mask - 1 {
			n := bits.TrailingZeros64(mask)
			low[n] = uint32(results[0][n])
		}
		return
	}
	for mask := w.exec(); mask != 0; mask &= mask - 1 {
		n := bits.TrailingZeros64(mask)
		result := results[0][n]&value | results[1][n]<<r.result.bits&-bit(r.has(packed))
		second[n], low[n] = uint32(result>>32)|second[n]&uint32(-bit(dst.count == 1)), merge(low[n], result, part, unused)
	}
}

func merge(old uint32, value uint64, part [2]uint64, unused string) uint32 {
	placed := uint32(bitField(value, 0, part[1], unused == "UNUSED_SEXT") << part[0])
	if unused == "UNUSED_PRESERVE" {
		placed |= old &^ uint32(lowBits(part[1])<<part[0])
	}
	return placed
}
