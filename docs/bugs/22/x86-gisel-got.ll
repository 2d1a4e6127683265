; irsift-case 1
; target: llc-22 -mtriple=x86_64-linux-gnu -mcpu=znver2 -global-isel -global-isel-abort=0
; seed: 18314612565476295549
; entry: f
; input: %a=0x80

@g = global i8 0

define void @f(i8 %a) {
  store i8 %a, ptr @g
  ret void
}
