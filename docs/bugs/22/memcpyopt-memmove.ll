; irsift-case 1
; target: opt-22 -passes=memcpyopt
; entry: f
; input: %a=0xff %b=&0+0 &0=ffffffffffffffffffffffffffffff7f0000000000000000000000000000008000000000000000000100000000000000e39b925d21068e45 skew=16

declare void @llvm.memset.p0.i64(ptr, i8, i64, i1 immarg)

declare void @llvm.memmove.p0.p0.i64(ptr, ptr, i64, i1 immarg)

define void @f(i8 %a, ptr %b) {
  call void @llvm.memset.p0.i64(ptr %b, i8 %a, i64 55, i1 false)
  %i = getelementptr i8, ptr %b, i64 5
  call void @llvm.memmove.p0.p0.i64(ptr %b, ptr %i, i64 51, i1 false)
  ret void
}
