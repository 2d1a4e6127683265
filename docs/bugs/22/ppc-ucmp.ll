; irsift-case 1
; target: llc-22 -mtriple=powerpc64le-unknown-linux-gnu -O1

declare i8 @llvm.ucmp.i8.i1(i1, i1)

define i8 @f() {
  %i = call i8 @llvm.ucmp.i8.i1(i1 false, i1 false)
  ret i8 %i
}
