; irsift-case 1
; target: llc-22 -mtriple=amdgcn-- -mcpu=gfx900 -global-isel

define void @f(ptr %a, <8 x i32> %b) {
  %i = trunc <8 x i32> %b to <8 x i24>
  store <8 x i24> %i, ptr %a
  ret void
}
