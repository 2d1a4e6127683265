; irsift-case 1
; target: llc-22 -mtriple=riscv32-unknown-linux-gnu

declare i64 @llvm.ctlz.i64(i64, i1)

define i64 @f(i64 %a) #0 {
  %i = call i64 @llvm.ctlz.i64(i64 %a, i1 false)
  ret i64 %i
}

attributes #0 = { minsize }
