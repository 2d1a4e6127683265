; irsift-case 1
; target: llc-22 -mtriple=amdgcn-amd-amdhsa -mcpu=gfx950 -global-isel

define <4 x i128> @f(<4 x i64> %a, <4 x i64> %b) {
  %i = zext <4 x i64> %b to <4 x i128>
  %j = zext <4 x i64> %a to <4 x i128>
  %k = mul <4 x i128> %i, %j
  ret <4 x i128> %k
}
