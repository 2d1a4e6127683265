; irsift-case 1
; target: llc-22 -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100 -global-isel
; entry: f
; input: %a=&0+0 %b=0x1801,0x1,0x7e00,0x0,0x0,0x3c00,0x67b4,0x7c00,0x1,0x7e00,0x7c00,0x7c00,0x8000,0x7bff &0=000000000000000000000000000000000000000000000000000000000000000000000000 skew=16 items=1

declare <14 x half> @llvm.roundeven.v14f16(<14 x half>)

define amdgpu_kernel void @f(ptr addrspace(1) %a, <14 x half> %b) {
  %i = call <14 x half> @llvm.roundeven.v14f16(<14 x half> %b)
  store <14 x half> %i, ptr addrspace(1) %a, align 16
  ret void
}
