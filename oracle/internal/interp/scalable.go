package interp

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/irsift/irsift/compiler/ir"
)

// This file runs scalable vectors. For each vscale that an input asks for, it copies the
// module with fixed vectors in their place, and the rest of the interpreter runs that copy.
//
// The copy must mean the same. So it states the alignments that the original left to its
// types, it scales the index of a scalable part of a vector, and it refuses an access
// whose size in memory is not vscale times the least size, as with <vscale x 2 x i1>.

// MaxVScale is the greatest vscale that is run: 2048 bits of SVE, or 1024 of RISC-V.
const MaxVScale = 16

// hardware is what a program knows of the machine that it runs on.
type hardware struct {
	// ideal says that the machine is just as the IR describes it. It is not if the other run is on a real one.
	ideal bool
	// takesVScale says that the input decides vscale, though the machine is a real one.
	takesVScale bool

	scalable *bool            // nil until asked
	scaled   map[int]*Program // by vscale

	// These are set in a scaled program.
	vscale    int
	originals map[*ir.Value]*ir.Value
	refused   map[*ir.Value]bool
}

// Ideal says that runs of p are compared only with other runs of the interpreter, and returns p. Then
// the input decides vscale, attributes decide flushing and rounding, and the C library's maths is bounded.
// A program in mode One is always ideal.
func (p *Program) Ideal() *Program {
	p.ideal = true
	return p
}

// TakeVScale says that the machine has scalable vectors of the length that an input states, and returns p.
func (p *Program) TakeVScale() *Program {
	p.takesVScale = true
	return p
}

func (p *Program) needIdeal(what string) {
	if !p.ideal {
		unsupported(what)
	}
}

// IsScalable reports whether the module's code depends on vscale.
func (p *Program) IsScalable() bool {
	if p.scalable == nil {
		p.scalable = new(slices.ContainsFunc(p.module.Funcs(), isScalable))
	}
	return *p.scalable
}

func isScalable(f *ir.Func) bool {
	if holdsScalable(f.ValueType()) {
		return true
	}
	for v := range f.Instrs() {
		asks := v.Op() == ir.OpCall && (strings.HasPrefix(v.Callee(), "llvm.vscale") || strings.HasPrefix(v.Callee(), "llvm.experimental.get.vector.length"))
		if asks || mentionsScalable(v) {
			return true
		}
	}
	return false
}

func holdsScalable(t *ir.Type) bool {
	if t.Kind() == ir.KindFunc {
		return t.Result().HoldsScalable() || slices.ContainsFunc(t.Params(), (*ir.Type).HoldsScalable)
	}
	return t.HoldsScalable()
}

// mentionsScalable looks at an instruction or an expression, and at its constants but for plain lists.
func mentionsScalable(v *ir.Value) bool {
	if v.Type().HoldsScalable() || v.ElemType() != nil && holdsScalable(v.ElemType()) {
		return true
	}
	return v.Op().IsInstruction() && slices.ContainsFunc(v.Args(), func(arg *ir.Value) bool { return arg.IsConst() && mentionsScalable(arg) })
}

// VScaleRange returns the least and the greatest vscale that f allows, where the greatest is at most [MaxVScale].
func VScaleRange(f *ir.Func) (least, most int) {
	stated, _ := f.CallAttrs().Func.Get("vscale_range")
	first, second, both := strings.Cut(stated.Value, ",")
	if !both {
		second = first
	}
	least, _ = strconv.Atoi(strings.TrimSpace(first))
	most, _ = strconv.Atoi(strings.TrimSpace(second))
	return max(least, 1), min(cmp.Or(most, MaxVScale), MaxVScale)
}

func scaledType(t *ir.Type, vscale int) *ir.Type {
	if !holdsScalable(t) {
		return t
	}
	var fields []*ir.Type
	for _, field := range t.Fields() {
		fields = append(fields, scaledType(field, vscale))
	}
	switch t.Kind() {
	case ir.KindVector:
		return ir.VectorType(min(t.Len(), maxCells+1)*vscale, t.Elem())
	case ir.KindArray:
		return ir.ArrayType(uint64(t.Len()), scaledType(t.Elem(), vscale))
	case ir.KindStruct:
		return ir.StructType(fields, t.IsPacked())
	case ir.KindFunc:
		return ir.FuncType(scaledType(t.Result(), vscale), fields, t.IsVariadic())
	}
	return t
}

// runScaled reports the original's instructions in what it returns.
func (p *Program) runScaled(f *ir.Func, input Input, options Options) *Outcome {
	vscale := min(max(input.VScale, 1), MaxVScale)
	if p.scaled[vscale] == nil {
		p.scale(vscale)
	}
	scaled := p.scaled[vscale]
	original := func(v *ir.Value) *ir.Value { return cmp.Or(scaled.originals[v], v) }
	if breach := options.Breach; breach != nil {
		options.Breach = func(v *ir.Value, flags ir.Flags) bool { return breach(original(v), flags) }
	}
	if misaligned := options.Misaligned; misaligned != nil {
		options.Misaligned = func(v *ir.Value) { misaligned(original(v)) }
	}
	o := scaled.Run(scaled.module.Func(f.Name()), input, options)
	o.At = original(o.At)
	return o
}

func (p *Program) scale(vscale int) {
	s := scaler{layout: p.layout, hardware: hardware{ideal: p.ideal, vscale: vscale, originals: map[*ir.Value]*ir.Value{}, refused: map[*ir.Value]bool{}}}
	m := p.module.Fork()
	for _, f := range p.module.Funcs() {
		if isScalable(f) {
			s.function(f, m.Edit(f.Name()))
		}
	}
	if p.scaled == nil {
		p.scaled = map[int]*Program{}
	}
	p.scaled[vscale] = Load(m, p.mode)
	p.scaled[vscale].hardware, p.scaled[vscale].liberties = s.hardware, p.liberties
}

type scaler struct {
	hardware
	layout *ir.Layout
}

func (s *scaler) function(original, f *ir.Func) {
	for i, param := range f.Params() {
		s.originals[param] = original.Params()[i]
		param.SetType(scaledType(param.Type(), s.vscale))
	}
	if holdsScalable(f.ValueType()) {
		f.SetSignature(scaledType(f.Result(), s.vscale), f.Params())
	}
	for i, b := range f.Blocks() {
		for k, v := range b.Instrs() {
			s.originals[v] = original.Blocks()[i].Instrs()[k]
			s.instruction(s.originals[v], v)
		}
	}
}

func (s *scaler) instruction(original, v *ir.Value) {
	accessed := original.Type()
	switch v.Op() {
	case ir.OpStore:
		accessed = original.Arg(0).Type()
		fallthrough
	case ir.OpLoad:
		s.access(v, accessed, s.layout.Align)
	case ir.OpAlloca:
		s.access(v, original.ElemType(), s.layout.PreferredAlign)
	case ir.OpGEP:
		s.refused[v] = !s.keepsSize(original.ElemType())
	case ir.OpCall:
		s.scaleIndex(original, v)
	}
	v.SetType(scaledType(v.Type(), s.vscale))
	if v.ElemType() != nil {
		v.SetElemType(scaledType(v.ElemType(), s.vscale))
	}
	for i, arg := range v.Args() {
		if arg.IsConst() {
			v.SetArg(i, ir.MapConst(arg, s.constant))
		}
	}
}

func (s *scaler) access(v *ir.Value, t *ir.Type, align func(*ir.Type) uint64) {
	if t.HoldsScalable() {
		v.SetAlign(cmp.Or(v.Align(), align(t)))
		s.refused[v] = !s.keepsSize(t)
	}
}

// keepsSize reports whether the fixed type lies in memory as the scalable one does.
func (s *scaler) keepsSize(t *ir.Type) bool {
	fixed, times := scaledType(t, s.vscale), uint64(s.vscale)
	if fixed == t {
		return true
	}
	for i, field := range t.Fields() {
		if !s.keepsSize(field) || s.layout.Offset(fixed, i) != times*s.layout.Offset(t, i) {
			return false
		}
	}
	return s.layout.Size(fixed) == times*s.layout.Size(t) && s.layout.StoreSize(fixed) == times*s.layout.StoreSize(t)
}

func (s *scaler) scaleIndex(original, v *ir.Value) {
	name, last := baseName(original), len(original.CallArgs())
	if name == "vector.extract" && original.Type().IsScalable() || name == "vector.insert" && original.Arg(2).Type().IsScalable() {
		v.SetArg(last, ir.ConstBits(ir.I64, min(original.Arg(last).Uint(), maxCells+1)*uint64(s.vscale)))
	}
}

// constant takes one whose own constants are done. One that cannot be scaled stays, and is refused when a run meets it.
func (s *scaler) constant(c *ir.Value) *ir.Value {
	stepsOver := c.Op() == ir.OpGEP && c.ElemType().HoldsScalable()
	if !c.Type().HoldsScalable() && !stepsOver || stepsOver && !s.keepsSize(c.ElemType()) {
		return c
	}
	scaled := ir.NewConst(c.Op(), scaledType(c.Type(), s.vscale), c.Args()...)
	scaled.SetFlags(c.Flags())
	scaled.SetPred(c.Pred())
	scaled.SetIndices(c.Indices()...)
	if c.ElemType() != nil {
		scaled.SetElemType(scaledType(c.ElemType(), s.vscale))
	}
	return scaled
}

// refuseUnscaled stops at an access that could not be scaled, and at the start of a function that does not allow the vscale.
func (t *translator) refuseUnscaled(v *ir.Value) {
	if t.vscale == 0 {
		return
	}
	if t.refused[v] {
		unsupported("a scalable type in memory whose least size is padded")
	}
	if f := t.fn.source; v == f.Entry().Instrs()[0] {
		if least, most := VScaleRange(f); t.vscale < least || t.vscale > most {
			undefined("vscale is outside the function's vscale_range")
		}
	}
}

func (t *translator) knownVScale() uint64 {
	if t.vscale == 0 {
		unsupported("llvm.vscale")
	}
	return uint64(t.vscale)
}

func (t *translator) vscaleValue(in instr, _ []slot) {
	value := cell{bits: t.knownVScale()}
	if value.bits > lowBits(in.toWidth) {
		value = poisonCell
	}
	t.emit(in, func(_ *machine, in *instr, regs []cell) { regs[in.dst] = value })
}

// vectorLength says how many of the elements that are left an iteration takes. The hardware
// may spread them evenly over as many iterations as full vectors would need.
func (t *translator) vectorLength(in instr, _ []slot) {
	lanes := in.v.Arg(2).Uint()
	if !in.v.Arg(3).IsZero() {
		lanes *= t.knownVScale()
	}
	if lanes == 0 || lanes > maxCells || in.width > 64 || in.v.Arg(1).Type().IsVector() {
		unsupported("llvm.experimental.get.vector.length with these operands")
	}
	t.emitLanes(in, func(m *machine, in *instr, x, _, _ *cell) cell {
		count := m.settle(*x, in.width)
		switch {
		case count.isPoison():
			return poisonCell
		case count.isFree():
			return unknown(32, count.state)
		case count.bits <= lanes || m.mode == One:
			return cell{bits: min(count.bits, lanes)}
		}
		iterations := (count.bits-1)/lanes + 1
		return between((count.bits-1)/iterations+1, lanes)
	})
}
