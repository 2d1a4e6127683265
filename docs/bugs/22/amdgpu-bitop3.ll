; irsift-case 1
; target: llc-22 -mtriple=amdgcn-amd-amdhsa -mcpu=gfx950
; entry: f
; input: %a=&0+0 %b=&1+0 %c=0x0 %d=0x7f &0=000407ff02e0020008 skew=16 &1=7ffbb3ff0401035f0902810e skew=16 items=1

declare i32 @llvm.amdgcn.workitem.id.x()

define amdgpu_kernel void @f(ptr addrspace(1) %a, ptr addrspace(1) %b, i8 %c, i8 %d) {
  %i = call i32 @llvm.amdgcn.workitem.id.x()
  %j = getelementptr [1 x i8], ptr addrspace(1) %b, i32 %i
  %k = getelementptr [1 x i8], ptr addrspace(1) %j, i64 0, i32 3
  %l = load i8, ptr addrspace(1) %k
  %m = and i8 %d, %l
  %n = or i8 %c, %m
  %o = xor i8 %m, -1
  %p = and i8 %n, %o
  store i8 %p, ptr addrspace(1) %a
  ret void
}
