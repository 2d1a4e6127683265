; irsift-case 1
; target: llc-22 -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100 -O0

declare i32 @llvm.abs.i32(i32, i1)

define amdgpu_kernel void @f(ptr %a, i32 %b) {
  %i = load i16, ptr addrspace(4) null
  %j = sext i16 %i to i32
  %k = sub i32 %j, %b
  %l = call i32 @llvm.abs.i32(i32 %k, i1 false)
  store i32 %l, ptr %a
  ret void
}
