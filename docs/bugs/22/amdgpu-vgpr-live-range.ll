; irsift-case 1
; target: llc-22 -mtriple=amdgcn-- -mcpu=gfx900

declare void @llvm.memmove.p1.p1.i64(ptr addrspace(1), ptr addrspace(1), i64, i1)

declare <3 x half> @llvm.amdgcn.struct.buffer.load.format.v3f16(<4 x i32>, i32, i32, i32, i32)

define <3 x half> @f(i64 %a, i64 %b) {
  %i = and i64 %b, 1
  %j = getelementptr i8, ptr addrspace(1) null, i64 1
  %k = sub i64 0, %i
  %l = getelementptr i8, ptr addrspace(1) %j, i64 %k
  call void @llvm.memmove.p1.p1.i64(ptr addrspace(1) %l, ptr addrspace(1) null, i64 %a, i1 false)
  %m = call <3 x half> @llvm.amdgcn.struct.buffer.load.format.v3f16(<4 x i32> poison, i32 0, i32 0, i32 0, i32 0)
  ret <3 x half> %m
}
