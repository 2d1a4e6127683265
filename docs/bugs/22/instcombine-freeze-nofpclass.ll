; irsift-case 1
; target: opt-22 -mtriple=riscv64-unknown-linux-gnu -passes=instcombine
; entry: f
; input: %a=0x7f800000

declare float @llvm.sqrt.f32(float)

define float @f(float %a) {
  %i = call nofpclass(inf sub nnorm) float @llvm.sqrt.f32(float %a)
  %j = freeze float %i
  ret float %j
}
