; irsift-case 1
; target: llc-22 -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -global-isel
; entry: f
; input: %a=&0+64 %b=0x5 &0=0000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000 items=1

define amdgpu_kernel void @f(ptr addrspace(1) %a, i8 %b) {
  %i = zext i8 %b to i33
  %j = sub i33 0, %i
  %k = sext i33 %j to i64
  store i64 %k, ptr addrspace(1) %a
  ret void
}
