package gcn

import (
	"encoding/binary"
	"maps"
	"math"
	"math/bits"

	"github.com/irsift/irsift/oracle/internal/platform"
)

// shape says how the bytes of one lane's access lie in its registers.
type shape struct {
	size   int
	signed bool
	// half is 1 or 2 for an access to the low or high half of a register.
	half int
}

var (
	wordShapes = map[string]shape{"dword": {size: 4}, "dwordx2": {size: 8}, "dwordx3": {size: 12}, "dwordx4": {size: 16}}
	loadShapes = map[string]shape{
		"ubyte": {1, false, 0}, "sbyte": {1, true, 0}, "ushort": {2, false, 0}, "sshort": {2, true, 0},
		"ubyte_d16": {1, false, 1}, "sbyte_d16": {1, true, 1}, "short_d16": {2, false, 1},
		"ubyte_d16_hi": {1, false, 2}, "sbyte_d16_hi": {1, true, 2}, "short_d16_hi": {2, false, 2},
	}
	storeShapes = map[string]shape{"byte": {size: 1}, "short": {size: 2}, "byte_d16_hi": {1, false, 2}, "short_d16_hi": {2, false, 2}}

	localShapes = map[string]shape{
		"b8": {size: 1}, "b16": {size: 2}, "b32": {size: 4}, "b64": {size: 8}, "b96": {size: 12}, "b128": {size: 16},
		"b8_d16_hi": {1, false, 2}, "b16_d16_hi": {2, false, 2},
		"u8": {1, false, 0}, "i8": {1, true, 0}, "u16": {2, false, 0}, "i16": {2, true, 0},
		"u8_d16": {1, false, 1}, "i8_d16": {1, true, 1}, "u16_d16": {2, false, 1},
		"u8_d16_hi": {1, false, 2}, "i8_d16_hi": {1, true, 2}, "u16_d16_hi": {2, false, 2},
	}
)

// reach does one lane's access, and says which queue served it.
type reach func(lane int, data []byte, stores bool) queue

// addressing reads an instruction's address operands.
type addressing func(w *wave, in *instr, operands operandList) reach

func init() {
	maps.Copy(loadShapes, wordShapes)
	maps.Copy(storeShapes, wordShapes)
	for family, address := range map[string]addressing{"global": flatAddress, "flat": flatAddress, "buffer": bufferAddress, "scratch": scratchAddress} {
		for name, s := range loadShapes {
			define(family+"_load_"+name, func(w *wave, in *instr) {
				w.load(in.operands.at(0), s, vectorMemory, address(w, in, in.operands.rest()))
				w.countFlat(family)
			})
		}
		for name, s := range storeShapes {
			define(family+"_store_"+name, func(w *wave, in *instr) {
				o := in.operands
				if family != "buffer" { // the data comes second
					o = append(operandList{o.at(1), o.at(0)}, o[2:]...)
				}
				w.store(o.at(0), s, vectorMemory, address(w, in, o.rest()))
				w.countFlat(family)
			})
		}
	}
	for name, s := range localShapes {
		define("ds_read_"+name, func(w *wave, in *instr) {
			w.load(in.operands.at(0), s, localMemory, w.localAddress(in.operands.at(1), in.number("offset")))
		})
		define("ds_write_"+name, func(w *wave, in *instr) {
			w.store(in.operands.at(1), s, localMemory, w.localAddress(in.operands.at(0), in.number("offset")))
		})
	}
	for name, pair := range map[string]struct{ size, unit uint64 }{"2_b32": {4, 4}, "2_b64": {8, 8}, "2st64_b32": {4, 256}, "2st64_b64": {8, 512}} {
		define("ds_read"+name, func(w *wave, in *instr) {
			w.load(in.operands.at(0), shape{size: 2 * int(pair.size)}, localMemory, w.localPair(in, in.operands.at(1), pair.unit))
		})
		define("ds_write"+name, func(w *wave, in *instr) {
			s := shape{size: int(pair.size)}
			w.store(in.operands.at(1), s, localMemory, w.localAddress(in.operands.at(0), in.number("offset0")*pair.unit))
			w.issued[localMemory]-- // one operation
			w.store(in.operands.at(2), s, localMemory, w.localAddress(in.operands.at(0), in.number("offset1")*pair.unit))
		})
	}
	for n, components := range []string{"x", "xy", "xyz", "xyzw"} {
		define("buffer_load_format_"+components, func(w *wave, in *instr) { w.formatLoad(in, n+1, 4) })
		define("buffer_load_format_d16_"+components, func(w *wave, in *instr) { w.formatLoad(in, n+1, 2) })
	}
	define("s_load_dword s_load_dwordx2 s_load_dwordx3 s_load_dwordx4 s_load_dwordx8 s_load_dwordx16", func(w *wave, in *instr) {
		w.scalarLoad(in, shape{size: 4 * in.operands.at(0).count})
	})
	for _, name := range []string{"ubyte", "sbyte", "ushort", "sshort"} {
		define("s_load_"+name, func(w *wave, in *instr) { w.scalarLoad(in, loadShapes[name]) })
	}
}

func (w *wave) load(dst operand, s shape, q queue, access reach) {
	var buffer [16]byte
	served := [numQueues]bool{}
	for lane := range w.lanes {
		clear(buffer[:])
		served[access(lane, buffer[:s.size], false)] = true
		for i := range (s.size + 3) / 4 {
			value, r := binary.LittleEndian.Uint32(buffer[4*i:]), &w.storage(dst.first + i)[lane]
			if s.signed {
				value = uint32(signExtend(uint64(value), 8*uint64(s.size)))
			}
			if s.half != 0 {
				value = withHalf(*r, value, s.half == 2)
			}
			*r = value
		}
	}
	t := w.issue(q)
	switch {
	case !served[localMemory] || q == localMemory:
	case w.arch.Generation < 10: // a flat load is in no order with the others
		t = w.issue(scalarMemory)
	default:
		t = ticket{localMemory, w.issued[localMemory] + 1} // which countFlat issues
	}
	for i := range dst.count {
		if served != [numQueues]bool{} {
			w.vectorLoads[dst.first+i] = t
		}
	}
}

// countFlat knows that from GFX10 every flat access also counts, in order, as one of the LDS.
func (w *wave) countFlat(family string) {
	if family == "flat" && w.arch.Generation >= 10 {
		w.issue(localMemory)
	}
}

func withHalf(old, value uint32, high bool) uint32 {
	if high {
		return old&0xffff | value<<16
	}
	return old&^0xffff | value&0xffff
}

func (w *wave) store(src operand, s shape, q queue, access reach) {
	var buffer [16]byte
	for lane := range w.lanes {
		for i := range (s.size + 3) / 4 {
			binary.LittleEndian.PutUint32(buffer[4*i:], w.vector(src.first + i)[lane]>>(16*(s.half/2)))
		}
		access(lane, buffer[:s.size], true)
	}
	if q == localMemory || w.arch.Generation < 10 { // from GFX10, stores have a counter of their own
		w.issue(q)
	}
}

// addresses copies a register or a pair, as a load may overwrite its own address.
func (w *wave) addresses(o operand) []uint64 {
	values := w.alu.addresses[:bits.Len64(w.exec())]
	clear(values)
	for i := range o.count {
		for lane, value := range w.vector(o.first + i)[:len(values)] {
			values[lane] |= uint64(value) << (32 * i)
		}
	}
	return values
}

func flatAddress(w *wave, in *instr, operands operandList) reach {
	addresses, base := w.addresses(operands.at(0)), in.number("offset")
	if len(operands) > 1 {
		base += w.uniform(operands.at(1), 64)
	}
	return func(lane int, data []byte, stores bool) queue {
		return w.flatAccess(base+addresses[lane], lane, data, stores)
	}
}

func scratchAddress(w *wave, in *instr, operands operandList) reach {
	addresses, base := w.addresses(operands.at(0)), in.number("offset")+w.uniform(operands.at(1), 32)
	return func(lane int, data []byte, stores bool) queue {
		w.privateAccess(w.scratch.base, uint32(base+addresses[lane]), lane, w.arch.WaveSize, data, stores)
		return vectorMemory
	}
}

func bufferAddress(w *wave, in *instr, operands operandList) reach {
	addresses, d := w.addresses(operands.at(0)), w.descriptor(operands.at(1))
	base, constant, indexed := d.base()+w.uniform(operands.at(2), 32), uint32(in.number("offset")), in.has("idxen")
	return func(lane int, data []byte, stores bool) queue {
		index, offset := uint32(0), uint32(addresses[lane])
		if indexed {
			index, offset = offset, uint32(addresses[lane]>>32)
		}
		switch offset += constant; {
		case d[1]&swizzled != 0 && d[3]&addsLane != 0:
			w.privateAccess(base, offset, lane, 8<<(d[3]>>indexStrideShift&3), data, stores)
		case d[2] != math.MaxUint32 && max(index*d.stride(), index)+offset+uint32(len(data)) > d[2]:
			refuse("a buffer access that may be out of range") // the rule differs with each generation
		default:
			w.globalAccess(base+uint64(index*d.stride()+offset), data, stores)
		}
		return vectorMemory
	}
}

func (w *wave) localAddress(o operand, offset uint64) reach {
	addresses := w.addresses(o)
	return func(lane int, data []byte, stores bool) queue {
		address := uint32(addresses[lane] + offset)
		if w.arch.Generation == 8 && address >= *w.scalar(m0) {
			fault(BadAccess, "the LDS address is past the limit in m0")
		}
		w.lds.transfer(uint64(address), data, stores, "the LDS")
		return localMemory
	}
}

func (w *wave) localPair(in *instr, o operand, unit uint64) reach {
	first, second := w.localAddress(o, in.number("offset0")*unit), w.localAddress(o, in.number("offset1")*unit)
	return func(lane int, data []byte, stores bool) queue {
		first(lane, data[:len(data)/2], stores)
		return second(lane, data[len(data)/2:], stores)
	}
}

// floatFormats gives, by generation and bytes of a component, the low bits of a
// descriptor's last word for four floats in their own order.
var floatFormats = map[[2]int]uint32{
	{8, 2}: 103<<12 | 0xfac, {9, 2}: 103<<12 | 0xfac, {10, 2}: 71<<12 | 0xfac, {11, 2}: 57<<12 | 0xfac, {12, 2}: 57<<12 | 0xfac,
	{8, 4}: 119<<12 | 0xfac, {9, 4}: 119<<12 | 0xfac, {10, 4}: 77<<12 | 0xfac, {11, 4}: 63<<12 | 0xfac, {12, 4}: 63<<12 | 0xfac,
}

func (w *wave) formatLoad(in *instr, components, size int) {
	if w.descriptor(in.operands.at(2))[3]&(1<<19-1) != floatFormats[[2]int{w.arch.Generation, size}] {
		refuse("a buffer format that needs converting")
	}
	access := bufferAddress(w, in, in.operands.rest())
	if size == 4 || !w.arch.Is(platform.UnpackedD16) {
		w.load(in.operands.at(0), shape{size: components * size}, vectorMemory, access)
		return
	}
	w.load(in.operands.at(0), shape{size: 4 * components}, vectorMemory, func(lane int, data []byte, _ bool) queue {
		var packed [8]byte
		access(lane, packed[:2*components], false)
		for i := range components {
			copy(data[4*i:], packed[2*i:2*i+2])
		}
		return vectorMemory
	})
}

func (w *wave) scalarLoad(in *instr, s shape) {
	dst, address := in.operands.at(0), w.uniform(in.operands.at(1), 64)+in.number("offset")
	if offset := in.operands.at(2); offset.kind == integer {
		address += offset.value
	} else {
		address += w.uniform(offset, 32)
	}
	data, t := make([]byte, 4*dst.count), w.issue(scalarMemory)
	if w.globalAccess(address&^uint64(min(s.size, 4)-1), data[:min(s.size, len(data))], false); s.signed && len(data) >= 4 {
		binary.LittleEndian.PutUint32(data, uint32(signExtend(uint64(binary.LittleEndian.Uint32(data)), 8*uint64(s.size))))
	}
	for i := range dst.count {
		*w.scalar(dst.first + i), w.scalarLoads[dst.first+i] = binary.LittleEndian.Uint32(data[4*i:]), t
	}
}
