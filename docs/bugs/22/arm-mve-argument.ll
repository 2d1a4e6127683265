; irsift-case 1
; target: llc-22 -mtriple=thumbv8.1m.main-none-eabi -mattr=+mve.fp

define void @f(<2 x i1> %a) {
  ret void
}
