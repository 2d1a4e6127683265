; irsift-case 1
; target: llc-22 -mtriple=powerpc64le-linux-gnu
; seed: 17240810825543030458
; entry: f
; input: %a=0x7ff0000000000001

declare i32 @llvm.fptoui.sat.i32.f64(double)

define i32 @f(double %a) {
  %i = call i32 @llvm.fptoui.sat.i32.f64(double %a)
  ret i32 %i
}
