; irsift-case 1
; target: llc-22 -mtriple=aarch64-linux-gnu -mcpu=neoverse-v1
; seed: 4757827541693710484
; entry: f
; input: %a=0x3c00 %b=0xff800001 %c=0x17 vscale=1

declare half @llvm.ldexp.f16.i32(half, i32)

define half @f(half %a, i32 %b, i32 %c) {
  %i = call half @llvm.ldexp.f16.i32(half %a, i32 %c)
  %j = call half @llvm.ldexp.f16.i32(half %i, i32 %b)
  ret half %j
}
