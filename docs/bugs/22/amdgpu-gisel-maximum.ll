; irsift-case 1
; target: llc-22 -mtriple=amdgcn-amd-amdhsa -mcpu=gfx950 -global-isel
; entry: f
; input: %a=&0+0 %b=0x7e00,0x8592 &0=000000000000000000000000 skew=16 items=1

declare <2 x half> @llvm.maximum.v2f16(<2 x half>, <2 x half>)

define amdgpu_kernel void @f(ptr addrspace(1) %a, <2 x half> %b) {
  %i = call <2 x half> @llvm.maximum.v2f16(<2 x half> <half 0xH4355, half 0xH4A80>, <2 x half> %b)
  store <2 x half> %i, ptr addrspace(1) %a
  ret void
}
