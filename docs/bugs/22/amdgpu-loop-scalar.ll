; irsift-case 1
; target: llc-22 -mtriple=amdgcn-amd-amdhsa -mcpu=gfx950 -O1
; entry: f
; input: %a=&0+0 %b=&1+0 %c=0x6,0x3 %d=0x4 %e=0x0 &0=1100000000000000190000000200000000000000010000000000000002000000000000000200000000000000000000000300000009000000010000001d0000000000000001000000000000000800000009000000000000001800000000000000050000000000000002000000 skew=16 &1=0200010006000000000000000b00000080bc80d1000000000000090000001b0001000000000000001f00000000000000000003000000000007000000 skew=16 items=2

declare i32 @llvm.amdgcn.workitem.id.x()

declare { <2 x i16>, <2 x i1> } @llvm.ssub.with.overflow.v2i16(<2 x i16>, <2 x i16>)

define amdgpu_kernel void @f(ptr addrspace(1) %a, ptr addrspace(4) %b, <2 x i16> %c, i16 %d, i16 %e) {
bb:
  %i = call i32 @llvm.amdgcn.workitem.id.x()
  %j = mul i32 %i, 96
  %k = getelementptr i8, ptr addrspace(1) %a, i32 %j
  %l = getelementptr { <2 x i16>, i16, i32, i16, <2 x half>, <4 x i16>, <2 x i32> }, ptr addrspace(4) %b, i32 %i, i32 0
  %m = load <2 x i16>, ptr addrspace(4) %l
  %n = call { <2 x i16>, <2 x i1> } @llvm.ssub.with.overflow.v2i16(<2 x i16> %c, <2 x i16> %m)
  %o = extractvalue { <2 x i16>, <2 x i1> } %n, 1
  %p = getelementptr { <2 x i16>, i16, i32, i16, <2 x half>, <4 x i16>, <2 x i32> }, ptr addrspace(4) %b, i32 %i, i32 1
  %q = load i16, ptr addrspace(4) %p
  %r = extractelement <2 x i1> %o, i16 %e
  %s = sext i1 %r to i32
  %t = add i16 %q, 7
  br label %bb1

bb1:
  %u = phi i16 [ 0, %bb ], [ %d, %bb1 ]
  %v = phi i16 [ 3, %bb ], [ %z, %bb1 ]
  %w = phi i32 [ %s, %bb ], [ %y, %bb1 ]
  %x = zext i16 %u to i32
  %y = select i1 true, i32 %x, i32 %w
  %z = add i16 %v, 5
  %i1 = icmp slt i16 %z, %t
  br i1 %i1, label %bb1, label %bb2

bb2:
  %i2 = getelementptr { <2 x i16>, i16, i32, i16, <2 x half>, <4 x i16>, <2 x i32> }, ptr addrspace(4) %b, i32 %i, i32 2
  %i3 = load i32, ptr addrspace(4) %i2
  %i4 = add i32 %i3, %y
  store i32 %i4, ptr addrspace(1) %k
  ret void
}
