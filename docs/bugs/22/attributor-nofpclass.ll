; irsift-case 1
; target: opt-22 -mtriple=riscv64-unknown-linux-gnu -passes=attributor
; entry: f
; input: %a=&0+0 %b=0xff800000 &0=000000000000000000000000 skew=16

declare float @llvm.fabs.f32(float)

define float @f(ptr %a, float %b) {
  %i = call nofpclass(nan inf nzero nsub nnorm) float @llvm.fabs.f32(float nofpclass(nan inf) %b)
  store float %i, ptr %a
  ret float %b
}
