package amdgpu

import (
	"math"
	"slices"

	"github.com/irsift/irsift/compiler/internal/fault"
)

// Frame writes the prologue, which sets up the LDS and scratch memory.
//
// Scratch is reached through a buffer descriptor that interleaves the lanes, plus
// the offset of the wave's own part. Both are kept above all other SGPRs.
func Frame(f *Func) {
	body := f.code
	f.code, f.spare = f.spare[:0], body
	if f.needs.usesLDS && f.generation < 9 { // where m0 limits LDS addresses
		f.move(named("m0"), number(math.MaxUint32))
	}
	if f.needs.scratch > 0 || f.needs.flatScratch {
		f.note(scratchSetUp)
		arrives := f.waveOffsetRegister()
		descriptor := scalars(int(alignUp(uint64(max(f.used[sgpr], arrives+1)), 4)), 4)
		offset := scalars(descriptor.first+4, 1)
		f.used[sgpr] = offset.first + 1
		f.move(offset, scalars(arrives, 1))
		for i, from := range f.scratchDescriptor() {
			f.move(descriptor.dword(i), from)
		}
		if f.needs.flatScratch {
			f.initFlatScratch(offset)
		}
		for _, in := range body {
			if i := slices.IndexFunc(in.operands, func(o operand) bool { return o.kind == scratchDescriptor }); i >= 0 {
				in.operands[i], in.operands[i+1] = descriptor, offset
			}
		}
	}
	f.code = append(f.code, body...)
}

func scalars(first, count int) operand { return operand{kind: sgpr, first: first, count: count} }

// waveOffsetRegister follows a shader's arguments. From GFX9, hull and geometry
// shaders are merged with the stage before, and the hardware fills their first SGPRs itself.
func (f *Func) waveOffsetRegister() int {
	const inMergedShaders = 5
	conv := f.fn.CallAttrs().Conv
	switch {
	case f.isKernel():
		return kernelWaveOffsetAt
	case f.generation >= 9 && (conv == "amdgpu_hs" || conv == "amdgpu_gs") && !f.faults.Has(fault.ScratchOffsetSGPR5):
		return inMergedShaders
	}
	return f.inputs[sgpr]
}

// scratchDescriptor is given to a kernel. A shader's loader fills in the address.
func (f *Func) scratchDescriptor() []operand {
	if f.isKernel() {
		return scalars(kernelDescriptorAt, 4).dwords()
	}
	const addsLane, strideOf64, dwordElements = 1 << 23, 3 << 21, 1 << 19
	format := uint32(addsLane | strideOf64)
	if f.generation < 9 {
		format |= dwordElements
	}
	return []operand{named("SCRATCH_RSRC_DWORD0"), named("SCRATCH_RSRC_DWORD1"), number(math.MaxUint32), number(format)}
}

// initFlatScratch takes an address on GFX9, and an offset and a size on GFX8.
func (f *Func) initFlatScratch(waveOffset operand) {
	given, low, high := scalars(kernelFlatScratchAt, 2), named("flat_scratch_lo"), named("flat_scratch_hi")
	if f.generation >= 9 {
		f.assign("s_add_u32", low, given.dword(0), waveOffset)
		f.assign("s_addc_u32", high, given.dword(1), zero)
		return
	}
	f.move(low, given.dword(1))
	f.assign("s_add_u32", given.dword(0), given.dword(0), waveOffset)
	f.assign("s_lshr_b32", high, given.dword(0), number(8))
}
