; irsift-case 1
; target: opt-22 -mtriple=aarch64-unknown-linux-gnu -passes=attributor
; entry: f
; input: %a=0x0

@g = private global float 0.000000e+00

define void @f(i16 %a) {
  %i = sitofp i16 %a to float
  store volatile float %i, ptr @g
  ret void
}
