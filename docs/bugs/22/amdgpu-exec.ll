; irsift-case 1
; target: llc-22 -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1010 -O1

define <2 x i64> @f(<2 x i64> %a) {
  %i = sdiv <2 x i64> poison, %a
  ret <2 x i64> %i
}
