; irsift-case 1
; target: llc-22 -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900

declare i32 @llvm.amdgcn.workitem.id.x()

define amdgpu_kernel void @f(ptr %a, i128 %b) {
  %i = call i32 @llvm.amdgcn.workitem.id.x()
  %j = getelementptr [1 x i8], ptr addrspace(1) null, i32 %i
  %k = load i32, ptr addrspace(1) %j
  %l = zext i32 %k to i128
  %m = shl i128 %l, 64
  %n = or i128 %m, %b
  %o = add i128 %n, %n
  store i128 %o, ptr %a
  ret void
}
