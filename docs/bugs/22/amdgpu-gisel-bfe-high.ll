; irsift-case 1
; target: llc-22 -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1010 -O0 -global-isel
; entry: f
; input: %a=&0+0 %b=0x0 %c=0x8000 %d=0x38bfc7d700000000 &0=80c0004b80c900d900d1 skew=16 items=1

define amdgpu_kernel void @f(ptr addrspace(1) %a, half %b, half %c, i64 %d) {
  %i = trunc i64 %d to i33
  %j = icmp sle i33 0, %i
  %k = select i1 %j, half %b, half %c
  store half %k, ptr addrspace(1) %a
  ret void
}
