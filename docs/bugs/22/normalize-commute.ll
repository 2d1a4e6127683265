; irsift-case 1
; target: opt-22 -mtriple=riscv64-unknown-linux-gnu -passes=normalize
; entry: f
; input: %a=0xff80017f %b=0x0

declare float @llvm.maximum.f32(float, float)

define float @f(float %a, float %b) {
  %i = call float @llvm.maximum.f32(float nofpclass(snan ninf) %b, float %a)
  ret float %i
}
