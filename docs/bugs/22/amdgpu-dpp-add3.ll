; irsift-case 1
; target: llc-22 -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1201
; entry: f
; input: %a=&0+0 %b=0x1 &0=000000000000000001000000 skew=16 items=1

declare i32 @llvm.amdgcn.workitem.id.x()

declare i32 @llvm.amdgcn.update.dpp.i32(i32, i32, i32, i32, i32, i1)

define amdgpu_kernel void @f(ptr addrspace(1) %a, i32 %b) {
  %i = call i32 @llvm.amdgcn.workitem.id.x()
  %j = call i32 @llvm.amdgcn.update.dpp.i32(i32 0, i32 %b, i32 341, i32 15, i32 15, i1 true)
  %k = add i32 %j, %i
  %l = sub i32 %k, 1
  store i32 %l, ptr addrspace(1) %a
  ret void
}
