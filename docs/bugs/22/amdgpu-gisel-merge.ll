; irsift-case 1
; target: llc-22 -mtriple=amdgcn-amd-amdhsa -mcpu=gfx803 -O3 -global-isel

define amdgpu_kernel void @f(ptr %a, <5 x half> %b, ptr addrspace(3) %c) {
  store <5 x half> %b, ptr addrspace(3) %c
  %i = getelementptr [5 x half], ptr addrspace(3) %c, i32 0, i64 2
  %j = load half, ptr addrspace(3) %i
  store half %j, ptr %a
  ret void
}
