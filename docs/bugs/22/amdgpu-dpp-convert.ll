; irsift-case 1
; target: llc-22 -mtriple=amdgcn-amd-amdhsa -mcpu=gfx803

declare float @llvm.amdgcn.update.dpp.f32(float, float, i32, i32, i32, i1)

define double @f() {
  %i = call float @llvm.amdgcn.update.dpp.f32(float poison, float poison, i32 263, i32 15, i32 15, i1 true)
  %j = fpext float %i to double
  ret double %j
}
