; irsift-case 1
; target: opt-22 -mtriple=x86_64-unknown-linux-gnu -mcpu=x86-64-v4 -passes=loop-bound-split

define void @f() {
bb:
  br label %bb1

bb1:
  %i = phi i32 [ 0, %bb ], [ %k, %bb2 ]
  %j = add i32 %i, -8
  br label %bb2

bb2:
  %k = phi i32 [ %j, %bb1 ]
  %l = icmp ne i32 %k, 0
  br i1 %l, label %bb1, label %bb3

bb3:
  ret void
}
