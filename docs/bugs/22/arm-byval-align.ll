; irsift-case 1
; target: llc-22 -mtriple=thumbv7a-unknown-linux-gnueabihf -mcpu=cortex-a15
; entry: f2
; input: %a=&0+0 &0=0000000000000000000000000000000000000000000000000000000000000000 skew=2

define void @f(ptr byval([16 x i16]) align 2 %a) {
  ret void
}

define void @f2(ptr align 2 %a) {
  call void @f(ptr byval([16 x i16]) align 2 %a)
  ret void
}
