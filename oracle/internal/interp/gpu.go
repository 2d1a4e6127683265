package interp

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/irsift/irsift/compiler/ir"
)

// IsDivergent reports whether each work-item has its own argument for a parameter.
func IsDivergent(f *ir.Func, i int) bool {
	attrs := f.CallAttrs()
	return strings.HasPrefix(attrs.Conv, "amdgpu_") && attrs.Conv != "amdgpu_kernel" && !attrs.Param(i).Has("inreg")
}

// ItemLanes returns a work-item's argument for parameter i. An [Arg] lists the
// items' lanes one item after another; items beyond its end get the first's.
func (p *Program) ItemLanes(f *ir.Func, i int, input Input, item int) []Lane {
	lanes := input.Lanes(ParamName(f, i))
	if item == 0 {
		return lanes
	}
	if n := p.count(f.Params()[i].Type()); len(lanes) >= (item+1)*n {
		return lanes[item*n:]
	}
	return lanes
}

// formatLoad knows descriptors with no swizzle and no limit, of four components
// that need no conversion. GFX10 and GFX11 each number the formats anew.
func (t *translator) formatLoad(in instr, at []slot) {
	const identity = 0xfac
	typ := in.v.Type()
	formats, known := map[*ir.Type][]uint64{ir.Half: {103, 71, 57}, ir.Float: {119, 77, 63}}[typ.Scalar()]
	if !known || at[0].n != 4 || typ.Len() > 4 {
		unsupported("a format load of " + typ.String())
	}
	t.emit(in, func(m *machine, in *instr, regs []cell) {
		var words [4]uint64
		for i := range words {
			words[i] = m.certain(&regs[int(in.a)+i], 32, "the descriptor").low
		}
		number := func(i int) uint64 { return m.certain(&regs[at[i].first], 32, "the buffer's index or offset").low }
		format, offset := words[3]>>12&0x7f, number(1)*(words[1]>>16&0x3fff)+number(2)+number(3)
		if !slices.Contains(formats, format) || words[3]&0xfff != identity || words[3]&(1<<23) != 0 ||
			words[2] != math.MaxUint32 || words[1]>>30 != 0 || offset > math.MaxInt32 {
			unsupported("this buffer descriptor")
		}
		p := cell{bits: words[0] | words[1]&0xffff<<32 + offset}
		o, start := m.touch(in, &p, t.layout.StoreSize(typ), 4, reads)
		m.read(o, start, typ, regs[in.dst:])
	})
}

// UsedDynamicLDS reports whether the run touched LDS that is only declared. Its size
// and contents come from the launch, and all such variables may be the same memory.
func (o *Outcome) UsedDynamicLDS() bool {
	m := o.machine
	return slices.ContainsFunc(m.touched, func(id uint32) bool {
		s := m.symbols[id]
		return m.object(id).data != nil && s.Ref().Type().AddrSpace() == ldsSpace && m.module.Global(s.Name()).Init() == nil
	})
}

// Reach returns how far into a buffer of its input the run has touched.
func (o *Outcome) Reach(buffer int) int {
	return int(o.machine.object(o.machine.buffers[buffer]).reach)
}

// CompareBuffer returns how the bytes that a machine left in a buffer of the input
// differ from what the run allows and at which offset, or nil.
func (o *Outcome) CompareBuffer(buffer int, data []byte) (*Difference, int) {
	m := o.machine
	want, got := m.object(m.buffers[buffer]), &object{size: uint64(len(data))}
	if string(want.data) == string(data) {
		return nil, 0
	}
	got.contents = contents{data: data, marks: make([]byte, len(data))}
	for at := range want.size {
		if (comparison{m, m}).cell(m.byteAt(&want.contents, at), cell{bits: uint64(data[at])}) == "" {
			continue
		}
		where, end := fmt.Sprintf("the bytes at &%d+%d", buffer, at), min(at+8, want.size)
		if m.items == 1 || want.sharers != nil && want.sharers[at].writer != 0 {
			where = fmt.Sprintf("lane %d, %s", want.writerOf(at), where)
		}
		return &Difference{Kind: WrongValue, Where: where, Want: m.showBytes(&want.contents, at, end), Got: m.showBytes(&got.contents, at, end)}, int(at)
	}
	return nil, 0
}

func (o *object) writerOf(at uint64) int {
	if o.sharers == nil || o.sharers[at].writer == manyItems {
		return 0
	}
	return int(o.sharers[at].writer) - 1
}

// CompareResult returns how a register differs from member i of what a work-item
// returned, or nil.
func (o *Outcome) CompareResult(item, i int, bits uint32) *Difference {
	leaves := appendLeaves(nil, o.resultType)
	m, want, got := o.machine, o.result[item*len(leaves)+i], cell{bits: uint64(bits)}
	if (comparison{m, m}).cell(m.number(want, 32), got) == "" {
		return nil
	}
	return &Difference{Kind: WrongValue, Where: fmt.Sprintf("lane %d, member %d of the result", item, i), Want: m.show(want, leaves[i]), Got: m.show(got, leaves[i])}
}

// IsUniform reports whether all work-items returned one value as member i.
func (o *Outcome) IsUniform(i int) bool {
	n := o.machine.count(o.resultType)
	for at := i; at < len(o.result); at += n {
		if o.result[at] != o.result[i] {
			return false
		}
	}
	return true
}
