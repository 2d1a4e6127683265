; irsift-case 1
; target: llc-22 -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -global-isel
; entry: f
; input: %a=&0+0 %b=0x8400 %c=0xf000 &0=00000000000000000000 skew=16 items=1

declare i16 @llvm.ushl.sat.i16(i16, i16)

define amdgpu_kernel void @f(ptr addrspace(1) %a, i16 %b, i16 %c) {
  %i = call i16 @llvm.ushl.sat.i16(i16 %c, i16 1)
  %j = xor i16 %i, %b
  %k = call i16 @llvm.ushl.sat.i16(i16 %j, i16 2)
  %l = sext i16 %k to i32
  %m = trunc i32 %l to i16
  store i16 %m, ptr addrspace(1) %a
  ret void
}
