; irsift-case 1
; target: llc-22 -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -global-isel

define amdgpu_kernel void @f(<8 x i8> %a, ptr %new.out5) {
  %i = bitcast <8 x i8> %a to i64
  store i64 %i, ptr %new.out5
  ret void
}
