package gcn

import (
	"encoding/binary"
	"strings"
)

// update computes what an atomic instruction leaves in memory. The second operand is that of a compare-and-swap.
type update func(old, data, expected uint64, width uint64) uint64

func signedOrder(a, width uint64) int64 { return int64(signExtend(a, width)) }

func either(first bool, a, b uint64) uint64 {
	if first {
		return a
	}
	return b
}

// updates has them by the names of global and of LDS instructions, old and new.
var updates = map[string]update{
	"swap wrxchg storexchg": func(_, x, _, _ uint64) uint64 { return x },
	"cmpswap cmpstore":      func(old, x, expected, _ uint64) uint64 { return either(old == expected, x, old) },
	"cmpst":                 func(old, expected, x, _ uint64) uint64 { return either(old == expected, x, old) },
	"add":                   func(old, x, _, _ uint64) uint64 { return old + x },
	"sub":                   func(old, x, _, _ uint64) uint64 { return old - x },
	"and":                   func(old, x, _, _ uint64) uint64 { return old & x },
	"or":                    func(old, x, _, _ uint64) uint64 { return old | x },
	"xor":                   func(old, x, _, _ uint64) uint64 { return old ^ x },
	"umin":                  func(old, x, _, _ uint64) uint64 { return min(old, x) },
	"umax":                  func(old, x, _, _ uint64) uint64 { return max(old, x) },
	"smin":                  func(old, x, _, n uint64) uint64 { return either(signedOrder(old, n) < signedOrder(x, n), old, x) },
	"smax":                  func(old, x, _, n uint64) uint64 { return either(signedOrder(old, n) > signedOrder(x, n), old, x) },
	"inc":                   func(old, x, _, _ uint64) uint64 { return either(old >= x, 0, old+1) },
	"dec":                   func(old, x, _, _ uint64) uint64 { return either(old == 0 || old > x, x, old-1) },
}

func init() {
	for names, op := range updates {
		for name := range strings.FieldsSeq(names) {
			for width, old := range map[string]string{"32": "", "64": "_x2"} {
				dwords := 1 + len(old)/len("_x2")
				typed := typedNames(name, width)
				for _, family := range []string{"global", "flat"} {
					run := func(w *wave, in *instr) { w.flatAtomic(in, family, dwords, op) }
					define(family+"_atomic_"+name+old, run)
					for _, spelling := range typed {
						define(family+"_atomic_"+spelling, run)
					}
				}
				for _, spelling := range typed {
					define("ds_"+spelling, func(w *wave, in *instr) { w.localAtomic(in, operand{}, in.operands, dwords, op) })
					define("ds_"+strings.Replace(spelling, "_", "_rtn_", 1), func(w *wave, in *instr) {
						w.localAtomic(in, in.operands.at(0), in.operands.rest(), dwords, op)
					})
				}
			}
		}
	}
	define("ds_bpermute_b32", (*wave).gather)
}

// typedNames returns the spellings of an update that end in a type.
func typedNames(name, width string) []string {
	switch name {
	case "smin", "smax":
		return []string{name[1:] + "_i" + width}
	case "umin", "umax":
		return []string{name[1:] + "_u" + width}
	}
	return []string{name + "_u" + width, name + "_b" + width}
}

// atomic updates memory lane by lane, and puts the old values in dst unless that is absent.
func (w *wave) atomic(dst operand, dwords int, q queue, access reach, op update, data, second operand) {
	xs, ys := w.values(data), w.values(second)
	apply := func(lane int, old []byte, _ bool) queue {
		var bytes [8]byte
		served := access(lane, bytes[:4*dwords], false)
		copy(old, bytes[:])
		binary.LittleEndian.PutUint64(bytes[:], op(binary.LittleEndian.Uint64(bytes[:]), xs[lane], ys[lane], 32*uint64(dwords)))
		access(lane, bytes[:4*dwords], true)
		return served
	}
	if dst.kind != absent {
		w.load(dst, shape{size: 4 * dwords}, q, apply)
		return
	}
	w.store(data, shape{size: 4 * dwords}, q, apply)
}

// values copies a register or a pair.
func (w *wave) values(o operand) (all [mostLanes]uint64) {
	for i := range min(o.count, 2) {
		for lane, value := range w.vector(o.first + i) {
			all[lane] |= uint64(value) << (32 * i)
		}
	}
	return all
}

// flatAtomic knows the form that returns by its one more operand.
func (w *wave) flatAtomic(in *instr, family string, dwords int, op update) {
	operands, dst := in.operands, operand{}
	if len(operands) > 2+int(bit(family == "global")) {
		dst, operands = operands.at(0), operands.rest()
	}
	data := operands.at(1)
	second := operand{kind: vectorReg, first: data.first + dwords, count: data.count - dwords}
	data.count = dwords
	w.atomic(dst, dwords, vectorMemory, flatAddress(w, in, append(operandList{operands.at(0)}, operands[2:]...)), op, data, second)
	w.countFlat(family)
}

func (w *wave) localAtomic(in *instr, dst operand, operands operandList, dwords int, op update) {
	var second operand
	if len(operands) > 2 {
		second = operands.at(2)
	}
	w.atomic(dst, dwords, localMemory, w.localAddress(operands.at(0), in.number("offset")), op, operands.at(1), second)
}

// gather reads another lane's register, or zero if that lane is not active. From GFX10 it stays within 32 lanes.
func (w *wave) gather(in *instr) {
	addresses, data, span := w.values(in.operands.at(1)), w.values(in.operands.at(2)), uint64(mostLanes)
	if w.arch.Generation >= 10 {
		span = 32
	}
	w.load(in.operands.at(0), shape{size: 4}, localMemory, func(lane int, result []byte, _ bool) queue {
		from := uint64(lane)&^(span-1) | (addresses[lane]+in.number("offset"))/4%span
		binary.LittleEndian.PutUint32(result, uint32(data[from]&-(w.exec()>>from&1)))
		return localMemory
	})
}
