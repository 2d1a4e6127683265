package interp

import (
	"fmt"
	"math/bits"
	"slices"
	"strings"

	"github.com/irsift/irsift/compiler/ir"
)

// A DirectX compute shader is a dispatch of one group, whose threads lie along x.
// In register space 0, uN is buffer N of the input, tN is buffer firstSRV+N, and bN is buffer
// firstCBV+N. The last two overlap, which does no harm as neither is written.
const firstSRV, firstCBV, numCBVs = 8, 24, 14

// The classes of resources, as DXIL numbers them.
const (
	srv = iota
	uav
	cbv
)

// resource is what a handle stands for.
type resource struct {
	buffer int
	stride uint64 // zero for a raw or constant buffer
	typed  bool   // an access of DXIL is to a whole element, however many components that has
}

// A handle is a number, so that it passes through phis and calls.
const (
	handleBits  = 32
	typedShift  = 7
	strideShift = 8
	maxStride   = 1<<(handleBits-strideShift) - 1
)

func isHandle(t *ir.Type) bool {
	return t.Kind() == ir.KindTarget && (t.Name() == "dx.RawBuffer" || t.Name() == "dx.TypedBuffer" || t.Name() == "dx.CBuffer")
}

func holdsHandle(t *ir.Type) bool {
	if t.Kind() == ir.KindArray {
		return holdsHandle(t.Elem())
	}
	return isHandle(t) || t.Kind() == ir.KindStruct && slices.ContainsFunc(t.Fields(), holdsHandle)
}

// handleAccess knows no size for a handle, so it allows only what clang leaves
// behind: a store to a variable that holds nothing else, and is never read.
func (t *translator) handleAccess(in instr) {
	t.emit(in, func(m *machine, in *instr, regs []cell) {
		if in.op != ir.OpStore || regs[in.b].origin == 0 || m.object(regs[in.b].origin).size != 0 {
			unsupported("a handle in memory")
		}
	})
}

func (r resource) handle() cell {
	if r.stride > maxStride {
		unsupported("a structured buffer with so large an element")
	}
	return cell{bits: r.stride<<strideShift | truth(r.typed).bits<<typedShift | uint64(r.buffer+1)}
}

// bufferFor returns the number of the buffer that a register is bound to.
func bufferFor(class, space, register uint64) (int, bool) {
	switch {
	case space == 0 && class == uav && register < firstSRV:
		return int(register), true
	case space == 0 && class == srv && register < MaxBuffers-firstSRV:
		return firstSRV + int(register), true
	case space == 0 && class == cbv && register < numCBVs:
		return firstCBV + int(register), true
	}
	return 0, false
}

// registers is a range of registers that holds one kind of resource.
type registers struct {
	class, space, first, count, stride uint64
	typed                              bool
}

// open returns the handle for one register of a range.
func (m *machine) open(r registers, register uint64) cell {
	if r.class > cbv {
		unsupported("a sampler")
	}
	name := func() string { return fmt.Sprintf("%c%d in space %d", "tub"[r.class], register, r.space) }
	buffer, ok := bufferFor(r.class, r.space, register)
	switch {
	case register < r.first || register-r.first >= r.count:
		undefined("the register " + name() + " is outside its range")
	case !ok:
		unsupported("the register " + name())
	case buffer >= len(m.buffers) || m.object(m.buffers[buffer]).size == 0:
		unsupported(fmt.Sprintf("the register %s, as the input has no buffer &%d", name(), buffer))
	}
	if r.class != uav {
		m.object(m.buffers[buffer]).readOnly = true
	}
	return resource{buffer, r.stride, r.typed}.handle()
}

func (m *machine) resource(handle *cell) resource {
	n := m.certain(handle, handleBits, "the handle").low
	r := resource{int(n&lowBits(typedShift)) - 1, n >> strideShift, n>>typedShift&1 != 0}
	if r.buffer < 0 || r.buffer >= len(m.buffers) {
		unsupported("a handle that is bound to no register")
	}
	return r
}

func (m *machine) coordinate(c *cell) uint64 {
	return m.certain(c, 32, "the buffer's index or offset").low
}

// locateIn returns where an index and an offset lead. A raw or typed buffer has only the index.
func (m *machine) locateIn(r resource, index, offset *cell) uint64 {
	if r.stride == 0 {
		return m.coordinate(index)
	}
	if r.typed { // three components have the room of four, as clang aligns them so
		return m.coordinate(index) << bits.Len64(r.stride-1)
	}
	return m.coordinate(index)*r.stride + m.coordinate(offset)
}

// pointerInto returns poison for an offset past the end, as it might wrap.
func (m *machine) pointerInto(r resource, offset uint64) cell {
	id := m.buffers[r.buffer]
	if offset > m.object(id).size {
		return poisonCell
	}
	return address(m.object(id).base+offset, id)
}

// transfer loads or stores a value in a resource. Out of range, Direct3D gives zeros
// or garbage, depending on the binding. So a source may not go there, but a
// compiler may add a load whose value it does not use.
func (m *machine) transfer(in *instr, r resource, offset uint64, t *ir.Type, value []cell, how access) {
	size, limit := m.layout.StoreSize(t), m.object(m.buffers[r.buffer]).size
	switch outside := offset+size > limit; {
	case outside && how == reads && m.mode == One:
		m.constant(ir.Undef(t), value)
		return
	case outside:
		undefined(fmt.Sprintf("%d bytes at offset %d are outside a resource of %d", size, offset, limit))
	case offset%min(max(uint64(t.Scalar().Bits()/8), 2), 4) != 0:
		undefined(fmt.Sprintf("the offset %d in a resource is not aligned for %s", offset, t))
	}
	o, at := m.touch(in, new(m.pointerInto(r, offset)), size, 1, how)
	if how == writes {
		m.write(o, at, t, value)
		return
	}
	m.read(o, at, t, value)
	for _, c := range value {
		m.loaded |= c.state
	}
}

// startThread gives a compute shader's thread its own copy of the static variables.
// Only those in address space 3 are shared.
func (m *machine) startThread() {
	if m.item == 0 || !strings.HasPrefix(m.module.Header().Triple, "dxil") {
		return
	}
	for _, entry := range m.table[:len(m.symbols)] {
		if o := entry.object; o != nil && o.data != nil && !o.readOnly && o.symbol.Ref().Type().AddrSpace() == 0 {
			m.used -= o.size
			o.contents, o.sharers = contents{}, nil
		}
	}
	m.runConstructors()
}

// threadNumber translates an ID that is the item's number along x, and zero along y and z.
func (t *translator) threadNumber(in instr, at []slot) {
	t.emit(in, func(m *machine, in *instr, regs []cell) {
		if m.items == 0 {
			unsupported("a thread's number outside a dispatch")
		}
		if regs[in.dst] = (cell{}); len(at) == 0 || m.axis(&regs[in.a]) == 0 {
			regs[in.dst].bits = uint64(m.item)
		}
	})
}

func (t *translator) groupNumber(in instr, _ []slot) {
	t.emit(in, func(m *machine, in *instr, regs []cell) {
		m.axis(&regs[in.a])
		regs[in.dst] = cell{}
	})
}

func (m *machine) axis(c *cell) uint64 {
	axis := m.certain(c, 32, "the component of an ID").low
	if axis > 2 {
		undefined("an ID has only three components")
	}
	return axis
}

// barrierOf returns the memory that a barrier of HLSL or DXIL orders, and whether the group's threads wait at it.
func barrierOf(call *ir.Value) (ordered spaces, waits bool) {
	const syncs, fencesDevice, fencesShared = 1, 2 | 4, 8
	name, mode := call.Callee(), uint64(0)
	if args := call.CallArgs(); len(args) == 2 && args[1].IsUint() {
		mode = args[1].Uint()
	}
	if mode&fencesShared != 0 || strings.Contains(name, "dx.group.") || strings.Contains(name, "dx.all.") {
		ordered |= onlyLDS
	}
	if mode&fencesDevice != 0 || strings.Contains(name, "dx.device.") || strings.Contains(name, "dx.all.") {
		ordered |= bothSpaces &^ onlyLDS
	}
	return ordered, mode&syncs != 0 || strings.Contains(name, "group.sync")
}

// isShaderMeeting reports whether threads wait for each other at a call.
func isShaderMeeting(callee string) bool {
	name, isOwn := strings.CutPrefix(callee, "llvm.dx.")
	if !isOwn {
		name, isOwn = strings.CutPrefix(callee, "dx.op.")
	}
	return isOwn && (strings.Contains(name, "barrier") || strings.HasPrefix(name, "wave"))
}

// hasThreadVariables reports whether a shader has static variables, of which threads that take turns would need a copy each.
func hasThreadVariables(m *ir.Module) bool {
	return slices.ContainsFunc(m.Globals(), func(g *ir.Global) bool {
		return g.Kind() == ir.GlobalVariable && g.Ref().Type().AddrSpace() == 0 && !holdsHandle(g.ValueType())
	})
}

func (t *translator) barrier(in instr, _ []slot) {
	ordered, waits := barrierOf(in.v)
	if !waits {
		return
	}
	t.order(in, ordered, true, false)
	t.meet(in, nil)
	t.order(in, ordered, false, true)
}
