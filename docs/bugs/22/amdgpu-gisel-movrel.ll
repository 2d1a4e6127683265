; irsift-case 1
; target: llc-22 -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -global-isel
; entry: f
; input: %a=&0+0 %b=0x1 %c=0x2 &0=00000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000 skew=16 items=1

define amdgpu_kernel void @f(ptr addrspace(1) %a, i64 %b, i32 %c) {
  %i = insertelement <8 x i64> zeroinitializer, i64 %b, i32 %c
  store <8 x i64> %i, ptr addrspace(1) %a, align 16
  ret void
}
