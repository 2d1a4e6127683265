; irsift-case 1
; target: llc-22 -mtriple=amdgcn-amd-amdhsa -mcpu=gfx803
; entry: f
; input: %a=&0+0 %b=0x42600000,0xc0300000,0xbff00000,0xbe900000 &0=000000000000000000000000 skew=16 items=1

define amdgpu_kernel void @f(ptr addrspace(1) %a, <4 x float> %b) {
  %i = fptoui <4 x float> %b to <4 x i8>
  store <4 x i8> %i, ptr addrspace(1) %a
  ret void
}
