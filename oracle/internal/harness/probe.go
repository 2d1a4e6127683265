package harness

import (
	"fmt"
	"slices"
	"strings"

	"github.com/irsift/irsift/compiler/ir"
)

// probe computes an i64 from a part of the result, or from a byte of memory.
type probe struct {
	label string
	value string   // what the first step works on
	steps []string // instructions, with previous for the value before
}

// previous cannot occur in IR, which has no raw control characters.
const previous = "\x01"

func (p probe) then(op string, t *ir.Type, rest string) probe {
	p.steps = append(slices.Clip(p.steps), fmt.Sprintf("%s %s %s%s", op, t, previous, rest))
	return p
}

func (p probe) of(part string) probe {
	p.label += ", " + part
	return p
}

// code returns the instructions, of which the last has this name.
func (p probe) code(name string) string {
	var code strings.Builder
	steps, value := p.steps, p.value
	if steps == nil {
		steps = p.then("add", ir.I64, ", 0").steps
	}
	for i, step := range steps {
		next := "%" + name
		if i < len(steps)-1 {
			next += fmt.Sprint(".", i)
		}
		fmt.Fprintf(&code, "%s = %s\n", next, strings.Replace(step, previous, value, 1))
		value = next
	}
	return code.String()
}

// probeValue adds the probes of a value of type t.
func (h *Harness) probeValue(p probe, t *ir.Type) {
	switch bits := h.module.Layout().Bits(t.Scalar()); {
	case t.IsVector():
		for i := range t.Len() {
			h.probeValue(p.then("extractelement", t, fmt.Sprint(", i32 ", i)).of(fmt.Sprint("lane ", i)), t.Elem())
		}
	case t.IsPointer():
		// An address is a free choice, but its distance from another in its object is not.
		address := p.then("ptrtoint", t, " to i64")
		for _, o := range h.objects() {
			start := fmt.Sprintf(", ptrtoint (%s to i64)", h.address(o, 0, h.pointerTo(ir.I8)))
			h.probes = append(h.probes, address.then("sub", ir.I64, start).of("as an offset into "+o.label))
		}
		h.probes = append(h.probes, address)
	case t.IsFloat():
		// The bits of a NaN are a free choice too.
		h.probeValue(p.then("bitcast", t, fmt.Sprint(" to i", bits)), ir.IntType(bits))
		h.probeValue(p.then("fcmp uno", t, ", zeroinitializer").of("whether it is a NaN"), ir.I1)
	case bits > 64:
		for low := 0; low < bits; low += 64 {
			h.probes = append(h.probes, p.then("lshr", t, fmt.Sprint(", ", low)).then("trunc", t, " to i64").of(fmt.Sprint("from bit ", low)))
		}
	case bits == 64:
		h.probes = append(h.probes, p)
	default:
		h.probes = append(h.probes, p.then("zext", t, " to i64"))
	}
}

func (h *Harness) probeResult(p probe, t *ir.Type) {
	if !t.IsAggregate() {
		h.probeValue(p, t)
		return
	}
	for i := range t.Len() {
		h.probeResult(p.then("extractvalue", t, fmt.Sprint(", ", i)).of(fmt.Sprint("member ", i)), t.Member(i))
	}
}

// objects returns the buffers, and the globals that other modules can see, by name.
func (h *Harness) objects() []object {
	var globals []object
	for _, g := range h.module.Globals() {
		if g.Kind() == ir.GlobalVariable && !g.IsInternal() && !ir.IsIntrinsic(g.Name()) && !ir.IsUnnamed(g.Name()) && g.Ref().Type().AddrSpace() == 0 {
			globals = append(globals, object{name: symbol(g.Name()), label: symbol(g.Name()), t: g.ValueType(), size: h.module.Layout().StoreSize(g.ValueType())})
		}
	}
	slices.SortFunc(globals, func(a, b object) int { return strings.Compare(a.name, b.name) })
	return slices.Concat(h.buffers, globals)
}

func (h *Harness) probeMemory() {
	const mostBytes = 1 << 16 // of each object
	for _, o := range h.objects() {
		for at := range min(o.size, mostBytes) {
			load := probe{label: fmt.Sprintf("byte %d of %s", at, o.label), steps: []string{"load i8, " + h.address(o, at, h.pointerTo(ir.I8))}}
			h.probeValue(load, ir.I8)
		}
	}
}
