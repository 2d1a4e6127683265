; irsift-case 1
; target: llc-22 -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100
; entry: f
; input: %a=&0+0 %b=0x1f,0x3 &0=000000000000000000000000 skew=16 items=1

define amdgpu_kernel void @f(ptr addrspace(1) %a, <2 x i32> %b) {
  %i = trunc <2 x i32> %b to <2 x i24>
  %j = udiv <2 x i24> <i24 -128, i24 -128>, %i
  %k = extractelement <2 x i24> %j, i32 1
  %l = sext i24 %k to i32
  store i32 %l, ptr addrspace(1) %a
  ret void
}
