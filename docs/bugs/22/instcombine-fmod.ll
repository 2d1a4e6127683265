; irsift-case 1
; target: opt-22 -mtriple=riscv64-unknown-linux-gnu -passes=instcombine
; entry: f
; input: none

declare double @fmod(double, double)

define double @f() {
  %i = call ninf double @fmod(double 0.000000e+00, double 0.000000e+00)
  %j = call double @fmod(double %i, double -1.000000e+00)
  ret double %j
}
