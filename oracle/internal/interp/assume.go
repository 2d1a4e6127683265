package interp

import (
	"math/big"

	"github.com/irsift/irsift/compiler/ir"
)

// assume enforces llvm.assume and its bundles.
func (t *translator) assume(in instr, _ []slot) {
	t.emit(in, func(m *machine, in *instr, regs []cell) {
		if m.mender != nil && regs[in.a] != truth(true) {
			m.mender.wrong[in.v] = true
			return
		}
		if m.certain(&regs[in.a], 1, "the assumed condition").isZero() {
			undefined("the assumption is false")
		}
	})
	rest := in.v.Args()[2:]
	for _, bundle := range in.v.Bundles() {
		args := rest[:bundle.Len]
		rest = rest[bundle.Len:]
		p := &promise{noUndef: true}
		switch {
		case bundle.Tag == "ignore" || bundle.Tag == "cold":
		case bundle.Tag == "align" && len(args) > 1 && (t.mender == nil || len(args) > 2):
			t.assumeAligned(in, args)
		case len(args) == 1 && p.add(bundle.Tag, nil), len(args) == 2 && args[1].IsUint() && p.add(bundle.Tag, []*big.Int{args[1].Big()}):
			t.promisedCopy(in.v, 1, args[0].Type(), t.operand(args[0]), p)
		case t.mode == Every:
			unsupported("an assumption of " + bundle.Tag)
		}
	}
}

// assumeAligned takes a pointer, an alignment, and perhaps an offset to subtract
// first. Only null has an alignment that is not a power of two.
func (t *translator) assumeAligned(in instr, args []*ir.Value) {
	offset := ir.Zero(ir.I64)
	if len(args) > 2 {
		offset = args[2]
	}
	in.a, in.b, in.c = t.operand(args[0]).first, t.operand(args[1]).first, t.operand(offset).first
	t.emit(in, func(m *machine, in *instr, regs []cell) {
		p, width := regs[in.a], min(offset.Type().Bits(), 64)
		align := m.certain(&regs[in.b], 64, "the assumed alignment").low
		p.bits -= uint64(signExtend(m.certain(&regs[in.c], width, "the assumed offset").low, width))
		if p != (cell{}) && (p.state != 0 || align == 0 || align&(align-1) != 0 || !m.aligned(&p, align)) {
			undefined("the pointer is not aligned as assumed")
		}
	})
}
