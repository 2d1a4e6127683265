; irsift-case 1
; target: llc-22 -mtriple=amdgcn-- -mcpu=gfx900 -global-isel
; entry: f
; input: %a=0xfffffffffffffffe items=1

define amdgpu_gs i32 @f(i32 %a) {
bb:
  switch i32 %a, label %bb2 [
    i32 -1, label %bb1
  ]

bb1:
  br label %bb2

bb2:
  %i = phi i32 [ 1, %bb ], [ 0, %bb1 ]
  ret i32 %i
}
