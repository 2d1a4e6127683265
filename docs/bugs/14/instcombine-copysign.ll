; irsift-case 1
; target: opt-14 -mtriple=x86_64-unknown-linux-gnu -mcpu=bdver2 -passes=instcombine
; entry: f
; input: %a=0x3f800000 %b=0x11afd84c %c=0xffc00000

declare float @llvm.copysign.f32(float, float)

define float @f(float %a, float %b, float %c) {
  %i = call float @llvm.copysign.f32(float %b, float %c)
  %j = call nnan ninf float @llvm.copysign.f32(float %a, float %i)
  ret float %j
}
