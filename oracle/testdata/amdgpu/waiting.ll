; irsift-case 1
; A uniform value waits in an SGPR while another part of its wave goes round a loop.
; entry: f
; input: %a=&0+0 %b=&1+0 %c=0x0 %d=0x2 %e=0x0 %f=0x0 %g=0x8 &0=ffffff7f01000000ffffffff skew=16 &1=0000000000000000000000000000008000000080ffffffffffffffff0000000001000000ffffffff01000000000000800000000000000080010000009507132f00000080000000000000000000000000010000000000000001000000000000000000000000000000ffffff7f00000000ffffffff01000000ffffffff01000000ffffffff0000000000000000000000000100000000000080ffffffff000000000000008000000080ffffff7f0100000000000000ffffff7f627f94e8ffffff7fb4efb3490100000000000080000000000000000001000000 skew=16 items=13

declare i32 @llvm.amdgcn.workitem.id.x()

define amdgpu_kernel void @f(ptr addrspace(1) %a, ptr addrspace(1) %b, i32 %c, i32 %d, i32 %e, i32 %f, i32 %g) {
bb:
  %i = call i32 @llvm.amdgcn.workitem.id.x()
  %j = getelementptr [16 x i8], ptr addrspace(1) %b, i32 %i
  %k = load [4 x i32], ptr addrspace(1) %j
  %l = extractvalue [4 x i32] %k, 0
  %m = icmp sgt i32 %l, 1
  br i1 %m, label %bb1, label %bb3

bb1:
  %n = phi i32 [ 5, %bb ], [ %s, %bb3 ], [ %e, %bb6 ]
  %o = add i32 %n, -1
  %p = add i32 %g, -2
  switch i32 %p, label %bb2 [
  ]

bb2:
  %q = icmp sgt i32 %o, 0
  br i1 %q, label %bb4, label %bb7

bb3:
  %r = phi i32 [ 5, %bb ], [ %d, %bb4 ]
  %s = add i32 %r, -1
  br i1 %m, label %bb4, label %bb1

bb4:
  br i1 %m, label %bb5, label %bb3

bb5:
  %t = lshr i32 %f, %c
  store i32 %t, ptr addrspace(1) %a
  br i1 false, label %bb6, label %bb7

bb6:
  br i1 false, label %bb1, label %bb5

bb7:
  ret void
}
