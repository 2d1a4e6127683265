; irsift-case 1
; target: llc-22 -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900
; entry: f
; input: %a=&0+0 %b=0xffffffffffffffff %c=0xbb39 &0=000000000000803f0000c0ff0000 skew=16 items=1

declare i64 @llvm.vector.reduce.add.v2i64(<2 x i64>)

define amdgpu_kernel void @f(ptr addrspace(1) %a, i64 %b, i64 %c) {
  %i = and i64 %b, 1
  %j = insertelement <2 x i64> zeroinitializer, i64 %c, i64 %i
  %k = call i64 @llvm.vector.reduce.add.v2i64(<2 x i64> %j)
  %l = uitofp i64 %k to half
  %m = insertelement <3 x half> zeroinitializer, half %l, i32 1
  store <3 x half> %m, ptr addrspace(1) %a
  ret void
}
