package interp

import (
	"hash/fnv"
	"slices"

	"github.com/irsift/irsift/compiler/ir"
)

// Only an unknown function throws. An exception is an address and a type, which is
// the name of a global. A landing pad's selector depends on that type alone, and not
// on the pad, so that inlining, which merges pads, does not change it.
//
// throw ends calls until it comes to a pad, and then panics to leave the Go frames
// of those calls; the try of that pad's invoke recovers.

type exception struct {
	address uint64
	typ     string // empty for one that no clause names
}

// landing is an exception on its way to a pad.
type landing struct {
	value [2]cell
	depth int // of the function with the pad
}

// filtered is the selector of an exception that a filter does not list.
const filtered = 0xffffffff

// typeID is positive.
func typeID(name string) uint64 {
	h := fnv.New32a()
	h.Write([]byte(name))
	return uint64(h.Sum32()>>1 | 1)
}

// typeName returns the global that a clause names, or "" for null.
func typeName(c *ir.Value) string {
	for c.Op() == ir.OpBitCast || c.Op() == ir.OpAddrSpaceCast {
		c = c.Arg(0)
	}
	if c.Op() != ir.OpGlobal && !c.IsZero() {
		unsupported("an exception type that is not a global")
	}
	return c.Name()
}

// padOf returns where an exception from a call goes, or nil if it is no invoke.
func padOf(site *instr) *ir.Value {
	if site == nil || site.op != ir.OpInvoke {
		return nil
	}
	b := site.v.Blocks()[1]
	instrs := b.Instrs()[len(b.Phis()):]
	return instrs[slices.IndexFunc(instrs, func(v *ir.Value) bool { return v.Op() != ir.OpDebug })]
}

// caughtTypes returns what a landing pad's catch clauses name. The pad may be nil.
func caughtTypes(pad *ir.Value) (types []string) {
	if pad == nil || pad.Op() != ir.OpLandingPad {
		return nil
	}
	for _, clause := range pad.Args() {
		if clause.Type().Kind() != ir.KindArray {
			types = append(types, typeName(clause))
		}
	}
	return types
}

// selector reports whether a pad is entered for the exception, and with what.
func (e exception) selector(pad *ir.Value) (uint64, bool) {
	takes := func(clause *ir.Value) bool { return typeName(clause) == "" || typeName(clause) == e.typ }
	for _, clause := range pad.Args() {
		if clause.Type().Kind() != ir.KindArray {
			if takes(clause) {
				return typeID(e.typ), true
			}
			continue
		}
		listed := false
		for i := range clause.Type().Len() {
			listed = listed || takes(clause.Member(i))
		}
		if !listed {
			return filtered, true
		}
	}
	return typeID(e.typ), pad.Flags().Has(ir.Cleanup)
}

// nearestPad returns the pad that an exception from the innermost call would come to,
// or nil, and whether it can come so far with no promise broken.
func (m *machine) nearestPad() (pad *ir.Value, allowed bool) {
	m.spend(uint64(len(m.calls)) / 8)
	for i := len(m.calls) - 1; i >= 0; i-- {
		if m.calls[i].own&noUnwind != 0 {
			return nil, false
		}
		if pad = padOf(m.calls[i].site); pad != nil {
			return pad, pad.Op() == ir.OpLandingPad
		}
	}
	return nil, true
}

// throw unwinds the innermost call, and goes on to the pad that takes the exception.
func (m *machine) throw(e exception) {
	if !slices.Contains(m.exceptions, e) {
		m.exceptions = append(m.exceptions, e)
	}
	for len(m.calls) > 0 {
		call := m.innermost()
		if call.own&noUnwind != 0 {
			breaks("a nounwind function unwinds", "nounwind")
		}
		if call.guard != nil {
			m.dropGuard(call.guard, true)
		}
		m.discard(call)
		pad := padOf(m.at)
		if pad == nil {
			continue
		}
		if pad.Op() != ir.OpLandingPad {
			unsupported(pad.Op().String())
		}
		selector, entered := e.selector(pad)
		if entered {
			m.landing = &landing{[2]cell{{bits: e.address}, {bits: selector}}, len(m.calls)}
			panic(m.landing)
		}
		if m.mode == Every { // inlining gives it the clauses of the pads around it
			chose("whether a landing pad is entered for an exception that it does not list")
		}
	}
	panic(&stop{end: Unwound, why: "an exception leaves the function"})
}

// try runs the call of an invoke, and reports whether it returned.
func (m *machine) try(call []instr, regs []cell) (returned bool) {
	depth, frames, notes := len(m.calls), m.frames, len(m.notes)
	defer func() {
		if m.landing != nil && m.landing.depth == depth {
			m.caught, m.landing = recover().(*landing).value, nil
			m.frames, m.notes = frames, m.notes[:notes]
		}
	}()
	for i := range call {
		m.at = &call[i]
		call[i].run(m, &call[i], regs)
	}
	return true
}

// isExceptionPair reports whether t is the pointer and selector that LLVM's own lowering expects.
func isExceptionPair(t *ir.Type) bool {
	return t.Kind() == ir.KindStruct && t.Len() == 2 && t.Member(0).IsPointer() && t.Member(1) == ir.I32
}

func (t *translator) landingPad(in instr) {
	if !isExceptionPair(in.v.Type()) {
		unsupported("a landing pad of type " + in.v.Type().String())
	}
	t.emit(in, func(m *machine, in *instr, regs []cell) { copy(regs[in.dst:], m.caught[:]) })
}

func (m *machine) resume(in *instr, value []cell) {
	if !isExceptionPair(in.v.Arg(0).Type()) {
		unsupported("resume of type " + in.v.Arg(0).Type().String())
	}
	for _, e := range m.exceptions {
		if value[0] == (cell{bits: e.address}) && value[1] == (cell{bits: typeID(e.typ)}) {
			m.throw(e)
		}
	}
	unsupported("resume of what no landing pad gave")
}

func (t *translator) exceptionTypeID(in instr, _ []slot) {
	in.a = t.operand(ir.ConstBits(ir.I32, typeID(typeName(in.v.CallArgs()[0])))).first
	t.emit(in, copyCells)
}
