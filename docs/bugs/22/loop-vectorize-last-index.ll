; irsift-case 1
; target: opt-22 -mtriple=aarch64-unknown-linux-gnu -passes=loop-vectorize
; entry: f
; input: %a=0x0 %b=0x0 %c=0x0 %d=0x20

define i8 @f(i8 %a, i8 %b, i8 %c, i32 %d) {
bb:
  br label %bb1

bb1:
  %i = phi i32 [ %d, %bb ], [ %o, %bb1 ]
  %j = phi i8 [ 86, %bb ], [ %l, %bb1 ]
  %k = phi i8 [ %a, %bb ], [ %n, %bb1 ]
  %l = add i8 %j, -102
  %m = icmp slt i8 %c, %b
  %n = select i1 %m, i8 %k, i8 %j
  %o = add i32 %i, -1
  %p = icmp ugt i32 %o, 0
  br i1 %p, label %bb1, label %bb2

bb2:
  ret i8 %n
}
