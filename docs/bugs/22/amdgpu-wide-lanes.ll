; irsift-case 1
; target: llc-22 -mtriple=amdgcn-amd-amdhsa -mcpu=gfx803

define <3 x i90> @f(<3 x i90> %a, <3 x i90> %b) {
  %i = sub <3 x i90> %b, %a
  ret <3 x i90> %i
}
