; irsift-case 1
; target: opt-22 -mtriple=riscv64-unknown-linux-gnu -ir-outlining-no-cost -passes=iroutliner
; entry: f
; input: %a=&0+0 %b=0x0 %c=0x0 &0=0000000000000000 skew=16

declare void @llvm.memset.p0.i32(ptr, i8, i32, i1 immarg)

define i16 @f(ptr %a, i8 %b, i32 %c) {
  %i = alloca [31 x i16]
  call void @llvm.memset.p0.i32(ptr %i, i8 %b, i32 62, i1 false)
  %j = getelementptr i16, ptr %i, i32 %c
  %k = load i16, ptr %j, !range !0
  %l = getelementptr i8, ptr %i, i64 52
  %m = load i16, ptr %l, !range !1
  %n = getelementptr i8, ptr %a, i64 2
  store i16 %m, ptr %n
  ret i16 %k
}

!0 = !{i16 198, i16 258}
!1 = !{i16 0, i16 258}
