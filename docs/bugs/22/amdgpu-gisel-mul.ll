; irsift-case 1
; target: llc-22 -mtriple=amdgcn-amd-amdhsa -mcpu=gfx950 -global-isel

define amdgpu_kernel void @f(<4 x i32> %a, ptr %new.out11) {
  %i = insertelement <4 x i32> <i32 -1, i32 -1, i32 -1, i32 -1>, i32 0, i32 0
  %j = insertelement <4 x i32> <i32 -2, i32 -2, i32 -2, i32 -2>, i32 0, i32 1
  %k = mul <4 x i32> %i, %j
  %l = mul <4 x i32> %k, %a
  %m = extractelement <4 x i32> %l, i32 3
  %n = trunc i32 %m to i16
  %o = sitofp i16 %n to half
  store half %o, ptr %new.out11
  ret void
}
