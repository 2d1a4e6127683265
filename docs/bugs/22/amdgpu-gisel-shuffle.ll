; irsift-case 1
; target: llc-22 -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -global-isel
; entry: f
; input: %a=&0+0 %b=0xe %c=0x0 %d=0x0 &0=000000000000000000000000 skew=16 items=1

define amdgpu_kernel void @f(ptr addrspace(1) %a, i16 %b, i16 %c, i16 %d) {
  %i = insertelement <2 x i16> poison, i16 %d, i32 0
  %j = insertelement <2 x i16> %i, i16 %b, i32 1
  store <2 x i16> %j, ptr addrspace(1) %a
  ret void
}
