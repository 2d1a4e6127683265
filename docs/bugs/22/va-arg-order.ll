; irsift-case 1
; target: llc-22 -mtriple=riscv64-linux-gnu -mattr=+m,+f,+d
; seed: 4918230227741484361
; entry: f1
; input: %a=0x0 %b=0x403f000000000000 world=49424

declare void @llvm.va_start.p0(ptr)

define i8 @f(...) {
  %i = alloca [2 x i32]
  call void @llvm.va_start.p0(ptr %i)
  %j = va_arg ptr %i, double
  %k = fptosi double %j to i8
  ret i8 %k
}

define i8 @f1(i32 %a, double %b) {
  %i = call i8 (...) @f(double %b, i32 -3, double %b, double %b, double 0.000000e+00, double %b, i32 %a)
  ret i8 %i
}
