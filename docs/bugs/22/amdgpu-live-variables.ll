; irsift-case 1
; target: llc-22 -mtriple=amdgcn-amd-amdhsa -mcpu=gfx950

declare float @llvm.fma.f32(float, float, float)

define void @f(ptr %a, ptr addrspace(5) %b, ptr addrspace(5) %c, float %d) {
  store [10 x i32] [i32 9, i32 2147483646, i32 4, i32 29515, i32 2147483647, i32 -2147483648, i32 -580603878, i32 -4087, i32 -8, i32 9], ptr addrspace(5) %c
  br label %bb1

bb1:
  %i = load float, ptr addrspace(5) %b
  %j = call float @llvm.fma.f32(float %i, float %d, float -0.000000e+00)
  store float %j, ptr %a
  br label %bb1
}
