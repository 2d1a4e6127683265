package interp

import (
	"slices"
	"strings"

	"github.com/irsift/irsift/compiler/ir"
)

// contract is what attributes promise about a call as a whole.
type contract struct {
	deniedArgs  access // through pointers based on the arguments
	deniedOther access
	noReturn    bool
	params      []paramTerms
}

type paramTerms struct {
	index        int
	denied       access
	noAlias      bool
	noCapture    bool
	returned     bool
	deadOnReturn bool
	byValue      bool
	size, align  uint64 // of the copy made for byval
	isPointer    bool
	pointerWidth int
}

var denials = map[string]access{"readnone": reads | writes, "readonly": writes, "writeonly": reads}

var memoryDenials = map[string]access{"none": reads | writes, "read": writes, "write": reads}

func (c *contract) addMemory(effects string) {
	args, other, argsStated := reads|writes, reads|writes, false
	for effect := range strings.SplitSeq(effects, ",") {
		location, kind, located := strings.Cut(strings.TrimSpace(effect), ":")
		if !located {
			other = memoryDenials[location]
		} else if location == "argmem" {
			args, argsStated = memoryDenials[strings.TrimSpace(kind)], true
		}
	}
	if !argsStated {
		args = other
	}
	c.deniedArgs, c.deniedOther = c.deniedArgs|args, c.deniedOther|other
}

// contractOf returns nil if the attributes promise nothing that is checked.
func (p *Program) contractOf(attrs ir.CallAttrs, values []*ir.Value) *contract {
	c := contract{noReturn: attrs.Func.Has("noreturn")}
	for _, a := range attrs.Func {
		switch {
		case a.Form == ir.AttrPair:
		case a.Name == "memory":
			c.addMemory(a.Value)
		case a.Name == "argmemonly" || a.Name == "inaccessiblemem_or_argmemonly":
			c.addMemory("argmem: readwrite")
		case a.Name == "inaccessiblememonly":
			c.addMemory("none")
		default:
			c.deniedArgs, c.deniedOther = c.deniedArgs|denials[a.Name], c.deniedOther|denials[a.Name]
		}
	}
	restricts := c.deniedArgs|c.deniedOther != 0
	for i, v := range values {
		terms := p.termsOf(attrs.Param(i), v.Type())
		if terms != (paramTerms{}) || restricts && v.Type().Scalar().IsPointer() {
			terms.index, terms.isPointer = i, v.Type().Scalar().IsPointer()
			c.params = append(c.params, terms)
		}
	}
	if !restricts && !c.noReturn && c.params == nil {
		return nil
	}
	return new(c)
}

func (p *Program) termsOf(attrs ir.Attrs, t *ir.Type) (terms paramTerms) {
	for _, a := range attrs {
		if a.Form == ir.AttrPair {
			continue
		}
		terms.denied |= denials[a.Name]
		switch a.Name {
		case "noalias":
			// LLVM is known to swap equal pointers, so only a source is held to this.
			terms.noAlias = p.mode == Every
		case "nocapture", "captures":
			terms.noCapture = a.Value == "" || a.Value == "none"
		case "returned":
			terms.returned = true
		case "dead_on_return":
			terms.deadOnReturn = p.mode == Every
		case "byval":
			stated, _ := attrs.Get("align")
			terms.byValue, terms.size, terms.pointerWidth = true, p.layout.Size(a.Type), p.layout.Bits(t)
			if terms.align = stated.Uint(); terms.align == 0 {
				terms.align = p.layout.Align(a.Type)
			}
		case "inalloca", "preallocated", "swifterror":
			unsupported("the attribute " + a.Name)
		}
	}
	return terms
}

// guard is a contract in force.
type guard struct {
	*contract
	serial   int // of the last object that is older than the call
	views    []*view
	returned []cell
}

// view is a pointer argument, and all that is derived from it during the call.
type view struct {
	*paramTerms
	guard  *guard // nil once the call has returned
	parent uint32
	object *object
	uses   map[uint64]uses // for noalias, by offset divided by 64
}

// uses has a bit for each of 64 bytes.
type uses struct{ own, other, written uint64 }

func (m *machine) enter(fn *function, terms *contract, regs []cell) *guard {
	g := &guard{contract: terms, serial: m.serial}
	for i := range terms.params {
		param := &terms.params[i]
		if param.index >= len(fn.source.Params()) {
			break
		}
		at := fn.slots[fn.source.Params()[param.index].ID()]
		cells := regs[at.first : at.first+at.n]
		if param.returned {
			g.returned = slices.Clone(cells)
		}
		if param.byValue {
			cells[0] = m.copyArgument(fn, &cells[0], param)
		}
		for lane := range cells {
			if p := &cells[lane]; param.isPointer && p.origin != 0 {
				v := &view{paramTerms: param, guard: g, parent: p.origin, object: m.object(p.origin)}
				p.origin = m.newOrigin()
				m.table[p.origin] = origin{object: v.object, view: v}
				m.stack, g.views = append(m.stack, p.origin), append(g.views, v)
			}
		}
	}
	m.guards = append(m.guards, g)
	return g
}

func (m *machine) copyArgument(fn *function, p *cell, param *paramTerms) cell {
	from, at := m.touch(&instr{v: fn.source.Params()[param.index], fn: fn}, p, param.size, 1, reads)
	copied := m.allocate(stackObject, param.size, param.align, param.pointerWidth)
	m.object(copied.origin).copyFrom(0, &from.contents, at, param.size)
	return copied
}

func (m *machine) leave(g *guard, result []cell) []cell {
	if g.noReturn {
		undefined("a noreturn function returns")
	}
	result = slices.Clone(result)
	for i := range result {
		c := &result[i]
		if v := m.table[c.origin].view; v != nil && v.guard == g {
			if c.origin = v.parent; v.noCapture && !v.byValue {
				undefined("a pointer that must not be captured is returned")
			}
		}
		if len(g.returned) == len(result) {
			arg := g.returned[i]
			settled := c.state|arg.state == 0 && !c.isFree() && !arg.isFree()
			if settled && !c.value().equal(arg.value()) || !settled && m.mode == Every {
				undefined("the result is not the argument marked returned, or may not be")
			}
		}
	}
	for _, v := range g.views {
		if v.guard, v.uses = nil, nil; v.deadOnReturn && v.object.data != nil {
			v.object.set(0, v.object.size, poisonCell)
		}
	}
	m.guards = m.guards[:len(m.guards)-1]
	return result
}

// liveView returns the argument of the innermost active call that an origin is based on, or nil.
func (m *machine) liveView(id uint32) *view {
	v := m.table[id].view
	for ; v != nil && v.guard == nil; v = m.table[v.parent].view {
		m.spend(1)
	}
	return v
}

func (m *machine) checkGuards(p *cell, o *object, at, size uint64, how access) {
	if p.origin == 0 && m.mode == One || o.readOnly && (o.kind == globalObject || m.mode == One) {
		return
	}
	m.spend(uint64(len(m.guards)) / 4)
	next := m.liveView(p.origin) // a view's parent belongs to an outer call, so one walk serves all
	for _, g := range slices.Backward(m.guards) {
		var through *view
		denied := g.deniedOther
		if next != nil && next.guard == g {
			through, denied, next = next, g.deniedArgs, m.liveView(next.parent)
		}
		if o.serial > g.serial {
			denied = 0
		}
		for _, v := range g.views {
			if v == through {
				denied |= v.denied
			}
			if v.noAlias && v.object == o {
				v.use(at, size, how, v == through)
				m.spend(size)
			}
		}
		if denied&how != 0 {
			undefined("the access breaks the memory attributes of a function or parameter")
		}
	}
}

func (v *view) use(at, size uint64, how access, through bool) {
	if v.uses == nil {
		v.uses = map[uint64]uses{}
	}
	for end := at + size; at < end; at = at&^63 + 64 {
		u, bytes := v.uses[at/64], lowBits(int(min(end-at, 64)))<<(at%64)
		if through {
			u.own |= bytes
		} else {
			u.other |= bytes
		}
		if how&writes != 0 {
			u.written |= bytes
		}
		if v.uses[at/64] = u; u.own&u.other&u.written != 0 {
			undefined("memory behind a noalias pointer is also reached through another")
		}
	}
}

// capture stops a source that may break a promise not to capture a pointer.
func (m *machine) capture(id uint32) {
	for v := m.table[id].view; v != nil && m.mode == Every; v = m.table[v.parent].view {
		if v.guard != nil && v.noCapture {
			undefined(mayCapture)
		}
	}
}

// refuseCapture covers a parameter that is null or poison, and so has no view.
func (t *translator) refuseCapture(v *ir.Value) {
	if op := v.Op(); t.mode != Every || op != ir.OpPtrToInt && op != ir.OpPtrToAddr && op != ir.OpRet || len(v.Args()) == 0 {
		return
	}
	p, f := v.Arg(0), t.fn.source
	for p.Op() == ir.OpGEP {
		p = p.Arg(0)
	}
	if p.Op() == ir.OpParam && t.termsOf(f.CallAttrs().Param(slices.Index(f.Params(), p)), p.Type()).noCapture {
		undefined(mayCapture)
	}
}

const mayCapture = "a pointer that must not be captured may be"
