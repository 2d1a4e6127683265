; irsift-case 1
; target: opt-22 -mtriple=riscv64-unknown-linux-gnu -passes=attributor
; entry: f1
; input: %a=&0+0 &0=00000000000000000000000000000000 skew=16

define internal void @f(ptr byval([4 x float]) %a) {
  store float 0.000000e+00, ptr %a
  ret void
}

define void @f1(ptr %a) {
  call void @f(ptr byval([4 x float]) %a)
  ret void
}
