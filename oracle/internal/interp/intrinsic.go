package interp

import (
	"cmp"
	"slices"
	"strings"

	"github.com/irsift/irsift/compiler/ir"
	"github.com/irsift/irsift/compiler/ir/intrinsic"
)

var noOps = []string{
	"donothing", "prefetch", "stackrestore", "pseudoprobe",
	"var.annotation", "fake.use", "codeview.annotation", "instrprof.increment", "instrprof.increment.step", "instrprof.value.profile",
}

func isNoOp(name string) bool { return strings.HasPrefix(name, "dbg.") || slices.Contains(noOps, name) }

type intrinsicFunc func(t *translator, in instr, at []slot)

var intrinsics map[string]intrinsicFunc

// init breaks the cycle between the table and the translator.
func init() {
	intrinsics = map[string]intrinsicFunc{}
	for names, translate := range map[string]intrinsicFunc{
		"expect expect.with.probability ssa.copy threadlocal.address launder.invariant.group strip.invariant.group": (*translator).identity,

		"assume":                       (*translator).assume,
		"trap ubsantrap":               (*translator).trap,
		"is.constant":                  (*translator).compilerQuery,
		"stacksave":                    (*translator).zero,
		"lifetime.start lifetime.end":  (*translator).lifetime,
		"memcpy memcpy.inline memmove": (*translator).memoryCopy,
		"memset memset.inline":         (*translator).memorySet,
		"load.relative":                (*translator).loadRelative,

		"va_start":                        (*translator).vaStart,
		"va_copy":                         (*translator).vaCopy,
		"va_end":                          (*translator).vaEnd,
		"eh.typeid.for":                   (*translator).exceptionTypeID,
		"sideeffect":                      (*translator).sideEffect,
		"invariant.start":                 (*translator).invariantStart,
		"invariant.end":                   (*translator).invariantEnd,
		"experimental.noalias.scope.decl": (*translator).declareScope,
		"experimental.deoptimize":         (*translator).deoptimisation,
		"experimental.widenable.condition allow.runtime.check allow.ubsan.check": (*translator).freeCondition,
		"annotation ptr.annotation": (*translator).identity,
		"experimental.guard":        (*translator).guardCondition,

		"masked.load masked.gather masked.expandload":      (*translator).maskedLoad,
		"masked.store masked.scatter masked.compressstore": (*translator).maskedStore,

		"amdgcn.struct.buffer.load.format": (*translator).formatLoad,

		"experimental.cttz.elts":                  (*translator).firstActive,
		"experimental.vector.extract.last.active": (*translator).lastActive,

		"stepvector get.active.lane.mask": (*translator).laneNumbers,
	} {
		for name := range strings.FieldsSeq(names) {
			intrinsics[name] = translate
		}
	}
	addGridIntrinsics(intrinsics)
}

// baseName gives an intrinsic the name of its row, however its release spells it.
func baseName(v *ir.Value) string {
	if row := intrinsic.Named(v.Intrinsic()); row != nil {
		return row.Name
	}
	return cmp.Or(v.Intrinsic(), mathIntrinsic(v.Callee()))
}

func (t *translator) intrinsic(in instr, at []slot) {
	switch translate, own := meaningOf(baseName(in.v)), dwordOperationOf(in.v); {
	case own != nil:
		t.dwordOperation(in, at[:len(in.v.CallArgs())], own)
	case translate != nil:
		translate(t, in, at)
	case !t.ideal || !t.x86Intrinsic(in, at):
		unsupported("llvm." + in.v.Intrinsic())
	}
}

// meaningOf returns what translates the intrinsic of this name, or nil.
func meaningOf(name string) intrinsicFunc {
	switch translate := intrinsics[name]; {
	case translate != nil:
		return translate
	case strings.HasPrefix(name, "amdgcn."):
		return gpuMeaning(strings.TrimPrefix(name, "amdgcn."))
	case intrinsic.Named(name) == nil: // so its types are unchecked
		return nil
	case strings.HasPrefix(name, "vector.reduce."):
		return (*translator).reduction
	case strings.HasSuffix(name, ".with.overflow"):
		return (*translator).withOverflow
	case numericMeaning(name) != nil:
		return numericMeaning(name)
	case laneIntrinsic(name, ir.Float, ir.Float) != nil:
		return (*translator).lanewiseIntrinsic
	}
	return nil
}

func (t *translator) lanewiseIntrinsic(in instr, at []slot) {
	args := in.v.CallArgs()
	t.spreadOperands(&in, args, at)
	t.emitLanes(in, laneIntrinsic(baseName(in.v), args[0].Type(), in.v.Type()))
}

// spreadOperands points a lanewise instruction at these operands, and repeats a scalar for every lane.
func (t *translator) spreadOperands(in *instr, args []*ir.Value, at []slot) {
	var first int32
	for i, place := range [...]*int32{&in.a, &in.b, &in.c} {
		if i < len(args) {
			first = at[i].first
		}
		if i < len(args) && at[i].n < in.n {
			from := slices.Repeat([]int32{first}, int(in.n))
			first = t.reserve(len(from)).first
			t.gather(instr{v: in.v, dst: first}, from)
		}
		*place = first
	}
}

// laneIntrinsic returns the intrinsic that works on each lane alone, or nil.
func laneIntrinsic(name string, operand, result *ir.Type) laneFunc {
	if rule := integerRules[name]; rule != nil {
		return rule.lane(name)
	}
	if rule, isFixedPoint := fixedPointRules[name]; isFixedPoint {
		return rule.lane
	}
	if name == "ptrmask" {
		return ptrmaskLane
	}
	return floatIntrinsic(name, operand, result)
}

func (t *translator) identity(in instr, _ []slot) { t.emit(in, copyCells) }

func (t *translator) zero(in instr, _ []slot) {
	in.a = t.operand(ir.Zero(in.v.Type())).first
	t.emit(in, copyCells)
}

func (t *translator) trap(in instr, _ []slot) {
	t.emit(in, func(m *machine, _ *instr, _ []cell) { m.stopProgram(Trapped, "llvm.trap") })
}

// compilerQuery answers a question about what the compiler knows. Any answer may
// come; the one that always may is "nothing".
func (t *translator) compilerQuery(in instr, at []slot) {
	t.emit(in, func(m *machine, in *instr, regs []cell) {
		switch {
		case m.mode == One:
			regs[in.dst] = cell{}
		case at[0].n > 0 && regs[in.a].isPoison():
			regs[in.dst] = poisonCell
		default:
			regs[in.dst] = unknown(in.toWidth, 0)
		}
	})
}

func (t *translator) lifetime(in instr, at []slot) {
	starts, pointer := in.v.Intrinsic() == "lifetime.start", at[len(at)-1].first
	t.emit(in, func(m *machine, in *instr, regs []cell) { m.markLifetime(in, &regs[pointer], starts) })
}

func (m *machine) length(in *instr, regs []cell) uint64 {
	return m.certain(&regs[in.c], in.v.CallArgs()[2].Type().Bits(), "the length").low
}

func (t *translator) memoryCopy(in instr, _ []slot) {
	mayOverlap := in.v.Intrinsic() == "memmove"
	t.emit(in, func(m *machine, in *instr, regs []cell) {
		m.copyMemory(in, &regs[in.a], &regs[in.b], m.length(in, regs), mayOverlap)
	})
}

func (m *machine) copyMemory(in *instr, dst, src *cell, n uint64, mayOverlap bool) {
	if n == 0 {
		return
	}
	from, fromAt := m.touch(in, src, n, 1, reads)
	to, toAt := m.touch(in, dst, n, 1, writes)
	if !mayOverlap && from == to && fromAt != toAt && fromAt < toAt+n && toAt < fromAt+n {
		undefined("the regions of a memcpy overlap")
	}
	m.spend(n / 16)
	to.copyFrom(toAt, &from.contents, fromAt, n)
}

func (t *translator) memorySet(in instr, _ []slot) {
	t.emit(in, func(m *machine, in *instr, regs []cell) {
		m.setMemory(in, &regs[in.a], regs[in.b], m.length(in, regs))
	})
}

func (m *machine) setMemory(in *instr, dst *cell, value cell, n uint64) {
	if n > 0 {
		o, at := m.touch(in, dst, n, 1, writes)
		m.spend(n / 16)
		o.set(at, n, value)
	}
}

func (t *translator) loadRelative(in instr, _ []slot) {
	width := in.v.CallArgs()[1].Type().Bits()
	t.emit(in, func(m *machine, in *instr, regs []cell) {
		entry := regs[in.a]
		entry.bits += uint64(signExtend(m.certain(&regs[in.b], width, "the offset").low, width))
		o, at := m.touch(in, &entry, 4, 1, reads)
		distance := m.certain(new(m.readScalar(&o.contents, at, 4, false)), 32, "the relative pointer")
		regs[in.dst] = cell{bits: regs[in.a].bits + uint64(signExtend(distance.low, 32))}
	})
}
