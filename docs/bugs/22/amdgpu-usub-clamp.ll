; irsift-case 1
; target: llc-22 -mtriple=amdgcn-amd-amdhsa -mcpu=gfx803
; entry: f
; input: %a=&0+64 &0=0000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000 items=1

define amdgpu_kernel void @f(ptr addrspace(1) %a) {
  %i = call i32 @llvm.amdgcn.workitem.id.x()
  %j = getelementptr <2 x i32>, ptr addrspace(1) %a, i32 %i
  %k = load <2 x i32>, ptr addrspace(1) %j
  %l = call <2 x i32> @llvm.usub.sat.v2i32(<2 x i32> %k, <2 x i32> splat (i32 -2147483648))
  store <2 x i32> %l, ptr addrspace(1) %j
  ret void
}
