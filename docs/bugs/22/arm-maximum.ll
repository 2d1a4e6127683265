; irsift-case 1
; target: llc-22 -mtriple=armv7a-unknown-linux-gnueabihf -mcpu=cortex-a15

declare double @llvm.maximum.f64(double, double)

define double @f(double %a) {
  %i = call double @llvm.maximum.f64(double 0.000000e+00, double %a)
  ret double %i
}
