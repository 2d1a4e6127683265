; irsift-case 1
; target: llc-22 -mtriple=amdgcn-amd-amdhsa -mcpu=gfx803
; entry: f
; input: %a=&0+0 %b=&1+0 %c=0x0 %d=0x0 %e=0x1 &0=000000000000000000000000 skew=16 &1=01000000200000000000000000f0ffff skew=16 items=1

define amdgpu_kernel void @f(ptr addrspace(1) %a, ptr addrspace(1) %b, i32 %c, i32 %d, i32 %e) {
  %i = getelementptr i32, ptr addrspace(1) %b, i32 %e
  %j = load i32, ptr addrspace(1) %i
  %k = getelementptr i8, ptr addrspace(1) %b, i32 %e
  %l = load i32, ptr addrspace(1) %k, align 1
  %m = icmp eq i32 %j, -94
  %n = select i1 %m, i32 %c, i32 %d
  store i32 %n, ptr addrspace(1) %a
  store i32 %l, ptr addrspace(1) %a
  ret void
}
