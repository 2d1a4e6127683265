; irsift-case 1
; target: llc-22 -mtriple=amdgcn-- -mcpu=gfx900 -global-isel
; entry: f
; input: %a=0x8 items=1

define amdgpu_gs i32 @f(i32 %a) {
  %i = udiv i32 -2147483648, %a
  ret i32 %i
}
