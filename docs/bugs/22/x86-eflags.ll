; irsift-case 1
; target: llc-22 -mtriple=i686-unknown-linux-gnu -mcpu=pentium4 -O0

declare i64 @llvm.sadd.sat.i64(i64, i64)

define i64 @f(i64 %a) {
  %i = icmp uge i8 0, 0
  br i1 %i, label %bb1, label %bb2

bb1:
  ret i64 0

bb2:
  %j = call i64 @llvm.sadd.sat.i64(i64 %a, i64 %a)
  ret i64 %j
}
