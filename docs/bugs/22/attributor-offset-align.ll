; irsift-case 1
; target: opt-22 -mtriple=x86_64-unknown-linux-gnu -passes=attributor-cgscc
; entry: f
; input: %a=&0+0 %b=&1+0 &0=0000000000000000000000000000000000000000000000000000000000000000 skew=8 &1=0000000000000000000000000000000000000000000000000000000000000000 skew=16

declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)

define double @f(ptr %a, ptr %b) {
  %i = alloca [4 x i64]
  %j = getelementptr i8, ptr %a, i64 0
  %k = getelementptr double, ptr %j, i32 3
  call void @llvm.memcpy.p0.p0.i64(ptr %i, ptr %b, i64 32, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %j, ptr %i, i64 32, i1 false)
  %l = load double, ptr %k, align 16
  ret double %l
}
