; irsift-case 1
; target: llc-22 -mtriple=armv7a-unknown-linux-gnueabihf -mcpu=cortex-a55
; entry: f
; input: %a=0x1 %b=0x0

declare float @llvm.maximumnum.f32(float, float)

define float @f(float %a, float %b) {
  %i = call nnan float @llvm.maximumnum.f32(float %b, float %a)
  ret float %i
}
