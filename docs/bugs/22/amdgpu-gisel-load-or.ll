; irsift-case 1
; target: llc-22 -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1201 -global-isel
; entry: f
; input: %a=&0+0 %b=&1+0 &0=000000000000000000000000 skew=16 &1=0080ffffffff689affffdf skew=16 items=1

define amdgpu_kernel void @f(ptr addrspace(1) %a, ptr addrspace(4) %b) {
  %i = load i16, ptr addrspace(4) %b
  %j = zext i16 %i to i32
  %k = getelementptr i8, ptr addrspace(4) %b, i64 1
  %l = load i16, ptr addrspace(4) %k, align 1
  %m = zext i16 %l to i32
  %n = shl i32 %m, 16
  %o = or i32 %j, %n
  store i32 %o, ptr addrspace(1) %a
  ret void
}
