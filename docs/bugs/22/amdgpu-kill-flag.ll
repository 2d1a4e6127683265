; irsift-case 1
; target: llc-22 -mtriple=amdgcn-- -mcpu=gfx900

declare void @llvm.lifetime.start.p5(ptr addrspace(5))

declare <3 x i8> @llvm.masked.load.v3i8.p1(ptr addrspace(1), <3 x i1>, <3 x i8>)

define void @f(i32 inreg %a, ptr %b, ptr %c, <3 x i1> %d) {
bb:
  %i = alloca [8 x i16], addrspace(5)
  br label %bb1

bb1:
  call void @llvm.lifetime.start.p5(ptr addrspace(5) %i)
  %j = call <3 x i8> @llvm.masked.load.v3i8.p1(ptr addrspace(1) null, <3 x i1> %d, <3 x i8> poison)
  store <3 x i8> %j, ptr %c
  %k = getelementptr i8, ptr addrspace(5) %i, i32 %a
  %l = load i8, ptr addrspace(5) %k
  store i8 %l, ptr %b
  br label %bb1
}
