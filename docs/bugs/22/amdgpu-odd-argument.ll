; irsift-case 1
; target: llc-22 -mtriple=amdgcn-amd-amdhsa -mcpu=gfx803

define amdgpu_kernel void @f(<4 x i24> %a, ptr addrspace(1) %b) {
  %i = extractelement <4 x i24> %a, i32 0
  %j = zext i24 %i to i32
  %k = getelementptr i8, ptr addrspace(1) %b, i64 64
  store i32 %j, ptr addrspace(1) %k
  %l = extractelement <4 x i24> %a, i32 1
  %m = zext i24 %l to i32
  %n = getelementptr i8, ptr addrspace(1) %b, i64 68
  store i32 %m, ptr addrspace(1) %n
  %o = extractelement <4 x i24> %a, i32 2
  %p = zext i24 %o to i32
  %q = getelementptr i8, ptr addrspace(1) %b, i64 72
  store i32 %p, ptr addrspace(1) %q
  ret void
}
