; irsift-case 1
; target: llc-22 -mtriple=amdgcn-amd-amdhsa -mcpu=gfx803 -global-isel

define amdgpu_kernel void @f(ptr %a, i32 %b) {
  %i = load i8, ptr addrspace(1) null
  %j = zext i8 %i to i32
  %k = insertelement <8 x i32> poison, i32 %j, i32 3
  %l = insertelement <8 x i32> %k, i32 -2147483648, i32 %b
  store <8 x i32> %l, ptr %a
  ret void
}
