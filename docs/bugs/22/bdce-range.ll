; irsift-case 1
; target: opt-22 -mtriple=riscv64-unknown-linux-gnu -passes=bdce
; entry: f
; input: %a=0x0 %b=0xfffffffffffffff3

declare i64 @llvm.fshl.i64(i64, i64, i64)

declare i64 @llvm.fshr.i64(i64, i64, i64)

define i64 @f(i64 %a, i64 %b) {
  %i = call range(i64 -9223372036854775783, 9223372036854775801) i64 @llvm.fshl.i64(i64 %b, i64 %b, i64 63)
  %j = call range(i64 0, 2233785415175766019) i64 @llvm.fshr.i64(i64 0, i64 %a, i64 %i)
  ret i64 %j
}
