; irsift-case 1
; target: llc-22 -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900
; entry: f
; input: %a=&0+0 %b=0x5b80,0xdb00,0x4400,0xcc80 &0=20000000000000000000000000020000 skew=16 items=1

define amdgpu_kernel void @f(ptr addrspace(1) %a, <4 x half> %b) {
  %i = shufflevector <4 x half> %b, <4 x half> <half 0xH8000, half 0xH8000, half 0xH8000, half 0xH8000>, <4 x i32> <i32 0, i32 4, i32 1, i32 5>
  store <4 x half> %i, ptr addrspace(1) %a
  ret void
}
