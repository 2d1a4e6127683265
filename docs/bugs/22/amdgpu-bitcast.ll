; irsift-case 1
; target: llc-22 -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900

define amdgpu_kernel void @f(<2 x i3> %a, i1 %b, ptr %c) {
bb:
  br label %bb2

bb1:
  store <2 x i3> %a, ptr %c
  br label %bb2

bb2:
  br i1 %b, label %bb1, label %bb2
}
