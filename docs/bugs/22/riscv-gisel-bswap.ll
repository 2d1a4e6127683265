; irsift-case 1
; target: llc-22 -mtriple=riscv64-unknown-linux-gnu -global-isel
; entry: f
; input: %a=0xfffffffffffffffe

declare i64 @llvm.bswap.i64(i64)

define i64 @f(i64 %a) {
  %i = call i64 @llvm.bswap.i64(i64 %a)
  ret i64 %i
}
