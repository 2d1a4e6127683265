; irsift-case 1
; target: llc-22 -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900

declare float @llvm.copysign.f32(float, float)

define bfloat @f(half %a) {
  %i = fpext half %a to float
  %j = call float @llvm.copysign.f32(float poison, float %i)
  %k = fptrunc float %j to bfloat
  ret bfloat %k
}
