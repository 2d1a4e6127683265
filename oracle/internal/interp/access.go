package interp

import (
	"cmp"
	"fmt"

	"github.com/irsift/irsift/compiler/ir"
)

// This file checks and translates loads and stores. [machine.touch] checks an access in this order:
// that the bytes lie in a live object, that they are aligned and may be written, that no other
// work-item races for them, and last that no attribute or metadata forbids it.

// access is a set of the things done to memory.
type access uint8

const (
	reads access = 1 << iota
	writes
	typed // the access has a TBAA tag, which its caller records
)

// bounds returns the object and offset of size bytes at p, which must exist.
func (m *machine) bounds(in *instr, p *cell, size uint64) (*object, uint64) {
	if p.state != 0 || p.free != 0 {
		m.certain(p, 64, "the pointer")
	}
	o := m.locate(p)
	if o == nil {
		o = m.foreignObject(in, p.bits)
	}
	switch {
	case o == nil && (in.fn.nullIsValid || p.bits != 0 && m.mode == Every || in.flags.Has(ir.Volatile) || usesOtherSpace(in.v)):
		unsupported("an access to an address outside every object")
	case o == nil && p.bits == 0:
		undefined("the pointer is null")
	case o == nil:
		undefined("the pointer points to no object")
	case o.freed && m.source != nil && in.op == ir.OpLoad && o.kind != stackObject:
		// LLVM takes what was dereferenceable to stay so, and speculates loads of it.
		return m.scratchObject(size, poisonCell), 0
	case o.freed:
		undefined("the object has been freed, or its function has returned")
	case o.kind == funcObject:
		unsupported("an access to a function's code")
	}
	at := p.bits - o.base
	if at > o.size || size > o.size-at {
		undefined(fmt.Sprintf("%d bytes at offset %d are outside an object of %d", size, int64(at), o.size))
	}
	return o, at
}

// usesOtherSpace reports an address space in which null may be a real address.
func usesOtherSpace(v *ir.Value) bool {
	other := v.Type().Scalar().IsPointer() && v.Type().AddrSpace() != 0
	for _, arg := range v.Args() {
		other = other || arg.Type().Scalar().IsPointer() && arg.Type().AddrSpace() != 0
	}
	return other
}

func (m *machine) aligned(p *cell, align uint64) bool {
	if p.origin != 0 {
		if o := m.object(p.origin); align > o.align && m.hasFreeAddress(o) {
			return false
		}
	}
	aligned := (p.bits|p.free)&(align-1) == 0
	if !aligned && m.onMisaligned != nil && m.at != nil {
		m.onMisaligned(m.at.v)
		return true
	}
	return aligned
}

// touch checks an access, and returns its object and offset.
func (m *machine) touch(in *instr, p *cell, size, align uint64, how access) (*object, uint64) {
	o, at := m.bounds(in, p, size)
	switch {
	case !m.aligned(p, align) && !m.lowersAlignment(in, p):
		undefined(fmt.Sprintf("the pointer is not aligned to %d bytes", align))
	case how&writes != 0 && o.readOnly:
		undefined("a constant is written")
	case how&writes != 0 && o.dormant:
		undefined("an alloca is written outside its lifetime")
	}
	if o.kind == globalObject {
		m.materialise(o)
	}
	if m.watch != nil {
		m.watchAccess(in, o, at, size, how)
	}
	if o.reach = max(o.reach, at+size); m.items > 0 && m.items*m.grid.NumGroups() > 1 && o.serial == 0 && !o.readOnly {
		m.share(o, at, size, how)
	}
	if len(m.guards)|len(m.notes) > 0 || o.watched {
		return m.checkPromises(in, p, o, at, size, how)
	}
	m.recordWrite(o, at, size, how)
	return o, at
}

func (m *machine) recordWrite(o *object, at, size uint64, how access) {
	if how&writes == 0 {
		return
	}
	o.written = true
	m.writes++
	if m.probe.saved != nil {
		m.saveForProbe(o)
	}
	if o.tags != nil && how&typed == 0 {
		clear(o.tags[at : at+size])
	}
}

// checkPromises finishes an access that attributes or metadata may speak of. If some bytes
// must read as poison, it returns a copy to read instead.
func (m *machine) checkPromises(in *instr, p *cell, o *object, at, size uint64, how access) (*object, uint64) {
	if o.watched && m.uncaptured(p.origin)&how != 0 {
		breaks("the pointer was kept by a call that promised not to capture it", captureKeywords)
	}
	if o.invariants != nil && how&writes != 0 && o.invariants.forbid(span{at, size}) {
		breaks("invariant memory is written", "invariant.load")
	}
	unreadable := m.checkGuards(in, p, o, at, size, how)
	how = m.checkNotes(o, at, size, how)
	m.recordWrite(o, at, size, how)
	if unreadable != nil && how&writes == 0 {
		copied := m.scratchObject(size, cell{})
		copied.copyFrom(0, &o.contents, at, size)
		o, at = copied, 0
	}
	for _, address := range unreadable {
		o.set(at+address-p.bits, 1, poisonCell)
	}
	return o, at
}

// scratchObject returns memory that no pointer leads to, full of one byte.
func (m *machine) scratchObject(size uint64, value cell) *object {
	m.spend(size / 16)
	o := &object{kind: stackObject, size: size, serial: m.serial + 1}
	o.resize(size, nil)
	o.set(0, size, value)
	return o
}

func (t *translator) alignOf(v *ir.Value, typ *ir.Type) uint64 {
	if v.Op() == ir.OpCmpXchg || v.Op() == ir.OpAtomicRMW {
		return cmp.Or(v.Align(), t.layout.StoreSize(typ))
	}
	return cmp.Or(v.Align(), t.layout.Align(typ))
}

func (t *translator) memoryAccess(in instr, at []slot) {
	if holdsHandle(in.v.Type()) || in.op == ir.OpStore && holdsHandle(in.v.Arg(0).Type()) {
		t.handleAccess(in)
		return
	}
	switch v := in.v; in.op {
	case ir.OpAlloca:
		t.alloca(in)
	case ir.OpLoad:
		t.load(in, v.Type())
		t.afterAccess(in, in.a, v.Type())
		t.promise(v, slot{in.dst, in.n}, t.promiseOf(nil, v.Attachments()))
	case ir.OpStore:
		in.a = t.limitCapture(in)
		t.store(in, v.Arg(0).Type(), at[0])
		t.afterAccess(in, in.b, v.Arg(0).Type())
	default:
		t.atomicUpdate(in, v.Arg(1).Type())
		t.afterAccess(in, in.a, v.Arg(1).Type())
	}
}

// afterAccess adds what a volatile or atomic access means beyond a plain one.
func (t *translator) afterAccess(in instr, pointer int32, typ *ir.Type) {
	atomic := in.flags.Has(ir.Atomic) || in.op == ir.OpCmpXchg || in.op == ir.OpAtomicRMW
	switch {
	case !in.flags.Has(ir.Volatile):
	case atomic:
		t.looseVolatile(in)
	default:
		t.volatileAccess(in, pointer, t.layout.StoreSize(typ))
	}
	if atomic {
		in.a = pointer
		t.synchronise(in)
	}
}

func (t *translator) load(in instr, typ *ir.Type) {
	size, align, tag := t.layout.StoreSize(typ), t.alignOf(in.v, typ), t.typeTag(in.v)
	simple, isPointer := typ.Len() == 0 && isSimple(in.toWidth) && in.n == 1, typ.IsPointer()
	unclobbered := t.module.Node(in.v.Attachments().Get("amdgpu.noclobber")) != nil
	t.emit(in, func(m *machine, in *instr, regs []cell) {
		o, at := m.touch(in, &regs[in.a], size, align, reads)
		if unclobbered && o.mayBeWritten(at, size) {
			breaks("a load that nothing may have clobbered follows a store", "amdgpu.noclobber")
		}
		if tag != nil {
			m.checkTags(o, at, size, tag, reads)
		}
		if simple {
			regs[in.dst] = m.readScalar(&o.contents, at, size, isPointer)
		} else {
			m.read(o, at, typ, regs[in.dst:])
		}
		for i := range in.n {
			m.loaded |= regs[in.dst+i].state
		}
	})
}

func (t *translator) store(in instr, typ *ir.Type, value slot) {
	size, align, tag := t.layout.StoreSize(typ), t.alignOf(in.v, typ), t.typeTag(in.v)
	simple := typ.Len() == 0 && isSimple(in.width) && value.n == 1
	how := writes
	if tag != nil {
		how |= typed
	}
	t.emit(in, func(m *machine, in *instr, regs []cell) {
		o, at := m.touch(in, &regs[in.b], size, align, how)
		if simple {
			m.writeScalar(&o.contents, at, size, &regs[in.a])
		} else {
			m.write(o, at, typ, regs[in.a:])
		}
		if tag != nil {
			m.checkTags(o, at, size, tag, writes)
		}
		if len(m.guards) > 0 && o.serial <= m.frameStart {
			for _, c := range regs[in.a : in.a+value.n] {
				m.capture(c.origin)
			}
		}
	})
}
