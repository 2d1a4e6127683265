; irsift-case 1
; target: llc-22 -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -global-isel

define void @f(ptr %a, <16 x i34> %b) {
  %i = zext <16 x i34> %b to <16 x i40>
  store <16 x i40> %i, ptr %a
  ret void
}
