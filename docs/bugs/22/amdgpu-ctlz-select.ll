; irsift-case 1
; target: llc-22 -mtriple=amdgcn-amd-amdhsa -mcpu=gfx950
; entry: f
; input: %a=&0+0 %b=0xd &0=00000000000000000000 skew=16 items=1

declare i16 @llvm.ctlz.i16(i16, i1)

define amdgpu_kernel void @f(ptr addrspace(1) %a, i16 %b) {
  %i = icmp eq i16 %b, 0
  %j = call i16 @llvm.ctlz.i16(i16 %b, i1 false)
  %k = select i1 %i, i16 -1, i16 %j
  store i16 %k, ptr addrspace(1) %a
  ret void
}
