; irsift-case 1
; target: opt-22 -mtriple=riscv64-unknown-linux-gnu -passes=instcombine
; entry: f
; input: %a=0x80

declare i8 @llvm.smin.i8(i8, i8)

define i8 @f(i8 %a) {
  %i = icmp slt i8 %a, -120
  %j = call range(i8 2, 3) i8 @llvm.smin.i8(i8 %a, i8 -72)
  %k = select i1 %i, i8 -120, i8 %j
  ret i8 %k
}
