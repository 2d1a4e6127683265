package interp

import (
	"strings"

	"github.com/irsift/irsift/compiler/ir"
)

// This file has the intrinsics that only move lanes, to places that are known before a run.

// rearrange makes each lane of the result from the cell that a function names.
func (t *translator) rearrange(in instr, source func(lane int32) int32) {
	from := make([]int32, in.n)
	for i := range in.n {
		from[i] = source(i)
	}
	t.gather(in, from)
}

func (t *translator) poisonResult(in instr) {
	t.emit(in, func(_ *machine, in *instr, regs []cell) { fill(regs[in.dst:in.dst+in.n], poisonCell) })
}

func (t *translator) reverse(in instr, _ []slot) {
	t.rearrange(in, func(i int32) int32 { return in.a + in.n - 1 - i })
}

// subvector is vector.extract or vector.insert. A fixed part of a scalable vector may lie outside it.
func (t *translator) subvector(in instr, at []slot) {
	index, inserts := in.v.Arg(len(at)).Uint(), len(at) == 3
	part := in.n
	if inserts {
		part = at[1].n
	}
	if index > maxCells || int32(index)+part > at[0].n {
		t.poisonResult(in)
		return
	}
	start := int32(index)
	t.rearrange(in, func(i int32) int32 {
		switch {
		case !inserts:
			return in.a + start + i
		case i >= start && i < start+part:
			return in.b + i - start
		}
		return in.a + i
	})
}

func (t *translator) interleave(in instr, at []slot) {
	parts := int32(len(at))
	t.rearrange(in, func(i int32) int32 { return at[i%parts].first + i/parts })
}

func (t *translator) deinterleave(in instr, _ []slot) {
	parts := int32(in.v.Type().Len())
	length := in.n / parts
	t.rearrange(in, func(i int32) int32 { return in.a + i%length*parts + i/length })
}

// splice takes a window of two vectors joined. Up to LLVM 21 the offset's sign said from which end it counts.
func (t *translator) splice(in instr, _ []slot) {
	name, offset := baseName(in.v), in.v.Arg(3)
	start := int64(offset.Uint())
	switch {
	case strings.HasSuffix(name, ".right"):
		start = int64(in.n) - start
	case name == "vector.splice" && offset.Int() < 0:
		start = int64(in.n) + offset.Int()
	}
	if start < 0 || start > int64(in.n) {
		t.poisonResult(in)
		return
	}
	t.rearrange(in, func(i int32) int32 {
		if at := int32(start) + i; at >= in.n {
			return in.b + at - in.n
		}
		return in.a + int32(start) + i
	})
}

// transpose takes a matrix that is stored by columns, as all are.
func (t *translator) transpose(in instr, _ []slot) {
	rows, columns := int32(in.v.Arg(2).Uint()), int32(in.v.Arg(3).Uint())
	t.rearrange(in, func(i int32) int32 { return in.a + i%columns*rows + i/columns })
}

// matrixProduct adds the products in order, as LLVM's lowering does. It may fuse them.
func (t *translator) matrixProduct(in instr, at []slot) {
	rows, inner, columns := int32(in.v.Arg(3).Uint()), int32(in.v.Arg(4).Uint()), int32(in.v.Arg(5).Uint())
	if int64(rows)*int64(inner) != int64(at[0].n) || int64(inner)*int64(columns) != int64(at[1].n) {
		unsupported("a product of matrices that are not of their stated sizes")
	}
	multiply, add := in, in
	multiply.op, multiply.lane, multiply.flags = ir.OpMul, integerLane, 0
	add.op, add.lane, add.flags = ir.OpAdd, integerLane, 0
	if typ := in.v.Type(); typ.Elem().IsFloat() {
		multiply.lane, multiply.flags = floatLaneNamed("fmul", formatOf(typ)), in.flags|ir.Contract|ir.NSZ
		add.lane, add.flags = floatLaneNamed("fadd", formatOf(typ)), in.flags|ir.NSZ
	}
	t.emit(in, func(m *machine, in *instr, regs []cell) {
		m.spend(uint64(in.n) * uint64(inner))
		for i := range in.n {
			sum := &regs[in.dst+i]
			for k := range inner {
				product := multiply.lane(m, &multiply, &regs[in.a+k*rows+i%rows], &regs[in.b+i/rows*inner+k], nil)
				if k > 0 {
					product = add.lane(m, &add, sum, &product, nil)
				}
				*sum = product
			}
		}
	})
}
