; irsift-case 1
; target: llc-22 -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1010 -O1 -global-isel
; entry: f
; input: %a=&0+0 %b=&1+0 &0=00000080ffffffff0000000000000000 skew=16 &1=84c33c0184c33c0184c33c0184c33c01 skew=16 items=1

declare i32 @llvm.amdgcn.workitem.id.x()

define amdgpu_kernel void @f(ptr addrspace(1) %a, ptr addrspace(1) %b) {
  %i = call i32 @llvm.amdgcn.workitem.id.x()
  %j = getelementptr { <2 x i32> }, ptr addrspace(1) %b, i32 %i, i32 0
  %k = load <2 x i32>, ptr addrspace(1) %j, align 16
  %l = or <2 x i32> <i32 -1, i32 poison>, %k
  %m = shufflevector <2 x i32> %l, <2 x i32> %k, <2 x i32> <i32 0, i32 1>
  store <2 x i32> %m, ptr addrspace(1) %a
  ret void
}
