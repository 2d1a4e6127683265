; irsift-case 1
; target: llc-22 -mtriple=thumbv8.1m.main-none-eabi -mcpu=cortex-m55

declare half @llvm.minimumnum.f16(half, half)

define half @f(half %a, half %b) {
  %i = call half @llvm.minimumnum.f16(half %a, half %b)
  ret half %i
}
