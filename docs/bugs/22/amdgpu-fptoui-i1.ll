; irsift-case 1
; target: llc-22 -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1010
; entry: f
; input: %a=&0+0 %b=0x3fe00000,0x3c6b81b0,0x41000000 &0=0000e0ff80fffffffdffff skew=16 items=1

define amdgpu_kernel void @f(ptr addrspace(1) %a, <3 x float> %b) {
  %i = fptoui <3 x float> %b to <3 x i1>
  %j = zext <3 x i1> %i to <3 x i8>
  store <3 x i8> %j, ptr addrspace(1) %a
  ret void
}
