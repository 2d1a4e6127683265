; irsift-case 1
; target: llc-22 -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1201
; entry: f
; input: %a=&0+0 %b=0xf9073aa7 %c=0x0 &0=1b000000e5ffffffa63a skew=16 items=1

define amdgpu_kernel void @f(ptr addrspace(1) %a, float %b, float %c) {
  %i = fmul float %c, %b
  %j = fptrunc float %i to half
  store half %j, ptr addrspace(1) %a
  ret void
}
