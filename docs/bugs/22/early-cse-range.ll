; irsift-case 1
; target: opt-22 -mtriple=aarch64-unknown-linux-gnu -passes=early-cse
; entry: f
; input: %a=0x5dce9e89adbf83f %b=0x5dce9e89adbf83f

declare i64 @llvm.umax.i64(i64, i64)

define i64 @f(i64 %a, i64 %b) {
  %i = icmp ne i64 %b, %a
  %j = call range(i64 -9223372036854775807, 536870912) i64 @llvm.umax.i64(i64 %b, i64 %a)
  %k = select i1 %i, i64 %j, i64 %a
  ret i64 %k
}
