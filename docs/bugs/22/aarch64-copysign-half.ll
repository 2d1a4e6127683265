; irsift-case 1
; target: llc-22 -mtriple=aarch64-linux-gnu
; seed: 15581528455674358025
; entry: f
; input: %a=0xfcc7 %b=0xc200

declare half @llvm.copysign.f16(half, half)

define half @f(half %a, half %b) {
  %i = call half @llvm.copysign.f16(half %a, half %b)
  ret half %i
}
