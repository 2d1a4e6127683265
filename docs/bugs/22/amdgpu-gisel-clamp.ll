; irsift-case 1
; target: llc-22 -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1010 -O2 -global-isel -global-isel-abort=0

declare half @llvm.maxnum.f16(half, half)

declare half @llvm.minnum.f16(half, half)

define half @f(double %a) {
  %i = fptrunc double %a to half
  %j = call half @llvm.maxnum.f16(half %i, half 0xH0000)
  %k = call half @llvm.minnum.f16(half 0xH3C00, half %j)
  ret half %k
}
