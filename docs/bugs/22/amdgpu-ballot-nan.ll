; irsift-case 1
; target: llc-22 -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1201
; entry: f
; input: %a=&0+0 %b=0x7ff8000000000000 &0=03000900000001001100130000000e00 skew=16 items=1

declare i64 @llvm.amdgcn.ballot.i64(i1)

define amdgpu_kernel void @f(ptr addrspace(1) %a, double %b) {
  %i = fcmp one double %b, 0.000000e+00
  %j = call i64 @llvm.amdgcn.ballot.i64(i1 %i)
  store i64 %j, ptr addrspace(1) %a
  ret void
}
