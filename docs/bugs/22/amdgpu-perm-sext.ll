; irsift-case 1
; target: llc-22 -mtriple=amdgcn-amd-amdhsa -mcpu=gfx950 -O3
; entry: f
; input: %a=&0+0 %b=&1+0 %c=0xffffffff %d=0xff94 &0=1dbb0e7600000100ffffffff010001000000a5f1 skew=16 &1=ffffff7f0000000001000000ffffff7fffffffff000000004181d794ffffffff00000080 skew=16 items=1

define amdgpu_kernel void @f(ptr addrspace(1) %a, ptr addrspace(1) %b, i32 %c, i32 %d) {
  %i = call i32 @llvm.amdgcn.workitem.id.x()
  %j = getelementptr [1 x i8], ptr addrspace(1) %b, i32 %i
  %k = getelementptr [1 x i32], ptr addrspace(1) %j, i32 0, i64 6
  %l = load i32, ptr addrspace(1) %k
  %m = getelementptr i16, ptr addrspace(1) %j, i64 13
  %n = load i16, ptr addrspace(1) %m
  %o = sext i16 %n to i32
  %p = shl i32 %d, 16
  %q = or i32 %o, %p
  store i32 %q, ptr addrspace(1) %a
  %r = icmp sge i32 %c, %l
  %s = sext i1 %r to i32
  %t = getelementptr i8, ptr addrspace(1) %a, i64 8
  store i32 %s, ptr addrspace(1) %t
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
