; irsift-case 1
; target: opt-22 -mtriple=x86_64-unknown-linux-gnu -mcpu=x86-64-v3 -passes=gvn-hoist
; entry: f
; input: %a=0x0 %b=0x0,0x28

declare i24 @llvm.vector.reduce.xor.v2i24(<2 x i24>)

define float @f(i1 %a, <2 x i24> %b) {
bb:
  br i1 %a, label %bb1, label %bb2

bb1:
  %i = or <2 x i24> %b, %b
  %j = call range(i24 0, 12) i24 @llvm.vector.reduce.xor.v2i24(<2 x i24> range(i24 0, 12) %i)
  %k = sitofp i24 %j to float
  br label %bb3

bb2:
  %l = or <2 x i24> %b, %b
  %m = call i24 @llvm.vector.reduce.xor.v2i24(<2 x i24> %l)
  %n = sitofp i24 %m to float
  br label %bb3

bb3:
  %o = phi float [ %k, %bb1 ], [ %n, %bb2 ]
  ret float %o
}
