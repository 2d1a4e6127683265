; irsift-case 1
; target: llc-22 -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900
; entry: f
; input: %a=&0+0 %b=0xb850,0x7bff,0x0,0xbc00,0x8000,0x8000,0x6355,0x8000 &0=004c00c300bb00b5004080c800d8804f80cb0040803f004a skew=16 items=1

define amdgpu_kernel void @f(ptr addrspace(1) %a, <8 x half> %b) {
  %i = fsub <8 x half> zeroinitializer, %b
  store <8 x half> %i, ptr addrspace(1) %a
  ret void
}
