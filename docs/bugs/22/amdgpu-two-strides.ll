; irsift-case 1
; target: llc-22 -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1010
; entry: f
; input: %a=&0+0 %b=&1+0 %c=0x1 &0=040000000000000004000000 skew=16 &1=000000001f0000000500000001000000 skew=16 items=1

define amdgpu_kernel void @f(ptr addrspace(1) %a, ptr addrspace(1) %b, i32 %c) {
  %i = getelementptr float, ptr addrspace(1) %b, i32 %c
  %j = load float, ptr addrspace(1) %i
  %k = getelementptr i8, ptr addrspace(1) %b, i32 %c
  %l = load i32, ptr addrspace(1) %k, align 1
  store float %j, ptr addrspace(1) %a
  store i32 %l, ptr addrspace(1) %a
  ret void
}
