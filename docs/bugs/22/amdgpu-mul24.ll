; irsift-case 1
; target: llc-22 -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1010
; entry: f
; input: %a=&0+0 %b=&1+0 %c=0x8000000000000000,0x8000000000000001,0x36,0xffffff,0xffffffffffffffff,0x5,0x80,0xfffffffffffffe01 &0=0000000000000080000080ffd33977fd000080ffffff7f7f000000800000c0ff0000008000000000 skew=16 &1=40000000000000000000000000000080ffffffffffffffffffffffffffffff7fe3ffffffffffff7f skew=16 items=1

declare i32 @llvm.amdgcn.workitem.id.x()

define amdgpu_kernel void @f(ptr addrspace(1) %a, ptr addrspace(4) %b, <4 x i64> %c) {
  %i = call i32 @llvm.amdgcn.workitem.id.x()
  %j = getelementptr { <4 x i64> }, ptr addrspace(4) %b, i32 %i, i32 0
  %k = load <4 x i64>, ptr addrspace(4) %j, align 16
  %l = and <4 x i64> %k, <i64 16777215, i64 16777215, i64 16777215, i64 16777215>
  %m = mul <4 x i64> <i64 4096, i64 0, i64 1, i64 1>, %l
  %n = add <4 x i64> %m, %c
  store <4 x i64> %n, ptr addrspace(1) %a, align 16
  ret void
}
