; irsift-case 1
; target: llc-22 -mtriple=aarch64-linux-gnu
; seed: 7416079291961730916
; entry: f
; input: %a=0x0 %b=0x8df0f78d3a0c72af

declare double @llvm.fma.f64(double, double, double)

define double @f(double %a, double %b) {
  %i = call double @llvm.fma.f64(double %b, double 0.000000e+00, double %a)
  %j = fneg double %i
  ret double %j
}
