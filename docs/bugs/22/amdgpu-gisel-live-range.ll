; irsift-case 1
; target: llc-22 -mtriple=amdgcn-amd-amdhsa -mcpu=gfx950 -global-isel

declare <2 x i32> @llvm.masked.load.v2i32.p1(ptr addrspace(1), <2 x i1>, <2 x i32>)

define amdgpu_kernel void @f(ptr addrspace(1) %a, ptr addrspace(1) %b, <2 x i1> %c, i32 %d, i32 %e, <2 x i32> %f, ptr %new.out18) {
  %i = getelementptr i8, ptr addrspace(1) %a, i32 %d
  %j = call <2 x i32> @llvm.masked.load.v2i32.p1(ptr addrspace(1) %b, <2 x i1> %c, <2 x i32> poison)
  store <2 x i32> %j, ptr %new.out18
  %k = icmp sle <2 x i32> %f, zeroinitializer
  %l = extractelement <2 x i1> %k, i32 0
  %m = zext i1 %l to i32
  %n = getelementptr i8, ptr addrspace(1) %i, i64 20
  store i32 %m, ptr addrspace(1) %n
  %o = getelementptr i8, ptr addrspace(1) %i, i64 24
  store i32 %e, ptr addrspace(1) %o
  ret void
}
