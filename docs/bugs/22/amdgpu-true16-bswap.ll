; irsift-case 1
; target: llc-22 -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100 -O0
; entry: f
; input: %a=&0+0 %b=&1+0 &0=00000000000000000000000000000000 skew=16 &1=00000000000000000000000000000000 skew=16 items=1

declare i32 @llvm.amdgcn.workitem.id.x()

declare i64 @llvm.bswap.i64(i64)

define amdgpu_kernel void @f(ptr addrspace(1) %a, ptr addrspace(1) %b) {
  %i = call i32 @llvm.amdgcn.workitem.id.x()
  %j = getelementptr { i64 }, ptr addrspace(1) %b, i32 %i, i32 0
  %k = load i64, ptr addrspace(1) %j
  %l = call i64 @llvm.bswap.i64(i64 %k)
  store i64 %l, ptr addrspace(1) %a
  ret void
}
