; irsift-case 1
; target: llc-22 -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1010
; entry: f
; input: %a=&0+0 %b=0xdbff %c=0x7e00 &0=000000000000000000 skew=16 items=1

declare half @llvm.minnum.f16(half, half)

declare half @llvm.maxnum.f16(half, half)

define amdgpu_kernel void @f(ptr addrspace(1) %a, half %b, half %c) {
  %i = call half @llvm.minnum.f16(half 0xH7C00, half %c)
  %j = call half @llvm.maxnum.f16(half 0xH7C00, half %c)
  %k = call half @llvm.minnum.f16(half %j, half %b)
  %l = call half @llvm.maxnum.f16(half %i, half %k)
  %m = fcmp olt half %l, 0xH0000
  %n = zext i1 %m to i8
  store i8 %n, ptr addrspace(1) %a
  ret void
}
