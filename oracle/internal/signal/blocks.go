package signal

import (
	"encoding/binary"
	"math/bits"

	"golang.org/x/arch/x86/x86asm"
)

// This file finds the basic blocks of machine code. Each function is decoded from its start
// to its end. A block starts where a function does, where a jump leads, and after a jump or
// a return and any padding.
//
// A breakpoint inside an instruction would change what the compiler does. So a function is
// left out unless all of it decodes, and a jump counts only if it leads to an instruction's start.

// breakpoint is the instruction int3.
const breakpoint = 0xcc

type bitset []uint64

func newBitset(n int) bitset  { return make(bitset, (n+63)/64) }
func (s bitset) add(i uint32) { s[i/64] |= 1 << (i % 64) }

// findBlocks returns where the blocks start, in order, and for each function the places
// outside it that it calls or jumps to.
func findBlocks(code []byte, functions []span) (blocks []uint32, callees [][]uint32) {
	d := &decoder{code: code, starts: newBitset(len(code)), leaders: newBitset(len(code))}
	callees = make([][]uint32, len(functions))
	for i, f := range functions {
		callees[i] = d.function(f)
	}
	count := 0
	for i := range d.leaders {
		d.leaders[i] &= d.starts[i]
		count += bits.OnesCount64(d.leaders[i])
	}
	blocks = make([]uint32, 0, count)
	for i, word := range d.leaders {
		for ; word != 0; word &= word - 1 {
			blocks = append(blocks, uint32(64*i+bits.TrailingZeros64(word)))
		}
	}
	return blocks, callees
}

type decoder struct {
	code            []byte
	starts, leaders bitset // of instructions, and of blocks
	calls           []uint32
	memo            [1 << memoBits]struct {
		key uint64
		instruction
	}
}

func (d *decoder) function(f span) (callees []uint32) {
	d.calls = d.calls[:0]
	for at, leads := f.start, true; at < f.end; {
		in := d.decode(d.code[at:f.end])
		if in.size == 0 {
			for i := f.start; i < at; i++ {
				d.starts[i/64] &^= 1 << (i % 64)
			}
			return nil
		}
		if d.code[at] != breakpoint { // the compiler's own must stay its own
			d.starts.add(at)
		}
		if leads && in.flow != pads {
			d.leaders.add(at)
		}
		at += uint32(in.size)
		leads = in.flow == leaves || leads && in.flow == pads
		target, direct := in.target(d.code, at)
		if direct && in.flow == leaves {
			d.leaders.add(target)
		}
		if direct && (target < f.start || target >= f.end) {
			d.calls = append(d.calls, target)
		}
	}
	return append(callees, d.calls...)
}

// instruction is what matters here of one. Its size is zero if it does not decode.
type instruction struct {
	size, displacement uint8 // in bytes; a direct jump or call ends with the displacement
	flow               flow
}

type flow uint8

const (
	goesOn flow = iota
	pads
	leaves
)

// target returns where a direct jump or call leads, if that is in the code.
func (in instruction) target(code []byte, end uint32) (uint32, bool) {
	target := int64(end)
	switch in.displacement {
	case 1:
		target += int64(int8(code[end-1]))
	case 4:
		target += int64(int32(binary.LittleEndian.Uint32(code[end-4:])))
	default:
		return 0, false
	}
	return uint32(target), target >= 0 && target < int64(len(code))
}

// memoBits sizes a table of the instructions met so far. LLVM has 15 million, in some tens
// of thousands of shapes, and to decode each anew takes ten times as long.
const memoBits = 16

func (d *decoder) decode(code []byte) instruction {
	key := shapeOf(code)
	if key == 0 {
		return decode(code)
	}
	const goldenRatio = 0x9e3779b97f4a7c15
	entry := &d.memo[key*goldenRatio>>(64-memoBits)]
	if entry.key != key {
		entry.key, entry.instruction = key, decode(code)
	}
	return entry.instruction
}

// shapeOf returns the bytes that decide an instruction's size: its prefixes, its opcode, and
// what would be its ModRM and SIB bytes. It returns zero for the rare ones that need more.
func shapeOf(code []byte) uint64 {
	const longest, escape = 15, 0x0f
	if len(code) < longest {
		return 0
	}
	n := 0
	if code[n] == 0x66 || code[n] == 0xf2 || code[n] == 0xf3 {
		n++
	}
	if code[n]&0xf0 == 0x40 { // REX
		n++
	}
	switch op := code[n]; {
	case op == escape && code[n+1]&0xf8 != 0x38:
		n++
	case op == escape || startsOtherEncoding[op]:
		return 0
	}
	modRM := code[n+1]
	n += 2
	if modRM < 0xc0 && modRM&7 == 4 {
		n++
	}
	return binary.LittleEndian.Uint64(code)&(1<<(8*n)-1) | 1<<63
}

// startsOtherEncoding marks the prefixes, and the first bytes of VEX, EVEX and XOP.
var startsOtherEncoding = func() (table [256]bool) {
	for _, b := range []byte("\x26\x2e\x36\x3e\x62\x64\x65\x66\x67\x8f\xc4\xc5\xf0\xf2\xf3@ABCDEFGHIJKLMNO") {
		table[b] = true
	}
	return table
}()

func decode(code []byte) instruction {
	const endBranch = "\xf3\x0f\x1e\xfa" // which x86asm lacks, and Ubuntu starts each function with
	if len(code) >= len(endBranch) && string(code[:len(endBranch)]) == endBranch {
		return instruction{size: uint8(len(endBranch))}
	}
	// x86asm misreads the size of some instructions of AVX. Compilers are seldom built with them.
	if code[0] == 0xc4 || code[0] == 0xc5 || code[0] == 0x62 {
		return instruction{}
	}
	inst, err := x86asm.Decode(code, 64)
	if err != nil || inst.Op == 0 {
		return instruction{}
	}
	in := instruction{size: uint8(inst.Len)}
	_, direct := inst.Args[0].(x86asm.Rel)
	if direct {
		in.displacement = uint8(inst.PCRel)
	}
	switch {
	case inst.Op == x86asm.NOP:
		in.flow = pads
	case inst.Op == x86asm.RET || inst.Op == x86asm.JMP || code[0] == breakpoint || direct && inst.Op != x86asm.CALL:
		in.flow = leaves
	}
	return in
}
