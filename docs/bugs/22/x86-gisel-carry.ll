; irsift-case 1
; target: llc-22 -mtriple=x86_64-unknown-linux-gnu -mcpu=icelake-server -global-isel
; entry: f
; input: %a=0x0

define i128 @f(i128 %a) {
  %i = add i128 %a, 4835703278458516698824704
  ret i128 %i
}
