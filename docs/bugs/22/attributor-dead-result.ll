; irsift-case 1
; target: opt-22 -mtriple=aarch64-unknown-linux-gnu -passes=attributor
; entry: f2
; input: %a=&0+0 &0=00000000 skew=4

define internal float @f(ptr noundef %a) {
  store float 0.000000e+00, ptr %a
  ret float 0.000000e+00
}

define void @f2(ptr %a) {
  %i = call noundef float @f(ptr %a)
  ret void
}
