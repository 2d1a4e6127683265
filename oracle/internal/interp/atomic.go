package interp

import (
	"strings"

	"github.com/irsift/irsift/compiler/ir"
)

var atomicOps = map[string]ir.Op{
	"add": ir.OpAdd, "sub": ir.OpSub, "and": ir.OpAnd, "or": ir.OpOr, "xor": ir.OpXor,
}

var atomicIntrinsics = map[string]string{
	"max": "smax", "min": "smin", "umax": "umax", "umin": "umin", "usub_sat": "usub.sat",
	"fadd": "fadd", "fsub": "fsub", "fmax": "maxnum", "fmin": "minnum", "fmaximum": "maximum", "fminimum": "minimum",
}

// atomicFormula is an update that no instruction or intrinsic has.
type atomicFormula func(old, operand uint64) uint64

var atomicFormulas = map[string]atomicFormula{
	"nand": func(old, operand uint64) uint64 { return ^(old & operand) },
	"uinc_wrap": func(old, limit uint64) uint64 {
		if old >= limit {
			return 0
		}
		return old + 1
	},
	"udec_wrap": func(old, limit uint64) uint64 { return min(old-1, limit) },
	"usub_cond": func(old, operand uint64) uint64 { return min(old, old-operand) },
}

func (f atomicFormula) lane(m *machine, in *instr, old, operand, _ *cell) cell {
	x, y := m.settle(*old, in.width), m.settle(*operand, in.width)
	switch {
	case x.isPoison() || y.isPoison():
		return poisonCell
	case x.isFree() || y.isFree():
		return unknown(in.width, x.state|y.state)
	}
	return cell{bits: f(x.bits, y.bits) & lowBits(in.width)}
}

// atomicUpdate translates cmpxchg and atomicrmw, for one thread.
func (t *translator) atomicUpdate(in instr, typ *ir.Type) {
	size, align, name := t.layout.StoreSize(typ), t.alignOf(in.v, typ), in.v.Text()
	inner := instr{v: in.v, fn: t.fn, op: atomicOps[name], pred: ir.EQ, width: t.laneWidth(typ), toWidth: t.laneWidth(typ)}
	switch {
	case typ.IsVector():
		unsupported("an atomic update of a vector")
	case in.op == ir.OpCmpXchg || name == "xchg":
	case inner.op != ir.OpInvalid:
		inner.lane = integerLane
	case atomicFormulas[name] != nil && inner.width <= 64:
		inner.lane = atomicFormulas[name].lane
	default:
		if inner.lane = laneIntrinsic(atomicIntrinsics[name], typ, typ); inner.lane == nil {
			unsupported("atomicrmw " + name)
		}
	}
	kind := kindOfUpdate(in.v, size)
	t.emit(in, func(m *machine, in *instr, regs []cell) {
		m.update = kind
		o, at := m.touch(in, &regs[in.a], size, align, reads|writes)
		m.update = 0
		m.read(o, at, typ, regs[in.dst:])
		old, now := &regs[in.dst], regs[in.c]
		if inner.lane != nil {
			now = inner.lane(m, &inner, old, &now, &now)
		}
		if in.op == ir.OpCmpXchg {
			swaps := m.condition(new(m.settle(compareLane(m, &inner, old, &regs[in.b], nil), 1)))
			if swaps && in.flags.Has(ir.Weak) && m.mode == Every { // it may fail all the same
				swaps = !m.condition(new(unknown(1, 0)))
			}
			if regs[in.dst+1] = truth(swaps); !swaps {
				return
			}
		}
		m.write(o, at, typ, []cell{now})
	})
}

// synchronise stands before a fence or an atomic access, whose pointer is the first place of in.
func (t *translator) synchronise(in instr) {
	keywords := in.v.Keywords()
	scope, _ := keywords.Get("syncscope")
	if !keywords.Has("acquire", "release", "acq_rel", "seq_cst") || strings.Contains(scope.Value, "singlethread") {
		return
	}
	t.emit(in, func(m *machine, in *instr, regs []cell) {
		if m.conduct&noSync == 0 {
			return
		}
		if in.v.Op() == ir.OpFence || regs[in.a].origin == 0 || m.object(regs[in.a].origin).kind != stackObject {
			breaks("a nosync function synchronises", "nosync")
		}
	})
}
