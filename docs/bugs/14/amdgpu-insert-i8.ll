; irsift-case 1
; target: llc-14 -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900
; entry: f
; input: %a=&0+0 %b=0x0 %c=0xff &0=ffffffff010000000000 skew=16 items=1

define amdgpu_kernel void @f(i8 addrspace(1)* %a, i32 %b, i8 %c) {
  %i = insertelement <2 x i8> <i8 9, i8 9>, i8 %c, i32 %b
  %j = bitcast i8 addrspace(1)* %a to <2 x i8> addrspace(1)*
  store <2 x i8> %i, <2 x i8> addrspace(1)* %j
  ret void
}
