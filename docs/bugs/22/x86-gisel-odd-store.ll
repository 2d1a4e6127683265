; irsift-case 1
; target: llc-22 -mtriple=x86_64-unknown-linux-gnu -mcpu=znver2 -global-isel
; entry: f
; input: %a=&0+0 %b=0x0 &0=00000000000000 skew=16

define void @f(ptr %a, i24 %b) {
  store i24 %b, ptr %a
  ret void
}
