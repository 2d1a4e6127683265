; irsift-case 1
; target: llc-22 -mtriple=amdgcn-amd-amdhsa -mcpu=gfx950
; entry: f
; input: %a=&0+0 &0=ffffffffffffffffffffffff0000000000000000d680db730000008000000000000000800000008001000000ffffffffffffff7f01000000ffffffff0000000001000000ffffff7f00000000ffffff7f01000000ffffffff00000000 skew=16 items=2

declare i32 @llvm.amdgcn.workitem.id.x()

declare i32 @llvm.amdgcn.wave.reduce.add.i32(i32, i32)

define amdgpu_kernel void @f(ptr addrspace(1) %a) {
  %i = call i32 @llvm.amdgcn.workitem.id.x()
  %j = mul i32 %i, 80
  %k = getelementptr i8, ptr addrspace(1) %a, i32 %j
  %l = call i32 @llvm.amdgcn.wave.reduce.add.i32(i32 8191, i32 0)
  store i32 %l, ptr addrspace(1) %k
  ret void
}
