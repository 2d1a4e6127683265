; irsift-case 1
; target: llc-22 -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100 -global-isel

define half @f(double %a) {
  %i = fptrunc double %a to half
  call void null(<3 x i2> <i2 -1, i2 1, i2 0>)
  ret half %i
}
