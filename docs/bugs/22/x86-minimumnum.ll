; irsift-case 1
; target: llc-22 -mtriple=x86_64-unknown-linux-gnu -mcpu=x86-64-v4
; entry: f
; input: %a=0x80000000 %b=0xfff8000000000000

declare double @llvm.minimumnum.f64(double, double)

define double @f(i32 %a, double %b) {
  %i = uitofp i32 %a to double
  %j = call double @llvm.minimumnum.f64(double %b, double %i)
  ret double %j
}
