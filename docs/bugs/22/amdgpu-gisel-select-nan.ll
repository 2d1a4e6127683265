; irsift-case 1
; target: llc-22 -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1201 -global-isel
; entry: f
; input: %a=&0+0 %b=0x7c01 &0=00000000000000000000 skew=16 items=1

define amdgpu_kernel void @f(ptr addrspace(1) %a, half %b) {
  %i = fcmp ogt half %b, 0xHBA00
  %j = select i1 %i, half 0xHBA00, half %b
  store half %j, ptr addrspace(1) %a
  ret void
}
