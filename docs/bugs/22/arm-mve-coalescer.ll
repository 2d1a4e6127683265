; irsift-case 1
; target: llc-22 -mtriple=thumbv8.1m.main-none-eabi -mattr=+mve.fp

define void @f(ptr %a, half %b, ptr %c, half %d, ...) {
  %i = insertelement <2 x half> <half 0xH4600, half 0xH4600>, half %d, i32 0
  store <2 x half> %i, ptr %c
  %j = insertelement <2 x half> <half 0xH4600, half 0xH4600>, half %b, i32 1
  store <2 x half> %j, ptr %a
  ret void
}
