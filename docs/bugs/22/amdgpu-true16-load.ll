; irsift-case 1
; target: llc-22 -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100
; entry: f
; input: %a=&0+0 %b=&1+0 %c=&2+0 %d=0x0 &0=000000000000000000000000000000000000000000000000000000000000000000000000 skew=16 &1=00000000000000000000 skew=16 &2=0300000000000000 skew=16 items=1

declare i32 @llvm.amdgcn.workitem.id.x()

define amdgpu_kernel void @f(ptr addrspace(1) %a, ptr addrspace(1) %b, ptr addrspace(4) %c, i32 %d) {
  %i = call i32 @llvm.amdgcn.workitem.id.x()
  %j = getelementptr [2 x i8], ptr addrspace(1) %b, i32 %i
  %k = load i16, ptr addrspace(1) %j
  %l = load i16, ptr addrspace(4) %c
  br label %bb1

bb1:
  %m = icmp ugt i32 %d, 0
  br i1 %m, label %bb1, label %bb2

bb2:
  %n = getelementptr i8, ptr addrspace(1) %a, i64 24
  store i16 %l, ptr addrspace(1) %n
  %o = getelementptr i8, ptr addrspace(1) %a, i64 26
  store i16 %k, ptr addrspace(1) %o
  ret void
}
