; irsift-case 1
; target: llc-22 -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100 -global-isel

define amdgpu_kernel void @f(ptr %a, i64 %b) {
  %i = insertelement <6 x i64> poison, i64 0, i64 %b
  store <6 x i64> %i, ptr %a
  ret void
}
