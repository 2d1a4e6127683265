package interp

import (
	"slices"
)

// Grid says how a dispatch's work-items lie, beyond one row in one workgroup.
type Grid struct {
	// Shape is a workgroup's size in each dimension. It counts only if it makes up the input's items.
	Shape [3]int
	// Groups is how many there are in each dimension, where zero is one.
	Groups [3]int
}

// MaxGroups bounds each dimension of [Grid.Groups].
const MaxGroups = 3

// FullGrid returns the grid with nothing left unsaid.
func (input Input) FullGrid() Grid {
	g := input.Grid
	if g.Shape[0]*g.Shape[1]*g.Shape[2] != input.Items || input.Items == 0 {
		g.Shape = [3]int{max(input.Items, 1), 1, 1}
	}
	for i, n := range g.Groups {
		g.Groups[i] = max(n, 1)
	}
	return g
}

// NumGroups is for a full grid.
func (g Grid) NumGroups() int { return g.Groups[0] * g.Groups[1] * g.Groups[2] }

// coordinate returns one of the three numbers of the nth in a box, where the first varies fastest.
func coordinate(n int, box [3]int, dimension int) int {
	for _, size := range box[:dimension] {
		n /= size
	}
	return n % box[dimension]
}

// record is what a runtime tells a kernel. What the grid does not decide is poison.
type record struct{ Buffer }

func newRecord(size int) record {
	r := record{Buffer{Data: make([]byte, size), Constant: true, Align: 8}}
	for at := range size {
		r.Poison = append(r.Poison, at)
	}
	return r
}

func (r *record) put(at, size, value int) {
	for i := range size {
		r.Data[at+i] = byte(value >> (8 * i))
	}
	r.Poison = slices.DeleteFunc(r.Poison, func(n int) bool { return at <= n && n < at+size })
}

func (g Grid) dimensions() int {
	n := 3
	for n > 1 && g.Shape[n-1]*g.Groups[n-1] == 1 {
		n--
	}
	return n
}

// implicitArgs has the layout of code object version 5.
func (g Grid) implicitArgs() Buffer {
	const size, counts, sizes, remainders, offsets, dimensions = 256, 0, 12, 18, 40, 64
	r := newRecord(size)
	for i := range 3 {
		r.put(counts+4*i, 4, g.Groups[i])
		r.put(sizes+2*i, 2, g.Shape[i])
		r.put(remainders+2*i, 2, 0)
		r.put(offsets+8*i, 8, 0)
	}
	r.put(dimensions, 2, g.dimensions())
	return r.Buffer
}

// packet is HSA's for a kernel's dispatch.
func (g Grid) packet() Buffer {
	const size, setup, sizes, reserved, totals = 64, 2, 4, 10, 12
	r := newRecord(size)
	r.put(setup, 2, g.dimensions())
	r.put(reserved, 2, 0)
	for i := range 3 {
		r.put(sizes+2*i, 2, g.Shape[i])
		r.put(totals+4*i, 4, g.Shape[i]*g.Groups[i])
	}
	return r.Buffer
}

// gridValue translates an intrinsic that tells a work-item where it is.
func gridValue(value func(m *machine) int) intrinsicFunc {
	return func(t *translator, in instr, _ []slot) {
		t.emit(in, func(m *machine, in *instr, regs []cell) {
			m.needDispatch()
			regs[in.dst] = cell{bits: uint64(value(m))}
		})
	}
}

// gridRecord translates one that points to a record.
func gridRecord(which int) intrinsicFunc {
	return func(t *translator, in instr, _ []slot) {
		t.emit(in, func(m *machine, in *instr, regs []cell) {
			if m.needDispatch(); m.records == nil {
				own := len(m.buffers)
				m.placeBuffer(m.grid.implicitArgs())
				m.placeBuffer(m.grid.packet())
				m.buffers, m.records = m.buffers[:own], slices.Clone(m.buffers[own:])
			}
			regs[in.dst] = address(m.object(m.records[which]).base, m.records[which])
		})
	}
}

func (m *machine) needDispatch() {
	if m.items == 0 {
		unsupported("a work-item's number outside a dispatch")
	}
}

func addGridIntrinsics(all map[string]intrinsicFunc) {
	for dimension, letter := range []string{"x", "y", "z"} {
		all["amdgcn.workitem.id."+letter] = gridValue(func(m *machine) int { return coordinate(m.item, m.grid.Shape, dimension) })
		all["amdgcn.workgroup.id."+letter] = gridValue(func(m *machine) int { return coordinate(m.group, m.grid.Groups, dimension) })
	}
	all["amdgcn.wavefrontsize"] = gridValue((*machine).lanes)
	all["amdgcn.implicitarg.ptr"], all["amdgcn.dispatch.ptr"] = gridRecord(0), gridRecord(1)
}
