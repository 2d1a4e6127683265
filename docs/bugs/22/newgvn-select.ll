; irsift-case 1
; target: opt-22 -mtriple=riscv64-unknown-linux-gnu -passes=newgvn

define void @f(i32 %a) {
bb:
  br label %bb1

bb1:
  %i = phi i32 [ %a, %bb ], [ %l, %bb1 ]
  %j = or i32 31, %i
  %k = icmp slt i32 %j, %i
  %l = select i1 %k, i32 0, i32 %i
  br label %bb1
}
