; irsift-case 1
; target: llc-22 -mtriple=amdgcn-amd-amdhsa -mcpu=gfx950
; entry: f
; input: %a=&0+0 %b=0x0,0x0 %c=0x1,0x1 &0=0201fd010200ff01fd010100 skew=16 items=1

define amdgpu_kernel void @f(ptr addrspace(1) %a, <2 x i8> %b, <2 x i8> %c) {
  %i = mul <2 x i8> %c, %c
  %j = shl <2 x i8> %c, <i8 1, i8 1>
  %k = mul <2 x i8> %j, %b
  %l = add <2 x i8> %i, %k
  %m = extractelement <2 x i8> %l, i32 1
  %n = zext i8 %m to i32
  store i32 %n, ptr addrspace(1) %a
  ret void
}
