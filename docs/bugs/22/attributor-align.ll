; irsift-case 1
; target: opt-22 -mtriple=aarch64-unknown-linux-gnu -passes=attributor
; entry: f
; input: %a=&0+0 &0=00000000 skew=1

define ptr @f(ptr %a) {
  ret ptr %a
}
