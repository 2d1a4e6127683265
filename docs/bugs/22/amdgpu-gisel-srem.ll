; irsift-case 1
; target: llc-22 -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -global-isel

define i2 @f(i2 %a) {
  %i = srem i2 %a, -2
  ret i2 %i
}
