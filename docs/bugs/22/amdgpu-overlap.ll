; irsift-case 1
; target: llc-22 -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900
; entry: f
; input: %a=&0+0 %b=&1+0 &0=0000000000000000ffffffffffffffff skew=16 &1=0000000000000080ffffffffffffffff0000000000000000 skew=16 items=1

@g = addrspace(3) global [672 x i8] undef, align 16

declare i64 @llvm.vector.reduce.xor.v2i64(<2 x i64>)

define amdgpu_kernel void @f(ptr addrspace(1) %a, ptr addrspace(1) %b) {
  %i = getelementptr [3 x i64], ptr addrspace(1) %b, i32 0, i64 1
  %j = load i64, ptr addrspace(1) %i
  %k = getelementptr i8, ptr addrspace(1) %b, i64 16
  %l = getelementptr i8, ptr addrspace(1) %k, i64 -9
  %m = load i64, ptr addrspace(1) %l, align 1
  %n = load <2 x i64>, ptr addrspace(1) %b
  %o = call i64 @llvm.vector.reduce.xor.v2i64(<2 x i64> %n)
  %p = uitofp i64 %o to float
  %q = sitofp i64 %j to float
  %r = insertelement <2 x float> zeroinitializer, float %q, i32 1
  store <2 x float> %r, ptr addrspace(1) %a
  store i64 %m, ptr addrspace(3) @g
  store float %p, ptr addrspace(1) %a
  ret void
}
