; irsift-case 1
; target: llc-22 -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900
; entry: f
; input: %a=&0+0 %b=&1+0 %c=0xf801,0xf803,0xff81,0xaaf3,0xffc1,0xffff,0x7fff &0=000000000000000000000000000000 skew=16 &1=ff7fffff00000000ffffff7fff7f0000607fffffe20000007f0101b1010001 skew=16 items=1

declare i32 @llvm.amdgcn.workitem.id.x()

define amdgpu_kernel void @f(ptr addrspace(1) %a, ptr addrspace(1) %b, <7 x i16> %c) {
  %i = call i32 @llvm.amdgcn.workitem.id.x()
  %j = getelementptr { <7 x i16>, <7 x i8>, <7 x i8>, i32, <2 x i32>, i16, float, <2 x i16>, i16, <7 x i16>, i64 }, ptr addrspace(1) %b, i32 %i, i32 1
  %k = load <7 x i8>, ptr addrspace(1) %j
  %l = sext <7 x i8> %k to <7 x i16>
  %m = udiv <7 x i16> %l, %c
  %n = trunc <7 x i16> %m to <7 x i8>
  store <7 x i8> %n, ptr addrspace(1) %a
  ret void
}
